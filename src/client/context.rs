//! What every part of the client reads: the time, the session and Web Storage.

use super::clock::Clock;
use super::connection::Connection;
use super::storage::{Storage, StorageKey, StorageRecord};

pub struct Context {
    pub clock: Clock,
    pub connection: Connection,
    pub storage: Storage,
}

impl Context {
    /// The signed-in user's record.
    pub fn get_record(&self, key: StorageKey) -> Option<&StorageRecord> {
        self.storage.get(key, &self.connection.session.user)
    }

    /// Stores a record for the signed-in user, and returns it.
    pub fn write_record(&mut self, key: StorageKey, tag: String, bytes: Vec<u8>) -> StorageRecord {
        let user = self.connection.session.user.clone();
        // The time also identifies a write, so it exceeds the previous one unless the clock was set back.
        let now_ms = self.clock.get_wall_ms();
        let previous_ms = self
            .storage
            .get_written_ms(key)
            .filter(|previous_ms| (now_ms..now_ms + 1.0).contains(previous_ms));
        let record = StorageRecord { user, tag, written_ms: previous_ms.map_or(now_ms, f64::next_up), bytes };
        self.storage.set(key, Some(record.clone()));
        record
    }

    pub fn get_epoch(&self) -> &str {
        &self.connection.session.epoch
    }
}
