//! Gestures and a profile to evidence.

pub mod keys;
pub(crate) mod layer;
pub mod mouse;
mod rates;
mod set;

pub use rates::ErrorRates;
pub use set::{MatcherSet, SensorSet, TableSet};

use crate::{Error, Population, Shape, Table, Variant, gesture::Gesture};
use keys::timing::Timing;
use std::sync::Arc;

/// Counts one aspect of a person's gestures, and scores a window of them against the owner's counts.
pub trait Sensor: Send + Sync {
    /// The layout of its table.
    fn get_shape(&self) -> Shape;

    /// Adds a gesture of its modality to a table: the owner's, or a window's.
    fn count_gesture(&self, gesture: &Gesture, table: &mut Table);

    /// Records in `segment` how it scored against the owner's table, before it is closed and added to that table.
    fn review_segment(&self, _owner: &Table, _segment: &mut Table) {}

    /// Ends a segment of the owner's gestures, so that it can record the variance between segments.
    fn close_segment(&self, _table: &mut Table) {}

    /// A table to use in place of its own, while an earlier sensor's table in `variant` knows more of the owner.
    fn derive_fallback_table(&self, _variant: &Variant) -> Option<Table> {
        None
    }

    /// Prepares to score against the owner's table, which may be empty.
    fn create_matcher(self: Arc<Self>, owner: &Table) -> Box<dyn Matcher>;

    /// The layout of its windows, if they depend on the owner and are filled by [`Matcher::observe_press`].
    fn get_personal_window(&self) -> Option<Shape> {
        None
    }
}

/// A sensor, prepared for one owner's table.
pub trait Matcher: Send + Sync {
    /// Adds a press to a [`Sensor::get_personal_window`].
    fn observe_press(&self, _timing: &Timing, _window: &mut Table) {}

    /// The evidence in a window, where more means more like the owner. `None` abstains.
    fn score_window(&self, window: &Table) -> Option<f32>;

    /// How often the sign of its evidence is wrong for this owner, if it has been characterized.
    fn get_error_rates(&self) -> Option<ErrorRates> {
        None
    }
}

/// The number of sensors that the default method can use.
pub(crate) const SENSOR_COUNT: usize = SENSORS.len();

/// Builds the sensor with the given name.
type Build = fn(&'static str, &Population) -> Result<Arc<dyn Sensor>, Error>;

/// Every sensor that the default method can use, by the name that its table has in a profile. A new sensor is a line here.
const SENSORS: &[(&str, Build)] = &[
    (keys::comparer::NAME, keys::comparer::build),
    (keys::encoder::NAME, keys::encoder::build),
    (keys::choices::NAME, keys::choices::build),
    (mouse::dynamics::NAME, mouse::dynamics::build),
    #[cfg(any(feature = "diagnostics", not(target_arch = "wasm32")))]
    (mouse::comparer::NAME, mouse::comparer::build),
];
