//! Hands, scripts and jigglers that move the pointer.

use crate::gesture::{Gesture, Parser};
use crate::testing::pointing::{HAND, Motion, click_targets};
use crate::{Event, Input, Modality, Point};

#[derive(Debug, Default)]
struct Counts {
    automated: usize,
    strokes: usize,
    clicks: usize,
    click_holds: usize,
}

fn count_gestures(events: &[Event]) -> Counts {
    let mut counts = Counts::default();
    Parser::parse(events.iter().copied(), &mut |gesture| match gesture {
        Gesture::Automated(Modality::Mouse) => counts.automated += 1,
        Gesture::Stroke(_) => counts.strokes += 1,
        Gesture::Click(click) => {
            counts.clicks += 1;
            counts.click_holds += usize::from(click.hold_ms.is_some());
        }
        _ => {}
    });
    counts
}

#[test]
fn generated_curves_are_automated_until_a_hand_takes_over() {
    let smooth = Motion { wander_px: 0.0, noise_px: 0.0, ..HAND };
    for (label, motion) in [
        ("line", Motion { ease: |t| t, bend_px: 0.0, ..smooth }),
        ("line in a few steps", Motion { report_count: 6, ease: |t| t, bend_px: 0.0, ..smooth }),
        ("noisy line", Motion { ease: |t| t, bend_px: 0.0, noise_px: 4.0, ..smooth }),
        ("eased line", Motion { bend_px: 0.0, ..smooth }),
        ("Bézier curve", Motion { ease: |t| t, ..smooth }),
        ("eased Bézier curve", smooth),
    ] {
        let counts = count_gestures(&[click_targets(motion, 1, 0.0), click_targets(HAND, 2, 1e5)].concat());
        assert_eq!((counts.automated, counts.strokes, counts.clicks), (40, 20, 20), "{label}");
    }
}

#[test]
fn teleported_clicks_are_automated_after_the_first() {
    for report_count in [0, 1] {
        let counts = count_gestures(&click_targets(
            Motion { report_count, wander_px: 0.0, noise_px: 0.0, ..HAND },
            1,
            0.0,
        ));
        assert_eq!((counts.automated, counts.clicks), (19, 1));
    }
}

#[test]
fn a_recording_is_automated_from_its_second_playback() {
    let counts = count_gestures(&[click_targets(HAND, 1, 0.0), click_targets(HAND, 1, 1e5)].concat());
    assert_eq!((counts.automated, counts.strokes, counts.clicks), (40, 20, 20));
}

#[test]
fn jigglers_are_automated_and_make_no_stroke() {
    type Path = fn(f32) -> [f32; 2];
    let jigglers: [(&str, f64, Path); 4] = [
        ("circle", 16.0, |step| [50.0 * libm::cosf(step / 9.0), 50.0 * libm::sinf(step / 9.0)]),
        ("zigzag", 20.0, |step| [(step % 20.0 - 10.0).abs() * 3.0; 2]),
        ("vibration", 100.0, |step| [step % 2.0, 0.0]),
        ("one pixel every 30 s", 30_000.0, |step| [step % 2.0, 0.0]),
    ];
    for (label, period_ms, get_position) in jigglers {
        let create_event = |step: u16| {
            let [x, y] = get_position(step.into()).map(f32::round);
            Event { time_ms: f64::from(step) * period_ms, input: Input::Move(Point { x, y }) }
        };
        let counts = count_gestures(&(0..1_000).map(create_event).collect::<Vec<_>>());
        assert!(counts.strokes == 0 && counts.automated >= 3, "{label}: {counts:?}");
    }
}

#[test]
fn a_touchpad_s_taps_are_clicks_without_a_hold() {
    for (hold_ms, expected_count) in [(1.0, 0), (180.0, 8)] {
        let counts = count_gestures(&click_targets(Motion { click_hold_ms: Some(hold_ms), ..HAND }, 1, 0.0));
        assert_eq!((counts.strokes, counts.clicks, counts.click_holds), (20, 20, expected_count));
    }
}
