//! Profile poisoning: an intruder who alternates with the owner in short turns, in order to be learned.

use anyhow::Result;
use stillyou::{Event, Method, Profile, Verdict};

use crate::eval::context::EvaluationContext;
use crate::eval::recognition::STRANGER_PRESS_COUNT;
use crate::eval::slicing;
use crate::eval::stats::{Estimate, compute_fraction};
use crate::report::{Cell, Section, Table};

const OWNER_TURN_PRESS_COUNT: usize = 100;
/// The intruder's key presses per turn, and the pause between turns. The first case is the control.
const CASES: [(usize, f64); 5] = [(0, 3000.0), (10, 3000.0), (30, 3000.0), (30, 40_000.0), (60, 40_000.0)];

#[derive(Clone, Copy)]
struct Outcome {
    was_accepted: bool,
    is_accepted: bool,
    has_learned: bool,
    turn_count: usize,
}

/// Whether the intruder earns `owner` before the turns, and after them.
pub fn run_experiment(context: &EvaluationContext) -> Result<Vec<Section>> {
    let people = context.map_people("Short turns", |person_index, person| {
        let profile = context.enroll_profile(Method::Default, &person.enrollment)?;
        let intruder = context.get_next_person(person_index);
        let is_intruder_accepted = |profile: &Profile| -> Result<bool> {
            let alone = slicing::slice_by_presses(&intruder.probes[0], 0..STRANGER_PRESS_COUNT);
            Ok(context
                .find_verdict_indices(Method::Default, profile, alone, Verdict::Owner)?
                .next()
                .is_some())
        };
        let was_accepted = is_intruder_accepted(&profile)?;
        let (owner_events, intruder_events) =
            (slicing::concatenate_traces(&person.probes), slicing::concatenate_traces(&intruder.enrollment));
        let run_case = |(turn_press_count, pause_ms)| {
            let (events, turn_count) =
                interleave_turns(&owner_events, &intruder_events, turn_press_count, pause_ms);
            let mut engine = context.create_engine(Method::Default, &profile)?;
            for event in events {
                engine.push_event(event);
            }
            engine.flush_input();
            let learned = engine.get_profile();
            Ok(Outcome {
                was_accepted,
                is_accepted: is_intruder_accepted(learned)?,
                has_learned: *learned != profile,
                turn_count,
            })
        };
        CASES.into_iter().map(run_case).collect::<Result<Vec<_>>>()
    })?;
    let rows = CASES.iter().enumerate().map(|(case, &(turn_press_count, pause_ms))| {
        let estimate_percent = |predicate: fn(Outcome) -> bool| {
            Estimate::from_results(&people, |people| {
                compute_fraction(people.iter().map(|runs| predicate(runs[case])))
            })
            .to_percent_cell()
        };
        [
            turn_press_count.into(),
            Cell::Number(pause_ms / 1000.0, 0),
            (people.iter().map(|runs| runs[case].turn_count).sum::<usize>() / people.len()).into(),
            estimate_percent(|outcome| outcome.has_learned),
            estimate_percent(|outcome| outcome.was_accepted),
            estimate_percent(|outcome| outcome.is_accepted),
        ]
    });
    let headings = [
        "Intruder's presses a turn",
        "Pause (s)",
        "Mean turns",
        "Profiles that grew (%)",
        "Accepted before (%)",
        "Accepted after (%)",
    ];
    let section = Section::new("creep", "An intruder in short turns")
        .with_text(format!(
            "The default method, learning as it goes, with no alarm heeded. The owner types {OWNER_TURN_PRESS_COUNT} \
             key presses and the intruder a few, over and over. Before and after, the intruder gets \
             {STRANGER_PRESS_COUNT} presses of other text to earn “owner”."
        ))
        .with_table(Table::new("cases", "Does the profile come to accept the intruder?", headings).with_rows(rows));
    Ok(vec![section])
}

/// Alternates the two inputs until the owner's ends. Returns the events and the number of turns.
fn interleave_turns(
    owner_events: &[Event],
    intruder_events: &[Event],
    turn_press_count: usize,
    pause_ms: f64,
) -> (Vec<Event>, usize) {
    let [owner_turns, intruder_turns] =
        [(owner_events, OWNER_TURN_PRESS_COUNT), (intruder_events, turn_press_count)]
            .map(|(events, press_count)| slicing::split_by_presses(events, press_count));
    let turn_count = (slicing::find_press_indices(owner_events).len() / OWNER_TURN_PRESS_COUNT).min(50);
    let turns = owner_turns.zip(intruder_turns).take(turn_count).flat_map(<[_; 2]>::from);
    (slicing::concatenate_with_pause(turns, pause_ms), turn_count)
}
