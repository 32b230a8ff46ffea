//! The page's side of the protocol, as a state machine with no I/O.
//!
//! A host gives the [`Client`] the time, input events, responses and storage changes, and after each of them executes
//! every [`Command`] that [`Client::poll_command`] returns. The browser is one host, and [`simulation`] is the other.

mod alarm;
mod clock;
mod connection;
mod context;
mod device;
mod profile_sync;
mod protocol;
mod requests;
mod responses;
#[cfg(not(target_arch = "wasm32"))]
pub mod simulation;
mod storage;
#[cfg(all(test, feature = "diagnostics", not(target_arch = "wasm32")))]
mod tests;

pub use clock::Now;
pub use protocol::{Claims, DecisionClaims, Request, Response, Route, SessionInfo};
pub use storage::StorageKey;

use crate::engine::EngineFactory;
use crate::{Decision, Engine, Error, Event, Reason, State};
use alarm::Alarm;
use clock::Clock;
use connection::{Binding, Connection};
use context::Context;
use profile_sync::ProfileSync;
use requests::RequestQueue;

const BUSY_TIMEOUT_MS: u32 = 400;
const IDLE_TIMEOUT_MS: u32 = 1000;
/// How often the snapshot and the record are saved during input. The snapshot is also saved at each pause.
const SAVE_INTERVAL_MS: f64 = 2_000.0;
/// The record is also saved at a pause, if it is this old. It cannot be saved while the page unloads.
const MIN_RECORD_AGE_MS: f64 = 500.0;

/// What the host must do.
#[derive(Debug)]
pub enum Command {
    /// Sign and send the request, then call [`Client::handle_response`].
    Send(Request),
    /// Write the value to Web Storage, or remove it, before returning to the browser.
    Store(StorageKey, Option<Vec<u8>>),
    /// Read and decrypt the device's record, then call [`Client::handle_record_loaded`].
    LoadRecord,
    /// Encrypt and write the device's record, or erase it, then call [`Client::handle_record_saved`].
    SaveRecord(Option<Vec<u8>>),
    /// End the oldest request from [`Client::queue_request`].
    Complete {
        /// Whether the latest response is its result, or says why it could not be sent.
        has_response: bool,
    },
}

/// A change in the page's lifecycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifecycle {
    /// The page became visible, or came back from the back/forward cache.
    Visible,
    /// The page was hidden, and may be discarded without a further event.
    Hidden,
    /// The window lost the focus, or a navigation began. There is still time to save the record.
    Blur,
    /// The network is back.
    Online,
    /// The page is being left.
    PageHide,
}

/// One tab's part in a session.
pub struct Client {
    context: Context,
    sync: ProfileSync,
    alarm: Alarm,
    requests: RequestQueue,
    consent: Option<String>,
    is_key_stored: bool,
    is_visible: bool,
    is_stopped: bool,
    /// There has been input since the last timeout.
    is_active: bool,
    /// There has been input since the last snapshot.
    is_snapshot_stale: bool,
    /// There has been input since the record was last saved.
    is_record_stale: bool,
    /// This epoch's authentication answered an alarm.
    has_answered_alarm: bool,
    // When each last happened, by the wall clock.
    active_ms: f64,
    record_ms: f64,
    snapshot_ms: f64,
}

impl Client {
    /// A client that has had no response yet. `seed` is a random number that spreads its retries.
    pub fn new(factory: EngineFactory, consent: Option<String>, now: Now, seed: u8) -> Self {
        Self {
            context: Context {
                clock: Clock::new(now),
                connection: Connection::new(seed),
                storage: Default::default(),
            },
            sync: ProfileSync::new(factory),
            alarm: Alarm::default(),
            requests: RequestQueue::default(),
            consent,
            is_key_stored: true,
            is_visible: true,
            is_stopped: false,
            is_active: false,
            is_snapshot_stale: false,
            is_record_stale: false,
            has_answered_alarm: false,
            active_ms: now.wall_ms,
            record_ms: f64::MIN,
            snapshot_ms: f64::MIN,
        }
    }

    /// Sets the time. The host calls it before every other method, except [`Client::handle_input`] while
    /// [`Client::is_active`].
    pub fn set_time(&mut self, now: Now) {
        self.context.clock.update(now);
    }

    /// Whether there has been input since the last timeout.
    pub fn is_active(&self) -> bool {
        self.is_active
    }

    /// The engine's state, unless the session overrides it.
    pub fn get_state(&self) -> State {
        let mut state = self.sync.engine.as_ref().map(Engine::get_state).unwrap_or_default();
        state.can_answer &= self.is_scoring() && self.context.connection.session.was_me.is_none();
        let reason = match self.context.connection.binding {
            _ if self.is_stopped && !self.alarm.is_unsent() => Reason::Stopped,
            Binding::SignedOut => Reason::SignedOut,
            _ if self.is_alarmed() => {
                return State { suspicion: state.limit, ..state.with_reason(Reason::Alarm) };
            }
            Binding::Refused if self.is_key_stored => Reason::NeedsAuthentication,
            Binding::Refused => Reason::StorageUnavailable,
            _ if self.sync.is_unreadable => Reason::ProfileUnreadable,
            _ => state.reason,
        };
        state.with_reason(reason)
    }

