//! Converts one document's DOM events to the engine's.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::Reflect;
use wasm_bindgen::prelude::*;
use web_sys::Window;

use super::dom::{CodeTable, DomEvent};
use super::filter::Filter;
use crate::browser::callback::FaultBarrier;
use crate::gesture::MIN_HOLD_MS;
use crate::{Code, Event, Input, Point};

/// The default build has no consumer of characters, so it never reads `key`.
const READS_CHARACTERS: bool = cfg!(any(feature = "papers", feature = "diagnostics", test));

/// Receives the events. Their times are on the clock of the window that loaded the wasm.
pub type Sink = Rc<dyn Fn(Event)>;

#[wasm_bindgen]
extern "C" {
    type MediaQueryList;
    #[wasm_bindgen(js_name = matchMedia)]
    fn match_media(query: &str) -> MediaQueryList;
    #[wasm_bindgen(method, getter)]
    fn matches(this: &MediaQueryList) -> bool;
    #[wasm_bindgen(thread_local_v2, js_namespace = navigator, js_name = maxTouchPoints)]
    static MAX_TOUCH_POINTS: JsValue;
}

/// The handlers for one document.
pub struct Reader {
    /// Which of its events may be read.
    pub filter: Filter,
    sink: Sink,
    /// The difference between the sink's clock and this document's.
    offset_ms: f64,
    codes: CodeTable,
    mouse_type: JsValue,
    has_coalesced_events: bool,
    /// Whether a key can come from a soft keyboard.
    has_touch_screen: Cell<bool>,
    /// Whether the primary pointer is coarse and no mouse has been seen, as on a phone.
    is_touch_only: Cell<bool>,
    /// A bit for each key whose press was read. No other key's repeat or release is.
    down_keys: Cell<u128>,
    /// The latest `keydown` that was read.
    latest_press: Cell<(Code, f64)>,
    /// The time of the latest event, unless an interruption has followed it.
    latest_ms: Cell<Option<f64>>,
}

impl Reader {
    /// Handlers for the document of `window`.
    pub fn new(barrier: &FaultBarrier, window: &Window, offset_ms: f64, sink: Sink) -> Result<Self, JsValue> {
        let prototype = Reflect::get(&Reflect::get(window, &"PointerEvent".into())?, &"prototype".into())?;
        Ok(Self {
            filter: Filter::new(barrier, window)?,
            sink,
            offset_ms,
            codes: CodeTable::new(),
            mouse_type: "mouse".into(),
            has_coalesced_events: Reflect::get(&prototype, &"getCoalescedEvents".into())?.is_truthy(),
            has_touch_screen: MAX_TOUCH_POINTS.with(JsValue::is_truthy).into(),
            is_touch_only: match_media("(pointer:coarse)").matches().into(),
            down_keys: Cell::new(0),
            latest_press: Cell::new((Code::OTHER, 0.0)),
            latest_ms: Cell::new(None),
        })
    }

    /// Handles `keydown`.
    pub fn handle_key_down(&self, event: &DomEvent) {
        if !self.filter.allows_key(event) {
            return self.interrupt();
        }
        let name = event.code();
        let is_soft_keyboard = self.has_touch_screen.get() && self.is_touch_only.get();
        match self.codes.find_code(&name) {
            None if name.is_undefined() => {}
            Some(code) if !is_soft_keyboard && !event.is_for_input_method() => {
                if self.down_keys.get() & get_bit(code) != 0 || !event.repeat() {
                    let character = READS_CHARACTERS.then(|| event.get_character()).flatten();
                    let time_ms = event.time_stamp();
                    self.down_keys.update(|keys| keys | get_bit(code));
                    self.latest_press.set((code, time_ms));
                    self.emit_input(time_ms, Input::KeyDown { code, character });
                }
            }
            _ => self.emit_input(event.time_stamp(), Input::Unsupported),
        }
    }

    /// Handles `keyup`.
    pub fn handle_key_up(&self, event: &DomEvent) {
        let code = self.codes.find_code(&event.code());
        let Some(code) = code.filter(|&code| self.down_keys.get() & get_bit(code) != 0) else { return };
        if !self.filter.allows_key(event) {
            return self.interrupt();
        }
        self.down_keys.update(|keys| keys & !get_bit(code));
        // A soft keyboard may send real codes, but it sends both events when the finger lifts.
        let (time_ms, (pressed_code, down_ms)) = (event.time_stamp(), self.latest_press.get());
        let is_tap = pressed_code == code && time_ms - down_ms < MIN_HOLD_MS.into();
        self.emit_input(
            time_ms,
            if is_tap && self.has_touch_screen.get() { Input::Unsupported } else { Input::KeyUp(code) },
        );
    }

