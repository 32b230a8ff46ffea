//! Conversions between the client's types and JavaScript values.

use base64ct::{Base64UrlUnpadded, Encoding};
use js_sys::Reflect;
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

use crate::Error;
use crate::client::{Claims, Request, Response, SessionInfo};

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        JsError::new(&error.get_message()).into()
    }
}

/// A plain object, with `null` for what is missing.
pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&Serializer::json_compatible()).unwrap_or_default()
}

/// The request as `ClientRequest` in `js/src/page/host.ts`.
pub fn write_request(request: &Request, tab: &str) -> JsValue {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct ClientRequest<'a> {
        path: &'a str,
        tab: &'a str,
        nonce: &'a str,
        claims: &'a Option<Claims>,
        cached_hash: &'a Option<String>,
    }
    let Request { route, nonce, claims, cached_hash } = request;
    to_js(&ClientRequest { path: route.get_path(), tab, nonce, claims, cached_hash })
}

/// Reads parsed JSON. What a proxy or another route sends instead gives the response of a failed request.
pub fn read_response(json: &JsValue) -> Response {
    let get_field = |name: &str| Reflect::get(json, &name.into()).unwrap_or_default();
    let get_text = |name: &str| get_field(name).as_string();
    Response {
        session: get_text("nonce").map(|nonce| SessionInfo {
            user: get_text("user").unwrap_or_default(),
            epoch: get_text("epoch").unwrap_or_default(),
            age_ms: get_field("age").as_f64().unwrap_or(f64::INFINITY),
            nonce,
            is_latched: get_field("alarm").is_truthy(),
            has_ended_latch: get_field("answered").is_truthy(),
            is_learning_enabled: get_field("learning").is_truthy(),
            was_me: get_field("wasMe").as_bool(),
            deletion: get_text("deletion"),
        }),
        is_bound: get_field("bound").is_truthy(),
        error: get_text("error"),
        hash: get_text("hash"),
        // Invalid base64 gives an empty profile, which is refused like any other damaged one.
        profile: get_text("profile").map(|text| Base64UrlUnpadded::decode_vec(&text).unwrap_or_default()),
    }
}

#[cfg(test)]
mod tests {
    use js_sys::JSON;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    fn parse_response(json: &str) -> Response {
        read_response(&JSON::parse(json).unwrap())
    }

    #[wasm_bindgen_test]
    fn a_response_has_the_session_and_the_profile() {
        let response = parse_response(
            r#"{"nonce":"n","user":"u","epoch":null,"age":null,"alarm":true,"profile":"AP8"}"#,
        );
        let session = response.session.unwrap();
        assert_eq!((&*session.user, &*session.epoch, session.is_latched), ("u", "", true));
        assert_eq!(response.profile.unwrap(), [0, 255]);
    }

    #[wasm_bindgen_test]
    fn other_json_is_a_failed_request() {
        for json in ["null", "7", "[]", r#""text""#, r#"{"ok":true}"#, r#"{"nonce":{},"error":{"code":1}}"#] {
            let response = parse_response(json);
            assert!(response.session.is_none() && response.error.is_none(), "{json}");
        }
    }
}
