//! Executes the client's commands in a browser, and gives it the browser's events.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use js_sys::{Function, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::EventTarget;

use super::callback::{Callback, FaultBarrier, Listener, Timer};
use super::clock::read_clocks;
use super::convert::{read_response, to_js, write_request};
use super::storage;
use crate::client::{Client, Command, Lifecycle, Route, StorageKey};
use crate::{Event, State};

#[wasm_bindgen]
extern "C" {
    /// `Host` in `js/src/page/host.ts`: fetch, WebCrypto and IndexedDB. They take far less download in script.
    pub type Host;

    #[wasm_bindgen(method)]
    fn send(this: &Host, request: JsValue, query: JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = loadRecord)]
    fn load_record(this: &Host) -> Promise;
    #[wasm_bindgen(method, js_name = saveRecord)]
    fn save_record(this: &Host, bytes: Option<Uint8Array>) -> Promise;
    #[wasm_bindgen(method, getter)]
    fn device(this: &Host) -> u32;
    #[wasm_bindgen(method, getter, js_name = isKeyStored)]
    fn is_key_stored(this: &Host) -> bool;

    #[wasm_bindgen(thread_local_v2, js_name = document)]
    static DOCUMENT: web_sys::Document;
}

/// The window's events that the client follows. Any of them may follow a change in Web Storage.
const WINDOW_EVENTS: [(&str, Option<Lifecycle>); 7] = [
    ("visibilitychange", Some(Lifecycle::Visible)),
    ("blur", Some(Lifecycle::Blur)),
    ("beforeunload", Some(Lifecycle::Blur)),
    ("online", Some(Lifecycle::Online)),
    ("pagehide", Some(Lifecycle::PageHide)),
    ("pageshow", Some(Lifecycle::Visible)),
    ("storage", None),
];

/// The host of one client. The app's code runs only while the client is not borrowed, since it may call back in.
pub struct Driver {
    pub barrier: FaultBarrier,
    /// A random identifier of this page load.
    pub tab: String,
    host: Host,
    client: RefCell<Client>,
    on_state: Function,
    published_state: Cell<State>,
    /// The query string and the callback of each request of the app, oldest first.
    app_requests: RefCell<Vec<(JsValue, Function)>>,
    /// The JSON of the latest response.
    latest_response: RefCell<JsValue>,
    on_timeout: Callback,
    /// There is none once the watch has stopped.
    timer: RefCell<Option<Timer>>,
    listeners: RefCell<Vec<Listener>>,
}

impl Driver {
    /// A driver with no listeners and no timer yet.
    pub fn new(
        client: Client,
        tab: String,
        host: Host,
        barrier: FaultBarrier,
        on_state: Function,
    ) -> Rc<Self> {
        Rc::new_cyclic(|weak: &Weak<Self>| {
            let weak = weak.clone();
            let on_timeout = move |_| weak.upgrade().map_or((), |driver| driver.handle_timeout());
            Self {
                client: RefCell::new(client),
                tab,
                host,
                on_state,
                published_state: Cell::default(),
                app_requests: RefCell::default(),
                latest_response: RefCell::default(),
                on_timeout: Callback::new(&barrier, Box::new(on_timeout)),
                timer: RefCell::default(),
                listeners: RefCell::default(),
                barrier,
            }
        })
    }

    /// Listens to the lifecycle of `window`.
    pub fn listen(self: &Rc<Self>, window: &EventTarget) {
        for (name, change) in WINDOW_EVENTS {
            let weak = Rc::downgrade(self);
            let on_event = move |_| {
                weak.upgrade().map_or((), |driver| driver.run(|client| report_window_event(client, change)))
            };
            self.listeners.borrow_mut().push(Listener::new(&self.barrier, window, name, Box::new(on_event)));
        }
    }

    /// Gives the client Web Storage and the page's visibility, and starts the timer. No command is executed yet.
    pub fn start(&self) {
        report_window_event(&mut self.client.borrow_mut(), is_hidden().then_some(Lifecycle::Visible));
        self.set_timer();
    }

    /// Calls `action` on the client at the current time, and executes the commands that result.
    pub fn run<T>(self: &Rc<Self>, action: impl FnOnce(&mut Client) -> T) -> T {
        self.update_time();
        let result = action(&mut self.client.borrow_mut());
        self.execute_commands();
        result
    }

