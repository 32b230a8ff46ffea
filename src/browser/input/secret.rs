//! Recognizes a field that holds a secret, from what it declares, how it is labelled and how it looks.

use js_sys::{Array, JsString, RegExp};
use wasm_bindgen::prelude::*;
use web_sys::Node;

use super::dom::DomNode;

/// Fields that declare a secret (<https://html.spec.whatwg.org/#autofill-field>), or take one character of a code.
const SECRET_SELECTOR: &str = "[type=password i],[autocomplete*=password i],[autocomplete*=cc- i],\
    [autocomplete*=one-time-code i],[maxlength='1']";

/// The attributes in which [`SECRET_WORDS`] are searched.
pub const LABEL_ATTRIBUTES: &str = "name id class label title placeholder aria-label";

/// Words that name a secret, matched after [`WORD_BOUNDARY`] has split identifiers. Short words match only as whole
/// words, and the last two only as a whole label.
const SECRET_WORDS: &str = "(?<!com|by)pass.?(w|code|phrase|key)|pwd|psw|secret(?!ar)|cv[cv]|mnemonic|\
    kennwort|mot.de.passe|contrase|senha|wachtwoord|парол|密[码碼]|验证码|パスワード|暗証|비밀번호|\
    (credit|debit).?card|(card|cc|account|routing|passport).?n(um|[or](?![\\w-]))|(social|text).?security|\
    (security|verif\\w*|auth|authenticat\\w*|authorization|recovery|backup|access|login|sms|time|factor|digit)\
    .?(code|answer)|(api|private|access|auth|bearer|recovery|license|ssh).?(key|token)s?\\b|\
    (recovery|seed|backup).?(phrase|word)|\
    \\b((user|new|old)?pass|pw|(pin|[ht]?otp|[2m]fa)(code)?|csc|ssn|iban)\\b|^\\W*(card|token)\\W*$";

/// Where words meet in `camelCase`, `snake_case`, `IBANNumber` or `pin2`.
const WORD_BOUNDARY: &str = "_|(?<=[a-z])(?=[A-Z\\d])|(?<=[A-Z])(?=[A-Z][a-z]|\\d)";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(method, js_name = getAttribute)]
    fn get_attribute(this: &Field, name: &str) -> JsValue;
    #[wasm_bindgen(method, js_name = getElementById)]
    fn get_element_by_id(this: &Field, id: &JsValue) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn labels(this: &Field) -> Option<Array>;
    #[wasm_bindgen(method, getter, js_name = textContent)]
    fn text_content(this: &Field) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = offsetWidth)]
    fn offset_width(this: &Field) -> f32;
    #[wasm_bindgen(method, getter, js_name = offsetHeight)]
    fn offset_height(this: &Field) -> f32;
    /// A field, or a node that describes it.
    type Field;

    type Text;
    #[wasm_bindgen(method)]
    fn replace(this: &Text, pattern: &JsValue, replacement: &str) -> JsValue;

    type Style;
    #[wasm_bindgen(js_name = getComputedStyle)]
    fn get_computed_style(element: &DomNode) -> Style;
    #[wasm_bindgen(method, js_name = getPropertyValue)]
    fn get_property_value(this: &Style, name: &str) -> JsString;

    #[wasm_bindgen(js_name = RegExp)]
    type Pattern;
    #[wasm_bindgen(method)]
    fn test(this: &Pattern, text: &JsString) -> bool;
}

/// Whether `field`, which is an element other than a form, holds a secret.
pub fn is_secret(field: &DomNode) -> bool {
    let style = get_computed_style(field);
    let masking = style.get_property_value("-webkit-text-security");
    // Some pages mask a field with a font that has only dots.
    let texts = Array::of1(&style.get_property_value("font-family"));
    // A web component passes its own attributes on to the field in its shadow root.
    let mut described = Some(field.clone());
    while let Some(element) = described {
        if element.matches(&SECRET_SELECTOR.into()) {
            return true;
        }
        let root: DomNode = element.get_root_node().unchecked_into();
        collect_labels(element.unchecked_ref(), root.unchecked_ref(), &texts);
        described = root.host().filter(|_| root.get_node_type() == Node::DOCUMENT_FRAGMENT_NODE);
    }
    masking.length() > 0 && masking != "none" || has_secret_word(&texts.join("\n"))
}

/// Makes the browser compile the regular expressions, which would otherwise delay the first key by milliseconds.
pub fn compile_patterns() {
    has_secret_word(&LABEL_ATTRIBUTES.into());
}

fn has_secret_word(text: &JsString) -> bool {
    thread_local! {
        static PATTERNS: [RegExp; 2] = [RegExp::new(WORD_BOUNDARY, "g"), RegExp::new(SECRET_WORDS, "im")];
    }
    PATTERNS.with(|[boundary, words]| {
        words.unchecked_ref::<Pattern>().test(&text.replace_by_pattern(boundary, " "))
    })
}

/// Whether `field` is an input of about the shape of one character, as the boxes of a one-time code are.
pub fn is_character_box(field: &DomNode) -> bool {
    let element: &Field = field.unchecked_ref();
    field.matches(&"input:read-write".into())
        && (16.0..2.0 * element.offset_height()).contains(&element.offset_width())
}

/// Appends to `texts` the attributes of `element` that describe it, and the text of its labels.
fn collect_labels(element: &Field, root: &Field, texts: &Array) {
    for name in LABEL_ATTRIBUTES.split(' ') {
        // The prefix keeps a class from matching as a whole label.
        let prefix = if name == "class" { name } else { "" };
        texts.push(&Array::of2(&prefix.into(), &element.get_attribute(name)));
    }
    let labels = element.labels().map_or_else(Array::new, |labels| Array::from(&labels));
    let ids = Array::of1(&element.get_attribute("aria-labelledby")).join("").split(" ");
    for id in ids.iter() {
        labels.push(&root.get_element_by_id(&id));
    }
    for label in labels.iter().filter(JsValue::is_object) {
        let text = Array::of1(&label.unchecked_ref::<Field>().text_content()).join("");
        // The text of a label around the field includes what was typed, which does not describe the field.
        let position = element.unchecked_ref::<Node>().compare_document_position(label.unchecked_ref());
        let is_ancestor = position == 0 || position & Node::DOCUMENT_POSITION_CONTAINS != 0;
        let content = if is_ancestor { element.text_content() } else { "".into() };
        texts.push(&text.unchecked_ref::<Text>().replace(&content, ""));
    }
}
