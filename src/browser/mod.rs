//! The client in a page: listeners, the field filter, and a driver for storage, timers and requests.
//!
//! The TypeScript in `js/src` is the public interface; nothing exported from here is.

mod builder;
mod callback;
mod clock;
mod convert;
#[cfg(feature = "diagnostics")]
mod diagnostics;
mod driver;
mod input;
#[cfg(feature = "diagnostics")]
mod inspect;
mod page;
mod settings;
mod storage;

/// A quarter of the size of the default allocator, and it takes constant time.
#[global_allocator]
static ALLOCATOR: rlsf::SmallGlobalTlsf = rlsf::SmallGlobalTlsf::new();

#[cfg(test)]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