    /// Gives the client an input event.
    pub fn handle_input(self: &Rc<Self>, event: Event) {
        let mut client = self.client.borrow_mut();
        let was_active = client.is_active();
        if !was_active {
            client.set_time(read_clocks());
        }
        let previous_timeout_ms = client.get_timeout_ms();
        if client.handle_input(event) {
            let is_timer_late = client.get_timeout_ms() < previous_timeout_ms;
            let can_defer = client.can_defer_commands();
            drop(client);
            if is_timer_late {
                self.set_timer();
            }
            if can_defer {
                self.barrier.spawn(Box::pin(self.clone().execute_task(None)));
                self.publish_state();
            } else {
                self.run(|_| ());
            }
        }
    }

    /// Queues a request of the app. `on_complete` receives the latest response's JSON.
    pub fn queue_request(self: &Rc<Self>, route: Route, query: JsValue, on_complete: Function) {
        self.app_requests.borrow_mut().push((query, on_complete));
        self.run(|client| client.queue_request(route));
    }

    /// Removes the listeners and the timer, and frees the engine.
    pub fn stop(self: &Rc<Self>) {
        self.listeners.take();
        self.timer.take();
        self.run(Client::stop);
    }

    fn update_time(&self) {
        self.client.borrow_mut().set_time(read_clocks());
    }

    fn handle_timeout(self: &Rc<Self>) {
        self.run(|client| client.handle_timeout());
        if self.timer.borrow().is_some() {
            self.set_timer();
        }
    }

    /// Each timeout sets the next, so that they end once the barrier has caught a fault.
    fn set_timer(&self) {
        self.timer.replace(Some(Timer::new(&self.on_timeout, self.client.borrow().get_timeout_ms())));
    }

    fn execute_commands(self: &Rc<Self>) {
        let mut completions = Vec::new();
        while let Some(command) = { self.client.borrow_mut().poll_command() } {
            match command {
                Command::Store(key, bytes) => storage::write_value(key, bytes.as_deref()),
                Command::Complete { has_response } => {
                    let json =
                        if has_response { self.latest_response.borrow().clone() } else { JsValue::UNDEFINED };
                    completions.push((self.app_requests.borrow_mut().remove(0).1, json));
                }
                _ => self.barrier.spawn(Box::pin(self.clone().execute_task(Some(command)))),
            }
        }
        self.publish_state();
        for (on_complete, json) in completions {
            let _ = on_complete.call1(&JsValue::UNDEFINED, &json);
        }
    }

    fn publish_state(&self) {
        let state = self.client.borrow().get_state();
        if self.published_state.replace(state) != state {
            let _ = self.on_state.call1(&JsValue::UNDEFINED, &to_js(&state));
        }
    }

    /// Executes `command` in a new task. Without one, it polls for commands there.
    async fn execute_task(self: Rc<Self>, command: Option<Command>) {
        // The task that caused the command may already have scored input and encoded a profile.
        let _ = JsFuture::from(self.barrier.yield_to_main()).await;
        let Some(command) = command else { return self.run(|_| ()) };
        let (is_load, is_save) =
            (matches!(command, Command::LoadRecord), matches!(command, Command::SaveRecord(_)));
        let promise = match command {
            Command::Send(request) => {
                let app_query = self.app_requests.borrow().first().map(|(query, _)| query.clone());
                let query = app_query.filter(|_| request.route == Route::Check).unwrap_or_default();
                self.host.send(write_request(&request, &self.tab), query)
            }
            Command::SaveRecord(bytes) => {
                self.host.save_record(bytes.as_deref().map(Uint8Array::new_from_slice))
            }
            _ => self.host.load_record(),
        };
        let result = JsFuture::from(promise).await.unwrap_or_default();
        if is_save {
            return self.run(Client::handle_record_saved);
        }
        let bytes = result.dyn_ref().map(Uint8Array::to_vec);
        let response = read_response(&result);
        // Decoding a profile and loading it each get a task of their own.
        if response.profile.is_some() {
            let _ = JsFuture::from(self.barrier.yield_to_main()).await;
        }
        self.run(|client| {
            client.set_device(self.host.device(), self.host.is_key_stored());
            if is_load {
                client.handle_record_loaded(bytes.as_deref());
            } else {
                self.latest_response.replace(result);
                client.handle_response(response);
            }
        });
    }
}

fn is_hidden() -> bool {
    DOCUMENT.with(web_sys::Document::hidden)
}

fn report_window_event(client: &mut Client, change: Option<Lifecycle>) {
    if matches!(change, None | Some(Lifecycle::Visible)) {
        for key in StorageKey::ALL {
            client.handle_storage_change(key, storage::read_value(key).as_deref());
        }
    }
    match change {
        Some(Lifecycle::Visible) if is_hidden() => client.handle_lifecycle(Lifecycle::Hidden),
        Some(change) => client.handle_lifecycle(change),
        None => {}
    }
}
