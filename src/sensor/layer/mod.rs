//! The linear algebra of the networks, vectorized from one source for wasm and native.
//!
//! Matrix products use 16-bit integers. SSE2 and simd128 multiply and add eight of those in one instruction,
//! and the result is the same on every processor.

#[cfg(target_arch = "x86_64")]
mod avx2;

use crate::{Error, Population};
use wide::{bytemuck::cast, f32x4, f32x8, i16x8, i32x4, i32x8};

/// How many outputs are accumulated at once: as many as fit in the registers of SSE2 and simd128.
const BLOCK_WIDTH: usize = 32;
/// With these three limits, an `i32` accumulator cannot overflow.
const MAX_INPUT_COUNT: usize = 256;
const MAX_INPUT_UNITS: f32 = 8_191.0;
const MAX_WEIGHT_UNITS: f32 = 1_023.0;
/// Smaller inputs are scaled as if this were their largest, so that zeros cause no division by zero.
const MIN_INPUT_MAGNITUDE: f32 = 1e-12;

/// The weights from two consecutive inputs to [`BLOCK_WIDTH`] outputs, interleaved.
type WeightBlock = [i16x8; BLOCK_WIDTH / 4];

/// A matrix from `I` inputs to `O` outputs, where `O` is a multiple of 32.
pub(super) struct Layer<const I: usize, const O: usize>(Matrix);

/// The part of a [`Layer`] that is compiled once for all sizes.
struct Matrix {
    blocks: Vec<WeightBlock>,
    /// The value of one integer unit of a weight.
    step: f32,
}

/// A row of `O` numbers for each of several categories.
pub(super) struct Rows<const O: usize>(Vec<f32>);

impl<const I: usize, const O: usize> Layer<I, O> {
    /// Loads a part that has one row for each input.
    pub fn load(population: &Population, sensor: &str, part: &str) -> Result<Self, Error> {
        Ok(Self::from_rows(&population.get_part(sensor, part, I * O)?))
    }

    /// From `I` rows of `O` weights.
    pub fn from_rows(weights: &[f32]) -> Self {
        const { assert!(O.is_multiple_of(BLOCK_WIDTH) && 8 <= I && I <= MAX_INPUT_COUNT) };
        Self(Matrix::new(weights, O))
    }

    /// Adds the product of `input` and the matrix to `output`.
    #[inline]
    pub fn add_to(&self, output: &mut [f32; O], input: &[f32; I]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = pulp::x86::V3::try_new() {
            return avx2::add_product(simd, &self.0, output, input);
        }
        self.0.add_product(output, input);
    }
}

impl Matrix {
    fn new(weights: &[f32], output_count: usize) -> Self {
        let step = find_max_magnitude(weights, 1e-20) / MAX_WEIGHT_UNITS;
        let (steps, half) = (splat(step), splat(0.5));
        let vectors = weights.as_chunks::<8>().0;
        // An odd number of inputs is padded with a row of zeros.
        let round_vector = |index: usize| {
            let vector = f32x8::from(vectors.get(index).copied().unwrap_or_default());
            (vector / steps + half.copysign(vector)).fast_trunc_int()
        };
        let (row_length, mut blocks) = (output_count / 8, Vec::new());
        for column in (0..row_length).step_by(BLOCK_WIDTH / 8) {
            for start in (column..vectors.len()).step_by(2 * row_length) {
                let mut block = [i32x8::ZERO; BLOCK_WIDTH / 8];
                for (pairs, index) in block.iter_mut().zip(start..) {
                    *pairs = round_vector(index) & 0xFFFF | round_vector(index + row_length) << 16;
                }
                blocks.push(cast(block));
            }
        }
        Self { blocks, step }
    }

    fn add_product(&self, output: &mut [f32], input: &[f32]) {
        let mut units = [0; MAX_INPUT_COUNT];
        let [scale, _]: [f32x4; 2] = cast(splat(quantize(input, &mut units) * self.step));
        let blocks = self.blocks.chunks_exact(input.len().div_ceil(2));
        for (blocks, output) in blocks.zip(output.as_chunks_mut::<BLOCK_WIDTH>().0) {
            let mut sums = [i32x4::ZERO; BLOCK_WIDTH / 4];
            for (weights, &pair) in blocks.iter().zip(units.as_chunks::<2>().0) {
                let pair: i32 = cast(pair);
                accumulate(&mut sums, weights, cast(i32x4::from([pair, pair, pair, pair])));
            }
            for (values, sums) in output.as_chunks_mut::<4>().0.iter_mut().zip(&sums) {
                *values = (f32x4::from(*values) + sums.round_float() * scale).to_array();
            }
        }
    }
}

/// The largest magnitude among `values`, of which there are at least eight, or `floor` if that is larger.
#[inline]
fn find_max_magnitude(values: &[f32], floor: f32) -> f32 {
    // The last vector overlaps the one before it, unless the length is a multiple of eight.
    let mut maxima =
        f32x8::from(values.last_chunk().copied().unwrap_or([0.0; 8])).abs().fast_max(splat(floor));
    for vector in values.as_chunks::<8>().0 {
        maxima = maxima.fast_max(f32x8::from(*vector).abs());
    }
    let [low, high]: [f32x4; 2] = cast(maxima);
    low.fast_max(high).to_array().into_iter().fold(0.0, |max, value| if value > max { value } else { max })
}