    /// Handles `pointermove`.
    pub fn handle_pointer_move(&self, event: &DomEvent) {
        // A button that changes while another is down is reported as a move:
        // https://w3c.github.io/pointerevents/#chorded-button-interactions
        if !self.filter.is_cached_pointer(event) && !self.admit_pointer(event) || self.emit_button(event) {
            return;
        }
        if self.has_coalesced_events {
            let reports = event.get_coalesced_events();
            // The last report is the event itself.
            for index in 1..reports.length() {
                let report = DomEvent::unchecked_from_js(reports.get(index - 1));
                // With `privacy.resistFingerprinting`, Firefox gives reports no screen coordinates.
                let position = report.get_position();
                if position != Point::default() {
                    self.emit_input(report.time_stamp(), Input::Move(position));
                }
            }
        }
        self.emit_input(event.time_stamp(), Input::Move(event.get_position()));
    }

    /// Handles `pointerdown`.
    pub fn handle_pointer_down(&self, event: &DomEvent) {
        self.filter.handle_activation(event);
        self.handle_pointer_up(event);
    }

    /// Handles `pointerup`.
    pub fn handle_pointer_up(&self, event: &DomEvent) {
        if self.admit_pointer(event) {
            self.emit_button(event);
        }
    }

    /// Handles `pointerover`.
    pub fn handle_pointer_over(&self, _: &DomEvent) {
        self.filter.handle_pointer_over();
    }

    /// Handles `wheel`.
    pub fn handle_wheel(&self, event: &DomEvent) {
        if self.filter.allows_pointer(event) {
            self.emit_input(event.time_stamp(), Input::Wheel);
        }
    }

    /// Handles `focusin`. The field is inspected now, because its masking may be removed before the first key.
    pub fn handle_focus_in(&self, event: &DomEvent) {
        self.filter.handle_activation(event);
        self.filter.allows_key(event);
    }

    /// Handles `blur`. Once the window has lost the focus, releases go elsewhere.
    pub fn handle_blur(&self, event: &DomEvent) {
        if event.is_at_target() {
            self.interrupt();
        }
    }

    /// Returns whether `event` is a mouse's and may be read. Otherwise emits what replaces it.
    fn admit_pointer(&self, event: &DomEvent) -> bool {
        let (is_allowed, is_mouse) =
            (self.filter.allows_pointer(event), event.pointer_type() == self.mouse_type);
        self.has_touch_screen.update(|has_touch_screen| has_touch_screen || !is_mouse);
        self.is_touch_only.update(|is_touch_only| is_touch_only && !is_mouse);
        match (is_allowed, is_mouse) {
            (false, _) => self.interrupt(),
            (true, false) => self.emit_input(event.time_stamp(), Input::Unsupported),
            (true, true) => self.filter.cache_pointer(event),
        }
        is_allowed && is_mouse
    }

    /// Emits the change of a button, and returns whether there was one.
    fn emit_button(&self, event: &DomEvent) -> bool {
        let Some((button, is_down)) = event.get_changed_button() else { return false };
        let create_input = if is_down { Input::ButtonDown } else { Input::ButtonUp };
        self.emit_input(event.time_stamp(), create_input(button, Some(event.get_position())));
        true
    }

    /// Emits an interruption with the time of the latest event, so that it does not reveal when a secret was typed.
    fn interrupt(&self) {
        self.down_keys.set(0);
        if let Some(time_ms) = self.latest_ms.take() {
            (self.sink)(Event { time_ms, input: Input::Interruption });
        }
    }

    fn emit_input(&self, time_stamp_ms: f64, input: Input) {
        let time_ms = time_stamp_ms + self.offset_ms;
        self.latest_ms.set(Some(time_ms));
        (self.sink)(Event { time_ms, input });
    }
}

fn get_bit(code: Code) -> u128 {
    const { assert!(Code::COUNT <= u128::BITS as usize) };
    1 << code.get_index()
}
