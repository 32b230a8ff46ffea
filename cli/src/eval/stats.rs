//! Summary statistics and bootstrap intervals.

use rayon::prelude::*;
pub use stillyou_data::stats::{compute_fraction, compute_mean, compute_quantile};

use crate::report::Cell;
use crate::rng::SeededRng;

const RESAMPLE_COUNT: usize = 400;

/// A statistic with its 95% bootstrap interval. People are resampled, since one person's trials are
/// correlated.
#[derive(Clone, Copy)]
pub struct Estimate([f64; 3]);

impl Estimate {
    /// `statistic` receives each person's multiplicity in a resample.
    pub fn new(person_count: usize, statistic: impl Fn(&[u32]) -> f64 + Sync) -> Self {
        let compute_resample = |seed| {
            let (mut rng, mut multiplicities) = (SeededRng::new(seed), vec![0; person_count]);
            (0..person_count).for_each(|_| multiplicities[rng.sample_range(0..person_count)] += 1);
            statistic(&multiplicities)
        };
        let values: Vec<_> = (0..RESAMPLE_COUNT).into_par_iter().map(compute_resample).collect();
        let [low, high] = [0.025, 0.975].map(|fraction| compute_quantile(values.iter().copied(), fraction));
        Self([statistic(&vec![1; person_count]), low, high])
    }

    /// `statistic` receives a resample of the people's `results`.
    pub fn from_results<T: Sync>(results: &[T], statistic: impl Fn(&[&T]) -> f64 + Sync) -> Self {
        Self::new(results.len(), |multiplicities| {
            let resampled = results
                .iter()
                .zip(multiplicities)
                .flat_map(|(result, &count)| std::iter::repeat_n(result, count as usize));
            statistic(&resampled.collect::<Vec<_>>())
        })
    }

    /// The value and its interval, multiplied by `scale`.
    pub fn to_cell(self, scale: f64, decimals: usize) -> Cell {
        Cell::Interval(self.0.map(|value| value * scale), decimals)
    }

    /// A fraction and its interval, as percentages.
    pub fn to_percent_cell(self) -> Cell {
        self.to_cell(100.0, 2)
    }
}

#[test]
fn the_interval_of_a_fraction_matches_the_binomial_interval() {
    let tosses: Vec<_> = (0..400).map(|toss| toss % 2 == 0).collect();
    let Estimate([half, low, high]) =
        Estimate::from_results(&tosses, |resampled| compute_fraction(resampled.iter().map(|&&heads| heads)));
    // 1.96 standard errors of 0.025.
    assert!(half == 0.5 && (low - 0.451).abs() < 0.01 && (high - 0.549).abs() < 0.01, "{low} {high}");
}
