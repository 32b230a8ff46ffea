//! Tests whether consecutive presses are faster or more regular than hands type.

use super::KeyTiming;
use super::channel::{KeyChannel, MIN_HOLD_MS, TIMER_TOLERANCE_MS, TYPICAL_HOLD_MS};

/// The most presses in a window.
pub(super) const MAX_WINDOW_LENGTH: usize = 32;
/// Hands do not sustain a shorter mean gap.
const MIN_SUSTAINED_GAP_MS: f32 = 45.0;
/// The score above which a window is automated.
const THRESHOLD: f32 = 0.5;

/// What a window of presses is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CadenceClass {
    /// No longer window with the same start is likely to be automated.
    Manual,
    /// More presses are needed.
    Undecided,
    Automated,
}

#[derive(Clone, Copy, Default)]
struct Moments {
    count: f32,
    sum: f32,
    square_sum: f32,
}

impl Moments {
    fn add(&mut self, value: f32) {
        self.count += 1.0;
        self.sum += value;
        self.square_sum += value * value;
    }

    fn get_mean(&self) -> f32 {
        self.sum / self.count
    }

    fn get_deviation(&self) -> f32 {
        ((self.square_sum - self.sum * self.get_mean()).max(0.0) / self.count).sqrt()
    }
}

/// The statistics of a window of presses, which grows backwards in time.
#[derive(Clone, Copy)]
pub(super) struct Cadence {
    first: KeyTiming,
    gaps_ms: Moments,
    holds_ms: Moments,
    same_key_count: f32,
    has_rollover: bool,
}

impl Cadence {
    /// A window of one press.
    pub fn new(last: KeyTiming) -> Self {
        let (gaps_ms, mut holds_ms) = <(Moments, Moments)>::default();
        holds_ms.add(last.hold_ms.unwrap_or(TYPICAL_HOLD_MS));
        Self { first: last, gaps_ms, holds_ms, same_key_count: 0.0, has_rollover: false }
    }

    /// Extends the window with the press before it.
    pub fn prepend(&mut self, key: KeyTiming) {
        let (gap_ms, hold_ms) =
            ((self.first.down_ms - key.down_ms) as f32, key.hold_ms.unwrap_or(TYPICAL_HOLD_MS));
        self.gaps_ms.add(gap_ms);
        self.holds_ms.add(hold_ms);
        self.same_key_count += f32::from(key.code == self.first.code);
        self.has_rollover |= hold_ms > gap_ms + TIMER_TOLERANCE_MS;
        self.first = key;
    }

    /// Classifies a window of two or more presses.
    pub fn classify(&self, channel: &KeyChannel) -> CadenceClass {
        let gap_count = self.gaps_ms.count;
        if self.exceeds_hand_speed(channel) {
            return CadenceClass::Automated;
        }
        if gap_count < 2.0 {
            return CadenceClass::Undecided;
        }
        // A finger that taps one key is as regular as a timer.
        let is_tapping = gap_count >= 4.0 && self.same_key_count > 0.4 * gap_count;
        let score = self.get_score(channel);
        // The statistics of a short window are uncertain, so it is kept within a wider margin.
        let margin = 7.0 / gap_count.sqrt();
        if is_tapping || score.compute_log_odds(MAX_WINDOW_LENGTH as f32) < THRESHOLD - margin {
            CadenceClass::Manual
        } else if gap_count >= 4.0 && score.compute_log_odds(gap_count + 1.0) > THRESHOLD {
            CadenceClass::Automated
        } else {
            CadenceClass::Undecided
        }
    }

    /// Whether the source of this automated window could leave `gap_ms` between two presses.
    pub fn matches_gap(&self, gap_ms: f64) -> bool {
        let mean_gap_ms = self.gaps_ms.get_mean();
        (gap_ms as f32 - mean_gap_ms).abs() <= mean_gap_ms.min(6.0 * self.gaps_ms.get_deviation()) + 50.0
    }

    /// Whether `key`, after a gap that does not match, still belongs to this automated window: both have short
    /// holds, and the window is too fast to be a hand on a channel that shortens them.
    pub fn is_resumed_by(&self, key: &KeyTiming) -> bool {
        let hold_ms = key.hold_ms.unwrap_or(TYPICAL_HOLD_MS).max(self.holds_ms.get_mean());
        hold_ms < MIN_HOLD_MS && self.gaps_ms.get_mean() < MIN_SUSTAINED_GAP_MS
    }

    /// A hand can strike a few keys at once, but then holds them. A network can deliver a few presses at once.
    fn exceeds_hand_speed(&self, channel: &KeyChannel) -> bool {
        let gap_count = self.gaps_ms.count;
        let has_short_holds = self.holds_ms.get_mean() < MIN_HOLD_MS && !channel.has_jitter();
        self.gaps_ms.get_mean() < (12.0 * gap_count).min(MIN_SUSTAINED_GAP_MS)
            && (gap_count >= 5.0 || has_short_holds)
    }

    /// A logistic regression of scripts with uniform or normal delays against the training typists. The variation
    /// and the mean of the gaps weigh more in a longer window, and the mean hold less.
    fn get_score(&self, channel: &KeyChannel) -> Score {
        let mean_gap_ms = self.gaps_ms.get_mean().max(1.0);
        let regularity =
            libm::logf(0.52 * mean_gap_ms / self.gaps_ms.get_deviation().max(TIMER_TOLERANCE_MS));
        let speed = libm::logf(160.0 / mean_gap_ms.min(300.0));
        // Short holds are no evidence if the hand at this keyboard has them too.
        let reference_hold_ms = channel.holds.get_mean_hold_ms().clamp(60.0, 90.0) * (70.0 / 90.0);
        let (brevity, penalty) = match channel.holds.replaces_all_holds() {
            true => (0.0, 3.0),
            // Hands type fast by pressing a key before they release the last, which few scripts do.
            false => (
                libm::logf(reference_hold_ms / self.holds_ms.get_mean().clamp(35.0, 110.0)),
                6.5 * f32::from(self.has_rollover),
            ),
        };
        Score {
            intercept: 1.3 * speed + 7.0 * brevity - penalty - 6.6,
            slope: 3.7 * regularity + 1.4 * speed - 1.8 * brevity,
        }
    }
}

/// The log-odds that a window is automated, as a linear function of the log of its length.
struct Score {
    intercept: f32,
    slope: f32,
}

impl Score {
    fn compute_log_odds(&self, press_count: f32) -> f32 {
        self.intercept + self.slope * libm::logf(press_count / 3.5)
    }
}
