//! The first two layers of both key networks. They map a press to a vector, which is summed over a window.

use super::timing::{CLASSES, Timing};
use crate::sensor::layer::{Layer, Rows, combine, relu};
use crate::{Error, Population};
use wide::f32x4;

/// The width of the first layer.
pub const HIDDEN: usize = 64;
/// A row for each class of the key, and then for each class of the previous key.
pub const KEY_ROWS: usize = 2 * CLASSES;

/// Maps `I` features of a press to `O` outputs.
pub(super) struct PressNetwork<const I: usize, const O: usize> {
    key_biases: Rows<HIDDEN>,
    input: Layer<I, HIDDEN>,
    bias: Rows<O>,
    hidden: Layer<HIDDEN, O>,
    /// Each output is multiplied by 1 plus the gates of the two keys.
    gates: Rows<O>,
}

impl<const I: usize, const O: usize> PressNetwork<I, O> {
    /// Loads the parts of `sensor`. `input_weights` has `I` rows of [`HIDDEN`] weights.
    pub fn load(population: &Population, sensor: &str, input_weights: &[f32]) -> Result<Self, Error> {
        Ok(Self {
            key_biases: Rows::load(population, sensor, "keys", KEY_ROWS)?,
            input: Layer::from_rows(input_weights),
            bias: Rows::load(population, sensor, "bias", 1)?,
            hidden: Layer::load(population, sensor, "hidden")?,
            gates: Rows::load(population, sensor, "gates", KEY_ROWS)?,
        })
    }

    /// The bias that the two keys of `timing` give the first layer.
    pub fn get_key_bias(&self, timing: &Timing) -> [f32; HIDDEN] {
        self.key_biases.sum_rows(timing.get_key_rows())
    }

    /// The outputs for one press. `first_bias` includes [`Self::get_key_bias`].
    #[inline]
    pub fn compute_outputs(
        &self,
        timing: &Timing,
        first_bias: &[f32; HIDDEN],
        inputs: &[f32; I],
    ) -> [f32; O] {
        let mut hidden = *first_bias;
        self.input.add_to(&mut hidden, inputs);
        relu(&mut hidden);
        let mut outputs = *self.bias.get_row(0);
        self.hidden.add_to(&mut outputs, &hidden);
        relu(&mut outputs);
        combine(&mut outputs, &self.gates.sum_rows(timing.get_key_rows()), |value, gate| {
            value * (gate + f32x4::ONE)
        });
        outputs
    }
}
