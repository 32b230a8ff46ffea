//! Estimates what the channel between a hand and the page does to timing: it can replace hold times, or add
//! jitter to event times.

use super::KeyTiming;
use serde::{Deserialize, Serialize};

/// The shortest hold that is attributed to a finger. Under 1% of real key holds are shorter.
pub const MIN_HOLD_MS: f32 = 25.0;
/// The median hold of the training typists.
pub(super) const TYPICAL_HOLD_MS: f32 = 100.0;
/// Two event times or durations that differ by at most this are treated as equal.
pub(super) const TIMER_TOLERANCE_MS: f32 = 2.0;

/// What the parser has estimated about the input channel. It contains only running means and counters, and
/// nothing about which keys were pressed, so it can be stored between page loads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChannelState {
    pub(super) keys: KeyChannel,
    pub(super) click_holds: HoldFilter,
}

/// The keyboard's part of [`ChannelState`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct KeyChannel {
    pub holds: HoldFilter,
    pub jitter: JitterEstimator,
}

impl KeyChannel {
    /// Whether a generated hold shows that firmware delayed the key, because nothing else explains it.
    pub fn can_detect_delayed_keys(&self) -> bool {
        !self.holds.replaces_all_holds() && !self.has_jitter()
    }

    pub fn has_jitter(&self) -> bool {
        self.jitter.get_jitter_ms() > 0.0
    }
}

/// Removes the hold times that a device generated: those under [`MIN_HOLD_MS`], and constant ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct HoldFilter {
    /// The running mean of valid holds, minus [`TYPICAL_HOLD_MS`].
    mean_offset_ms: f32,
    previous_hold_ms: f32,
    /// Rises with each consecutive short or repeated hold, and returns to 0 at any other.
    score: u8,
}

impl HoldFilter {
    /// Reached by 5 short holds in a row, or by 8 repeated ones, which a coarse clock produces by chance.
    const THRESHOLD: u8 = 24;

    /// Returns `hold_ms` if a finger determined it.
    pub fn filter_hold(&mut self, hold_ms: f32) -> Option<f32> {
        let is_repeated = (hold_ms - self.previous_hold_ms).abs() <= TIMER_TOLERANCE_MS;
        // A few constant holds that are far below the typist's own would already raise an alarm.
        let is_short = hold_ms < MIN_HOLD_MS || is_repeated && hold_ms < 0.55 * self.get_mean_hold_ms();
        self.score = match (is_short, is_repeated) {
            (true, _) => self.score.saturating_add(5),
            (false, true) => self.score.saturating_add(3),
            (false, false) => 0,
        };
        self.previous_hold_ms = hold_ms;
        if is_short || self.replaces_all_holds() {
            return None;
        }
        self.mean_offset_ms += (hold_ms.min(250.0) - self.get_mean_hold_ms()) / 24.0;
        Some(hold_ms)
    }

    /// The running mean of the holds that [`HoldFilter::filter_hold`] returned.
    pub fn get_mean_hold_ms(&self) -> f32 {
        TYPICAL_HOLD_MS + self.mean_offset_ms
    }

    /// Whether the channel replaces the hold time of every key, as opposed to that of a few.
    pub fn replaces_all_holds(&self) -> bool {
        self.score >= Self::THRESHOLD
    }
}

/// Estimates jitter from two of its effects: events queue behind a delayed one and arrive together, and
/// consecutive holds differ more than a hand makes them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct JitterEstimator {
    /// The weight of the means below, in presses.
    weight: f32,
    /// The share of presses with an event at the same time as one of the previous press.
    collision_rate: f32,
    /// The mean absolute difference between consecutive holds.
    hold_change_ms: f32,
}

impl Default for JitterEstimator {
    /// The median typist on a clean channel.
    fn default() -> Self {
        Self { weight: 4.0, collision_rate: 0.01, hold_change_ms: 28.0 }
    }
}

impl JitterEstimator {
    const MAX_WEIGHT: f32 = 64.0;

    /// Updates the means with two consecutive presses, if both have a hold time and neither is a modifier.
    pub fn observe_pair(&mut self, first: &KeyTiming, second: &KeyTiming) {
        let Some((first_hold_ms, second_hold_ms)) = first.hold_ms.zip(second.hold_ms) else { return };
        if first.code.is_modifier() || second.code.is_modifier() {
            return;
        }
        let down_down_ms = (second.down_ms - first.down_ms) as f32;
        let up_down_ms = down_down_ms - first_hold_ms;
        let distance_ms = down_down_ms.min(up_down_ms.abs()).min((up_down_ms + second_hold_ms).abs());
        let collision = f32::from(distance_ms <= TIMER_TOLERANCE_MS);
        let hold_change_ms = (second_hold_ms - first_hold_ms).abs().min(150.0);
        self.weight = (self.weight + 1.0).min(Self::MAX_WEIGHT);
        self.collision_rate += (collision - self.collision_rate) / self.weight;
        self.hold_change_ms += (hold_change_ms - self.hold_change_ms) / self.weight;
    }

    /// The estimated standard deviation of the noise on each event time.
    ///
    /// The linear term is a least-squares fit on training typists under simulated delays and batching, shifted
    /// so that clean channels give 0. The cap keeps irregular holds without collisions from counting as jitter.
    pub fn get_jitter_ms(&self) -> f32 {
        let linear_ms = 110.0 * self.collision_rate + 1.1 * self.hold_change_ms - 50.0;
        linear_ms.min(600.0 * self.collision_rate).max(0.0)
    }
}
