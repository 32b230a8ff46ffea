//! What the session's authentication says about the input that follows it.

use super::activity::GAP_MS;
use serde::{Deserialize, Serialize};

/// Input is authenticated for at most this long after an authentication.
const PERIOD_MS: f64 = 600_000.0;
const ANSWER_PERIOD_MS: f64 = 30_000.0;

/// The latest authentication. Its period follows from its time, so no page load extends it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct AuthenticationContext {
    /// When it took place.
    pub time_ms: f64,
    /// The authentication itself, or the last gesture of its period. `None` once the period has ended.
    last_activity_ms: Option<f64>,
    /// It answered an alarm, and the confirmed variants have not matched since.
    pub answers_alarm: bool,
    has_answered_alarm: bool,
}

impl Default for AuthenticationContext {
    /// No authentication.
    fn default() -> Self {
        Self { time_ms: f64::MIN, last_activity_ms: None, answers_alarm: false, has_answered_alarm: false }
    }
}

impl AuthenticationContext {
    pub fn new(time_ms: f64, answers_alarm: bool) -> Self {
        Self { time_ms, last_activity_ms: Some(time_ms), answers_alarm, has_answered_alarm: answers_alarm }
    }

    /// Whether the app can still ask "was that you?".
    pub fn can_answer(&self, now_ms: f64) -> bool {
        self.has_answered_alarm && now_ms - self.time_ms <= ANSWER_PERIOD_MS
    }

    /// Whether input is authenticated now.
    pub fn is_active(&self) -> bool {
        self.last_activity_ms.is_some()
    }

    /// Takes the time of a gesture that a hand made.
    pub fn handle_gesture(&mut self, now_ms: f64) {
        self.last_activity_ms = self.last_activity_ms.map(|_| now_ms);
    }

    /// Whether the period is active and must end.
    #[inline]
    pub fn has_expired(&self, now_ms: f64) -> bool {
        self.last_activity_ms
            .is_some_and(|activity_ms| now_ms - activity_ms > GAP_MS || now_ms - self.time_ms > PERIOD_MS)
    }

    pub fn end_period(&mut self) {
        (self.last_activity_ms, self.answers_alarm) = (None, false);
    }
}
