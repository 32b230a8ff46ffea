//! Tells whether the person at the keyboard is still the one who signed in.
//!
//! Data flows one way. An [`Event`] becomes a [`gesture`]; each [`sensor`] counts gestures into a [`Table`] and
//! weighs it against the owner's [`Profile`]; [`fusion`] turns that evidence into a [`Verdict`].
//!
//! [`Engine`] does all of this on a stream, and [`Enrollment`] and [`Scorer`] on whole recordings. None of
//! them reads a clock or does any I/O, so the browser and the command run the same code.

pub mod client;
pub mod fusion;
pub mod gesture;
#[cfg_attr(not(feature = "papers"), path = "papers/disabled.rs")]
pub mod papers;
pub mod sensor;
#[cfg(feature = "diagnostics")]
pub mod simulate;
pub mod trace;

mod batch;
#[cfg(target_arch = "wasm32")]
mod browser;
mod engine;
mod error;
mod event;
mod format;
mod key;
mod method;
mod modality;
mod population;
mod profile;
mod table;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod testing;

pub use batch::{Enrollment, Owner, Scorer, Window};
pub use engine::{AlarmDetails, Decision, Engine, EngineFactory, Options, Reason, State, Status, Verdict};
pub use error::Error;
pub use event::{Button, Event, Input, Point};
pub use key::{Code, Finger};
pub use method::{Method, Models};
pub use modality::{Modality, PerModality};
pub use papers::Language;
pub use population::{Numbers, Population};
pub use profile::{MIN_STORED_COUNT, Profile, Variant, VariantId};
#[cfg(feature = "diagnostics")]
pub use simulate::Typist;
pub use table::{Shape, Table};
