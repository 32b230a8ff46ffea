//! The sensors of pointing and clicking.

pub mod comparer;
pub mod dynamics;
mod features;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
