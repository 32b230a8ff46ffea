//! Web Storage, as bytes. Where it is unavailable or full, nothing is stored.

use base64ct::{Base64UrlUnpadded, Encoding};
use wasm_bindgen::prelude::*;

use crate::client::StorageKey;

// Where storage is blocked, reading `localStorage` throws too.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = localStorage, js_name = getItem)]
    fn get_item(key: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(catch, js_namespace = localStorage, js_name = setItem)]
    fn set_item(key: &str, value: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_namespace = localStorage, js_name = removeItem)]
    fn remove_item(key: &str) -> Result<(), JsValue>;
}

/// The stored value.
pub fn read_value(key: StorageKey) -> Option<Vec<u8>> {
    Base64UrlUnpadded::decode_vec(&get_item(key.get_name()).ok()??).ok()
}

/// Replaces or removes the stored value.
pub fn write_value(key: StorageKey, bytes: Option<&[u8]>) {
    let _ = match bytes {
        Some(bytes) => set_item(key.get_name(), &Base64UrlUnpadded::encode_string(bytes)),
        None => remove_item(key.get_name()),
    };
}
