//! The engine on one page. The client's tests cover authentications, page loads and days.

use super::*;
use crate::testing::typing::{MODELS, Person, Person::*, TEXT, enroll_owner, type_text};
use crate::testing::{any_events, create_seeded_config};
use crate::{Point, Population};
use proptest::prelude::*;

/// An engine, and the time on its clock.
struct Harness {
    engine: Engine,
    now_ms: f64,
}

impl Harness {
    fn new(profile: Profile) -> Self {
        Self { engine: Engine::new(&MODELS, profile, Options::default()).unwrap(), now_ms: 0.0 }
    }

    fn push_events(&mut self, events: Vec<Event>) -> Vec<Verdict> {
        self.now_ms = events[events.len() - 1].time_ms;
        events.into_iter().filter_map(|event| Some(self.engine.push_event(event)?.verdict)).collect()
    }

    fn type_text(&mut self, person: Person, text: &str) -> Vec<Verdict> {
        self.push_events(type_text(person, text, self.now_ms + 1_000.0))
    }

    /// Types until a decision has `verdict`, and returns the press count.
    fn count_presses_until(&mut self, person: Person, verdict: Verdict) -> usize {
        let mut press_count = 0;
        for event in type_text(person, &TEXT.repeat(4), self.now_ms + 200.0) {
            press_count += usize::from(matches!(event.input, Input::KeyDown { .. }));
            self.now_ms = event.time_ms;
            if self.engine.push_event(event).is_some_and(|decision| decision.verdict == verdict) {
                return press_count;
            }
        }
        panic!("{person:?} did not reach {verdict:?} in {press_count} presses");
    }

    fn advance_seconds(&mut self, seconds: f64) -> Option<Decision> {
        self.now_ms += seconds * 1_000.0;
        self.engine.advance_time(self.now_ms)
    }

    fn get_reason(&self) -> Reason {
        self.engine.get_state().reason
    }

    fn get_press_count(&self) -> f32 {
        self.engine.get_profile().get_variants()[0].get_sample_count(Modality::Keys)
    }
}

#[test]
fn it_learns_then_recognizes_then_alarms() {
    let mut harness = Harness::new(Profile::default());
    harness.engine.handle_authentication(0.0, false);
    assert!(harness.type_text(Owner, &TEXT.repeat(2)).is_empty());
    assert_eq!(harness.get_reason(), Reason::Learning);
    assert!((0.6..0.9).contains(&harness.engine.get_state().progress));
    assert!(!harness.type_text(Owner, &TEXT.repeat(5)).contains(&Verdict::Intruder));
    assert_eq!(harness.get_reason(), Reason::Recognized);
    assert!(harness.type_text(Stranger, &TEXT.repeat(2)).contains(&Verdict::Intruder));
    assert_eq!(harness.engine.get_last_alarm().modality, Some(Modality::Keys));
}

#[test]
fn a_takeover_after_a_pause_takes_less_evidence_but_more_than_one_block() {
    let [direct_count, paused_count] = [0.0, 60.0].map(|pause_seconds| {
        let mut harness = Harness::new(enroll_owner());
        harness.type_text(Owner, &TEXT.repeat(2));
        harness.advance_seconds(pause_seconds);
        assert_eq!(harness.engine.get_state().suspicion, 0.0, "a pause is no evidence");
        harness.count_presses_until(OtherStranger, Verdict::Intruder)
    });
    assert!((12..direct_count).contains(&paused_count), "{paused_count} {direct_count}");
}

#[test]
fn after_an_unanswered_alarm_owner_takes_more_evidence_even_after_a_pause() {
    let [usual_count, alarmed_count] = [false, true].map(|has_alarm| {
        let mut harness = Harness::new(enroll_owner());
        if has_alarm {
            harness.count_presses_until(Stranger, Verdict::Intruder);
        }
        harness.advance_seconds(60.0);
        harness.count_presses_until(Owner, Verdict::Owner)
    });
    assert!(alarmed_count > usual_count, "{alarmed_count} {usual_count}");
}

