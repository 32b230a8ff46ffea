//! Listens to a document's keyboard and mouse.

mod dom;
mod filter;
mod reader;
mod secret;
#[cfg(test)]
mod tests;

use std::rc::{Rc, Weak};

use gloo_timers::callback::Timeout;
use wasm_bindgen::prelude::*;
use web_sys::{Document, TreeWalker};

use self::dom::DomEvent;
use self::reader::Reader;
pub use self::reader::Sink;
pub use self::secret::compile_patterns;
use super::callback::{FaultBarrier, Listener};
use super::clock::monotonic_ms;

type Handler = fn(&Reader, &DomEvent);

const HANDLERS: [(&str, Handler); 9] = [
    ("keydown", Reader::handle_key_down),
    ("keyup", Reader::handle_key_up),
    ("pointermove", Reader::handle_pointer_move),
    ("pointerdown", Reader::handle_pointer_down),
    ("pointerup", Reader::handle_pointer_up),
    ("pointerover", Reader::handle_pointer_over),
    ("wheel", Reader::handle_wheel),
    ("focusin", Reader::handle_focus_in),
    ("blur", Reader::handle_blur),
];

/// How many elements one task searches for shadow roots: about 1 ms of work.
const SEARCH_BATCH_SIZE: usize = 1000;

/// `NodeFilter.SHOW_ELEMENT`.
const SHOW_ELEMENT: u32 = 1;

/// The listeners on one document. Freeing it removes them.
#[wasm_bindgen]
pub struct Attachment {
    _listeners: Vec<Listener>,
}

impl Attachment {
    /// Sends the document's input to the sink. Fails if the document has no window.
    pub fn new(barrier: &FaultBarrier, document: &Document, sink: Sink) -> Result<Self, JsValue> {
        let window = document.default_view().ok_or(JsValue::NULL)?;
        // Each frame counts time from its own start.
        let is_own = web_sys::window().as_ref() == Some(&window);
        let offset_ms =
            window.performance().filter(|_| !is_own).map_or(0.0, |clock| monotonic_ms() - clock.now());
        let reader = Rc::new(Reader::new(barrier, &window, offset_ms, sink)?);
        reader.filter.observe_tree(document);
        let walker = document.create_tree_walker_with_what_to_show(document, SHOW_ELEMENT)?;
        search_shadow_roots(Rc::downgrade(&reader), document.clone(), vec![walker]);

        let mut listeners = Vec::new();
        for (name, handle) in HANDLERS {
            let reader = reader.clone();
            let on_event = move |event: JsValue| {
                let event: DomEvent = event.unchecked_into();
                if event.is_trusted() {
                    handle(&reader, &event);
                }
            };
            listeners.push(Listener::new(barrier, &window, name, Box::new(on_event)));
        }
        Ok(Self { _listeners: listeners })
    }
}

/// Makes the filter observe the existing shadow roots, in batches so that no task is long.
fn search_shadow_roots(reader: Weak<Reader>, document: Document, mut walkers: Vec<TreeWalker>) {
    let Some(live_reader) = reader.upgrade() else { return };
    for _ in 0..SEARCH_BATCH_SIZE {
        let Some(walker) = walkers.last() else { return };
        match walker.next_node() {
            Ok(Some(element)) => {
                if let Some(root) = live_reader.filter.observe_shadow_root(&element)
                    && let Ok(inner) = document.create_tree_walker_with_what_to_show(&root, SHOW_ELEMENT)
                {
                    walkers.push(inner);
                }
            }
            _ => drop(walkers.pop()),
        }
    }
    Timeout::new(0, move || search_shadow_roots(reader, document, walkers)).forget();
}
