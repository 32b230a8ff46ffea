//! The mouse trainer on simulated people.

use super::{Pointer, Session, fit_mouse};
use crate::Run;
use crate::tests::{compute_engine_evidence, simulate_pointing};
use indicatif::ProgressBar;
use stillyou::sensor::mouse::{comparer, dynamics};
use stillyou::{Models, Population};

fn count_sessions(target_counts: &[usize]) -> Option<usize> {
    let traces: Vec<_> =
        (0..).zip(target_counts).map(|(seed, &count)| simulate_pointing(seed, count)).collect();
    let pointer = Pointer::from_traces(&traces)?;
    assert!(pointer.sessions.iter().map(Session::count_strokes).all(|count| count >= 30));
    Some(pointer.sessions.len())
}

#[test]
fn short_recordings_are_joined_and_a_single_one_is_split() {
    assert_eq!(count_sessions(&[50]), None);
    assert_eq!(count_sessions(&[150]), Some(2));
    assert_eq!(count_sessions(&[60, 10, 10, 60, 60]), Some(3));
}

#[test]
fn retraining_a_released_model_replaces_its_comparer_and_tells_unseen_people_apart() {
    let mut population =
        Population::from_bytes(include_bytes!("../../../tests/fixtures/v1/population.bin")).unwrap();
    let create_pointer = |seed| Pointer::from_traces(&[simulate_pointing(seed, 150)]).unwrap();
    let pointers: Vec<Pointer> = (0..12).map(create_pointer).collect();
    let run = Run { seed: 1, effort: 0.001, bar: &ProgressBar::hidden() };
    fit_mouse(&pointers, &Models::new(population.clone()), &run, &mut population).unwrap();
    assert!(population.iter_parts().all(|(name, _)| !name.starts_with(comparer::NAME)));

    let enrollment = simulate_pointing(100, 100);
    let score_person = |seed| {
        let window = simulate_pointing(seed, 130).split_off(simulate_pointing(seed, 100).len());
        compute_engine_evidence(population.clone(), dynamics::NAME, &enrollment, &window)
    };
    let owner_score = score_person(100);
    assert!(owner_score > 0.0, "{owner_score}");
    assert!((101..111).filter(|&seed| score_person(seed) < 0.0).count() >= 8);
}
