//! Decides which events may be read, from their target. The result is cached until the target or the page changes.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{Array, JsString, WeakSet};
use wasm_bindgen::prelude::*;
use web_sys::{Document, MutationObserver, MutationObserverInit, MutationRecord, Node, Window};

use super::dom::{DomEvent, DomNode};
use super::secret::{LABEL_ATTRIBUTES, is_character_box, is_secret};
use crate::browser::callback::{Callback, FaultBarrier};

/// Elements that hold the focus themselves. Any other may host a closed shadow root, and then is the target in
/// place of a field that cannot be inspected. The body is the target, without `:focus`, when nothing is focused.
const FOCUS_HOLDER_SELECTOR: &str = "input,textarea,select,button,a,summary,canvas,[contenteditable]:read-write,\
    body:read-write,body:not(:focus)";
const IGNORED_SELECTOR: &str = "[data-stillyou-ignore]";

/// The attributes that are observed on every element, and those besides [`LABEL_ATTRIBUTES`] on a field.
const TREE_ATTRIBUTES: &str = "type data-stillyou-ignore";
const FIELD_ATTRIBUTES: &str = " autocomplete maxlength style aria-labelledby";

#[wasm_bindgen]
extern "C" {
    /// An element, with members that web-sys does not bind.
    type Editor;
    #[wasm_bindgen(method, getter, js_name = editContext)]
    fn edit_context(this: &Editor) -> JsValue;
    #[wasm_bindgen(method)]
    fn closest(this: &Editor, selector: &JsValue) -> JsValue;
}

/// The innermost target of the latest event, and whether events on it may be read.
type Cache = RefCell<Option<(JsValue, bool)>>;

/// What the filter shares with its `MutationObserver`.
#[derive(Default)]
struct FilterState {
    /// Fields that were once secret. A "show" button does not change what they hold.
    secrets: WeakSet,
    key_cache: Cache,
    pointer_cache: Cache,
    /// The `pointerId` of a mouse whose moves may be read without a look at their target.
    readable_pointer_id: Cell<Option<i32>>,
}

impl FilterState {
    fn clear_caches(&self) {
        self.key_cache.take();
        self.pointer_cache.take();
        self.readable_pointer_id.take();
    }

    fn handle_mutations(&self, records: &Array) {
        self.clear_caches();
        for record in records.iter().map(MutationRecord::unchecked_from_js) {
            if record.old_value().is_some_and(|old_value| old_value.eq_ignore_ascii_case("password"))
                && let Some(field) = record.target()
            {
                self.secrets.add(&field);
            }
        }
    }
}

/// The filter of one document.
pub struct Filter {
    state: Rc<FilterState>,
    /// The element that contains the document, if it is in a frame.
    frame: Option<DomNode>,
    ignored_selector: JsValue,
    observer: MutationObserver,
    _on_mutation: Callback,
}

impl Filter {
    /// A filter for the document of `window`, which observes nothing yet.
    pub fn new(barrier: &FaultBarrier, window: &Window) -> Result<Self, JsValue> {
        let state = Rc::<FilterState>::default();
        let shared = state.clone();
        let on_mutation =
            Callback::new(barrier, Box::new(move |records| shared.handle_mutations(records.unchecked_ref())));
        Ok(Self {
            state,
            frame: get_frame_element(window),
            ignored_selector: IGNORED_SELECTOR.into(),
            observer: MutationObserver::new(on_mutation.get_function())?,
            _on_mutation: on_mutation,
        })
    }

    /// Observes a document or a shadow root for revealed passwords and for `data-stillyou-ignore`.
    pub fn observe_tree(&self, root: &Node) {
        self.observe_attributes(root, TREE_ATTRIBUTES.into(), true);
    }

    /// Observes the shadow root of `node`, which an observer of the document does not cover, and returns it.
    pub fn observe_shadow_root(&self, node: &JsValue) -> Option<DomNode> {
        node.unchecked_ref::<DomNode>().shadow_root().inspect(|root| self.observe_tree(root))
    }

    /// Handles a click or a change of focus, which is how a "show" button is reached and how a field is reused.
    pub fn handle_activation(&self, event: &DomEvent) {
        self.state.clear_caches();
        for node in event.composed_path().iter() {
            self.observe_shadow_root(&node);
        }
    }

