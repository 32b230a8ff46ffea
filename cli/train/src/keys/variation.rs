//! Alters typing as another keyboard, clock, day or task would.
//!
//! Each training person typed once, on their own machine. Without this augmentation, the networks would learn
//! to distinguish keyboards, and to expect that people never change.

use super::sequence::{Key, KeySequence};
use crate::rng::SeededRng;
use stillyou::gesture::KeyTiming;
use stillyou::sensor::keys::timing::{CLASSES, classify_key};

/// The resolutions of real clocks and keyboard scans. 0 keeps the recorded times.
const CLOCK_STEPS_MS: [f32; 12] = [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 4.0, 8.0, 15.625, 15.625, 15.625, 16.667];
/// The part of a gap beyond this is hesitation.
const FLUENT_GAP_MS: f32 = 160.0;
/// The parser discards shorter holds.
const MIN_HOLD_MS: f32 = 25.0;

/// The changes that are common to all presses of one session.
#[derive(Clone, Copy)]
pub struct SessionVariation {
    pub clock_step_ms: f32,
    pub hold_factor: f32,
    pub gap_factor: f32,
    /// The factor on each gap's part beyond [`FLUENT_GAP_MS`].
    pub hesitation_factor: f32,
    /// The standard deviation of the key offsets that [`Self::apply`] draws anew in each call.
    pub key_deviation: f32,
    /// For each key class, the relative change of its hold, the gap before it and the gap after it.
    pub keyboard_offsets: [[f32; 3]; CLASSES],
}

impl SessionVariation {
    /// As recorded.
    pub const IDENTITY: Self = Self {
        clock_step_ms: 0.0,
        hold_factor: 1.0,
        gap_factor: 1.0,
        hesitation_factor: 1.0,
        key_deviation: 0.0,
        keyboard_offsets: [[0.0; 3]; CLASSES],
    };

    pub fn draw_clock(self, rng: &mut SeededRng) -> Self {
        Self {
            clock_step_ms: if rng.draw_bool(0.02) { 33.333 } else { *rng.draw_item(&CLOCK_STEPS_MS) },
            ..self
        }
    }

    /// A keyboard whose keys differ, by a standard deviation of up to `max_deviation`.
    pub fn draw_keyboard(self, max_deviation: f32, rng: &mut SeededRng) -> Self {
        let deviation = rng.draw_uniform(0.0..max_deviation);
        Self {
            keyboard_offsets: self.keyboard_offsets.map(|key| key.map(|_| rng.draw_normal(deviation))),
            ..self
        }
    }

    /// Another day. At a `magnitude` of 1, holds and gaps shift by about 8%, as correlated standard deviations.
    pub fn draw_day_shift(self, magnitude: f32, rng: &mut SeededRng) -> Self {
        let tempo_factor = rng.draw_log_normal(0.05 * magnitude);
        Self {
            hold_factor: self.hold_factor * tempo_factor * rng.draw_log_normal(0.055 * magnitude),
            gap_factor: self.gap_factor * tempo_factor * rng.draw_log_normal(0.06 * magnitude),
            hesitation_factor: self.hesitation_factor * rng.draw_log_normal(0.2 * magnitude),
            key_deviation: 0.025 * magnitude,
            ..self
        }
    }

    /// The magnitude of a day's shift, which is 0 except with `probability`. It is log-uniform up to
    /// `max_magnitude`, because most days are alike and a few are much slower or faster.
    pub fn draw_shift_magnitude(probability: f32, max_magnitude: f32, rng: &mut SeededRng) -> f32 {
        if rng.draw_bool(probability) {
            0.3 * (max_magnitude / 0.3).powf(rng.draw_uniform(0.0..1.0))
        } else {
            0.0
        }
    }

    /// Copying a short text repeatedly, which has less hesitation than composing.
    pub fn draw_copy_task(self, rng: &mut SeededRng) -> Self {
        Self {
            hesitation_factor: rng.draw_uniform(0.3..0.9),
            gap_factor: self.gap_factor * rng.draw_uniform(0.88..1.05),
            ..self
        }
    }

    pub fn apply(&self, keys: &[Key], rng: &mut SeededRng) -> KeySequence {
        let mut draw_factor = |offset: f32| (1.0 + offset + rng.draw_normal(self.key_deviation)).max(0.4);
        let key_factors = self.keyboard_offsets.map(|offsets| offsets.map(&mut draw_factor));
        let (mut time_ms, mut previous) = (1_000.0, None::<KeyTiming>);
        let altered = keys.iter().map(|&(key, character)| {
            let [hold_factor, arrival_factor, _] = key_factors[classify_key(key.code)];
            if let Some(previous) = previous.replace(key) {
                let gap_ms = (key.down_ms - previous.down_ms) as f32;
                let gap_ms =
                    gap_ms.min(FLUENT_GAP_MS) + (gap_ms - FLUENT_GAP_MS).max(0.0) * self.hesitation_factor;
                let departure_factor = key_factors[classify_key(previous.code)][2];
                time_ms += f64::from(gap_ms * self.gap_factor * arrival_factor * departure_factor);
            }
            let down_ms = self.read_clock(time_ms, rng);
            let hold_ms = key.hold_ms.map(|hold_ms| {
                let up_ms =
                    self.read_clock(time_ms + f64::from(hold_ms * self.hold_factor * hold_factor), rng);
                (up_ms - down_ms) as f32
            });
            (
                KeyTiming { code: key.code, down_ms, hold_ms: hold_ms.filter(|&ms| ms >= MIN_HOLD_MS) },
                character,
            )
        });
        KeySequence(altered.collect())
    }

    /// Dither first removes the steps of the clock that the typing was recorded on.
    fn read_clock(&self, time_ms: f64, rng: &mut SeededRng) -> f64 {
        if self.clock_step_ms == 0.0 {
            return time_ms;
        }
        let step_ms = f64::from(self.clock_step_ms);
        ((time_ms + f64::from(rng.draw_uniform(-3.0..3.0))) / step_ms) as i64 as f64 * step_ms
    }
}
