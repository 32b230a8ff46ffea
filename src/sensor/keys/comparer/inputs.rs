//! The inputs of the comparer's network: a press, measured against the owner's statistics.

use super::statistics::{Group, OwnerStatistics};
use crate::sensor::keys::baseline::{Baseline, FIRST_DIGRAPH_GROUP};
use crate::sensor::keys::timing::{GAP, HOLD, TIMINGS, Timing, scale_timings};
use crate::sensor::layer::splat;
use wide::f32x8;

/// The number of inputs that depend on the times of a press.
pub const PRESS_INPUTS: usize = 9 * TIMINGS + 5;
/// The number of inputs that depend only on the owner, the digraph and which timings are known.
pub const DIGRAPH_INPUTS: usize = 7 * TIMINGS + 12;
/// The number of inputs that describe the owner and the window as a whole.
pub const SUMMARY_INPUTS: usize = 3 * TIMINGS + 6;

/// The typical variance of each timing within one person, and over the population.
const PERSON_VARIANCE: [f32; 8] = [0.2, 0.2, 0.6, 0.8, 0.6, 1.0, 1.0, 1.0];
const POPULATION_VARIANCE: [f32; 8] = [0.6, 0.6, 0.75, 1.0, 0.75, 1.0, 1.0, 1.0];
/// The coefficients that predict a digraph's offset from those of its key, previous key and finger pair.
const OFFSET_COEFFICIENTS: [[f32; 8]; 3] = [
    [0.9, 0.15, 0.45, 0.4, 0.55, 0.0, 0.0, 0.0],
    [0.15, 0.9, 0.45, 0.55, 0.45, 0.0, 0.0, 0.0],
    [0.2, 0.2, 0.55, 0.55, 0.5, 0.0, 0.0, 0.0],
];

/// The owner's expected timings for one digraph.
#[derive(Clone, Copy)]
pub struct Prediction {
    population_mean: f32x8,
    /// The mean residual as the kind of key, the key and the digraph each predict it.
    means: [f32x8; 3],
    /// The reciprocal of the standard deviation about each of `means`.
    inverse_deviations: [f32x8; 3],
    /// The owner's mean hold and gap for letters.
    letter_means: [f32; 2],
}

impl Prediction {
    /// The prediction for the digraph of `timing`, and the inputs that describe it.
    pub fn new(
        baseline: &Baseline,
        owner: &OwnerStatistics,
        timing: &Timing,
    ) -> (Self, [f32; DIGRAPH_INPUTS]) {
        let [kind, key, previous_key, fingers, digraph] =
            baseline.get_groups(timing.get_digraph()).map(|row| owner.get_group(row));
        let kind_mean = kind.estimate_offset(f32x8::ZERO, 2.0);
        let offsets = [(key, 4.0), (previous_key, 4.0), (fingers, 5.0)]
            .map(|(group, prior_count)| group.estimate_offset(kind_mean, prior_count));
        let terms = offsets.iter().zip(OFFSET_COEFFICIENTS);
        let prior_mean = terms.fold(kind_mean, |sum, (&offset, weight)| sum + offset * f32x8::from(weight));
        let digraph_mean = prior_mean + digraph.estimate_offset(prior_mean, 2.5);

        let kind_variance = kind.estimate_variance(PERSON_VARIANCE.into(), 6.0);
        let key_variance = key.estimate_variance(kind_variance, 6.0);
        let deviations =
            [kind_variance, key_variance, digraph.estimate_variance(key_variance * splat(0.7), 4.0)]
                .map(f32x8::sqrt);

        let vectors = [
            kind_mean * splat(1.5),
            offsets[0] * splat(3.0),
            offsets[1] * splat(3.0),
            offsets[2] * splat(3.0),
            (digraph_mean - kind_mean) * splat(2.5),
            compute_contrast(deviations[0], f32x8::from(PERSON_VARIANCE).sqrt()) * splat(6.0),
            compute_contrast(deviations[2], deviations[0]) * splat(5.0),
        ];
        let get_confidence =
            |group: &Group, half: f32| 2.0 * group.press_count / (group.press_count + half) - 1.0;
        let get_frequency = |group: &Group| (group.press_count / (owner.press_count + 20.0)).sqrt();
        let letters = owner.get_group(0);
        let scalars = [
            get_confidence(key, 20.0),
            get_confidence(previous_key, 20.0),
            get_confidence(fingers, 10.0),
            get_confidence(digraph, 5.0),
            get_frequency(key) * 8.0 - 1.5,
            get_frequency(digraph) * 12.0 - 1.0,
            f32::from(timing.keys[0] == timing.keys[1]),
            timing.context[0],
            timing.context[1],
            timing.context[2],
            owner.jitter,
            2.0 - 2.0 * letters.count.as_array()[HOLD] / letters.press_count.max(1.0),
        ];

        let letter_means = (baseline.get_mean(0) + letters.estimate_offset(f32x8::ZERO, 2.0)).to_array();
        let prediction = Self {
            population_mean: baseline.get_mean(FIRST_DIGRAPH_GROUP + timing.get_digraph()),
            means: [kind_mean, kind_mean + offsets[0], digraph_mean],
            inverse_deviations: deviations.map(|deviation| f32x8::ONE / deviation),
            letter_means: [letter_means[HOLD], letter_means[GAP]],
        };
        (prediction, concatenate(&vectors, timing.known, &scalars))
    }

