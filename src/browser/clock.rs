//! The browser's clocks.

use wasm_bindgen::prelude::*;

use crate::client::Now;

#[wasm_bindgen]
extern "C" {
    /// The clock of `event.timeStamp`.
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    pub fn monotonic_ms() -> f64;

    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn wall_ms() -> f64;
}

/// Reads both clocks.
pub fn read_clocks() -> Now {
    Now { monotonic_ms: monotonic_ms(), wall_ms: wall_ms() }
}
