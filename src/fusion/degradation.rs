//! How far the keyboard's channel lowers confidence in the evidence against the owner.
//!
//! Jitter takes some presses to detect, and until then it looks like another person. So the level applies to the
//! suspicion that has already accumulated, and not only to later blocks.

use crate::gesture::Press;
use serde::{Deserialize, Serialize};

/// The level rises from 0 to 1 over this range of jitter.
const JITTER_RANGE_MS: [f32; 2] = [6.0, 16.0];
/// What each press without a hold time adds to the level, up to [`MAX_HOLD_LEVEL`].
const HOLD_STEP: f32 = 0.08;
const MAX_HOLD_LEVEL: f32 = 0.5;
/// The share of the level that remains after a press.
const DECAY: f32 = 0.95;
/// How much the limit rises at a level of 1.
const LIMIT_GAIN: f32 = 0.8;

/// From 0 for a clean channel to 1.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Degradation(f32);

impl Degradation {
    pub fn observe_press(&mut self, press: &Press) {
        let [min_ms, max_ms] = JITTER_RANGE_MS;
        let jitter_level = ((press.jitter_ms - min_ms) / (max_ms - min_ms)).min(1.0);
        self.0 = (self.0 * DECAY).max(jitter_level);
        if press.hold_ms.is_none() && !press.code.is_modifier() {
            self.0 = self.0.max((self.0 + HOLD_STEP).min(MAX_HOLD_LEVEL));
        }
    }

    pub fn get_level(self) -> f32 {
        self.0
    }

    /// The factor on the limit of the keys.
    pub fn get_limit_factor(self) -> f32 {
        1.0 + LIMIT_GAIN * self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Code;
    use crate::gesture::KeyTiming;

    fn observe_presses(
        degradation: &mut Degradation,
        press_count: usize,
        hold_ms: Option<f32>,
        jitter_ms: f32,
    ) -> f32 {
        let key = KeyTiming { code: Code::BACKSPACE, down_ms: 0.0, hold_ms };
        let press = Press { jitter_ms, ..Press::from_previous(None, key, None) };
        (0..press_count).for_each(|_| degradation.observe_press(&press));
        degradation.get_level()
    }

    #[test]
    fn jitter_counts_at_once_and_missing_holds_gradually_and_both_decay() {
        let degradation = &mut Degradation::default();
        assert_eq!(observe_presses(degradation, 50, Some(90.0), 3.0), 0.0);
        assert_eq!(observe_presses(degradation, 1, None, 0.0), HOLD_STEP);
        assert_eq!(observe_presses(degradation, 50, None, 0.0), MAX_HOLD_LEVEL);
        assert_eq!(observe_presses(degradation, 1, Some(90.0), 60.0), 1.0);
        assert!(observe_presses(degradation, 100, Some(90.0), 0.0) < 0.01);
    }
}
