//! A browser in memory: tabs, their shared storage, and a network to the backend.

use std::collections::VecDeque;

use super::Backend;
use crate::client::{Client, Command, Lifecycle, Now, Route, StorageKey};
use crate::{EngineFactory, Event};

/// An idle page has nothing scheduled after this long, so its timeouts are skipped.
const MAX_TIMED_IDLE_MS: f64 = 180_000.0;

/// What the network does to one request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NetworkFault {
    /// The request never reaches the backend.
    LostRequest,
    /// The backend handles the request, and the response is lost.
    LostResponse,
}

struct Tab {
    client: Client,
    timeout_ms: f64,
}

/// Hosts a [`Client`] in each tab. Requests and storage take no time.
pub struct Browser {
    /// The backend that every tab talks to.
    pub backend: Backend,
    /// What happens to the next requests.
    pub faults: VecDeque<Option<NetworkFault>>,
    /// The values in Web Storage, in the order of [`StorageKey::ALL`].
    pub storage: [Option<Vec<u8>>; StorageKey::ALL.len()],
    /// The device's record, which a real browser encrypts.
    pub record: Option<Vec<u8>>,
    /// Makes every write to Web Storage fail.
    pub is_storage_full: bool,
    factory: EngineFactory,
    tabs: Vec<Tab>,
    /// The index of the visible tab, which receives the input.
    focused_index: usize,
    now_ms: f64,
}

impl Browser {
    /// A browser with empty storage and one loaded tab.
    pub fn new(factory: EngineFactory, now_ms: f64) -> Self {
        let mut browser = Self {
            backend: Backend::default(),
            faults: VecDeque::new(),
            storage: Default::default(),
            record: None,
            is_storage_full: false,
            factory,
            tabs: Vec::new(),
            focused_index: 0,
            now_ms,
        };
        browser.load_page();
        browser
    }

    /// Navigates, and returns an independent browser and backend whose one tab has just loaded that page.
    pub fn fork(&mut self) -> Self {
        self.navigate();
        let mut fork = Self {
            backend: self.backend.clone(),
            faults: VecDeque::new(),
            storage: self.storage.clone(),
            record: self.record.clone(),
            factory: self.factory.clone(),
            tabs: Vec::new(),
            focused_index: 0,
            ..*self
        };
        fork.load_page();
        fork
    }

    /// The current time.
    pub fn get_time_ms(&self) -> f64 {
        self.now_ms
    }

    /// The number of open tabs.
    pub fn get_tab_count(&self) -> usize {
        self.tabs.len()
    }

    /// Calls `action` on the focused tab's client, and executes the commands that result.
    pub fn run<T>(&mut self, action: impl FnOnce(&mut Client) -> T) -> T {
        self.run_in_tab(self.focused_index, action)
    }

    /// Fires every timeout up to `time_ms`.
    pub fn advance_to(&mut self, time_ms: f64) {
        let idle_end_ms = self.now_ms + MAX_TIMED_IDLE_MS;
        while let Some(index) = (0..self.tabs.len())
            .filter(|&index| self.tabs[index].timeout_ms <= time_ms)
            .min_by(|&left, &right| self.tabs[left].timeout_ms.total_cmp(&self.tabs[right].timeout_ms))
        {
            let timeout_ms = self.tabs[index].timeout_ms;
            self.now_ms = if timeout_ms > idle_end_ms { time_ms } else { timeout_ms.max(self.now_ms) };
            let delay_ms = self.run_in_tab(index, |client| {
                client.handle_timeout();
                client.get_timeout_ms()
            });
            // At very large times the sum can round down to `now_ms`.
            self.tabs[index].timeout_ms = (self.now_ms + f64::from(delay_ms)).max(self.now_ms.next_up());
        }
        self.now_ms = self.now_ms.max(time_ms);
    }

    /// Gives an event to the focused tab.
    pub fn push_event(&mut self, event: Event) {
        self.advance_to(event.time_ms);
        let now = self.get_now();
        let tab = &mut self.tabs[self.focused_index];
        if !tab.client.is_active() {
            tab.client.set_time(now);
        }
        if tab.client.handle_input(event) {
            tab.timeout_ms = tab.timeout_ms.min(self.now_ms + f64::from(tab.client.get_timeout_ms()));
            self.run(|_| ());
        }
    }

