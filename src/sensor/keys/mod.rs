//! The sensors of typing, and the timings and network layers that they share.

pub mod baseline;
pub mod choices;
pub mod comparer;
pub mod encoder;
pub mod press_network;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
pub mod timing;
