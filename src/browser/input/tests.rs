//! The reader and the filter against each browser's own DOM. A script cannot make trusted events, so these tests
//! hand theirs to the handlers directly; `tests/browser` covers trusted input.

use std::cell::RefCell;

use js_sys::{Function, Promise};
use wasm_bindgen_futures::JsFuture;
use wasm_bindgen_test::wasm_bindgen_test;

use super::*;
use crate::{Button, Code, Input, Point};

/// What the scripts below may use. `key` and `type` go to the element `#field`, or to the one given.
const PRELUDE: &str = r#"
    const stage = document.querySelector('#stage') ?? document.body.appendChild(document.createElement('div'));
    stage.id = 'stage';
    const field = () => stage.querySelector('#field');
    const send = (Kind, name, init, target = field() ?? stage) =>
        target.dispatchEvent(new Kind(name, { bubbles: true, composed: true, ...init }));
    const key = (name, init, target) => send(KeyboardEvent, name, { code: 'KeyA', key: 'a', ...init }, target);
    const type = (target) => { key('keydown', {}, target); key('keyup', {}, target); };
    const pointer = (name, init) => send(PointerEvent, name, { pointerType: 'mouse', screenX: 3, screenY: 4, ...init });
    const shadow = (mode, html) => Object.assign(field().attachShadow({ mode }), { innerHTML: html });
"#;

fn run_script(body: &str) -> JsValue {
    Function::new_no_args(&format!("{PRELUDE}{body}")).call0(&JsValue::NULL).unwrap()
}

/// What reaches the engine when the script runs on this HTML.
async fn read_inputs(html: &str, body: &str, trusts_scripts: bool) -> Vec<Input> {
    run_script(&format!("stage.innerHTML = `{html}`"));
    let barrier: FaultBarrier = run_script(
        "return { wrap: (f) => f, listen(target, name, listener) {
            target.addEventListener(name, listener, true);
            return () => target.removeEventListener(name, listener, true);
        } }",
    )
    .unchecked_into();
    let window = web_sys::window().unwrap();
    let seen = Rc::new(RefCell::new(Vec::new()));
    let log = seen.clone();
    let sink: Sink = Rc::new(move |event| log.borrow_mut().push(event.input));

    let _attachment = Attachment::new(&barrier, &window.document().unwrap(), sink.clone()).unwrap();
    let reader = Rc::new(Reader::new(&barrier, &window, 0.0, sink).unwrap());
    reader.filter.observe_tree(&window.document().unwrap());
    let _listeners = trusts_scripts.then(|| {
        HANDLERS.map(|(name, handle)| {
            let reader = reader.clone();
            Listener::new(
                &barrier,
                &window,
                name,
                Box::new(move |event| handle(&reader, event.unchecked_ref())),
            )
        })
    });
    JsFuture::from(Promise::resolve(&run_script(&format!("return (async () => {{ {body} }})()"))))
        .await
        .unwrap();
    seen.take()
}

fn create_press() -> [Input; 2] {
    [Input::key_down("KeyA", "a"), Input::key_up("KeyA")]
}

#[wasm_bindgen_test]
async fn ordinary_fields_are_read() {
    for html in [
        "<textarea id=field name=passage></textarea>",
        "<input id=field name=passenger placeholder='Shipping address'>",
        "<input id=field type=search class='spinner'>",
        "<div id=field contenteditable></div>",
    ] {
        assert_eq!(read_inputs(html, "type()", true).await, create_press(), "{html}");
    }
    assert_eq!(read_inputs("", "type(document.body)", true).await, create_press());
    assert_eq!(
        read_inputs("<p id=field>", "type(shadow('open', '<input>').firstChild)", true).await,
        create_press()
    );
}

#[wasm_bindgen_test]
async fn secret_fields_are_not_read() {
    for html in [
        "<input id=field type=PASSWORD>",
        "<input id=field autocomplete='section-a current-password'>",
        "<input id=field autocomplete='billing cc-number'>",
        "<select id=field autocomplete=cc-exp-month></select>",
        "<input id=field autocomplete=one-time-code>",
        "<input id=field name=userPassword>",
        "<input id=field name=card_number>",
        "<label>Your PIN <input id=field></label>",
        "<div data-stillyou-ignore><p><textarea id=field></textarea></div>",
    ] {
        assert_eq!(read_inputs(html, "type()", true).await, [], "{html}");
    }
}

