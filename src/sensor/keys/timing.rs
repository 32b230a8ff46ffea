//! A press as the key networks read it: its key class and five timings, on fixed scales.

use crate::Code;
use crate::gesture::{KeyTiming, Press, Tempo};
use wide::f32x8;

/// The key classes: 26 letters, the others of [`classify_key`], and [`NO_KEY`].
pub const CLASSES: usize = 38;
/// The hold, the previous key's hold, and the intervals from the previous key: down-down, up-down and up-up.
pub const TIMINGS: usize = 5;
/// The index of the hold among the timings.
pub const HOLD: usize = 0;
/// The index of the down-down interval, the only timing that needs no release.
pub const GAP: usize = 2;
/// The length of [`Timing::context`].
pub const CONTEXT: usize = 5;
/// The class of the previous key where there is none.
pub const NO_KEY: usize = CLASSES - 1;

/// A longer gap is a pause, and has no timings.
const MAX_GAP_MS: f32 = 1_500.0;
const MAX_HOLD_MS: f32 = 500.0;
/// Under more jitter, a hold has more noise than signal, and is masked.
const MAX_HOLD_JITTER_MS: f32 = 35.0;

// A timing `t` is scaled to `GAIN * x / (|x| + HALF_SATURATION)`, where `x = t - CENTER`. That is close to a
// logarithm for common values and bounded for rare ones. Stored profiles depend on these constants.
const CENTER_MS: [f32; 8] = [100.0, 100.0, 140.0, 30.0, 140.0, 0.0, 0.0, 0.0];
const HALF_SATURATION_MS: [f32; 8] = [110.0, 110.0, 140.0, 120.0, 150.0, 1.0, 1.0, 1.0];
const GAIN: [f32; 8] = [4.0, 4.0, 2.5, 2.5, 2.5, 0.0, 0.0, 0.0];

/// The class of a key. Digits share one, so that no profile distinguishes numbers.
#[inline]
pub fn classify_key(code: Code) -> usize {
    match code.get_index() {
        letter @ 0..26 => letter,
        // Space, Backspace, Period, Comma, Quote, Enter and Caps Lock.
        named @ 46..53 => named - 20,
        _ if code.is_shift() => 33,
        _ if code.is_navigation() => 34,
        _ if code.is_digit() => 35,
        _ => 36,
    }
}

/// Converts milliseconds to the fixed scales, one timing in each lane.
#[inline]
pub fn scale_timings(timings_ms: [f32; TIMINGS]) -> f32x8 {
    let offset = to_lanes(&timings_ms) - f32x8::from(CENTER_MS);
    f32x8::from(GAIN) * offset / (offset.abs() + f32x8::from(HALF_SATURATION_MS))
}

/// The inverse of [`scale_timings`], for the timing at `index`.
pub fn unscale_timing(index: usize, value: f32) -> f32 {
    let ratio = (value / GAIN[index]).clamp(-0.95, 0.95);
    CENTER_MS[index] + HALF_SATURATION_MS[index] * ratio / (1.0 - ratio.abs())
}

/// Puts one value for each timing in a vector whose other lanes are 0.
#[inline]
pub fn to_lanes(values: &[f32]) -> f32x8 {
    f32x8::from([values[0], values[1], values[2], values[3], values[4], 0.0, 0.0, 0.0])
}

/// A press, scaled.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The classes of its key and of the previous key.
    pub keys: [usize; 2],
    /// The timings, or 0 where they are unknown.
    pub values: f32x8,
    /// 1 where a timing is known, and otherwise 0.
    pub known: f32x8,
    /// Three flags for an unknown hold, previous hold and gap, then the last two gaps with pauses included.
    pub context: [f32; CONTEXT],
    /// See [`Press::tempo`].
    pub tempo: Tempo,
    /// See [`Press::jitter_ms`].
    pub jitter_ms: f32,
}

impl Timing {
    /// The timing of `press`, if it is part of typing.
    #[inline]
    pub fn from_press(press: &Press) -> Option<Self> {
        if !press.is_typing() {
            return None;
        }
        let [previous, second_previous] = press.previous;
        let get_gap_ms = |from: Option<KeyTiming>, to_ms: f64| from.map(|from| (to_ms - from.down_ms) as f32);
        let gap_ms = get_gap_ms(previous, press.down_ms);
        let previous_gap_ms = previous.and_then(|previous| get_gap_ms(second_previous, previous.down_ms));
        let (hold, previous_hold) =
            (get_hold_ms(&press.get_key_timing()), previous.as_ref().and_then(get_hold_ms));
        let down_down = gap_ms.filter(|&ms| ms <= MAX_GAP_MS);
        let up_down = down_down.zip(previous_hold).map(|(gap, hold)| gap - hold);
        let up_up = up_down.zip(hold).map(|(gap, hold)| gap + hold);
        let timings = [hold, previous_hold, down_down, up_down, up_up];

        let known = to_lanes(&timings.map(|ms| f32::from(ms.is_some())));
        let [has_hold, has_previous_hold, has_gap, ..] = known.to_array();
        let scale_pause = |ms: Option<f32>| 2.6 - ms.map_or(0.0, |ms| 1_600.0 / (ms + 400.0));
        let (pause, previous_pause) = (scale_pause(gap_ms), scale_pause(previous_gap_ms));
        let timing = Self {
            keys: [classify_key(press.code), previous.map_or(NO_KEY, |key| classify_key(key.code))],
            values: scale_timings(timings.map(Option::unwrap_or_default)) * known,
            known,
            context: [1.0 - has_hold, 1.0 - has_previous_hold, 1.0 - has_gap, pause, previous_pause],
            tempo: press.tempo,
            jitter_ms: press.jitter_ms,
        };
        Some(if press.jitter_ms > MAX_HOLD_JITTER_MS { timing.mask_holds() } else { timing })
    }

    /// Makes every timing that depends on a release unknown.
    pub fn mask_holds(mut self) -> Self {
        let mask = to_lanes(&[0.0, 0.0, 1.0, 0.0, 0.0]);
        (self.values, self.known) = (self.values * mask, self.known * mask);
        self.context[..2].fill(1.0);
        self
    }

    /// Whether the hold of this key or of the previous one is known.
    pub fn has_any_hold(&self) -> bool {
        self.context[0] == 0.0 || self.context[1] == 0.0
    }

    /// The jitter on a scale from 0 to 3. Estimates that clean channels also produce count as 0.
    #[inline]
    pub fn scale_jitter(&self) -> f32 {
        let excess_ms = self.jitter_ms - 8.0;
        if excess_ms > 0.0 { 3.0 * excess_ms / (excess_ms + 25.0) } else { 0.0 }
    }

    /// The index of the previous key and this key among all pairs of classes.
    #[inline]
    pub fn get_digraph(&self) -> usize {
        self.keys[1] * CLASSES + self.keys[0]
    }

    /// Its two rows in a matrix with one for each class of the key, and then of the previous key.
    #[inline]
    pub fn get_key_rows(&self) -> [usize; 2] {
        [self.keys[0], CLASSES + self.keys[1]]
    }
}

/// A modifier's hold depends on the other keys of its chord, so it is left out.
#[inline]
fn get_hold_ms(key: &KeyTiming) -> Option<f32> {
    key.hold_ms.filter(|&ms| ms <= MAX_HOLD_MS && !key.code.is_modifier())
}
