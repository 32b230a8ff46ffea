//! The key sensors with the shipped model, on simulated typists.

use crate::testing::typing::{MODELS, Person, Person::*, TEXT, type_text};
use crate::{Enrollment, Event, Input, Method, Models, Numbers, Population, Scorer, fusion::calibrated};

/// A device that reports each release 1 ms after its press.
fn remove_holds(events: Vec<Event>) -> Vec<Event> {
    let add_release = |event: Event| match event.input {
        Input::KeyDown { code, .. } => {
            vec![event, Event { time_ms: event.time_ms + 1.0, input: Input::KeyUp(code) }]
        }
        _ => Vec::new(),
    };
    events.into_iter().flat_map(add_release).collect()
}

/// Slow enough not to be classified as a script when the holds are removed.
fn type_slowly(person: Person, repeat_count: usize) -> Vec<Event> {
    let scale_time = |event: Event| Event { time_ms: event.time_ms * 1.5, ..event };
    type_text(person, &TEXT.repeat(repeat_count), repeat_count as f64).into_iter().map(scale_time).collect()
}

/// The comparer's and the encoder's evidence for each of `windows`, in that order and with one matcher set.
fn compute_evidence(models: &Models, enrollment: &[Event], windows: &[&[Event]]) -> Vec<[Option<f32>; 2]> {
    let mut builder = Enrollment::new(models, &[Method::Default]).unwrap();
    enrollment.iter().for_each(|&event| builder.push_event(event));
    let scorer = Scorer::new(models, Method::Default).unwrap();
    let owner = scorer.prepare_owner(&builder.finish()).unwrap();
    let evidence = windows
        .iter()
        .map(|events| scorer.compute_evidence(&owner, &scorer.prepare_window(events.iter().copied())));
    evidence.map(|evidence| [evidence[0].1, evidence[1].1]).collect()
}

#[test]
fn gaps_alone_separate_people_whichever_side_lacks_holds() {
    for [lacks_profile_holds, lacks_window_holds] in [[true, true], [true, false], [false, true]] {
        let transmit = |events, lacks_holds| if lacks_holds { remove_holds(events) } else { events };
        let enrollment = transmit(type_slowly(Owner, 10), lacks_profile_holds);
        let windows = [Owner, Stranger].map(|person| transmit(type_slowly(person, 2), lacks_window_holds));
        let evidence = compute_evidence(&MODELS, &enrollment, &[&windows[0], &windows[1]]);
        let [[Some(owner), None], [Some(stranger), None]] = evidence[..] else { panic!("{evidence:?}") };
        assert!(owner > 0.0 && stranger < 0.0, "{evidence:?}");
    }
}

#[test]
fn a_score_does_not_depend_on_the_windows_scored_before_it() {
    let (enrollment, window) = (type_slowly(Owner, 10), type_slowly(Stranger, 1));
    let earlier_window = remove_holds(type_slowly(Owner, 2));
    assert_eq!(
        compute_evidence(&MODELS, &enrollment, &[&window])[0],
        compute_evidence(&MODELS, &enrollment, &[&earlier_window, &window])[1]
    );
}

#[test]
fn the_solo_calibration_applies_only_when_the_other_network_abstains() {
    let mut population = Population::clone(&MODELS.population);
    for sensor in [super::comparer::NAME, super::encoder::NAME] {
        population.set(sensor, calibrated::SOLO_PART, Numbers::Exact(vec![0.0; calibrated::TERMS]));
    }
    let (enrollment, window) = (type_slowly(Owner, 10), type_slowly(Owner, 2));
    let evidence =
        compute_evidence(&Models::new(population), &enrollment, &[&window, &remove_holds(window.clone())]);
    assert_eq!(evidence, [compute_evidence(&MODELS, &enrollment, &[&window])[0], [Some(0.0), None]]);
}
