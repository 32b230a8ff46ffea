//! What each response changes.

use super::Client;
use super::alarm::Alarm;
use super::connection::{Binding, Outcome};
use super::protocol::{Response, Route};
use super::storage::StorageKey;
use crate::Status;

impl Client {
    /// Takes the response to the request in flight.
    pub fn handle_response(&mut self, response: Response) {
        let Some(route) = self.requests.in_flight.take() else { return };
        let connection = &mut self.context.connection;
        let (previous, was_signed_in) = (connection.session.clone(), connection.is_signed_in());
        let outcome = connection.handle_response(&self.context.clock, route, &response);
        self.requests.was_refused = response.error.is_some();
        self.requests.is_app_request_complete = self.requests.app_requests.first() == Some(&route)
            && route != Route::Session
            && outcome != Outcome::Retryable;

        let session = &connection.session;
        let is_new_user = session.user != previous.user;
        if (!is_new_user && session.deletion != previous.deletion)
            || (route == Route::Delete && outcome == Outcome::Accepted)
        {
            return self.erase_storage();
        }
        if is_new_user || session.epoch != previous.epoch {
            (self.requests.reported, self.has_answered_alarm) = (None, false);
        }
        if is_new_user {
            self.alarm = Alarm::default();
        }
        if connection.is_signed_in() && (is_new_user || !was_signed_in) && !self.is_stopped {
            self.sync.select_user(&mut self.context);
        }
        let has_session = response.session.is_some();
        self.handle_outcome(route, response, outcome);
        if matches!(self.context.connection.binding, Binding::SignedOut | Binding::Refused) {
            self.sync.drop_profile(&mut self.context);
        }
        if has_session {
            self.follow_session();
        }
    }

    fn handle_outcome(&mut self, route: Route, response: Response, outcome: Outcome) {
        let was_alarm = route == Route::Decision && self.requests.has_reported(Status::Intruder);
        let is_conflict = response.error.as_deref() == Some("conflict");
        match (route, outcome) {
            (_, Outcome::Accepted) if was_alarm => self.alarm.acknowledge(&mut self.context),
            (_, Outcome::Dropped) if was_alarm => self.context.connection.accepts_alarms = false,
            _ if self.is_stopped => {}
            (Route::Decision, Outcome::Retryable) => self.requests.is_decision_due = true,
            (Route::Decision, Outcome::Failed) => self.requests.reported = None,
            (Route::Session, Outcome::Accepted)
                if response.is_bound && self.sync.device.record.profile.is_some() =>
            {
                self.context.connection.binding = Binding::Bound;
                self.sync.start_engine(&mut self.context);
            }
            (Route::Bind, Outcome::Accepted) => {
                self.sync.device.record.consent = self.consent.clone();
                self.sync.handle_download(&mut self.context, response);
            }
            (Route::Profile, _) if is_conflict => self.sync.handle_download(&mut self.context, response),
            (Route::Profile, Outcome::Accepted) => self.sync.finish_upload(&mut self.context, response),
            (Route::Profile, Outcome::Dropped) => {
                self.sync.engine.iter_mut().for_each(|engine| engine.abandon_upload())
            }
            _ => {}
        }
    }

    /// Brings the alarm and the engine up to date with the session that has just arrived.
    fn follow_session(&mut self) {
        self.alarm.restore(&self.context);
        self.has_answered_alarm |=
            self.alarm.clear_if_ended(&mut self.context) | self.context.connection.session.has_ended_latch;
        self.advance_engine();
        self.sync.enter_epoch(&mut self.context, self.has_answered_alarm);
        if let (Some(was_me), Some(engine)) = (self.context.connection.session.was_me, &mut self.sync.engine)
            && engine.handle_answer(was_me)
        {
            self.sync.save_record(&mut self.context);
        }
    }

    /// The user's data has been deleted: nothing of it stays here, and nothing more is learned.
    fn erase_storage(&mut self) {
        (self.sync.engine, self.alarm, self.is_stopped) = (None, Alarm::default(), true);
        self.sync.device.erase_record();
        StorageKey::ALL.into_iter().for_each(|key| self.context.storage.set(key, None));
    }
}
