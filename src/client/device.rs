//! The device's encrypted record, which carries the cached profile and the pending counts from page to page.
//!
//! Reading and writing it is asynchronous. A tab announces each write in Web Storage. The other tabs' copies are
//! then stale: they neither save nor upload until they have read the record again.

use serde::{Deserialize, Serialize};

use super::Command;
use super::context::Context;
use super::storage::{StorageKey, StorageRecord};
use crate::format::decode;

/// The backend's profile. With no hash, the backend has none.
#[derive(Serialize, Deserialize)]
pub struct CachedProfile {
    pub hash: Option<String>,
    #[serde(with = "crate::format::byte_string")]
    pub bytes: Vec<u8>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct DeviceRecord {
    pub user: String,
    /// The backend's deletion tag when the record began.
    pub deletion: Option<String>,
    /// The consent that the backend recorded at the last binding.
    pub consent: Option<String>,
    /// Removed when the user signs out, or the key is refused.
    pub profile: Option<CachedProfile>,
    /// The engine's counts.
    #[serde(with = "crate::format::byte_string")]
    pub counts: Vec<u8>,
    /// A copy of the engine's snapshot, in case Web Storage is full or has been cleared.
    pub snapshot: Option<StorageRecord>,
}

/// The operation that the host is executing.
#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Load,
    Save,
}

pub struct DeviceStore {
    pub record: DeviceRecord,
    /// Whether the first load has finished.
    pub is_loaded: bool,
    operation: Option<Operation>,
    is_load_due: bool,
    is_save_due: bool,
    /// The announcement of the write that `record` is up to date with.
    revision_ms: Option<f64>,
}

impl DeviceStore {
    pub fn new() -> Self {
        Self {
            record: DeviceRecord::default(),
            is_loaded: false,
            operation: None,
            is_load_due: true,
            is_save_due: false,
            revision_ms: None,
        }
    }

    /// Whether another tab has saved the record since this one loaded or saved it.
    pub fn is_stale(&self, context: &Context) -> bool {
        let revision_ms = context.storage.get_written_ms(StorageKey::Revision);
        self.operation == Some(Operation::Load) || (revision_ms.is_some() && revision_ms != self.revision_ms)
    }

    pub fn reload_if_stale(&mut self, context: &Context) {
        self.is_load_due |= self.operation != Some(Operation::Load) && self.is_stale(context);
    }

    /// Saves `record` once the current operation has finished. A record with no user is erased instead.
    pub fn schedule_save(&mut self) {
        self.is_save_due = true;
    }

    pub fn erase_record(&mut self) {
        (self.record, self.is_load_due, self.is_save_due) = (DeviceRecord::default(), false, true);
    }

    pub fn poll_command(&mut self, context: &Context) -> Option<Command> {
        if self.operation.is_some() {
            None
        } else if std::mem::take(&mut self.is_load_due) {
            (self.operation, self.is_save_due) = (Some(Operation::Load), false);
            self.revision_ms = context.storage.get_written_ms(StorageKey::Revision);
            Some(Command::LoadRecord)
        } else if std::mem::take(&mut self.is_save_due) {
            self.operation = Some(Operation::Save);
            Some(Command::SaveRecord(
                postcard::to_vec(&self.record).ok().filter(|_| !self.record.user.is_empty()),
            ))
        } else {
            None
        }
    }

    /// Finishes a load, and returns the stored record if it is readable.
    pub fn finish_load(&mut self, bytes: Option<&[u8]>) -> Option<DeviceRecord> {
        (self.operation, self.is_loaded) = (None, true);
        decode(bytes?)
    }

    /// Finishes a save, and announces it.
    pub fn finish_save(&mut self, context: &mut Context) {
        self.operation = None;
        if !self.record.user.is_empty() {
            self.revision_ms =
                Some(context.write_record(StorageKey::Revision, String::new(), Vec::new()).written_ms);
        }
    }
}
