//! The shipped mouse model on simulated hands.

use super::{comparer, dynamics};
use crate::testing::{any_events, create_seeded_config};
use crate::{Button, Enrollment, Event, Input, Method, Modality, Models, Point, Population, Profile, Scorer};
use fastrand::Rng;
use proptest::prelude::*;
use std::f32::consts::PI;
use std::sync::LazyLock;

static MODELS: LazyLock<Models> =
    LazyLock::new(|| load_models(include_bytes!("../../../models/population.bin")));
static SCORER: LazyLock<Scorer> = LazyLock::new(|| Scorer::new(&MODELS, Method::Default).unwrap());

#[derive(Clone, Copy)]
struct Hand {
    duration_ms: f32,
    /// The lateral deviation of a path, as a fraction of its length.
    curvature: f32,
    /// The number of corrections in a stroke. A path with too few is classified as generated.
    cycle_count: f32,
    hold_ms: f32,
}

const OWNER: Hand = Hand { duration_ms: 600.0, curvature: 0.15, cycle_count: 5.0, hold_ms: 80.0 };
const INTRUDER: Hand = Hand { duration_ms: 900.0, curvature: -0.1, cycle_count: 6.5, hold_ms: 140.0 };

#[derive(Clone, Copy, Debug)]
struct Device {
    period_ms: f32,
    gain: f32,
    is_tapping: bool,
}

const MOUSE: Device = Device { period_ms: 8.0, gain: 1.0, is_tapping: false };
const TOUCHPAD: Device = Device { is_tapping: true, ..MOUSE };

fn load_models(bytes: &[u8]) -> Models {
    Models::new(Population::from_bytes(bytes).unwrap())
}

/// Moves to `target_count` random targets and clicks on each. The movement depends on `hand` and `seed` alone.
fn simulate_pointing(hand: Hand, device: Device, seed: u64, target_count: usize) -> Vec<Event> {
    let mut rng = Rng::with_seed(seed);
    let mut draw_around = |value: f32, spread: f32| value * (1.0 + spread * (2.0 * rng.f32() - 1.0));
    let (mut events, mut start_ms, mut from) = (Vec::new(), 0.0, Point::default());
    for _ in 0..target_count {
        let to = Point { x: draw_around(700.0, 1.0), y: draw_around(400.0, 1.0) };
        let (chord, duration_ms) = (to - from, draw_around(hand.duration_ms, 0.4));
        let (curvature, cycle_count) = (draw_around(hand.curvature, 1.0), draw_around(hand.cycle_count, 0.2));
        let mut report =
            |elapsed_ms: f32, input| events.push(Event { time_ms: (start_ms + elapsed_ms).into(), input });
        let to_pixels = |x: f32, y: f32| Point { x: (x * device.gain).round(), y: (y * device.gain).round() };
        for index in 0..=(duration_ms / device.period_ms).ceil() as usize {
            let phase = (index as f32 * device.period_ms / duration_ms).min(1.0);
            let wander = 0.04 * (PI * phase).sin() * (2.0 * PI * cycle_count * phase).sin();
            let progress = phase * phase * (3.0 - 2.0 * phase);
            let (at, lateral) =
                (from.interpolate_toward(to, progress), curvature * (PI * progress).sin() + wander);
            let at = to_pixels(at.x - chord.y * lateral, at.y + chord.x * lateral);
            report(index as f32 * device.period_ms, Input::Move(at));
        }
        let (down_ms, hold_ms) = (duration_ms + draw_around(150.0, 0.6), draw_around(hand.hold_ms, 0.3));
        report(down_ms, Input::ButtonDown(Button::Left, None));
        report(down_ms + if device.is_tapping { 1.0 } else { hold_ms }, Input::ButtonUp(Button::Left, None));
        (start_ms, from) = (start_ms + down_ms + hold_ms + draw_around(400.0, 0.5), to);
    }
    events
}

fn enroll_events(models: &Models, events: Vec<Event>) -> Profile {
    let mut enrollment = Enrollment::new(models, &[Method::Default]).unwrap();
    events.into_iter().for_each(|event| enrollment.push_event(event));
    enrollment.finish()
}

