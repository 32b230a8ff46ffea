//! The client's copy of Web Storage, which later pages and other tabs read.
//!
//! Web Storage is the only store that can still be written in `pagehide`, and it notifies other tabs of each change.
//! It is not encrypted, so it holds only scalars. Where it is unavailable or full, the copy lasts as long as the page.

use serde::{Deserialize, Serialize};

use crate::format::decode;

/// The keys in Web Storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StorageKey {
    /// The engine's snapshot. Tagged with the epoch of its authentication.
    Snapshot,
    /// The last alarm. Tagged with its epoch.
    Alarm,
    /// Rewritten whenever a tab has saved the device's record.
    Revision,
}

impl StorageKey {
    /// Every key.
    pub const ALL: [Self; 3] = [Self::Snapshot, Self::Alarm, Self::Revision];

    /// The key's name in Web Storage.
    pub fn get_name(self) -> &'static str {
        ["stillyou.evidence", "stillyou.alarm", "stillyou.revision"][self as usize]
    }
}

/// A stored value, with the user whom it is about.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StorageRecord {
    pub user: String,
    /// What the value depends on.
    pub tag: String,
    /// When it was written, by the wall clock.
    pub written_ms: f64,
    #[serde(with = "crate::format::byte_string")]
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub struct Storage {
    records: [Option<StorageRecord>; StorageKey::ALL.len()],
    /// The keys whose records the host has yet to write.
    dirty_keys: Vec<StorageKey>,
}

impl Storage {
    /// The record, if it is about `user`.
    pub fn get(&self, key: StorageKey, user: &str) -> Option<&StorageRecord> {
        self.records[key as usize].as_ref().filter(|record| record.user == user)
    }

    /// When the record was written, whomever it is about.
    pub fn get_written_ms(&self, key: StorageKey) -> Option<f64> {
        self.records[key as usize].as_ref().map(|record| record.written_ms)
    }

    /// Replaces or removes a record, here and in Web Storage.
    pub fn set(&mut self, key: StorageKey, record: Option<StorageRecord>) {
        self.records[key as usize] = record;
        if !self.dirty_keys.contains(&key) {
            self.dirty_keys.push(key);
        }
    }

    /// Takes the value that Web Storage holds. A damaged value counts as none.
    pub fn handle_change(&mut self, key: StorageKey, bytes: Option<&[u8]>) {
        self.records[key as usize] = bytes.and_then(decode);
    }

    /// The next value to write to Web Storage, or to remove from it.
    pub fn poll_write(&mut self) -> Option<(StorageKey, Option<Vec<u8>>)> {
        let key = self.dirty_keys.pop()?;
        Some((key, self.records[key as usize].as_ref().and_then(|record| postcard::to_vec(record).ok())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_reaches_another_tab_for_its_user_alone() {
        let (mut writer, mut reader) = (Storage::default(), Storage::default());
        let record =
            StorageRecord { user: "alice".into(), tag: "1".into(), written_ms: 5.0, bytes: vec![0, 255] };
        writer.set(StorageKey::Alarm, Some(record));
        let (key, bytes) = writer.poll_write().unwrap();
        assert!(writer.poll_write().is_none());

        reader.handle_change(key, bytes.as_deref());
        assert_eq!(reader.get(key, "alice").unwrap().bytes, [0, 255]);
        assert!(reader.get(key, "bob").is_none());
        reader.handle_change(key, Some(&bytes.unwrap()[..9]));
        assert!(reader.get(key, "alice").is_none());
    }
}
