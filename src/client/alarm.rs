//! An alarm, kept from when it is raised until an authentication or an operator ends it.

use super::context::Context;
use super::storage::{StorageKey, StorageRecord};
use crate::AlarmDetails;
use crate::format::decode;

// The first byte of the record. The alarm's details follow it.
const UNSENT: u8 = 0;
const LATCHED: u8 = 1;
/// Acknowledged in observe mode, where nothing latches and so no authentication answers it.
const OBSERVED: u8 = 2;

/// How long other tabs wait for the tab that raised an alarm to send it.
const OTHER_TAB_DELAY_MS: f64 = 1000.0;

/// The last alarm of any tab. It is in memory as well as in storage, so clearing storage does not remove it.
#[derive(Default)]
pub struct Alarm {
    record: Option<StorageRecord>,
    /// This tab raised it.
    is_own: bool,
}

impl Alarm {
    fn has_state(&self, state: u8) -> bool {
        self.record.as_ref().is_some_and(|record| record.bytes.first() == Some(&state))
    }

    /// Whether the backend has yet to acknowledge it. After that, the backend reports the latch.
    pub fn is_unsent(&self) -> bool {
        self.has_state(UNSENT)
    }

    /// Whether the backend latched it, as far as this browser knows.
    pub fn is_latched(&self) -> bool {
        self.has_state(LATCHED)
    }

    /// Whether this tab should send it now.
    pub fn is_due(&self, context: &Context) -> bool {
        let is_old =
            |record: &StorageRecord| context.clock.get_elapsed_ms(record.written_ms) > OTHER_TAB_DELAY_MS;
        self.is_unsent() && (self.is_own || self.record.as_ref().is_some_and(is_old))
    }

    /// What led to the alarm, until the backend has acknowledged it.
    pub fn get_details(&self) -> Option<AlarmDetails> {
        decode(self.record.as_ref()?.bytes.get(1..)?)
    }

    pub fn raise(&mut self, context: &mut Context, details: AlarmDetails) {
        let bytes = postcard::to_vec(&(UNSENT, details)).unwrap_or_default();
        self.record = Some(context.write_record(StorageKey::Alarm, context.get_epoch().into(), bytes));
        self.is_own = true;
    }

    /// Records that the backend has received it.
    pub fn acknowledge(&mut self, context: &mut Context) {
        self.is_own = false;
        if let Some(record) = &mut self.record {
            record.bytes = vec![if context.connection.session.is_latched { LATCHED } else { OBSERVED }];
            context.storage.set(StorageKey::Alarm, Some(record.clone()));
        }
    }

    /// Reads the alarm of an earlier page or another tab.
    pub fn restore(&mut self, context: &Context) {
        if let Some(record) = context.get_record(StorageKey::Alarm) {
            self.record = Some(record.clone());
        }
    }

    /// Removes an alarm that has ended, and returns whether the session's authentication answered it.
    pub fn clear_if_ended(&mut self, context: &mut Context) -> bool {
        let Some(record) = self.record.as_ref().filter(|_| !context.connection.session.is_latched) else {
            return false;
        };
        let is_same_epoch = record.tag == context.get_epoch();
        let is_answered = !is_same_epoch
            && context.clock.get_wall_ms() - record.written_ms
                >= context.connection.get_authentication_age_ms(&context.clock);
        let answers_latch = is_answered && !self.has_state(OBSERVED);
        // Within an epoch, only an operator ends a latch.
        if is_answered || (is_same_epoch && self.is_latched()) {
            self.record = None;
            context.storage.set(StorageKey::Alarm, None);
        }
        answers_latch
    }
}