    /// Handles a pointer that enters another element.
    pub fn handle_pointer_over(&self) {
        self.state.readable_pointer_id.take();
    }

    /// Whether a key event on the target of `event` may be read.
    pub fn allows_key(&self, event: &DomEvent) -> bool {
        self.check_target(event, &self.state.key_cache, &|field| self.is_readable_field(field))
    }

    /// Whether a pointer or wheel event may be read.
    pub fn allows_pointer(&self, event: &DomEvent) -> bool {
        self.check_target(event, &self.state.pointer_cache, &|_| true)
    }

    /// Whether `event` has the pointer of the latest [`Filter::cache_pointer`], over the same element.
    pub fn is_cached_pointer(&self, event: &DomEvent) -> bool {
        self.state.readable_pointer_id.get() == Some(event.pointer_id())
    }

    /// Exempts further moves of this allowed pointer from checks until the next `pointerover`. Within a shadow
    /// root that event does not reach the window, so no pointer is exempt there.
    pub fn cache_pointer(&self, event: &DomEvent) {
        let is_in_light_tree = event.target().unchecked_ref::<DomNode>().shadow_root().is_none();
        self.state.readable_pointer_id.set(is_in_light_tree.then(|| event.pointer_id()));
    }

    /// Whether the innermost target of `event` passes `is_readable` and has no ignored ancestor.
    fn check_target(&self, event: &DomEvent, cache: &Cache, is_readable: &dyn Fn(&DomNode) -> bool) -> bool {
        let look_up = |target: &JsValue| Some(cache.borrow().as_ref().filter(|entry| entry.0 == *target)?.1);
        if let Some(is_allowed) = look_up(&event.target()) {
            return is_allowed;
        }
        let path = event.composed_path();
        let target: DomNode = path.get(0).unchecked_into();
        if let Some(is_allowed) = look_up(&target) {
            return is_allowed;
        }
        // The window is the only entry that is not a node.
        path.pop();
        let is_allowed = path.length() > 0 && !self.has_ignored_node(&path) && is_readable(&target);
        // A shadow host is also the `target` of events on the nodes inside it.
        cache.replace(target.shadow_root().is_none().then(|| (target.into(), is_allowed)));
        is_allowed
    }

    fn is_readable_field(&self, field: &DomNode) -> bool {
        let holds_focus = field.matches(&FOCUS_HOLDER_SELECTOR.into())
            || field.unchecked_ref::<Editor>().edit_context().is_object();
        if !holds_focus || field.matches(&"form".into()) {
            return false;
        }
        self.observe_attributes(
            field,
            JsString::from(LABEL_ATTRIBUTES).concat(&FIELD_ATTRIBUTES.into()),
            false,
        );
        if is_secret(field) {
            self.state.secrets.add(field);
        }
        !self.state.secrets.has(field) && !is_character_box(field)
    }

    fn has_ignored_node(&self, path: &Array) -> bool {
        let is_ignored = |node: JsValue| {
            self.observe_shadow_root(&node);
            node.unchecked_ref::<DomNode>().matches(&self.ignored_selector)
        };
        path.iter().any(is_ignored) || self.is_in_ignored_frame()
    }

    fn is_in_ignored_frame(&self) -> bool {
        let mut container = self.frame.clone();
        while let Some(element) = container {
            let root: DomNode = element.get_root_node().unchecked_into();
            self.observe_tree(&root);
            if element.unchecked_ref::<Editor>().closest(&self.ignored_selector).is_object() {
                return true;
            }
            container = match root.get_node_type() {
                Node::DOCUMENT_NODE => {
                    root.unchecked_ref::<Document>().default_view().as_ref().and_then(get_frame_element)
                }
                _ => root.host(),
            };
        }
        false
    }

    /// Observes the attributes of `node` whose space-separated `names` are given.
    fn observe_attributes(&self, node: &Node, names: JsString, includes_subtree: bool) {
        let options = MutationObserverInit::new();
        options.set_subtree(includes_subtree);
        options.set_attribute_old_value(true);
        options.set_attribute_filter(&names.split(" "));
        let _ = self.observer.observe_with_options(node, &options);
    }
}

/// The element that contains `window`, if that is a frame in a page of the same origin.
fn get_frame_element(window: &Window) -> Option<DomNode> {
    window.frame_element().ok()?.map(JsCast::unchecked_into)
}

impl Drop for Filter {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
