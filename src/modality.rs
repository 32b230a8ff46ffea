//! The kinds of input, and a value for each.

use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};

/// A kind of input, scored by its own sensors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Modality {
    /// Typing. Its samples are presses.
    Keys,
    /// Pointing and clicking. Its samples are strokes.
    Mouse,
}

impl Modality {
    /// Both modalities.
    pub const ALL: [Self; 2] = [Self::Keys, Self::Mouse];

    /// The sample count at which the modality is enrolled and gives its first verdict.
    pub fn get_min_sample_count(self) -> f32 {
        PerModality { keys: 240.0, mouse: 60.0 }[self]
    }

    /// The largest sample count of a table. Past it, old counts are scaled down as new ones are added.
    pub fn get_max_sample_count(self) -> f32 {
        PerModality { keys: 10_000.0, mouse: 20_000.0 }[self]
    }

    /// The other modality.
    pub fn get_other(self) -> Self {
        PerModality { keys: Self::Mouse, mouse: Self::Keys }[self]
    }

    /// The name in decisions and in the command's output.
    pub fn get_name(self) -> &'static str {
        PerModality { keys: "keys", mouse: "mouse" }[self]
    }
}

/// One value for each modality, indexed by [`Modality`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PerModality<T> {
    /// The value for [`Modality::Keys`].
    pub keys: T,
    /// The value for [`Modality::Mouse`].
    pub mouse: T,
}

impl<T> PerModality<T> {
    /// Calls `get_value` for the keys, then for the mouse.
    pub fn from_fn(mut get_value: impl FnMut(Modality) -> T) -> Self {
        Self { keys: get_value(Modality::Keys), mouse: get_value(Modality::Mouse) }
    }
}

impl PerModality<bool> {
    /// Whether either value is true.
    pub fn has_any(self) -> bool {
        self.keys || self.mouse
    }
}

impl<T> Index<Modality> for PerModality<T> {
    type Output = T;

    #[inline]
    fn index(&self, modality: Modality) -> &T {
        match modality {
            Modality::Keys => &self.keys,
            Modality::Mouse => &self.mouse,
        }
    }
}

impl<T> IndexMut<Modality> for PerModality<T> {
    #[inline]
    fn index_mut(&mut self, modality: Modality) -> &mut T {
        match modality {
            Modality::Keys => &mut self.keys,
            Modality::Mouse => &mut self.mouse,
        }
    }
}