    /// Authenticates the user, and has the focused tab refresh the session.
    pub fn authenticate(&mut self) {
        self.backend.authenticate(self.now_ms);
        self.run(|client| client.queue_request(Route::Session));
    }

    /// Leaves the focused tab's page, and loads the next.
    pub fn navigate(&mut self) {
        // The record is saved while the next page downloads.
        self.send_lifecycle(Lifecycle::Blur);
        self.navigate_without_saving();
    }

    /// Likewise, where the next page arrives before the record is saved.
    pub fn navigate_without_saving(&mut self) {
        // An unloading page can write Web Storage. Signing and encrypting take longer than it has left.
        let mut client = self.tabs.remove(self.focused_index).client;
        client.set_time(self.get_now());
        client.handle_lifecycle(Lifecycle::PageHide);
        let mut changed_keys = Vec::new();
        while let Some(command) = client.poll_command() {
            if let Command::Store(key, bytes) = command {
                changed_keys.extend(self.write_storage(key, bytes));
            }
        }
        self.notify_tabs(&changed_keys, None);
        self.load_page();
    }

    /// Opens a tab, and focuses it.
    pub fn open_tab(&mut self) {
        self.send_lifecycle(Lifecycle::Hidden);
        self.focused_index = self.tabs.len();
        self.load_page();
    }

    /// Focuses the tab at `index`.
    pub fn focus_tab(&mut self, index: usize) {
        self.send_lifecycle(Lifecycle::Hidden);
        self.focused_index = index;
        self.send_lifecycle(Lifecycle::Visible);
    }

    fn send_lifecycle(&mut self, change: Lifecycle) {
        self.run(|client| client.handle_lifecycle(change));
    }

    fn get_now(&self) -> Now {
        Now { monotonic_ms: self.now_ms, wall_ms: self.now_ms }
    }

    fn load_page(&mut self) {
        let mut client = Client::new(self.factory.clone(), None, self.get_now(), 0);
        for key in StorageKey::ALL {
            client.handle_storage_change(key, self.storage[key as usize].as_deref());
        }
        let timeout_ms = self.now_ms + f64::from(client.get_timeout_ms());
        self.tabs.insert(self.focused_index, Tab { client, timeout_ms });
        self.run(|client| client.queue_request(Route::Session));
    }

    fn run_in_tab<T>(&mut self, index: usize, action: impl FnOnce(&mut Client) -> T) -> T {
        let now = self.get_now();
        self.tabs[index].client.set_time(now);
        let result = action(&mut self.tabs[index].client);
        self.execute_commands(index);
        result
    }

    fn execute_commands(&mut self, index: usize) {
        let mut changed_keys = Vec::new();
        while let Some(command) = self.tabs[index].client.poll_command() {
            match command {
                Command::Send(request) => {
                    let fault = self.faults.pop_front().flatten();
                    let response = (fault != Some(NetworkFault::LostRequest))
                        .then(|| self.backend.handle_request(self.now_ms, &request));
                    let response = response.filter(|_| fault.is_none()).unwrap_or_default();
                    self.tabs[index].client.handle_response(response);
                }
                Command::Store(key, bytes) => changed_keys.extend(self.write_storage(key, bytes)),
                Command::LoadRecord => self.tabs[index].client.handle_record_loaded(self.record.as_deref()),
                Command::SaveRecord(bytes) => {
                    self.record = bytes;
                    self.tabs[index].client.handle_record_saved();
                }
                Command::Complete { .. } => {}
            }
        }
        self.notify_tabs(&changed_keys, Some(index));
    }

    /// Returns `key` if its value changed.
    fn write_storage(&mut self, key: StorageKey, bytes: Option<Vec<u8>>) -> Option<StorageKey> {
        let is_written = self.storage[key as usize] != bytes && (bytes.is_none() || !self.is_storage_full);
        is_written.then(|| {
            self.storage[key as usize] = bytes;
            key
        })
    }

    /// Sends `storage` events to every tab but the writer.
    fn notify_tabs(&mut self, changed_keys: &[StorageKey], writer_index: Option<usize>) {
        for &key in changed_keys {
            for index in (0..self.tabs.len()).filter(|&index| Some(index) != writer_index) {
                let bytes = self.storage[key as usize].clone();
                self.run_in_tab(index, |client| client.handle_storage_change(key, bytes.as_deref()));
            }
        }
    }
}