fn enroll_owner(device: Device) -> Profile {
    enroll_events(&MODELS, simulate_pointing(OWNER, device, 1, 300))
}

fn score_events(profile: &Profile, events: Vec<Event>) -> Option<f32> {
    SCORER.compute_score(&SCORER.prepare_owner(profile).unwrap(), &SCORER.prepare_window(events))
}

/// The scores of the owner and of the intruder on `device`.
fn score_hands(profile: &Profile, device: Device) -> [f32; 2] {
    [OWNER, INTRUDER].map(|hand| score_events(profile, simulate_pointing(hand, device, 2, 40)).unwrap())
}

#[test]
fn hands_are_told_apart_at_other_report_rates_and_gains() {
    let profile = enroll_owner(MOUSE);
    let [expected_score, _] = score_hands(&profile, MOUSE);
    for (period_ms, gain) in [(8.0, 1.0), (1.0, 1.0), (16.7, 1.0), (8.0, 0.67), (8.0, 1.5)] {
        let device = Device { period_ms, gain, ..MOUSE };
        let [owner_score, intruder_score] = score_hands(&profile, device);
        assert!(owner_score > 0.0 && intruder_score < 0.0, "{device:?}: {owner_score} {intruder_score}");
        // The device moves the score less than half as far as the hand does.
        assert!(
            expected_score - owner_score < (expected_score - intruder_score) / 2.0,
            "{device:?}: {owner_score}"
        );
    }
}

#[test]
fn missing_click_times_leave_the_movement_to_decide() {
    for (enrolled_on, device) in [(MOUSE, TOUCHPAD), (TOUCHPAD, MOUSE), (TOUCHPAD, TOUCHPAD)] {
        let [owner_score, intruder_score] = score_hands(&enroll_owner(enrolled_on), device);
        assert!(
            owner_score > 0.0 && intruder_score < 0.0,
            "{enrolled_on:?} {device:?}: {owner_score} {intruder_score}"
        );
    }
}

#[test]
fn a_stored_profile_is_small_and_scores_the_same() {
    let profile = enroll_owner(MOUSE);
    let bytes = profile.to_bytes();
    assert!(bytes.len() < 1_500, "{}", bytes.len());
    let (expected, actual) =
        (score_hands(&profile, MOUSE), score_hands(&Profile::from_bytes(&bytes).unwrap(), MOUSE));
    assert!((0..2).all(|index| (expected[index] - actual[index]).abs() < 0.1), "{expected:?} {actual:?}");
}

#[test]
fn a_released_profile_is_matched_by_its_comparer_table_until_its_new_table_has_600_strokes() {
    let released_models = load_models(include_bytes!("../../../cli/tests/fixtures/v1/population.bin"));
    let mut profile = enroll_events(&released_models, simulate_pointing(OWNER, MOUSE, 1, 800));
    let stroke_count = profile.get_variants()[0].get_table(comparer::NAME).unwrap().sample_count;
    assert!(profile.get_variants()[0].get_table(dynamics::NAME).is_none());

    let recent_profile = enroll_events(&MODELS, simulate_pointing(OWNER, MOUSE, 3, 350));
    let recent_table = recent_profile.get_variants()[0].get_table(dynamics::NAME).unwrap();
    for expected_count in [stroke_count, stroke_count, 2.0 * recent_table.sample_count] {
        assert_eq!(SCORER.get_sample_count(&profile, Modality::Mouse), expected_count);
        let [owner_score, intruder_score] = score_hands(&profile, MOUSE);
        assert!(
            owner_score > 0.0 && intruder_score < 0.0,
            "{expected_count}: {owner_score} {intruder_score}"
        );
        let mut counts = crate::Variant::default();
        counts.learn_table(dynamics::NAME, recent_table);
        profile.add_counts(&counts);
    }
}

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn any_events_leave_the_table_finite(events in any_events()) {
        let mut table = crate::Table::new(dynamics::SHAPE);
        crate::gesture::Parser::parse(events, &mut |gesture| dynamics::count_gesture(gesture, &mut table));
        prop_assert!(table.get_values().iter().all(|value| value.is_finite()));
    }
}
