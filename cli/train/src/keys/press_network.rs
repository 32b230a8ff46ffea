//! The engine's press network and the sum over each window, as one operation with its own backward pass.
//!
//! Built from candle's operations it spends most of its time going over large tensors once for each of them.

use crate::weights::Weights;
use candle_core::{CpuStorage, CustomOp2, Device, Error, Layout, Result, Shape, Tensor};
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, linalg::general_mat_mul, s};
use std::sync::OnceLock;
use stillyou::sensor::keys::press_network::{HIDDEN, KEY_ROWS};
use stillyou::sensor::keys::timing::Timing;

/// The number of presses that pass through both layers together, which must fit in the cache.
const CHUNK_SIZE: usize = 192;

/// A batch of presses, as the network takes them.
#[derive(Clone, Default)]
pub struct PressBatch {
    inputs: Vec<f32>,
    key_rows: Vec<[usize; 2]>,
}

impl PressBatch {
    /// Adds a press, whose inputs are the concatenation of `input_parts`.
    pub fn push_press(&mut self, timing: &Timing, input_parts: &[&[f32]]) {
        input_parts.iter().for_each(|inputs| self.inputs.extend_from_slice(inputs));
        self.key_rows.push(timing.get_key_rows());
    }
}

pub struct PressNetwork {
    /// The layer, and then the rows that keys add to it.
    first: [Tensor; 2],
    /// The layer, its bias, and the gates.
    second: [Tensor; 3],
}

impl PressNetwork {
    /// The rows for keys and the gates start at random, with these deviations.
    pub fn new(
        weights: &mut Weights,
        [inputs, outputs]: [usize; 2],
        keys: f32,
        gates: f32,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            first: [
                weights.add_layer("input", inputs, HIDDEN)?,
                weights.add_matrix("keys", [KEY_ROWS, HIDDEN], keys)?,
            ],
            second: [
                weights.add_layer("hidden", HIDDEN, outputs)?,
                weights.add_row("bias", outputs, 0.05)?,
                weights.add_matrix("gates", [KEY_ROWS, outputs], gates)?,
            ],
        })
    }

    /// The sums of the outputs over each `length` consecutive presses.
    pub fn compute_sums(&self, presses: PressBatch, length: usize) -> Result<Tensor> {
        let count = presses.key_rows.len();
        let inputs = Array2::from_shape_vec((count, presses.inputs.len() / count), presses.inputs);
        let pass = PooledPass {
            inputs: inputs.map_err(Error::wrap)?,
            key_rows: presses.key_rows,
            length,
            activations: OnceLock::new(),
        };
        Tensor::cat(&self.first, 0)?.apply_op2(&Tensor::cat(&self.second, 0)?, pass)
    }
}

struct PooledPass {
    inputs: Array2<f32>,
    key_rows: Vec<[usize; 2]>,
    length: usize,
    /// The outputs of each layer, before the gates.
    activations: OnceLock<[Array2<f32>; 2]>,
}