/// Writes `input`, of at least eight values, to `units` as 16-bit integers. Returns the value of one unit.
#[inline]
fn quantize(input: &[f32], units: &mut [i16; MAX_INPUT_COUNT]) -> f32 {
    let max = find_max_magnitude(input, MIN_INPUT_MAGNITUDE);
    let scale = splat(MAX_INPUT_UNITS / max);
    // Truncation, unlike the rounding of ties, is specified for every target.
    let convert = |vector: [f32; 8]| {
        i16x8::from_i32x8_saturate((f32x8::from(vector) * scale).fast_trunc_int()).to_array()
    };
    units[input.len() - 8..][..8].copy_from_slice(&convert(input.last_chunk().copied().unwrap_or_default()));
    for (units, vector) in units.as_chunks_mut().0.iter_mut().zip(input.as_chunks().0) {
        *units = convert(*vector);
    }
    max * (1.0 / MAX_INPUT_UNITS)
}

/// Unrolled by hand, because a build for size would keep `sums` in memory.
#[inline(always)]
fn accumulate(sums: &mut [i32x4; 8], weights: &WeightBlock, pair: i16x8) {
    sums[0] += weights[0].dot(pair);
    sums[1] += weights[1].dot(pair);
    sums[2] += weights[2].dot(pair);
    sums[3] += weights[3].dot(pair);
    sums[4] += weights[4].dot(pair);
    sums[5] += weights[5].dot(pair);
    sums[6] += weights[6].dot(pair);
    sums[7] += weights[7].dot(pair);
}

/// In a build for size, `f32x8::splat` and each operator with a scalar are a loop through memory.
#[inline(always)]
pub(super) fn splat(value: f32) -> f32x8 {
    let half = f32x4::from([value, value, value, value]);
    cast([half, half])
}

impl<const O: usize> Rows<O> {
    pub fn load(population: &Population, sensor: &str, part: &str, row_count: usize) -> Result<Self, Error> {
        population.get_part(sensor, part, row_count * O).map(Self)
    }

    #[inline]
    pub fn get_row(&self, index: usize) -> &[f32; O] {
        &self.0.as_chunks().0[index]
    }

    /// The sum of two rows.
    #[inline]
    pub fn sum_rows(&self, [first, second]: [usize; 2]) -> [f32; O] {
        let mut sum = *self.get_row(first);
        combine(&mut sum, self.get_row(second), |a, b| a + b);
        sum
    }
}

/// Replaces each of `values` with `operation` of it and the matching one of `operands`, four at a time.
#[inline]
pub(super) fn combine(values: &mut [f32], operands: &[f32], operation: impl Fn(f32x4, f32x4) -> f32x4) {
    for (value, operand) in values.as_chunks_mut::<4>().0.iter_mut().zip(operands.as_chunks::<4>().0) {
        *value = operation((*value).into(), (*operand).into()).to_array();
    }
}

#[inline]
pub(super) fn relu(values: &mut [f32]) {
    for vector in values.as_chunks_mut::<4>().0 {
        *vector = f32x4::from(*vector).fast_max(f32x4::ZERO).to_array();
    }
}

pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Scales `values` to a length of 1. A vector near 0 stays near 0.
pub(super) fn normalize(values: &mut [f32]) {
    let scale = 1.0 / (dot(values, values) + 1e-6).sqrt();
    values.iter_mut().for_each(|value| *value *= scale);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_matches_float_product<const I: usize>(weights: &[f32], input: [f32; I]) {
        let (layer, mut output, mut portable_output) =
            (Layer::<I, 64>::from_rows(weights), [1.0; 64], [1.0; 64]);
        layer.add_to(&mut output, &input);
        layer.0.add_product(&mut portable_output, &input);
        assert_eq!(output, portable_output);
        let tolerance = 1e-3 * input.iter().map(|value| value.abs()).sum::<f32>();
        for (column, actual) in output.into_iter().enumerate() {
            let expected = 1.0 + (0..I).map(|row| input[row] * weights[row * 64 + column]).sum::<f32>();
            assert!((actual - expected).abs() <= tolerance, "column {column}: {actual}, not {expected}");
        }
    }

    #[test]
    fn the_product_matches_floats_for_an_odd_input_count_at_any_scale() {
        let weights: Vec<f32> = (0..21 * 64).map(|index| libm::sinf(index as f32)).collect();
        for scale in [0.0, 0.01, 1.0, 1e4] {
            let input = std::array::from_fn(|index| scale * libm::cosf(2.0 * index as f32));
            assert_matches_float_product::<21>(&weights, input);
        }
    }

    #[test]
    fn the_largest_product_does_not_overflow() {
        assert_matches_float_product(&[1.0; MAX_INPUT_COUNT * 64], [-3.0; MAX_INPUT_COUNT]);
    }
}
