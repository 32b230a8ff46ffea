//! Characterization: a sensor's error rates for one owner, on data that it was not trained on.

use crate::Table;
use crate::papers::language::CharacterizationSet;
use crate::sensor::{ErrorRates, Matcher};

/// An owner has few folds, so the population's false reject rate is a prior with the weight of this many.
const PRIOR_FOLD_COUNT: f32 = 4.0;

impl CharacterizationSet {
    /// The error rates of a sensor, from `weigh` on the impostor windows and the evidence on the owner's
    /// `held_out` folds.
    pub(super) fn measure_error_rates(
        &self,
        weigh: impl Fn(&[f32]) -> Option<f32>,
        held_out: impl Iterator<Item = f32>,
    ) -> ErrorRates {
        let (accepted, votes) =
            count_accepted(self.impostor_windows.iter().filter_map(|counts| weigh(&widen_counts(counts))));
        let (accepted_folds, folds) = count_accepted(held_out);
        ErrorRates::from_counts(
            accepted,
            votes,
            folds - accepted_folds + PRIOR_FOLD_COUNT * self.population_frr,
            folds + PRIOR_FOLD_COUNT,
        )
    }

    /// Whether every window has `value_count` values, and the false reject rate is in range.
    pub(super) fn is_valid_for(&self, value_count: usize) -> bool {
        self.impostor_windows.iter().all(|window| window.len() == value_count)
            && (0.0..=1.0).contains(&self.population_frr)
    }
}

/// The number of positive values in `evidence`, and the total number.
fn count_accepted(evidence: impl Iterator<Item = f32>) -> (f32, f32) {
    evidence
        .fold((0.0, 0.0), |(accepted, total), evidence| (accepted + f32::from(evidence > 0.0), total + 1.0))
}

/// Converts stored counts to the value type of a table.
pub(super) fn widen_counts(counts: &[u16]) -> Vec<f32> {
    counts.iter().copied().map(f32::from).collect()
}

/// A matcher with known error rates.
pub(super) struct Characterized<M>(pub M, pub ErrorRates);

impl<M: Matcher> Matcher for Characterized<M> {
    fn score_window(&self, window: &Table) -> Option<f32> {
        self.0.score_window(window)
    }

    fn get_error_rates(&self) -> Option<ErrorRates> {
        Some(self.1)
    }
}