#[test]
fn owner_expires_without_input() {
    let mut harness = Harness::new(enroll_owner());
    harness.type_text(Owner, &TEXT.repeat(2));
    harness.advance_seconds(20.0);
    assert_eq!(harness.get_reason(), Reason::Recognized);
    assert_eq!(harness.advance_seconds(11.0).map(|decision| decision.reason), Some(Reason::Idle));
    assert!(harness.engine.get_recognized_age_ms().is_some_and(|age_ms| (30e3..40e3).contains(&age_ms)));
}

#[test]
fn owner_expires_30_seconds_after_its_last_evidence_whatever_else_arrives() {
    let jiggle = |index: u32| Input::Move(Point { x: (index % 2) as f32, y: 0.0 });
    let type_digit =
        |index: u32| [Input::key_down("Digit4", "4"), Input::key_up("Digit4")][index as usize % 2];
    let inputs: [&dyn Fn(u32) -> Input; 4] =
        [&|_| Input::Wheel, &|_| Input::Unsupported, &jiggle, &type_digit];
    for get_input in inputs {
        let mut harness = Harness::new(enroll_owner());
        harness.type_text(Owner, &TEXT.repeat(2));
        assert_eq!(harness.get_reason(), Reason::Recognized);
        let get_time_ms = |index: u32| harness.now_ms + f64::from(index * 317 + index * index % 41);
        let events =
            (2..100).map(|index| Event { time_ms: get_time_ms(index), input: get_input(index) }).collect();
        harness.push_events(events);
        assert_eq!(harness.engine.get_state().status, Status::Unknown);
        assert_eq!(
            harness.engine.get_recognized_age_ms(),
            None,
            "unscored input clears the last recognition"
        );
    }
}

#[test]
fn evidence_against_the_owner_clears_the_last_recognition() {
    let mut harness = Harness::new(enroll_owner());
    harness.type_text(Owner, &TEXT.repeat(2));
    harness.advance_seconds(60.0);
    assert!(harness.engine.get_recognized_age_ms().is_some());
    harness.type_text(Stranger, &TEXT[..24]);
    assert_eq!(harness.engine.get_recognized_age_ms(), None);
}

#[test]
fn tapping_and_numbers_raise_no_alarm_and_earn_nothing() {
    for text in ["e".repeat(400), " ".repeat(400), "31415 92653 ".repeat(40), "xz".repeat(200)] {
        let verdicts = Harness::new(enroll_owner()).type_text(Stranger, &text);
        assert!(verdicts.iter().all(|&verdict| verdict == Verdict::Unknown), "{}", &text[..12]);
    }
}

#[test]
fn a_script_has_its_own_reason_and_is_neither_scored_nor_learned() {
    let mut harness = Harness::new(enroll_owner());
    harness.engine.handle_authentication(0.0, false);
    let press_key = |(index, letter): (usize, char)| {
        let (code, time_ms) = (format!("Key{letter}"), index as f64 * 8.0);
        [(time_ms, Input::key_down(&code, "")), (time_ms + 4.0, Input::key_up(&code))]
    };
    let events = ('A'..='Z').cycle().take(500).enumerate().flat_map(press_key);
    let decisions: Vec<_> =
        events.filter_map(|(time_ms, input)| harness.engine.push_event(Event { time_ms, input })).collect();
    assert_eq!(
        decisions.iter().map(|decision| decision.reason).collect::<Vec<_>>(),
        [Reason::AutomatedInput]
    );
    harness.advance_seconds(60.0);
    assert_eq!((harness.engine.get_state().automated, harness.engine.get_profile()), (500, &enroll_owner()));
}

#[test]
fn the_owner_is_learned_and_a_stranger_is_not() {
    let [owner_gain, stranger_gain] = [Owner, Stranger].map(|person| {
        let mut harness = Harness::new(enroll_owner());
        let initial_count = harness.get_press_count();
        harness.type_text(person, &TEXT.repeat(4));
        harness.advance_seconds(31.0);
        harness.get_press_count() - initial_count
    });
    assert!(owner_gain > 150.0 && stranger_gain == 0.0, "{owner_gain} {stranger_gain}");
}

