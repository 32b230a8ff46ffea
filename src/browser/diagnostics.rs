//! What explains and demonstrates the engine. It is in the full build only.

use std::rc::Rc;

use js_sys::{Array, Function};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::Document;

use super::callback::FaultBarrier;
use super::convert::to_js;
use super::input::Attachment;
use super::page::Page;
use super::settings::Settings;
use crate::trace::Row;
use crate::{Engine, Event, Models, Options, Profile, Typist};

#[wasm_bindgen]
extern "C" {
    /// `TraceEvent` in the TypeScript.
    pub type TraceEvent;

    #[wasm_bindgen(method, getter, js_name = timeMs)]
    fn time_ms(this: &TraceEvent) -> f64;
    #[wasm_bindgen(method, getter)]
    fn event(this: &TraceEvent) -> String;
    #[wasm_bindgen(method, getter)]
    fn code(this: &TraceEvent) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn key(this: &TraceEvent) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn x(this: &TraceEvent) -> Option<f32>;
    #[wasm_bindgen(method, getter)]
    fn y(this: &TraceEvent) -> Option<f32>;
}

/// The event in `row`, or `None` for a control row.
fn read_row(row: &TraceEvent) -> Result<Option<Event>, JsError> {
    let [code, key] = [row.code(), row.key()].map(|field| field.unwrap_or_default().into());
    let row = Row { time_ms: row.time_ms(), event: row.event().into(), code, key, x: row.x(), y: row.y() };
    Ok(row.to_step()?.to_event())
}

fn write_row(event: Event) -> JsValue {
    to_js(&Row::from(event))
}

#[derive(Serialize)]
struct EvidenceOut<'a> {
    sensor: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<f32>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct DecisionOut {
    time_ms: f64,
    verdict: &'static str,
    reason: &'static str,
    suspicion: f32,
}

fn evidence(engine: &Engine) -> Array {
    engine.iter_evidence().map(|(sensor, value)| to_js(&EvidenceOut { sensor, value })).collect()
}

#[wasm_bindgen]
impl Page {
    /// Each sensor's latest evidence.
    pub fn evidence(&self) -> Array {
        self.0.run(|client| client.get_engine().map(evidence).unwrap_or_default())
    }

    /// The profile as it stands in this page.
    pub fn profile(&self) -> Vec<u8> {
        self.0.run(|client| {
            client
                .get_engine()
                .map_or_else(|| Profile::default().to_bytes(), |engine| engine.get_profile().to_bytes())
        })
    }

    /// The name of the method in use.
    pub fn method(&self) -> String {
        self.0.run(|client| client.get_method().get_name().into())
    }

    /// Goes on with another method, still learning for this one.
    #[wasm_bindgen(js_name = setMethod)]
    pub fn set_method(&self, name: &str) -> Result<(), JsError> {
        let method = name.parse()?;
        Ok(self.0.run(|client| client.set_method(method))?)
    }
}

/// An engine that only answers.
#[wasm_bindgen]
pub struct Sandbox {
    models: Models,
    engine: Engine,
}

#[wasm_bindgen]
impl Sandbox {
    /// An engine that holds the profile and never changes it.
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &Settings, profile: Option<Vec<u8>>) -> Result<Sandbox, JsError> {
        let models = settings.load_models()?;
        let options = Options { learning: false, ..settings.read_options()? };
        let profile = profile.as_deref().map(Profile::from_bytes).transpose()?.unwrap_or_default();
        Ok(Self { engine: Engine::new(&models, profile, options)?, models })
    }

    /// Feeds events, and returns the decisions that they led to. If one is malformed, none is fed.
    pub fn push(&mut self, rows: &Array) -> Result<Array, JsError> {
        let events: Result<Vec<_>, _> = rows.iter().map(|row| read_row(row.unchecked_ref())).collect();
        let decisions = events?.into_iter().flatten().filter_map(|event| self.engine.push_event(event));
        Ok(decisions
            .map(|decision| {
                to_js(&DecisionOut {
                    time_ms: decision.time_ms,
                    verdict: decision.verdict.get_name(),
                    reason: decision.reason.get_name(),
                    suspicion: decision.suspicion,
                })
            })
            .collect())
    }

    /// The engine's state.
    pub fn state(&self) -> JsValue {
        to_js(&self.engine.get_state())
    }

    /// Each sensor's latest evidence.
    pub fn evidence(&self) -> Array {
        evidence(&self.engine)
    }

    /// The events of a simulated person typing the text.
    pub fn simulate(&self, text: &str, seed: u32, start_ms: f64) -> Result<Array, JsError> {
        let mut typist = Typist::draw(&self.models.population, seed.into())?;
        Ok(typist.type_text(text, start_ms).into_iter().map(write_row).collect())
    }
}

/// Gives `on_event` exactly what an engine would be given, until the result is freed.
#[wasm_bindgen]
pub fn listen(
    barrier: &FaultBarrier,
    document: &Document,
    on_event: Function,
) -> Result<Attachment, JsValue> {
    Attachment::new(
        barrier,
        document,
        Rc::new(move |event| drop(on_event.call1(&JsValue::UNDEFINED, &write_row(event)))),
    )
}
