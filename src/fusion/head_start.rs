//! The head start of the CUSUM, which follows the time between blocks.
//!
//! A takeover is about equally likely in any second, so its prior odds before a block grow with the time since the
//! previous one. The alarm therefore takes less evidence after a pause than amid unbroken typing, and an hour of input
//! has about the same chance of a false alarm however many blocks it holds.

use serde::{Deserialize, Serialize};

/// The interval between blocks of fast typing, which get no head start.
const BASE_INTERVAL_MS: f64 = 1_700.0;

/// How much lower than its limit the suspicion raises the alarm.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct HeadStart {
    level: f32,
    /// When the latest gesture ended.
    gesture_ms: f64,
    /// When the latest scored block ended, or else the first gesture.
    block_ms: Option<f64>,
}

impl HeadStart {
    pub fn get_level(&self) -> f32 {
        self.level
    }

    /// The same times, with no level.
    pub fn without_level(self) -> Self {
        Self { level: 0.0, ..self }
    }

    pub fn handle_gesture(&mut self, time_ms: f64) {
        self.gesture_ms = time_ms;
        self.block_ms.get_or_insert(time_ms);
    }

    /// Takes a block that the latest gesture ended, before its evidence is added to `suspicion`.
    pub fn handle_block(&mut self, suspicion: f32, limit: f32) {
        let previous_ms = self.block_ms.replace(self.gesture_ms).unwrap_or(self.gesture_ms);
        let odds = ((self.gesture_ms - previous_ms) / BASE_INTERVAL_MS).max(1.0) as f32;
        self.level = self.level.max(libm::logf(odds).min(limit / 2.0) - suspicion);
    }

    /// Takes the evidence for the owner that remains once the suspicion is at 0.
    pub fn subtract_evidence(&mut self, evidence: f32) {
        self.level = (self.level - evidence).max(0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The level at a block that ends `interval_ms` after the previous one.
    fn compute_level(interval_ms: f64, suspicion: f32) -> f32 {
        let mut head_start = HeadStart::default();
        head_start.handle_gesture(1e9);
        head_start.handle_block(0.0, 6.0);
        head_start.handle_gesture(1e9 + interval_ms);
        head_start.handle_block(suspicion, 6.0);
        head_start.get_level()
    }

    #[test]
    fn it_grows_with_the_interval_up_to_half_the_limit() {
        let levels =
            [-5e3, 1e3, 2.0 * BASE_INTERVAL_MS, 3.6e6].map(|interval_ms| compute_level(interval_ms, 0.0));
        assert_eq!(levels, [0.0, 0.0, std::f32::consts::LN_2, 3.0]);
    }

    #[test]
    fn a_pause_adds_nothing_to_suspicion_that_is_already_higher() {
        assert_eq!([1.0, 4.0].map(|suspicion| compute_level(3.6e6, suspicion)), [2.0, 0.0]);
    }
}
