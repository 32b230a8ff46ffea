//! What the unit tests share.

#[cfg(feature = "diagnostics")]
pub mod pointing;
#[cfg(feature = "diagnostics")]
pub mod typing;

use crate::{Button, Code, Event, Input, Point};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Property tests that run the same, quick cases every time.
pub fn create_seeded_config() -> Config {
    Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Any events at all: releases without presses, time that stalls, leaps or runs backwards, impossible places.
pub fn any_events() -> impl Strategy<Value = Vec<Event>> {
    let code = || proptest::sample::select(Code::iter_all().step_by(3).collect::<Vec<_>>());
    let coordinate = || prop_oneof![200 => 0f32..300.0, 1 => proptest::num::f32::ANY];
    let place = || (coordinate(), coordinate()).prop_map(|(x, y)| Point { x, y });
    let input = prop_oneof![
        20 => code().prop_map(|code| Input::KeyDown { code, character: Some('e') }),
        20 => code().prop_map(Input::KeyUp),
        60 => place().prop_map(Input::Move),
        3 => proptest::option::of(place()).prop_map(|at| Input::ButtonDown(Button::Left, at)),
        3 => proptest::option::of(place()).prop_map(|at| Input::ButtonUp(Button::Left, at)),
        1 => proptest::sample::select(vec![Input::Wheel, Input::Interruption, Input::Unsupported]),
    ];
    let gap_ms = prop_oneof![400 => -5f64..90.0, 4 => 0f64..1e5, 1 => Just(0.0)];
    let odd_time_ms = proptest::option::weighted(0.001, proptest::num::f64::ANY);
    proptest::collection::vec((gap_ms, odd_time_ms, input), 0..600).prop_map(|steps| {
        let timed = steps.into_iter().scan(0.0, |time_ms, (gap_ms, odd_time_ms, input)| {
            *time_ms += gap_ms;
            Some(Event { time_ms: odd_time_ms.unwrap_or(*time_ms), input })
        });
        timed.collect()
    })
}
