//! Bindings to the DOM members that are read. They pass JavaScript's own strings, so no call copies or decodes one.

use js_sys::{Array, JsString};
use wasm_bindgen::prelude::*;
use web_sys::Node;

use crate::{Button, Code, Point};

#[wasm_bindgen]
extern "C" {
    /// Any event. A member that its kind lacks is `undefined`; `instanceof` would not work across frames.
    pub type DomEvent;

    /// False if a script dispatched it.
    #[wasm_bindgen(method, getter, js_name = isTrusted)]
    pub fn is_trusted(this: &DomEvent) -> bool;
    /// When the system received the input, however long the main thread was then busy.
    #[wasm_bindgen(method, getter, js_name = timeStamp)]
    pub fn time_stamp(this: &DomEvent) -> f64;
    /// The target, or the outermost shadow host that contains it.
    #[wasm_bindgen(method, getter)]
    pub fn target(this: &DomEvent) -> JsValue;
    /// The target and its ancestors up to the window, through open shadow roots and slots.
    #[wasm_bindgen(method, js_name = composedPath)]
    pub fn composed_path(this: &DomEvent) -> Array;
    #[wasm_bindgen(method, getter, js_name = eventPhase)]
    fn event_phase(this: &DomEvent) -> u16;

    /// The physical key. The `keydown` that autofill sends has none.
    #[wasm_bindgen(method, getter)]
    pub fn code(this: &DomEvent) -> JsValue;
    /// Whether the `keydown` is an auto-repeat.
    #[wasm_bindgen(method, getter)]
    pub fn repeat(this: &DomEvent) -> bool;
    #[wasm_bindgen(method, getter)]
    fn key(this: &DomEvent) -> JsString;
    #[wasm_bindgen(method, getter, js_name = keyCode)]
    fn key_code(this: &DomEvent) -> u32;
    #[wasm_bindgen(method, getter, js_name = isComposing)]
    fn is_composing(this: &DomEvent) -> bool;

    /// `mouse`, `pen` or `touch`.
    #[wasm_bindgen(method, getter, js_name = pointerType)]
    pub fn pointer_type(this: &DomEvent) -> JsValue;
    /// The number that distinguishes the pointer from the others that are active.
    #[wasm_bindgen(method, getter, js_name = pointerId)]
    pub fn pointer_id(this: &DomEvent) -> i32;
    /// Every report since the last frame.
    #[wasm_bindgen(method, js_name = getCoalescedEvents)]
    pub fn get_coalesced_events(this: &DomEvent) -> Array;
    #[wasm_bindgen(method, getter)]
    fn button(this: &DomEvent) -> i16;
    #[wasm_bindgen(method, getter)]
    fn buttons(this: &DomEvent) -> u16;
    #[wasm_bindgen(method, getter, js_name = screenX)]
    fn screen_x(this: &DomEvent) -> f32;
    #[wasm_bindgen(method, getter, js_name = screenY)]
    fn screen_y(this: &DomEvent) -> f32;

    /// A `Map` from the DOM's names of keys to [`Code::get_index`].
    #[wasm_bindgen(js_name = Map)]
    pub type CodeTable;

    #[wasm_bindgen(constructor, js_class = Map)]
    fn create_empty() -> CodeTable;
    #[wasm_bindgen(method)]
    fn set(this: &CodeTable, name: &str, index: usize);
    /// Returns NaN for a missing entry.
    #[wasm_bindgen(method)]
    fn get(this: &CodeTable, name: &JsValue) -> f32;

    /// Any node. A member that its kind lacks is `undefined`.
    #[wasm_bindgen(extends = Node, extends = js_sys::Object)]
    #[derive(Clone)]
    pub type DomNode;

    /// The element's shadow root, if it is open.
    #[wasm_bindgen(method, getter, js_name = shadowRoot)]
    pub fn shadow_root(this: &DomNode) -> Option<DomNode>;
    /// The element to which this shadow root is attached.
    #[wasm_bindgen(method, getter)]
    pub fn host(this: &DomNode) -> Option<DomNode>;

    // A form's controls shadow its members by name, so these two are looked up on the prototype.
    #[wasm_bindgen(js_namespace = ["Element", "prototype", "matches"], js_name = call)]
    fn call_matches(element: &DomNode, selector: &JsValue) -> bool;
    #[wasm_bindgen(js_namespace = Reflect, js_name = get)]
    fn get_with_receiver(prototype: &JsValue, name: &str, receiver: &DomNode) -> u16;
    #[wasm_bindgen(thread_local_v2, js_namespace = Node, js_name = prototype)]
    static NODE_PROTOTYPE: JsValue;
}

impl DomEvent {
    /// Whether the listener's own target is the event's, and not one of its ancestors.
    pub fn is_at_target(&self) -> bool {
        self.event_phase() == web_sys::Event::AT_TARGET
    }

    /// Whether an input method consumed the key. Only the key code shows it for the first and last key of a
    /// composition: <https://w3c.github.io/uievents/#determine-keydown-keyup-keyCode>.
    pub fn is_for_input_method(&self) -> bool {
        self.key_code() == 229 || self.is_composing()
    }

    /// The character that the key typed, if it is one.
    pub fn get_character(&self) -> Option<char> {
        let key = self.key();
        (key.length() == 1).then(|| char::from_u32(key.char_code_at(0) as u32))?
    }

    /// The pointer's screen coordinates, which are the same in every frame and at every scroll position.
    pub fn get_position(&self) -> Point {
        Point { x: self.screen_x(), y: self.screen_y() }
    }

    /// The button that changed, if one did, and whether it is now down.
    pub fn get_changed_button(&self) -> Option<(Button, bool)> {
        // `button` and `buttons` order them differently: https://w3c.github.io/pointerevents/#button-states
        let (button, bit) = match self.button() {
            ..0 => return None,
            0 => (Button::Left, 0),
            1 => (Button::Middle, 2),
            2 => (Button::Right, 1),
            other => (Button::Other, other.min(15)),
        };
        Some((button, self.buttons() >> bit & 1 == 1))
    }
}

impl CodeTable {
    /// The table of all keys.
    pub fn new() -> Self {
        let table = Self::create_empty();
        Code::iter_all().for_each(|code| table.set(code.get_name(), code.get_index()));
        table.set("", Code::COUNT);
        table.set("Unidentified", Code::COUNT);
        table
    }

    /// As [`Code::from_name`], without copying the name.
    pub fn find_code(&self, name: &JsValue) -> Option<Code> {
        let index = self.get(name);
        if index.is_nan() {
            name.is_string().then_some(Code::OTHER)
        } else {
            Code::iter_all().nth(index as usize)
        }
    }
}

impl DomNode {
    /// The node's `nodeType`.
    pub fn get_node_type(&self) -> u16 {
        NODE_PROTOTYPE.with(|prototype| get_with_receiver(prototype, "nodeType", self))
    }

    /// Whether the node is an element that matches `selector`.
    pub fn matches(&self, selector: &JsValue) -> bool {
        self.get_node_type() == Node::ELEMENT_NODE && call_matches(self, selector)
    }
}
