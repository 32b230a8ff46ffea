//! When there last was input, and evidence for the owner.

use serde::{Deserialize, Serialize};

/// After this long without input anybody could be there. `owner` also expires this long after its last evidence.
pub const GAP_MS: f64 = 30_000.0;
/// This much input without evidence clears the time of the last recognition.
const MAX_UNSCORED_MS: f64 = 10_000.0;
/// The most that the interval between two events adds to the duration of input.
const MAX_EVENT_INTERVAL_MS: f64 = 1_000.0;

/// Times on the engine's clock. Each optional one is `None` once it has expired.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Activity {
    pub now_ms: f64,
    /// The last event of any kind.
    pub input_ms: Option<f64>,
    /// The last gesture that a hand made.
    pub gesture_ms: Option<f64>,
    /// The last evidence for a confirmed variant.
    pub support_ms: Option<f64>,
    /// The last such evidence while the status was `owner`. It outlasts a gap.
    pub recognized_ms: Option<f64>,
    /// When the suspicion began to rise from 0.
    pub rise_ms: Option<f64>,
    /// The duration of input since the last evidence.
    pub unscored_ms: f64,
}

impl Default for Activity {
    fn default() -> Self {
        Self {
            now_ms: f64::MIN,
            input_ms: None,
            gesture_ms: None,
            support_ms: None,
            recognized_ms: None,
            rise_ms: None,
            unscored_ms: 0.0,
        }
    }
}

impl Activity {
    /// Takes an event at `now_ms`.
    #[inline]
    pub fn handle_input(&mut self) {
        if let Some(previous_ms) = self.input_ms.replace(self.now_ms) {
            self.unscored_ms += (self.now_ms - previous_ms).min(MAX_EVENT_INTERVAL_MS);
        }
        if self.unscored_ms > MAX_UNSCORED_MS {
            self.recognized_ms = None;
        }
    }

    /// Clears the times that are more than [`GAP_MS`] old, and returns whether there were any.
    #[inline]
    pub fn expire_times(&mut self) -> bool {
        let deadline_ms = self.now_ms - GAP_MS;
        let expire = |time: &mut Option<f64>| time.take_if(|time_ms| *time_ms < deadline_ms).is_some();
        expire(&mut self.input_ms) | expire(&mut self.gesture_ms) | expire(&mut self.support_ms)
    }
}
