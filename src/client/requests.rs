//! Which request goes next, and what it says.
//!
//! One request is in flight at a time, so that decisions arrive in order and no old response follows a newer one.

use base64ct::{Base64UrlUnpadded, Encoding};

use super::clock::Clock;
use super::connection::Binding;
use super::protocol::{Claims, DecisionClaims, Request, Route};
use super::{Client, Command};
use crate::{Engine, Reason, State, Status};

const DECISION_INTERVAL_MS: f64 = 10_000.0;
/// Counts are rounded to a multiple of this, so that they do not reveal the length of what was typed.
const COUNT_STEP: u32 = 25;

/// The requests that are due or in flight.
#[derive(Default)]
pub struct RequestQueue {
    pub in_flight: Option<Route>,
    /// The requests of the app, oldest first.
    pub app_requests: Vec<Route>,
    /// The latest response is the result of the oldest of them.
    pub is_app_request_complete: bool,
    /// The latest response is a refusal.
    pub was_refused: bool,
    pub is_decision_due: bool,
    /// The status of the last decision that was sent, and its wall time.
    pub reported: Option<(Status, f64)>,
}

impl RequestQueue {
    /// Schedules a decision after input, if the status has changed or the interval has passed.
    pub fn schedule_decision(&mut self, clock: &Clock, state: State) {
        let is_reported = self.reported.is_some_and(|(status, reported_ms)| {
            status == state.status && clock.get_elapsed_ms(reported_ms) < DECISION_INTERVAL_MS
        });
        self.is_decision_due |= !is_reported && state.reason != Reason::Idle;
    }

    /// Schedules a decision if `reason` changes the status. The backend infers `idle` from the lack of decisions.
    pub fn handle_reason(&mut self, reason: Reason) {
        if reason == Reason::Idle {
            (self.reported, self.is_decision_due) = (None, false);
        } else {
            self.is_decision_due |= !self.has_reported(reason.get_status());
        }
    }

    pub fn has_reported(&self, status: Status) -> bool {
        self.reported.is_some_and(|(reported, _)| reported == status)
    }
}

impl Client {
    /// Queues a request of the app, to follow all that are due. [`Command::Complete`] reports its end.
    pub fn queue_request(&mut self, route: Route) {
        self.requests.app_requests.push(route);
        self.context.connection.poll_now();
    }

    /// Whether a proof can be signed without a request first.
    pub fn can_prove(&self) -> bool {
        let connection = &self.context.connection;
        connection.binding == Binding::Bound && connection.has_fresh_nonce(&self.context.clock)
    }

    /// A proof for the host to sign. It has no claims unless the key is bound or an alarm is unsent.
    pub fn create_proof(&mut self) -> Request {
        self.create_request(Route::Check)
    }

    pub(super) fn poll_request(&mut self) -> Option<Command> {
        if self.requests.in_flight.is_some() || !self.sync.device.is_loaded {
            return None;
        }
        let is_complete = std::mem::take(&mut self.requests.is_app_request_complete);
        if !is_complete && let Some(route) = self.select_route() {
            self.requests.in_flight = Some(route);
            return Some(Command::Send(self.create_request(route)));
        }
        if self.requests.app_requests.is_empty() {
            return None;
        }
        // A request that was never sent must not receive another's success.
        let is_poll = self.requests.app_requests.remove(0) == Route::Session;
        Some(Command::Complete { has_response: is_complete || is_poll || self.requests.was_refused })
    }