    /// The engine, once the backend has returned a profile or said that it has none.
    pub fn get_engine(&self) -> Option<&Engine> {
        self.sync.engine.as_ref()
    }

    /// Takes an event with the host's monotonic time. Returns whether the host must poll for commands.
    pub fn handle_input(&mut self, event: Event) -> bool {
        let was_active = std::mem::replace(&mut self.is_active, true);
        if !was_active {
            self.sync.device.reload_if_stale(&self.context);
        }
        let time_ms = self.context.clock.convert_timestamp(event.time_ms);
        let is_scoring = self.is_scoring();
        let engine = self.sync.engine.as_mut().filter(|_| is_scoring);
        self.is_snapshot_stale |= engine.is_some();
        self.is_record_stale |= engine.is_some();
        let decision = engine.and_then(|engine| engine.push_event(Event { time_ms, ..event }));
        self.handle_decision(decision) || !was_active
    }

    /// Whether the next poll would encode an upload, and nothing is urgent. The host may then poll in a later task.
    pub fn can_defer_commands(&self) -> bool {
        !self.is_alarmed() && self.sync.is_upload_due(&self.context)
    }

    /// Adds an app sensor by its name, false accept rate and false reject rate, and returns its index.
    pub fn add_sensor(&mut self, name: &str, far: f32, frr: f32) -> Result<usize, Error> {
        self.sync.engine.as_mut().map(|engine| engine.add_sensor(name, far, frr)).transpose()?;
        self.sync.factory.add_sensor(name, far, frr)
    }

    /// Takes a vote from an app sensor.
    pub fn handle_vote(&mut self, sensor_index: usize, is_owner: bool) {
        if self.is_scoring() {
            self.advance_engine();
            (self.is_snapshot_stale, self.is_record_stale) = (true, true);
            let decision =
                self.sync.engine.as_mut().and_then(|engine| engine.add_vote(sensor_index, is_owner));
            self.handle_decision(decision);
        }
    }

    /// Gives the engine the time, so that `owner` expires.
    pub fn advance_engine(&mut self) {
        let now_ms = self.context.clock.get_engine_ms();
        let decision = self.sync.engine.as_mut().and_then(|engine| engine.advance_time(now_ms));
        // Buffered presses that complete a block change the snapshot. An expiry follows from its times.
        self.is_snapshot_stale |= decision.is_some_and(|decision| decision.reason != Reason::Idle);
        self.handle_decision(decision);
    }

    /// The delay from one call of [`Client::handle_timeout`] to the next.
    pub fn get_timeout_ms(&self) -> u32 {
        if self.is_active || self.is_record_stale { BUSY_TIMEOUT_MS } else { IDLE_TIMEOUT_MS }
    }

    /// Does the periodic work.
    pub fn handle_timeout(&mut self) {
        self.advance_engine();
        let is_locked_out = !self.is_scoring() || self.sync.engine.is_none();
        if self.is_active {
            self.active_ms = self.context.clock.get_wall_ms();
            self.context.connection.allow_retry();
            if !is_locked_out {
                self.requests.schedule_decision(&self.context.clock, self.get_state());
            }
        }
        let idle_ms = self.context.clock.get_elapsed_ms(self.active_ms);
        self.context.connection.schedule_poll(&self.context.clock, is_locked_out, idle_ms);
        let clock = &self.context.clock;
        let min_record_age_ms = if self.is_active { SAVE_INTERVAL_MS } else { MIN_RECORD_AGE_MS };
        if self.is_record_stale && clock.get_elapsed_ms(self.record_ms) >= min_record_age_ms {
            self.save_record();
        } else if !self.is_active || clock.get_elapsed_ms(self.snapshot_ms) >= SAVE_INTERVAL_MS {
            self.save_snapshot();
        }
        // A visible tab without input waits until the other tab pauses, so that it does not reload at every save.
        let revision_ms = self.context.storage.get_written_ms(StorageKey::Revision);
        let is_settled = revision_ms
            .is_some_and(|revision_ms| self.context.clock.get_elapsed_ms(revision_ms) > SAVE_INTERVAL_MS);
        if self.is_active || (self.is_visible && is_settled) {
            self.sync.device.reload_if_stale(&self.context);
        }
        self.is_active = false;
    }