#[wasm_bindgen_test]
async fn secret_and_ignored_fields_in_shadow_roots_are_not_read() {
    for (html, body) in [
        ("<p id=field>", "type(shadow('open', '<input type=password>').firstChild)"),
        ("<p id=field>", "type(shadow('closed', '<input>').firstChild)"),
        ("<p id=field tabindex=0>", "type(shadow('closed', '<input>').firstChild)"),
        ("<div contenteditable><p id=field></div>", "type(shadow('closed', '<input>').firstChild)"),
        ("<div data-stillyou-ignore><p id=field></div>", "type(shadow('open', '<input>').firstChild)"),
        ("<p id=field><input>", "shadow('open', '<b data-stillyou-ignore><slot>'); type(field().firstChild)"),
    ] {
        assert_eq!(read_inputs(html, body, true).await, [], "{html} {body}");
    }
}

#[wasm_bindgen_test]
async fn a_revealed_password_stays_secret() {
    let reveal = "field().type = 'text'; await 0; type()";
    assert_eq!(read_inputs("<input id=field type=password>", reveal, true).await, []);
}

#[wasm_bindgen_test]
async fn a_press_that_crosses_into_or_out_of_a_secret_has_no_release() {
    let html = "<input id=field><input type=password>";
    let [down, _] = create_press();
    assert_eq!(
        read_inputs(html, "key('keydown'); key('keyup', {}, stage.lastChild)", true).await,
        [down, Input::Interruption]
    );
    let out = "key('keydown', {}, stage.lastChild); key('keydown', { repeat: true }); key('keyup')";
    assert_eq!(read_inputs(html, out, true).await, []);
}

#[wasm_bindgen_test]
async fn input_without_timing_is_unsupported() {
    for body in [
        "key('keydown', { isComposing: true }); key('keyup')",
        "key('keydown', { keyCode: 229 }); key('keyup')",
        "key('keydown', { code: '', key: 'Unidentified' })",
        "pointer('pointerdown', { pointerType: 'touch', buttons: 1 })",
        "pointer('pointermove', { pointerType: 'pen', button: -1 })",
    ] {
        assert_eq!(read_inputs("<input id=field>", body, true).await, [Input::Unsupported], "{body}");
    }
}

#[wasm_bindgen_test]
async fn keys_go_by_their_code_and_not_their_character() {
    let body = "key('keydown', { key: 'ф' }); key('keydown', { code: 'F7', key: 'Dead' })";
    let dead = Input::KeyDown { code: Code::OTHER, character: None };
    assert_eq!(read_inputs("<input id=field>", body, true).await, [Input::key_down("KeyA", "ф"), dead]);
}

#[wasm_bindgen_test]
async fn a_second_button_is_seen_although_it_comes_as_a_move() {
    let body = "pointer('pointermove', { button: -1 }); pointer('pointerdown', { button: 0, buttons: 1 });
        pointer('pointermove', { button: 2, buttons: 3 }); pointer('pointermove', { button: 0, buttons: 2 });
        pointer('pointerup', { button: 2, buttons: 0 })";
    let point = Point { x: 3.0, y: 4.0 };
    let expected = [
        Input::Move(point),
        Input::ButtonDown(Button::Left, Some(point)),
        Input::ButtonDown(Button::Right, Some(point)),
        Input::ButtonUp(Button::Left, Some(point)),
        Input::ButtonUp(Button::Right, Some(point)),
    ];
    assert_eq!(read_inputs("", body, true).await, expected);
}

#[wasm_bindgen_test]
async fn events_from_autofill_and_scripts_are_ignored() {
    assert_eq!(
        read_inputs("<input id=field>", "send(Event, 'keydown'); send(Event, 'keyup')", true).await,
        []
    );
    assert_eq!(read_inputs("<input id=field>", "type(); pointer('pointermove')", false).await, []);
}

#[wasm_bindgen_test]
async fn coalesced_reports_without_screen_coordinates_are_dropped() {
    let body = "const report = (screenX) => new PointerEvent('pointermove', { screenX });
        pointer('pointermove', { button: -1, coalescedEvents: [report(0), report(0), report(0)] })";
    assert_eq!(read_inputs("", body, true).await, [Input::Move(Point { x: 3.0, y: 4.0 })]);
}
