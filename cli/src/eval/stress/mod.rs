//! Robustness tests of the default method: other hardware, adaptive intruders, and an owner whose typing
//! changes.

pub mod change;
pub mod creep;
pub mod hardware;
pub mod mimic;
pub mod script;
