//! Generated pointer input.

use crate::{Button, Event, Input, Point};
use fastrand::Rng;

/// How a pointer travels to each target.
#[derive(Clone, Copy)]
pub struct Motion {
    pub report_count: u16,
    pub ease: fn(f32) -> f32,
    /// How far the control point of a Bézier curve is from the straight line.
    pub bend_px: f32,
    /// The amplitude of the corrections that a hand makes.
    pub wander_px: f32,
    pub noise_px: f32,
    /// The time for which a button is down, if the device generates it.
    pub click_hold_ms: Option<f64>,
}

pub const HAND: Motion = Motion {
    report_count: 40,
    ease: |t| t * t * (3.0 - 2.0 * t),
    bend_px: 100.0,
    wander_px: 10.0,
    noise_px: 1.0,
    click_hold_ms: None,
};

/// Moves to 20 targets, each at least 300 px from the last, and clicks on them.
pub fn click_targets(motion: Motion, seed: u64, start_ms: f64) -> Vec<Event> {
    let (mut rng, mut events, mut time_ms, mut from) =
        (Rng::with_seed(seed), Vec::new(), start_ms, Point::default());
    let mut add_event = |delay_ms: f64, input| {
        time_ms += delay_ms;
        events.push(Event { time_ms, input });
    };
    for index in 1..=20 {
        let to = Point { x: (index % 2 * 700 + rng.u16(..400)).into(), y: rng.u16(..700).into() };
        let control = from.interpolate_toward(to, 0.5) - Point { x: 0.0, y: motion.bend_px };
        for step in 1..=motion.report_count {
            let share = (motion.ease)(f32::from(step) / f32::from(motion.report_count));
            let Point { x, y } = from
                .interpolate_toward(control, share)
                .interpolate_toward(control.interpolate_toward(to, share), share);
            let wander_px = motion.wander_px * libm::sinf(f32::from(step));
            let [x, y] = [x, y].map(|value| (value + wander_px + motion.noise_px * rng.f32()).round());
            add_event(16.0, Input::Move(Point { x, y }));
        }
        add_event(93.0, Input::ButtonDown(Button::Left, Some(to)));
        let hold_ms = motion.click_hold_ms.unwrap_or(60.0 + 60.0 * rng.f64());
        add_event(hold_ms, Input::ButtonUp(Button::Left, Some(to)));
        add_event(900.0 * rng.f64(), Input::Wheel);
        from = to;
    }
    events
}
