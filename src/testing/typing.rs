//! Simulated typists. Tests on them check rules, and say nothing about accuracy.

use crate::{Enrollment, Event, Input, Method, Models, Population, Profile, Scorer, Typist};
use std::{collections::HashMap, sync::LazyLock};

/// About 100 presses.
pub const TEXT: &str =
    "Whoever sits here writes about the weather, then about a long journey home by the evening train. ";

pub static MODELS: LazyLock<Models> = LazyLock::new(|| {
    Models::new(Population::from_bytes(include_bytes!("../../models/population.bin")).unwrap())
});

/// Three typists who differ widely, whatever the model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Person {
    Owner,
    Stranger,
    OtherStranger,
}

/// The seed of each [`Person`]: the three of twelve simulated typists who score lowest against each other.
static SEEDS: LazyLock<[u64; 3]> = LazyLock::new(|| {
    let scorer = Scorer::new(&MODELS, Method::Default).unwrap();
    let windows: Vec<_> =
        (0..12).map(|seed| scorer.prepare_window(type_with_seed(seed, TEXT, 1.0))).collect();
    let score_windows = |seed| {
        let owner = scorer.prepare_owner(&enroll_seed(seed)).unwrap();
        windows
            .iter()
            .map(|window| scorer.compute_score(&owner, window).unwrap_or(f32::MAX))
            .collect::<Vec<_>>()
    };
    let scores: Vec<_> = (0..12).map(score_windows).collect();
    let get_similarity = |seeds: &[usize; 3]| {
        let pairs = (0..3).map(|index| (seeds[index], seeds[(index + 1) % 3]));
        pairs.map(|(left, right)| scores[left][right].max(scores[right][left])).fold(f32::MIN, f32::max)
    };
    let triples = (0..64).map(|index| [index % 4 * 3, index / 4 % 4 * 3 + 1, index / 16 * 3 + 2]);
    triples
        .min_by(|left, right| get_similarity(left).total_cmp(&get_similarity(right)))
        .unwrap()
        .map(|seed| seed as u64)
});

/// Simulated people differ less than real ones, so each seed also has one of three speeds and hold lengths.
fn type_with_seed(seed: u64, text: &str, start_ms: f64) -> Vec<Event> {
    let (time_scale, hold_scale) = [(1.0, 1.0), (2.2, 0.6), (1.2, 2.2)][seed as usize % 3];
    let mut typist = Typist::draw(&MODELS.population, seed).unwrap().with_session(start_ms as u64);
    let (mut events, mut down_ms) = (typist.type_text(text, 0.0), HashMap::new());
    for event in &mut events {
        let offset_ms = match event.input {
            Input::KeyUp(code) => {
                down_ms[code.get_name()] * (time_scale - hold_scale) + event.time_ms * hold_scale
            }
            Input::KeyDown { code, .. } => {
                *down_ms.entry(code.get_name()).insert_entry(event.time_ms).get() * time_scale
            }
            _ => unreachable!("a typist only presses keys"),
        };
        event.time_ms = start_ms + offset_ms;
    }
    events.sort_by(|left, right| left.time_ms.total_cmp(&right.time_ms));
    events
}

fn enroll_seed(seed: u64) -> Profile {
    let mut enrollment = Enrollment::new(&MODELS, &[Method::Default]).unwrap();
    type_with_seed(seed, &TEXT.repeat(10), 7.0).into_iter().for_each(|event| enrollment.push_event(event));
    enrollment.finish()
}

/// The events of `person` typing `text`. They differ with `start_ms`.
pub fn type_text(person: Person, text: &str, start_ms: f64) -> Vec<Event> {
    type_with_seed(SEEDS[person as usize], text, start_ms)
}

/// A profile of about 1,000 presses of the owner.
pub fn enroll_owner() -> Profile {
    enroll_seed(SEEDS[Person::Owner as usize])
}
