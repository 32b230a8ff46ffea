//! What the TypeScript calls to start and use a watch.

use std::rc::Rc;

use base64ct::{Base64UrlUnpadded, Encoding};
use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::{Document, EventTarget};

use super::builder::PageBuilder;
use super::callback::FaultBarrier;
use super::clock::read_clocks;
use super::convert::{to_js, write_request};
use super::driver::{Driver, Host};
use super::input::Attachment;
use super::settings::Settings;
use crate::Error;
use crate::client::{Client, Route};

/// A running watch.
#[wasm_bindgen]
pub struct Page(pub(super) Rc<Driver>);

#[wasm_bindgen]
impl Page {
    /// A page that follows nothing yet. It takes no input until a document is attached, and sends nothing until asked.
    #[wasm_bindgen(constructor)]
    pub fn new(
        builder: PageBuilder,
        settings: &Settings,
        host: Host,
        barrier: FaultBarrier,
        on_state: Function,
    ) -> Result<Page, JsValue> {
        let mut random = [0; 12];
        getrandom::fill(&mut random).map_err(|_| JsValue::NULL)?;
        let client = Client::new(builder.into_factory(), settings.consent(), read_clocks(), random[0]);
        let tab = Base64UrlUnpadded::encode_string(&random);
        Ok(Self(Driver::new(client, tab, host, barrier, on_state)))
    }

    /// Listens to the lifecycle of `window`.
    pub fn listen(&self, window: &EventTarget) {
        self.0.listen(window);
    }

    /// Reads Web Storage, and starts the timer.
    pub fn start(&self) {
        self.0.start();
    }

    /// Listens to a document until the result is freed.
    pub fn attach(&self, document: &Document) -> Result<Attachment, JsValue> {
        let driver = self.0.clone();
        Attachment::new(&self.0.barrier, document, Rc::new(move |event| driver.handle_input(event)))
    }

    /// The state now, which a throttled timer may not have published yet.
    #[wasm_bindgen(js_name = getState)]
    pub fn get_state(&self) -> JsValue {
        to_js(&self.0.run(|client| {
            client.advance_engine();
            client.get_state()
        }))
    }

    /// Whether a proof can be signed without a request first.
    #[wasm_bindgen(js_name = canProve)]
    pub fn can_prove(&self) -> bool {
        self.0.run(|client| client.can_prove())
    }

    /// A proof for the host to sign.
    #[wasm_bindgen(js_name = createProof)]
    pub fn create_proof(&self) -> JsValue {
        write_request(&self.0.run(Client::create_proof), &self.0.tab)
    }

    /// Sends the request with this path after all that are due, and gives `on_complete` the response's JSON.
    /// `argument` is the query string of a check, or the boolean of an answer.
    #[wasm_bindgen(js_name = sendRequest)]
    pub fn send_request(&self, path: &str, argument: JsValue, on_complete: Function) {
        let routes =
            [Route::Check, Route::Export, Route::Delete, Route::Answer { was_me: argument.is_truthy() }];
        let route = routes.into_iter().find(|route| route.get_path() == path).unwrap_or(Route::Session);
        self.0.queue_request(route, argument, on_complete);
    }

    /// Adds an app sensor, and returns its index.
    #[wasm_bindgen(js_name = addSensor)]
    pub fn add_sensor(&self, name: &str, far: f32, frr: f32) -> Result<usize, Error> {
        self.0.run(|client| client.add_sensor(name, far, frr))
    }

    /// Takes an app sensor's vote.
    #[wasm_bindgen(js_name = addVote)]
    pub fn add_vote(&self, sensor_index: usize, is_owner: bool) {
        self.0.run(|client| client.handle_vote(sensor_index, is_owner));
    }

    /// Removes the page's listeners and its timer, and frees the engine.
    pub fn stop(&self) {
        self.0.stop();
    }
}
