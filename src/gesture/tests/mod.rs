#[cfg(feature = "diagnostics")]
mod keys;
#[cfg(feature = "diagnostics")]
mod pointer;

use super::*;
use crate::testing::{any_events, create_seeded_config};
use crate::{Button, Point};
use proptest::prelude::*;

/// Parses `time:+Code` for a key going down and `time:-Code` for it coming up, or `time:touch`, or `time:blur`.
fn parse_script(script: &str) -> Vec<(&'static str, Option<f32>)> {
    let parse_step = |step: &str| {
        let (time_ms, action) = step.split_once(':').unwrap();
        let input = match action.split_at(1) {
            ("+", code) => Input::key_down(code, ""),
            ("-", code) => Input::key_up(code),
            ("t", _) => Input::Unsupported,
            _ => Input::Interruption,
        };
        Event { time_ms: time_ms.parse().unwrap(), input }
    };
    let mut presses = Vec::new();
    Parser::parse(script.split(' ').map(parse_step), &mut |gesture| {
        if let Gesture::Press(press) = gesture {
            presses.push((press.code.get_name(), press.hold_ms));
        }
    });
    presses
}

#[test]
fn overlapping_presses_come_in_the_order_that_they_went_down() {
    assert_eq!(
        parse_script("0:+KeyT 40:+KeyH 71:-KeyH 93:-KeyT"),
        [("KeyT", Some(93.0)), ("KeyH", Some(31.0))]
    );
}

#[test]
fn a_repeating_key_is_one_press_with_no_hold() {
    assert_eq!(parse_script("0:+KeyA 500:+KeyA 533:+KeyA 541:-KeyA"), [("KeyA", None)]);
}

#[test]
fn a_lost_release_costs_that_hold_alone() {
    let after_command = parse_script("0:+MetaLeft 90:+KeyA 301:-MetaLeft 600:+KeyA 681:-KeyA");
    assert_eq!(after_command, [("MetaLeft", Some(301.0)), ("KeyA", None), ("KeyA", Some(81.0))]);
    assert_eq!(parse_script("0:+KeyA 30:blur 600:+KeyA 681:-KeyA"), [("KeyA", None), ("KeyA", Some(81.0))]);
    assert_eq!(parse_script("0:-KeyB 5:+KeyA 9000:+KeyA 9081:-KeyA"), [("KeyA", None), ("KeyA", Some(81.0))]);
}

#[test]
fn caps_lock_has_no_hold_and_delays_no_press() {
    // macOS sends the `keyup` when Caps Lock is toggled off.
    let presses = parse_script("0:+CapsLock 210:+KeyA 291:-KeyA 733:-CapsLock 1200:+CapsLock");
    assert_eq!(presses, [("CapsLock", None), ("KeyA", Some(81.0)), ("CapsLock", None)]);
}

#[test]
fn unsupported_input_discards_the_keys_that_are_down() {
    assert_eq!(parse_script("0:+KeyA 81:-KeyA 300:+KeyB 303:touch"), [("KeyA", Some(81.0))]);
}

#[test]
fn a_clock_of_100_ms_is_noticed_and_gives_no_more_presses() {
    let tap = |index: usize| format!("{}:+KeyA {}:-KeyA", index * 300, index * 300 + 100);
    assert_eq!(parse_script(&(0..50).map(tap).collect::<Vec<_>>().join(" ")).len(), 12);
}

/// One reach of 600 px in 600 ms and a click, reported every `period_ms`.
fn parse_reach(period_ms: f64) -> (Vec<Stroke>, Vec<Click>) {
    let at = |time_ms: f64| {
        let share = (time_ms / 600.0) as f32;
        Point { x: 600.0 * share * share * (3.0 - 2.0 * share), y: 30.0 * libm::sinf(24.0 * share) }
    };
    let times = (0..=(600.0 / period_ms) as u32).map(|report| f64::from(report) * period_ms);
    let moves = times.map(|time_ms| Event { time_ms, input: Input::Move(at(time_ms)) });
    let click =
        [(710.0, Input::ButtonDown(Button::Left, None)), (803.0, Input::ButtonUp(Button::Left, None))];
    let (mut strokes, mut clicks) = (Vec::new(), Vec::new());
    Parser::parse(moves.chain(click.map(|(time_ms, input)| Event { time_ms, input })), &mut |gesture| {
        match *gesture {
            Gesture::Stroke(stroke) => strokes.push(stroke.clone()),
            Gesture::Click(click) => clicks.push(*click),
            _ => {}
        }
    });
    (strokes, clicks)
}

#[test]
fn the_report_rate_leaves_no_mark_on_a_stroke() {
    let ((fast, clicks), (slow, _)) = (parse_reach(1.0), parse_reach(15.0));
    assert_eq!((fast.len(), fast[0].ending, clicks[0].hold_ms), (1, Ending::Press(110.0), Some(93.0)));
    assert_eq!(fast[0].samples.len(), slow[0].samples.len());
    assert!(fast[0].samples.iter().zip(&slow[0].samples).all(|(&a, &b)| (a - b).get_length() < 2.0));
}

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn any_events_give_sound_gestures(events in any_events()) {
        let downs = events.iter().filter(|event| matches!(event.input, Input::KeyDown { .. })).count();
        let (mut latest_ms, mut presses) = (f64::NEG_INFINITY, 0);
        Parser::parse(events, &mut |gesture| match gesture {
            Gesture::Press(press) => {
                assert!(press.down_ms >= latest_ms && press.hold_ms.is_none_or(|ms| ms > 0.0 && ms <= 2_000.0));
                assert!(press.jitter_ms.is_finite() && press.jitter_ms >= 0.0);
                (latest_ms, presses) = (press.down_ms, presses + 1);
            }
            Gesture::Stroke(stroke) => {
                assert!((4..=Stroke::MAX_SAMPLE_COUNT).contains(&stroke.samples.len()));
                assert!(stroke.samples.iter().all(|sample| sample.get_length().is_finite()));
            }
            Gesture::Automated(Modality::Keys) => presses += 1,
            Gesture::Click(click) => assert!(click.hold_ms.is_none_or(|ms| ms > 0.0)),
            _ => {}
        });
        prop_assert!(presses <= downs);
    }
}
