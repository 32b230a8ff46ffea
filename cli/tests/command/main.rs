//! The command, run as its users run it.

mod automation;
mod enroll;
mod eval;
mod fixtures;
mod import;
mod inspect;
mod monitor;
mod papers;
mod real_traces;
mod replay;
mod sandbox;
mod score;
