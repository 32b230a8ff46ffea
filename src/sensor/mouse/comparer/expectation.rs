//! The expected value of each moment for an owner, and a window's deviations from it: the network's inputs.

use super::table;
use crate::Table;
use crate::sensor::mouse::features::{FEATURE_COUNT, MOMENT_COUNT};

/// The number of moments of all features.
pub const INPUT_COUNT: usize = FEATURE_COUNT * MOMENT_COUNT;

/// The weight of the population's variance against the owner's own, in segments.
const PRIOR_SEGMENT_COUNT: f32 = 8.0;

/// The population's mean of one moment, and its standard deviations.
pub struct Distribution {
    mean: f32,
    between_people: f32,
    between_sessions: f32,
    between_values: f32,
}

impl Distribution {
    pub fn from_numbers([mean, people, between_sessions, values]: [f32; 4]) -> Self {
        Self { mean, between_people: people.max(0.005), between_sessions, between_values: values.max(0.005) }
    }
}

/// The owner's distribution of one moment, standardized by the population's mean and `between_people`.
#[derive(Clone, Copy)]
struct Expectation {
    mean: f32,
    /// The variance of a window's mean is `fixed_variance + value_variance / count`.
    fixed_variance: f32,
    value_variance: f32,
    /// The reliability of `mean`, from 0 to 1.
    reliability: f32,
}

/// The expectation of each moment that the owner's table has.
pub struct Expectations(Vec<Option<Expectation>>);

/// A window against the owner, for each moment. All four numbers are 0 where either lacks the moment.
pub struct Comparison {
    /// The reliability of the comparison, from 0 to 1.
    pub reliability: [f32; INPUT_COUNT],
    /// The window's standardized deviation from the owner.
    pub deviation: [f32; INPUT_COUNT],
    /// The window's deviation from the population.
    pub window: [f32; INPUT_COUNT],
    /// The owner's deviation from the population.
    pub owner: [f32; INPUT_COUNT],
}

impl Expectations {
    pub fn new(distributions: &[Distribution], owner: &Table) -> Self {
        let estimate = |(index, distribution): (usize, &Distribution)| {
            let own = table::get_moment(owner, index / MOMENT_COUNT, index % MOMENT_COUNT)?;
            let unit = distribution.between_people;
            let [value_variance, session_variance] =
                [distribution.between_values, distribution.between_sessions]
                    .map(|deviation| deviation * deviation / (unit * unit));
            // The variances are scaled by the owner's own scatter between segments, relative to the usual one.
            let usual_scatter =
                (value_variance + session_variance * own.count / own.segment_count) * unit * unit;
            let scale = (PRIOR_SEGMENT_COUNT + own.scatter / usual_scatter)
                / (PRIOR_SEGMENT_COUNT + own.segment_count - 1.0);
            let error = value_variance / own.count + session_variance / (1.0 + own.segment_count / 20.0);
            Some(Expectation {
                mean: (own.mean - distribution.mean) / unit,
                fixed_variance: (error + session_variance) * scale,
                value_variance: value_variance * scale,
                reliability: 1.0 / (1.0 + error * scale),
            })
        };
        Self(distributions.iter().enumerate().map(estimate).collect())
    }

    pub fn compare_window(&self, distributions: &[Distribution], window: &Table) -> Comparison {
        let zeros = [0.0; INPUT_COUNT];
        let mut comparison = Comparison { reliability: zeros, deviation: zeros, window: zeros, owner: zeros };
        for (index, (expected, distribution)) in self.0.iter().zip(distributions).enumerate() {
            let cell = table::get_window_cell(window, index / MOMENT_COUNT);
            let Some(expected) = expected.filter(|_| cell[0] > 0.0) else { continue };
            let mean =
                (cell[1 + index % MOMENT_COUNT] / cell[0] - distribution.mean) / distribution.between_people;
            let variance = expected.fixed_variance + expected.value_variance / cell[0];
            let reliability = 1.0 / (1.0 + variance);
            comparison.reliability[index] = reliability;
            comparison.deviation[index] =
                clip_softly((mean - expected.mean) / variance.sqrt(), 8.0) * reliability.sqrt();
            comparison.window[index] = clip_softly(mean * reliability, 3.0);
            comparison.owner[index] = clip_softly(expected.mean * expected.reliability, 3.0);
        }
        comparison
    }
}

fn clip_softly(value: f32, limit: f32) -> f32 {
    value * limit / (value.abs() + limit)
}
