//! The matrix product for x86-64 processors that have AVX2. Each step rounds as the portable one does.

use super::{BLOCK_WIDTH, MAX_INPUT_UNITS, MIN_INPUT_MAGNITUDE, Matrix};
use pulp::{cast, x86::V3};
use std::arch::x86_64::{__m256, __m256i};

/// As [`Matrix::add_product`].
#[inline]
pub fn add_product<const I: usize, const O: usize>(
    simd: V3,
    matrix: &Matrix,
    output: &mut [f32; O],
    input: &[f32; I],
) {
    let V3 { avx, avx2, .. } = simd;
    simd.vectorize(
        #[inline(always)]
        || {
            // Half of it is unused, since the length of an array cannot be computed from `I`.
            let mut pairs = [[0; 2]; I];
            let scale = avx._mm256_set1_ps(quantize(simd, input, pairs.as_flattened_mut()) * matrix.step);
            let blocks = matrix.blocks.chunks_exact(I.div_ceil(2));
            for (blocks, output) in blocks.zip(output.as_chunks_mut::<BLOCK_WIDTH>().0) {
                let mut sums = [avx._mm256_setzero_si256(); BLOCK_WIDTH / 8];
                for (&block, &pair) in blocks.iter().zip(&pairs) {
                    let pair = avx._mm256_set1_epi32(cast(pair));
                    for (sum, weights) in sums.iter_mut().zip(cast::<_, [__m256i; 4]>(block)) {
                        *sum = avx2._mm256_add_epi32(*sum, avx2._mm256_madd_epi16(weights, pair));
                    }
                }
                for (values, sum) in output.as_chunks_mut::<8>().0.iter_mut().zip(sums) {
                    let product = avx._mm256_mul_ps(avx._mm256_cvtepi32_ps(sum), scale);
                    *values = cast(avx._mm256_add_ps(cast(*values), product));
                }
            }
        },
    );
}

/// As [`super::quantize`].
#[inline(always)]
fn quantize<const I: usize>(simd: V3, input: &[f32; I], units: &mut [i16]) -> f32 {
    let V3 { sse2, avx, avx2, .. } = simd;
    // The last vector overlaps the one before it, unless `I` is a multiple of eight.
    let offsets = (0..I.div_ceil(8)).map(|index| (8 * index).min(I - 8));
    let load = |offset: usize| -> __m256 { cast(input[offset..].first_chunk().copied().unwrap_or([0.0; 8])) };
    let mut maxima = simd.splat_f32x8(MIN_INPUT_MAGNITUDE);
    for offset in offsets.clone() {
        maxima = simd.max_f32x8(maxima, simd.abs_f32x8(cast(load(offset))));
    }
    let max = pulp::Simd::reduce_max_f32s(simd, maxima);
    let scale = avx._mm256_set1_ps(MAX_INPUT_UNITS / max);
    for offset in offsets {
        let wide = avx._mm256_cvttps_epi32(avx._mm256_mul_ps(load(offset), scale));
        let narrow =
            sse2._mm_packs_epi32(avx._mm256_castsi256_si128(wide), avx2._mm256_extracti128_si256::<1>(wide));
        units[offset..][..8].copy_from_slice(&cast::<_, [i16; 8]>(narrow));
    }
    max * (1.0 / MAX_INPUT_UNITS)
}