    /// Takes a change in the page's lifecycle.
    pub fn handle_lifecycle(&mut self, change: Lifecycle) {
        match change {
            Lifecycle::Visible => {
                self.is_visible = true;
                self.sync.device.reload_if_stale(&self.context);
                self.context.connection.poll_now();
            }
            Lifecycle::Hidden | Lifecycle::Blur => {
                self.is_visible &= change == Lifecycle::Blur;
                self.flush_input();
                self.save_record();
            }
            Lifecycle::Online => self.context.connection.poll_now(),
            Lifecycle::PageHide => self.flush_input(),
        }
    }

    /// Takes a value that Web Storage holds: each at the start, and then each that another page writes.
    pub fn handle_storage_change(&mut self, key: StorageKey, bytes: Option<&[u8]>) {
        let was_present = self.context.storage.get_written_ms(key).is_some();
        self.context.storage.handle_change(key, bytes);
        if !self.context.connection.is_signed_in() {
            return;
        }
        let was_latched = self.alarm.is_latched();
        self.alarm.restore(&self.context);
        let is_newly_latched = self.alarm.is_latched() && !was_latched;
        self.context.connection.session.is_latched |= is_newly_latched;
        // Another tab removes a value after an authentication or a deletion.
        if is_newly_latched || (was_present && bytes.is_none()) {
            self.context.connection.poll_now();
        }
        if !self.is_snapshot_stale {
            self.sync.restore_snapshot(&mut self.context);
        }
    }

    /// Takes the device's record, after [`Command::LoadRecord`].
    pub fn handle_record_loaded(&mut self, bytes: Option<&[u8]>) {
        let is_first = !self.sync.device.is_loaded;
        self.sync.handle_record(&mut self.context, bytes.filter(|_| is_first || !self.is_stopped));
    }

    /// Takes the end of [`Command::SaveRecord`], whether or not that succeeded.
    pub fn handle_record_saved(&mut self) {
        self.sync.device.finish_save(&mut self.context);
    }

    /// Takes the device key's identifier, and whether the key outlasts the page.
    pub fn set_device(&mut self, device: u32, is_key_stored: bool) {
        (self.sync.factory.options.device, self.is_key_stored) = (device, is_key_stored);
    }

    /// Continues with another method, and still learns for the current one.
    #[cfg(feature = "diagnostics")]
    pub fn set_method(&mut self, method: crate::Method) -> Result<(), Error> {
        self.flush_input();
        let options = &mut self.sync.factory.options;
        let previous = options.clone();
        options.also_learn.retain(|&other| other != method && other != previous.method);
        options.also_learn.push(std::mem::replace(&mut options.method, method));
        self.sync.recreate_engine(&mut self.context).inspect_err(|_| self.sync.factory.options = previous)
    }

    /// The method in use.
    pub fn get_method(&self) -> crate::Method {
        self.sync.factory.options.method
    }

    /// Ends the watch. Only an unsent alarm and the queued requests of the app are still sent.
    pub fn stop(&mut self) {
        self.handle_lifecycle(Lifecycle::Blur);
        (self.sync.engine, self.is_stopped) = (None, true);
    }

    /// The next thing for the host to do.
    pub fn poll_command(&mut self) -> Option<Command> {
        let command = self.context.storage.poll_write().map(|(key, bytes)| Command::Store(key, bytes));
        command.or_else(|| self.sync.device.poll_command(&self.context)).or_else(|| self.poll_request())
    }

    fn is_alarmed(&self) -> bool {
        self.alarm.is_unsent() || self.context.connection.session.is_latched
    }

    /// Whether input goes to the engine. Under a latch it does not, so that nothing is learned from an intruder.
    fn is_scoring(&self) -> bool {
        matches!(self.context.connection.binding, Binding::Bound | Binding::Due) && !self.is_alarmed()
    }

    fn handle_decision(&mut self, decision: Option<Decision>) -> bool {
        let Some(decision) = decision else { return false };
        if decision.reason == Reason::Alarm {
            let details = self.sync.engine.as_ref().map(Engine::get_last_alarm).unwrap_or_default();
            self.alarm.raise(&mut self.context, details);
            self.sync.save_snapshot(&mut self.context);
            self.context.connection.cancel_backoff();
        } else {
            self.requests.handle_reason(decision.reason);
        }
        true
    }

    fn save_snapshot(&mut self) {
        if std::mem::take(&mut self.is_snapshot_stale) {
            self.sync.save_snapshot(&mut self.context);
            self.snapshot_ms = self.context.clock.get_wall_ms();
        }
    }

    fn save_record(&mut self) {
        self.save_snapshot();
        if std::mem::take(&mut self.is_record_stale) {
            self.sync.save_record(&mut self.context);
            self.record_ms = self.context.clock.get_wall_ms();
        }
    }

    /// Scores what is unfinished, and saves the snapshot.
    fn flush_input(&mut self) {
        let decision = self.sync.engine.as_mut().and_then(Engine::flush_input);
        self.is_snapshot_stale |= self.handle_decision(decision);
        self.save_snapshot();
    }
}