impl CustomOp2 for PooledPass {
    fn name(&self) -> &'static str {
        "press network"
    }

    fn cpu_fwd(
        &self,
        a: &CpuStorage,
        a_layout: &Layout,
        b: &CpuStorage,
        b_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (input, keys) = view_storage(a, a_layout)?.split_at(Axis(0), self.inputs.ncols());
        let (layer, rest) = view_storage(b, b_layout)?.split_at(Axis(0), HIDDEN);
        let (bias, gates) = rest.split_at(Axis(0), 1);
        let (count, width) = (self.key_rows.len(), layer.ncols());
        let (mut hidden, mut outputs) = (Array2::zeros((count, HIDDEN)), Array2::zeros((count, width)));
        let mut sums = vec![0.0; count / self.length * width];
        for start in (0..count).step_by(CHUNK_SIZE) {
            let chunk = s![start..count.min(start + CHUNK_SIZE), ..];
            let (mut hidden, mut outputs) = (hidden.slice_mut(chunk), outputs.slice_mut(chunk));
            general_mat_mul(1.0, &self.inputs.slice(chunk), &input, 0.0, &mut hidden);
            for (press, values) in (start..).zip(iter_rows(&mut hidden)) {
                values
                    .iter_mut()
                    .zip(self.sum_key_rows(keys, press))
                    .for_each(|(v, key)| *v = (*v + key).max(0.0));
            }
            general_mat_mul(1.0, &hidden, &layer, 0.0, &mut outputs);
            for (press, values) in (start..).zip(iter_rows(&mut outputs)) {
                values.iter_mut().zip(get_row(bias, 0)).for_each(|(v, bias)| *v = (*v + bias).max(0.0));
                let gated =
                    values.iter().zip(self.sum_key_rows(gates, press)).map(|(v, gate)| v * (1.0 + gate));
                accumulate(&mut sums[press / self.length * width..], gated);
            }
        }
        self.activations.get_or_init(|| [hidden, outputs]);
        Ok((CpuStorage::F32(sums), (count / self.length, width).into()))
    }

    fn bwd(
        &self,
        a: &Tensor,
        b: &Tensor,
        _: &Tensor,
        sum_gradients: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let [hidden, outputs] = self.activations.get().ok_or(Error::msg("no forward pass"))?;
        let (second, sum_gradients) = (to_array(b)?, to_array(sum_gradients)?);
        let (layer, gates) = (second.slice(s![..HIDDEN, ..]), second.slice(s![HIDDEN + 1.., ..]));
        let (mut first_gradient, mut second_gradient) =
            (Array2::zeros(a.dims2()?), Array2::zeros(second.dim()));
        let (mut input_gradient, mut key_gradient) =
            first_gradient.view_mut().split_at(Axis(0), self.inputs.ncols());
        let (mut layer_gradient, rest) = second_gradient.view_mut().split_at(Axis(0), HIDDEN);
        let (mut bias_gradient, mut gate_gradient) = rest.split_at(Axis(0), 1);
        for start in (0..hidden.nrows()).step_by(CHUNK_SIZE) {
            let chunk = s![start..hidden.nrows().min(start + CHUNK_SIZE), ..];
            // Each output is replaced with its gradient.
            let mut output_gradient = outputs.slice(chunk).to_owned();
            for (press, values) in (start..).zip(iter_rows(&mut output_gradient.view_mut())) {
                let sum_gradient = get_row(sum_gradients.view(), press / self.length);
                for key in self.key_rows[press] {
                    accumulate(
                        get_row_mut(&mut gate_gradient, key),
                        values.iter().zip(sum_gradient).map(|(v, sum_gradient)| v * sum_gradient),
                    );
                }
                for ((v, sum_gradient), gate) in
                    values.iter_mut().zip(sum_gradient).zip(self.sum_key_rows(gates, press))
                {
                    *v = if *v > 0.0 { sum_gradient * (1.0 + gate) } else { 0.0 };
                }
                accumulate(get_row_mut(&mut bias_gradient, 0), values.iter().copied());
            }
            general_mat_mul(1.0, &hidden.slice(chunk).t(), &output_gradient, 1.0, &mut layer_gradient);
            let mut hidden_gradient = output_gradient.dot(&layer.t());
            hidden_gradient.zip_mut_with(&hidden.slice(chunk), |gradient, &v| {
                *gradient = if v > 0.0 { *gradient } else { 0.0 }
            });
            for (press, values) in (start..).zip(iter_rows(&mut hidden_gradient.view_mut())) {
                for key in self.key_rows[press] {
                    accumulate(get_row_mut(&mut key_gradient, key), values.iter().copied());
                }
            }
            general_mat_mul(1.0, &self.inputs.slice(chunk).t(), &hidden_gradient, 1.0, &mut input_gradient);
        }
        Ok((Some(to_tensor(&first_gradient)?), Some(to_tensor(&second_gradient)?)))
    }
}

