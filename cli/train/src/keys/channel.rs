//! Simulated devices and networks between the hand and the page.
//!
//! Their output goes through the engine's parser, so the networks learn its estimates, errors and lag included.

use super::sequence::KeySequence;
use crate::rng::SeededRng;
use stillyou::gesture::{Gesture, Parser};
use stillyou::sensor::keys::timing::{CLASSES, Timing, classify_key};
use stillyou::{Event, Input};

/// What happens to key events on their way to the page.
#[derive(Clone, Copy, PartialEq)]
pub enum Channel {
    Clean,
    /// Each release follows its press at once.
    InstantRelease,
    /// Firmware reports the flagged key classes only at their release, as a press and a release together.
    TapHold([bool; CLASSES]),
    /// Each event has an exponentially distributed delay, and events keep their order.
    Jitter {
        mean_delay_ms: f32,
    },
    /// Events are delivered together at fixed intervals.
    Batching {
        interval_ms: f32,
    },
}

impl Channel {
    /// Any channel except [`Channel::Clean`].
    pub fn draw_degraded(rng: &mut SeededRng) -> Self {
        match rng.draw_index(10) {
            0..4 => Self::InstantRelease,
            4..8 => Self::Jitter { mean_delay_ms: rng.draw_uniform(15.0..100.0) },
            8 => Self::Batching { interval_ms: rng.draw_uniform(35.0..120.0) },
            _ => Self::TapHold(std::array::from_fn(|_| rng.draw_bool(0.3))),
        }
    }

    /// The events of `sequence`, as the page receives them.
    pub fn transmit(&self, sequence: &KeySequence, rng: &mut SeededRng) -> Vec<Event> {
        let mut sequence = sequence.clone();
        for (key, _) in &mut sequence.0 {
            match self {
                Self::InstantRelease => key.hold_ms = Some(1.0),
                Self::TapHold(is_delayed) if is_delayed[classify_key(key.code)] => {
                    key.down_ms += f64::from(key.hold_ms.replace(1.0).unwrap_or(0.0));
                }
                _ => {}
            }
        }
        let (mut events, mut arrival_ms) = (sequence.to_events(), 0.0);
        for Event { time_ms, input } in &mut events {
            let delay_ms = match *self {
                // A modifier without a recorded hold must not get one from the delay.
                _ if matches!(input, Input::KeyUp(code) if code.is_modifier()) => 0.0,
                Self::Jitter { mean_delay_ms } => -mean_delay_ms * rng.draw_uniform(1e-6..1.0).ln(),
                Self::Batching { interval_ms } => {
                    (-*time_ms).rem_euclid(interval_ms.into()) as f32 + rng.draw_uniform(0.0..2.0)
                }
                _ => 0.0,
            };
            arrival_ms = (*time_ms + f64::from(delay_ms)).max(arrival_ms);
            *time_ms = arrival_ms;
        }
        events
    }
}

/// Typing as it reaches the page.
pub enum Recording {
    /// From a clean channel. Its timings need no parser, which is several times faster.
    Presses(KeySequence),
    Events(Vec<Event>),
}

impl Recording {
    pub fn new(sequence: KeySequence, channel: &Channel, rng: &mut SeededRng) -> Self {
        match channel {
            Channel::Clean => Self::Presses(sequence),
            _ => Self::Events(channel.transmit(&sequence, rng)),
        }
    }

    pub fn to_events(&self) -> Vec<Event> {
        match self {
            Self::Presses(sequence) => sequence.to_events(),
            Self::Events(events) => events.clone(),
        }
    }

    /// Calls `visit` with the timing of each press that is typing.
    pub fn visit_timings(&self, mut visit: impl FnMut(Timing)) {
        match self {
            Self::Presses(sequence) => sequence.iter_timings().for_each(visit),
            Self::Events(events) => Parser::parse(events.iter().copied(), &mut |gesture| {
                if let Gesture::Press(press) = gesture {
                    Timing::from_press(press).into_iter().for_each(&mut visit);
                }
            }),
        }
    }
}

/// The events of `recordings`, with pauses of five seconds between them.
pub fn join_events(recordings: &[Recording]) -> Vec<Event> {
    let mut events: Vec<Event> = Vec::new();
    for recording in recordings {
        let start_ms = events.last().map_or(0.0, |event| event.time_ms + 5_000.0);
        events.extend(
            recording
                .to_events()
                .into_iter()
                .map(|event| Event { time_ms: event.time_ms + start_ms, ..event }),
        );
    }
    events
}