    /// The most urgent request. After [`Client::stop`] there are only an alarm and those that the app has queued.
    fn select_route(&mut self) -> Option<Route> {
        let (connection, app_request) =
            (&self.context.connection, self.requests.app_requests.first().copied());
        let (binding, is_signed_in) = (connection.binding, connection.is_signed_in());
        let is_alarm_due = self.alarm.is_due(&self.context) && is_signed_in && connection.accepts_alarms;
        let is_needed = is_alarm_due || app_request.is_some();
        if !connection.can_send(&self.context.clock, is_alarm_due) || (self.is_stopped && !is_needed) {
            return None;
        }
        let is_ready = binding == Binding::Bound && !self.is_alarmed() && !self.is_stopped;
        let route = if std::mem::take(&mut self.context.connection.is_poll_due) {
            Route::Session
        } else if binding == Binding::Due && (self.is_visible || is_needed) {
            // A hidden tab waits, so that after an authentication the origin in use binds first.
            Route::Bind
        } else if is_alarm_due || (is_ready && self.requests.is_decision_due) {
            Route::Decision
        } else if is_ready && self.sync.is_upload_due(&self.context) {
            Route::Profile
        } else if let Some(route) = app_request.filter(|&route| route != Route::Session && is_signed_in) {
            route
        } else {
            self.context.connection.reset_retries();
            return None;
        };
        Some(if self.context.connection.has_fresh_nonce(&self.context.clock) {
            route
        } else {
            Route::Session
        })
    }

    fn create_request(&mut self, route: Route) -> Request {
        let is_bound = self.context.connection.binding == Binding::Bound;
        let (hash, deletion) = (self.sync.get_hash(), self.sync.device.record.deletion.clone());
        let record = &self.sync.device.record;
        // Only a binding records a new consent.
        let can_resume = route == Route::Session
            && !is_bound
            && record.profile.is_some()
            && record.consent == self.consent;
        let cached_hash = can_resume.then(|| hash.clone().unwrap_or_default());
        let claims = match route {
            Route::Session => None,
            Route::Check if !is_bound && !self.alarm.is_unsent() => None,
            Route::Bind => Some(Claims::Bind { consent: self.consent.clone(), cached: hash, deletion }),
            Route::Check | Route::Decision => Some(Claims::Decision(self.create_decision_claims(route))),
            Route::Profile => {
                let data = Base64UrlUnpadded::encode_string(self.sync.create_upload(&mut self.context));
                Some(Claims::Profile { base: hash, data, deletion })
            }
            Route::Answer { was_me } => Some(Claims::Answer { was_me }),
            Route::Export | Route::Delete => Some(Claims::Empty {}),
        };
        Request { route, nonce: self.context.connection.session.nonce.clone(), claims, cached_hash }
    }

    fn create_decision_claims(&mut self, route: Route) -> DecisionClaims {
        self.advance_engine();
        let state = self.get_state();
        if route == Route::Decision {
            self.requests.is_decision_due = false;
            self.requests.reported = Some((state.status, self.context.clock.get_wall_ms()));
        }
        // Input that matches only a candidate must not pass a guard for its low suspicion.
        let engine = self.sync.engine.as_ref().filter(|_| self.is_scoring());
        let (suspicion, limit) = engine.map_or((state.limit, state.limit), Engine::get_confirmed_suspicion);
        let round = |value: f32| (f64::from(value) * 10.0).floor() / 10.0;
        let details = self.alarm.get_details();
        DecisionClaims {
            verdict: state.status,
            reason: state.reason,
            profile: self.sync.get_hash(),
            suspicion: round(suspicion),
            limit: (limit > 0.0).then(|| round(limit)),
            presses: state.presses / COUNT_STEP * COUNT_STEP,
            strokes: state.strokes / COUNT_STEP * COUNT_STEP,
            automated: state.automated / COUNT_STEP * COUNT_STEP,
            keys_progress: round(state.keys_progress),
            mouse_progress: round(state.mouse_progress),
            false_alarms_per_hour: (f64::from(self.sync.factory.options.false_alarms_per_hour) * 1e6).round()
                / 1e6,
            recognized_age: engine.and_then(Engine::get_recognized_age_ms).map(f64::ceil),
            modality: details.and_then(|details| details.modality).map(crate::Modality::get_name),
            rise_seconds: details.map(|details| details.rise_seconds),
        }
    }
}