impl PooledPass {
    /// The sum of a press's two rows of a table.
    fn sum_key_rows<'a>(
        &self,
        table: ArrayView2<'a, f32>,
        press: usize,
    ) -> impl Iterator<Item = f32> + use<'a> {
        let [key, before] = self.key_rows[press];
        get_row(table, key).iter().zip(get_row(table, before)).map(|(a, b)| a + b)
    }
}

// Rows are handled as plain slices, whose loops the compiler vectorises.
const ROW_MAJOR: &str = "arrays are contiguous and row-major";

fn get_row(array: ArrayView2<'_, f32>, index: usize) -> &[f32] {
    &array.to_slice().expect(ROW_MAJOR)[index * array.ncols()..][..array.ncols()]
}

fn get_row_mut<'a>(array: &'a mut ArrayViewMut2<f32>, index: usize) -> &'a mut [f32] {
    iter_rows(array).nth(index).expect("the row exists")
}

fn iter_rows<'a>(array: &'a mut ArrayViewMut2<f32>) -> std::slice::ChunksExactMut<'a, f32> {
    let width = array.ncols();
    array.as_slice_mut().expect(ROW_MAJOR).chunks_exact_mut(width)
}

fn accumulate(sums: &mut [f32], more: impl Iterator<Item = f32>) {
    sums.iter_mut().zip(more).for_each(|(sum, value)| *sum += value);
}

fn view_storage<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<ArrayView2<'a, f32>> {
    ArrayView2::from_shape(layout.shape().dims2()?, &storage.as_slice()?[layout.start_offset()..])
        .map_err(Error::wrap)
}

fn to_array(tensor: &Tensor) -> Result<Array2<f32>> {
    Array2::from_shape_vec(tensor.dims2()?, tensor.flatten_all()?.to_vec1()?).map_err(Error::wrap)
}

fn to_tensor(array: &Array2<f32>) -> Result<Tensor> {
    Tensor::from_slice(array.as_slice().expect(ROW_MAJOR), array.dim(), &Device::Cpu)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::SeededRng;
    use crate::tensor::{create_matrix, sum_row_groups};

    #[test]
    fn gradients_match_automatic_differentiation() -> anyhow::Result<()> {
        let (count, rng) = (CHUNK_SIZE + 48, &mut SeededRng::new(1, "presses", 0));
        let presses = PressBatch {
            inputs: (0..count * 5).map(|_| rng.draw_normal(1.0)).collect(),
            key_rows: (0..count).map(|_| [rng.draw_index(KEY_ROWS), rng.draw_index(KEY_ROWS)]).collect(),
        };
        let network = PressNetwork::new(&mut Weights::new("test", 1), [5, 32], 0.3, 0.3)?;
        let ([input, keys], [layer, bias, gates]) = (&network.first, &network.second);

        let sum_key_rows = |table: &Tensor| {
            let rows = presses.key_rows.as_flattened().iter().map(|&row| row as u32);
            sum_row_groups(&table.index_select(&Tensor::from_iter(rows, &Device::Cpu)?, 0)?, 2)
        };
        let hidden =
            (create_matrix(presses.inputs.clone(), 5)?.matmul(input)? + sum_key_rows(keys)?)?.relu()?;
        let plain = sum_row_groups(
            &(hidden.matmul(layer)?.broadcast_add(bias)?.relu()? * (sum_key_rows(gates)? + 1.0)?)?,
            10,
        )?;

        let gradients = |sums: Tensor| sums.sin()?.sum_all()?.backward();
        let (expected, found) = (gradients(plain)?, gradients(network.compute_sums(presses, 10)?)?);
        let largest = |values: &Tensor| values.abs()?.max_all()?.to_scalar::<f32>();
        for part in [input, keys, layer, bias, gates] {
            let (expected, found) = (expected.get(part).unwrap(), found.get(part).unwrap());
            assert!(largest(&(expected - found)?)? < 1e-3 * largest(expected)?);
        }
        Ok(())
    }
}
