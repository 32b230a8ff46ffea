//! The page's binding to the backend, and when it may send the next request.

use super::clock::Clock;
use super::protocol::{Response, Route, SessionInfo};

/// Half of a nonce's lifetime.
const MAX_NONCE_AGE_MS: f64 = 30_000.0;
/// How often a locked-out page polls the session during input.
const POLL_INTERVAL_MS: f64 = 1_000.0;
/// An authentication may end some time after the last input, and a new key has only five minutes to bind.
const LAST_POLL_IDLE_MS: f64 = 120_000.0;
const MAX_BACKOFF_MS: f64 = 30_000.0;
/// How many consecutive retryable refusals are retried without a backoff.
const MAX_IMMEDIATE_RETRIES: u32 = 3;
/// After this many consecutive failures, only input or an alarm causes another attempt.
const MAX_IDLE_RETRIES: u32 = 6;

/// Whether the backend accepts this page's signature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Binding {
    /// The backend has not responded yet.
    #[default]
    Unknown,
    /// Nobody is signed in.
    SignedOut,
    /// The page has to bind, or to download the profile again.
    Due,
    /// The key was refused in this epoch.
    Refused,
    /// The key is bound.
    Bound,
}

/// The result of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Accepted,
    /// The backend will never accept it.
    Dropped,
    /// It can succeed with what the response told the page.
    Retryable,
    /// The backend is down or misconfigured.
    Failed,
}

#[derive(Default)]
pub struct Connection {
    /// From the latest response that had one.
    pub session: SessionInfo,
    pub binding: Binding,
    /// The next request is `GET /session`.
    pub is_poll_due: bool,
    /// False once the backend has refused this key's alarm. The next epoch sets it again.
    pub accepts_alarms: bool,
    /// Scales each backoff, so that pages do not all retry at once after an outage.
    backoff_scale: f64,
    /// When `session` arrived, by the wall clock.
    received_ms: f64,
    attempted_ms: f64,
    backoff_ms: f64,
    failure_count: u32,
    retry_count: u32,
}

impl Connection {
    pub fn new(seed: u8) -> Self {
        Self { backoff_scale: 0.5 + f64::from(seed) / 512.0, ..Self::default() }
    }

    pub fn is_signed_in(&self) -> bool {
        !matches!(self.binding, Binding::Unknown | Binding::SignedOut)
    }

    /// Whether a message signed now will arrive before its nonce expires.
    pub fn has_fresh_nonce(&self, clock: &Clock) -> bool {
        self.binding != Binding::Unknown && clock.get_elapsed_ms(self.received_ms) < MAX_NONCE_AGE_MS
    }

    /// The time since the session's authentication.
    pub fn get_authentication_age_ms(&self, clock: &Clock) -> f64 {
        self.session.age_ms + clock.get_elapsed_ms(self.received_ms)
    }

    /// Whether the backoff is over. An alarm is retried without limit.
    pub fn can_send(&self, clock: &Clock, is_alarm: bool) -> bool {
        clock.get_elapsed_ms(self.attempted_ms) >= self.backoff_ms
            && (is_alarm || self.failure_count < MAX_IDLE_RETRIES)
    }

    /// Polls the session now, whatever failed before.
    pub fn poll_now(&mut self) {
        self.is_poll_due = true;
        self.cancel_backoff();
    }

    /// Schedules a poll for a new epoch, `idle_ms` after the last input.
    ///
    /// A locked-out page polls at growing intervals. Any other reads the epoch in its responses, and polls once
    /// more. Both stop after two minutes, since polling would keep the app's own session from expiring.
    pub fn schedule_poll(&mut self, clock: &Clock, is_locked_out: bool, idle_ms: f64) {
        let elapsed_ms = clock.get_elapsed_ms(self.attempted_ms);
        self.is_poll_due |= if idle_ms >= LAST_POLL_IDLE_MS {
            elapsed_ms > idle_ms - LAST_POLL_IDLE_MS
        } else {
            is_locked_out && elapsed_ms >= POLL_INTERVAL_MS.max(idle_ms / 4.0)
        };
    }

    pub fn cancel_backoff(&mut self) {
        self.backoff_ms = 0.0;
        self.allow_retry();
    }

    /// Allows one more attempt after the backoff, because the page is in use.
    pub fn allow_retry(&mut self) {
        self.failure_count = self.failure_count.min(MAX_IDLE_RETRIES - 1);
    }

    /// Resets the retry counts once nothing is left to send.
    pub fn reset_retries(&mut self) {
        (self.failure_count, self.retry_count) = (0, 0);
    }

    pub fn handle_response(&mut self, clock: &Clock, route: Route, response: &Response) -> Outcome {
        self.attempted_ms = clock.get_wall_ms();
        if let Some(session) = &response.session {
            if !self.is_signed_in()
                || session.user != self.session.user
                || session.epoch != self.session.epoch
            {
                (self.binding, self.accepts_alarms) = (Binding::Due, true);
            }
            self.session = session.clone();
            self.received_ms = self.attempted_ms;
        }
        let outcome = match response.error.as_deref() {
            Some(code) => self.handle_refusal(route, code),
            None if response.session.is_none() => Outcome::Failed,
            None => {
                if route == Route::Bind {
                    self.binding = Binding::Bound;
                }
                Outcome::Accepted
            }
        };
        self.update_backoff(route, outcome)
    }