#[test]
fn a_variant_that_takes_anothers_index_does_not_inherit_its_trust() {
    let add_variant = |id: u32, person: Person| {
        let mut enrollment = crate::Enrollment::new(&MODELS, &[Method::Default]).unwrap();
        type_text(person, &TEXT.repeat(10), 7.0).into_iter().for_each(|event| enrollment.push_event(event));
        let (mut variant, mut profile) = (enrollment.finish().get_variants()[0].clone(), enroll_owner());
        variant.id = crate::VariantId(id);
        profile.add_counts(&variant);
        profile
    };
    let mut harness = Harness::new(add_variant(1, Stranger));
    harness.type_text(Stranger, &TEXT.repeat(2));
    harness.engine.rebase(add_variant(1, Stranger));
    assert_eq!(harness.get_reason(), Reason::Recognized);
    harness.engine.rebase(add_variant(2, OtherStranger));
    assert_eq!(harness.get_reason(), Reason::TooLittleEvidence);
}

#[test]
fn an_apps_sensor_can_raise_the_alarm_but_not_earn_owner() {
    let mut engine = Harness::new(enroll_owner()).engine;
    assert!(engine.add_sensor("coin", 0.5, 0.5).is_err());
    let sensor_index = engine.add_sensor("badge", 0.05, 0.1).unwrap();
    let mut collect_verdicts = |is_owner, count| {
        (0..count).map(|_| engine.add_vote(sensor_index, is_owner).unwrap().verdict).collect::<Vec<_>>()
    };
    assert_eq!(collect_verdicts(true, 20), [Verdict::Unknown; 20]);
    assert!(collect_verdicts(false, 8)[1..].contains(&Verdict::Intruder));
}

#[test]
fn new_encoder_weights_leave_the_rest_of_a_profile_working() {
    let mut population = Population::clone(&MODELS.population);
    let mut weights =
        population.iter_parts().find(|(name, _)| *name == "key-encoder.input").unwrap().1.to_vec();
    weights[0] += 0.01;
    population.set("key-encoder", "input", crate::Numbers::Exact(weights));
    let engine = Engine::new(&Models::new(population), enroll_owner(), Options::default()).unwrap();
    let mut harness = Harness { engine, now_ms: 0.0 };
    let get_evidence =
        |engine: &Engine| engine.iter_evidence().find(|(name, _)| *name == "key-encoder").unwrap().1;
    harness.type_text(Owner, &TEXT[..40]);
    assert_eq!(get_evidence(&harness.engine), None);
    assert!(harness.type_text(Owner, &TEXT.repeat(12)).contains(&Verdict::Owner));
    assert!(get_evidence(&harness.engine).is_some());
}

#[test]
fn any_events_leave_the_engine_in_a_valid_state() {
    let enrolled = enroll_owner();
    proptest!(create_seeded_config(), |(events in any_events(), is_new: bool)| {
        let profile = if is_new { Profile::default() } else { enrolled.clone() };
        let (mut engine, mut latest_ms) = (Harness::new(profile.clone()).engine, f64::MIN);
        engine.handle_authentication(0.0, false);
        for decision in events.into_iter().filter_map(|event| engine.push_event(event)) {
            prop_assert!(decision.time_ms >= latest_ms && decision.suspicion >= 0.0);
            latest_ms = decision.time_ms;
        }
        engine.flush_input();
        let mut restored = Harness::new(Profile::default()).engine;
        restored.restore_counts(profile, &engine.save_counts(), 0.0);
        prop_assert!(restored.restore_snapshot(&engine.save_snapshot()).is_ok());
        prop_assert_eq!(restored.get_state().suspicion, engine.get_state().suspicion);
        prop_assert_eq!(restored.get_state().progress, engine.get_state().progress);
        prop_assert!(Profile::from_bytes(&restored.create_upload()).is_ok());
    });
}