    /// The inputs that compare `timing` with this prediction.
    #[inline]
    pub fn compute_press_inputs(&self, owner: &OwnerStatistics, timing: &Timing) -> [f32; PRESS_INPUTS] {
        let residual = timing.values - self.population_mean;
        let standardize = |level: usize| (residual - self.means[level]) * self.inverse_deviations[level];
        let (kind_z, key_z, digraph_z) = (standardize(0), standardize(1), standardize(2));
        let population_z_squared = residual * residual * (f32x8::ONE / f32x8::from(POPULATION_VARIANCE));
        let [rank, density] = owner.look_up_distribution(timing.values);
        let vectors = [
            saturate(kind_z, 4.0),
            saturate(key_z, 4.0),
            saturate(digraph_z, 4.0),
            saturate(population_z_squared - kind_z * kind_z, 3.0) * splat(0.8),
            saturate(kind_z * kind_z - digraph_z * digraph_z, 3.0) * splat(1.2),
            rank,
            density,
            residual,
            timing.values,
        ];
        // The recent tempo lets the network attribute a shift that all presses share to the session.
        let tempo = scale_timings([timing.tempo.hold_ms, 0.0, timing.tempo.gap_ms, 0.0, 0.0]).to_array();
        let tempo_gain = 3.0 * timing.known.as_array()[HOLD];
        let scalars = [
            timing.context[3],
            timing.context[4],
            (tempo[HOLD] - self.letter_means[0]) * tempo_gain,
            (tempo[GAP] - self.letter_means[1]) * tempo_gain,
            timing.scale_jitter(),
        ];
        concatenate(&vectors, timing.known, &scalars)
    }
}

/// The owner's mean, variance and drift, the size and variety of the profile, and the size of the window.
pub fn compute_summary_inputs(owner: &OwnerStatistics, window_press_count: f32) -> [f32; SUMMARY_INPUTS] {
    let (letters, typical_drift) = (owner.get_group(0), f32x8::from(PERSON_VARIANCE) * splat(0.05));
    let vectors = [
        letters.estimate_offset(f32x8::ZERO, 2.0),
        compute_contrast(letters.estimate_variance(PERSON_VARIANCE.into(), 6.0), PERSON_VARIANCE.into())
            * splat(3.0),
        compute_contrast(owner.segment_means.estimate_variance(typical_drift, 2.0), typical_drift)
            * splat(3.0),
    ];
    let scale_count = |count: f32, half: f32| 3.0 * count / (count + half) - 1.5;
    let scalars = [
        scale_count(owner.press_count, 500.0),
        // A text that was typed repeatedly fills few groups for its length.
        (owner.groups.len() as f32 / (owner.press_count + 20.0).sqrt() - 7.0) * 0.7,
        scale_count(owner.segment_means.press_count, 4.0),
        scale_count(window_press_count, 16.0),
        scale_count(window_press_count, 100.0),
        1.0,
    ];
    concatenate(&vectors, f32x8::ONE, &scalars)
}

/// The timing lanes of each of `vectors` times `mask`, followed by at least three `scalars`.
#[inline(always)]
fn concatenate<const N: usize>(vectors: &[f32x8], mask: f32x8, scalars: &[f32]) -> [f32; N] {
    let mut inputs = [0.0; N];
    for (index, &vector) in vectors.iter().enumerate() {
        // Storing all eight lanes is faster. The next store overwrites the three unused ones.
        inputs[index * TIMINGS..][..8].copy_from_slice((vector * mask).as_array());
    }
    inputs[vectors.len() * TIMINGS..].copy_from_slice(scalars);
    inputs
}

/// Close to the identity for small values, and bounded by `limit`.
#[inline]
fn saturate(value: f32x8, limit: f32) -> f32x8 {
    value * splat(limit) / (value.abs() + splat(limit))
}

/// Close to half the logarithm of `a / b`, and bounded by 1.
fn compute_contrast(a: f32x8, b: f32x8) -> f32x8 {
    (a - b) / (a + b)
}