    fn handle_refusal(&mut self, route: Route, code: &str) -> Outcome {
        match code {
            "signed_out" => self.binding = Binding::SignedOut,
            // These routes need a fresh authentication, and the key stays bound without one.
            "needs_authentication"
                if matches!(route, Route::Export | Route::Delete | Route::Answer { .. }) => {}
            "needs_authentication" | "wrong_key" => self.binding = Binding::Refused,
            "not_bound" | "wrong_profile" if self.binding == Binding::Refused => {}
            "not_bound" | "wrong_profile" | "wrong_session" | "wrong_epoch" => {
                self.binding = Binding::Due;
                return Outcome::Retryable;
            }
            "stale" | "conflict" | "deleted" => return Outcome::Retryable,
            "replayed" | "reordered" | "latched" | "learning_off" | "corrupt_profile" | "newer_profile"
            | "too_large" => {}
            _ => return Outcome::Failed,
        }
        if route == Route::Bind && self.binding == Binding::Due { Outcome::Failed } else { Outcome::Dropped }
    }

    fn update_backoff(&mut self, route: Route, outcome: Outcome) -> Outcome {
        let is_exhausted = outcome == Outcome::Retryable && self.retry_count >= MAX_IMMEDIATE_RETRIES;
        if outcome == Outcome::Failed || is_exhausted {
            let backoff_ms = 1000.0 * f64::from(1 << self.failure_count.min(5));
            self.backoff_ms = backoff_ms.min(MAX_BACKOFF_MS) * self.backoff_scale;
            self.failure_count += 1;
            self.retry_count = 0;
            self.is_poll_due |= route == Route::Session;
            return Outcome::Failed;
        }
        self.backoff_ms = 0.0;
        if outcome == Outcome::Retryable {
            self.retry_count += 1;
        } else if !matches!(route, Route::Session | Route::Bind) {
            // Polls and binds precede other requests, whose failures their success must not reset.
            self.reset_retries();
        }
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::super::clock::Now;
    use super::*;

    fn create_clock(wall_ms: f64) -> Clock {
        Clock::new(Now { monotonic_ms: 0.0, wall_ms })
    }

    fn respond(connection: &mut Connection, route: Route, epoch: &str, error: Option<&str>) -> Outcome {
        let session = Some(SessionInfo { epoch: epoch.into(), ..SessionInfo::default() });
        let response = Response { session, error: error.map(Into::into), ..Response::default() };
        connection.handle_response(&create_clock(0.0), route, &response)
    }

    #[test]
    fn a_refused_key_binds_again_only_in_a_new_epoch() {
        let mut connection = Connection::new(0);
        for (route, epoch, error, expected) in [
            (Route::Session, "1", None, Binding::Due),
            (Route::Bind, "1", Some("wrong_key"), Binding::Refused),
            (Route::Session, "1", None, Binding::Refused),
            (Route::Session, "2", None, Binding::Due),
            (Route::Bind, "2", None, Binding::Bound),
            (Route::Delete, "2", Some("needs_authentication"), Binding::Bound),
            (Route::Decision, "2", Some("wrong_profile"), Binding::Due),
        ] {
            respond(&mut connection, route, epoch, error);
            assert_eq!(connection.binding, expected);
        }
    }

    #[test]
    fn an_idle_page_polls_once_more_and_then_never() {
        let is_due = |is_locked_out, idle_ms, elapsed_ms| {
            let mut connection = Connection::new(0);
            connection.schedule_poll(&create_clock(elapsed_ms), is_locked_out, idle_ms);
            connection.is_poll_due
        };
        assert!(is_due(true, 0.0, 2_000.0) && !is_due(true, 60_000.0, 2_000.0));
        assert!(!is_due(false, 60_000.0, 60_000.0) && is_due(false, 121_000.0, 121_000.0));
        assert!(!is_due(true, 3_600_000.0, 3_400_000.0));
    }

    #[test]
    fn retries_back_off_and_end_except_for_an_alarm() {
        let (mut connection, clock) = (Connection::new(u8::MAX), create_clock(0.0));
        for _ in 0..MAX_IDLE_RETRIES {
            assert_eq!(
                connection.handle_response(&clock, Route::Session, &Response::default()),
                Outcome::Failed
            );
            assert!(!connection.can_send(&clock, true));
        }
        assert!(!connection.can_send(&create_clock(MAX_BACKOFF_MS / 2.0), true));
        let later = create_clock(MAX_BACKOFF_MS);
        assert!(connection.can_send(&later, true) && !connection.can_send(&later, false));
    }

    #[test]
    fn a_refusal_that_persists_after_binding_ends_in_a_backoff() {
        let mut connection = Connection::new(0);
        let outcomes = [(); 4].map(|()| {
            respond(&mut connection, Route::Bind, "1", None);
            respond(&mut connection, Route::Decision, "1", Some("wrong_profile"))
        });
        assert_eq!(outcomes, [Outcome::Retryable, Outcome::Retryable, Outcome::Retryable, Outcome::Failed]);
    }
}
