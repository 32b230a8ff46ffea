//! The ways from JavaScript into the wasm: listeners, timers and tasks. Each is behind the fault barrier.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::Poll;

use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::EventTarget;

#[wasm_bindgen]
extern "C" {
    /// Keeps a fault in the wasm from the page. A trap cannot be caught from inside, so the loader supplies this.
    #[derive(Clone)]
    pub type FaultBarrier;

    /// The function, made to do nothing after a fault, and to take whatever it throws for one.
    #[wasm_bindgen(method)]
    fn wrap(this: &FaultBarrier, function: &JsValue) -> Function;

    /// Adds a passive listener in the capture phase, until a fault or a call of the returned function.
    #[wasm_bindgen(method)]
    fn listen(this: &FaultBarrier, target: &EventTarget, name: &str, listener: &Function) -> Function;

    /// Resolves in a new task.
    #[wasm_bindgen(method, js_name = yieldToMain)]
    pub fn yield_to_main(this: &FaultBarrier) -> js_sys::Promise;

    /// Calls the closure behind the barrier, or not at all after a fault.
    #[wasm_bindgen(method)]
    fn run(this: &FaultBarrier, enter: &mut dyn FnMut());
}

impl FaultBarrier {
    /// Runs a task behind the barrier. After a fault it is never polled again.
    pub fn spawn(&self, mut task: Pin<Box<dyn Future<Output = ()>>>) {
        let barrier = self.clone();
        wasm_bindgen_futures::spawn_local(poll_fn(move |context| {
            let mut progress = Poll::Pending;
            barrier.run(&mut || progress = task.as_mut().poll(context));
            progress
        }));
    }
}

/// A Rust closure that JavaScript can call safely, for as long as this lives.
pub struct Callback {
    function: Function,
    _closure: Closure<dyn Fn(JsValue)>,
}

impl Callback {
    /// Puts the closure behind the barrier.
    pub fn new(barrier: &FaultBarrier, handle: Box<dyn Fn(JsValue)>) -> Self {
        let closure = Closure::wrap(handle);
        Self { function: barrier.wrap(closure.as_ref()), _closure: closure }
    }

    /// What JavaScript calls.
    pub fn get_function(&self) -> &Function {
        &self.function
    }
}

/// Listens until it is dropped.
pub struct Listener {
    remove: Function,
    _callback: Callback,
}

impl Listener {
    /// Listens in the capture phase: on a window that comes first, so `stopPropagation` hides nothing.
    pub fn new(
        barrier: &FaultBarrier,
        target: &EventTarget,
        name: &'static str,
        handle: Box<dyn Fn(JsValue)>,
    ) -> Self {
        let callback = Callback::new(barrier, handle);
        Self { remove: barrier.listen(target, name, callback.get_function()), _callback: callback }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        // This throws if the target is a frame that has gone to another origin, and the listener has gone with it.
        let _ = self.remove.call0(&JsValue::UNDEFINED);
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(function: &Function, delay_ms: u32) -> JsValue;
    #[wasm_bindgen(js_name = clearTimeout)]
    fn clear_timeout(timer: &JsValue);
}

/// Calls back once, unless it is dropped first. Unlike gloo's, it cannot enter the wasm after a fault.
pub struct Timer(JsValue);

impl Timer {
    /// Sets the timer.
    pub fn new(callback: &Callback, delay_ms: u32) -> Self {
        Self(set_timeout(callback.get_function(), delay_ms))
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        clear_timeout(&self.0);
    }
}
