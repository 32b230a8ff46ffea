//! The parameters that the paper tunes: each verifier's features and scale, and the fusion weights.

use rayon::prelude::*;
use stillyou::papers::language::Verifier;
use stillyou::papers::locklear::compute_weighted_mean;
use stillyou::papers::locklear::manhattan::FeatureSet;

use super::fisher::{FisherScores, SCORE_FRACTIONS};
use super::samples::Samples;
use crate::eval::scores::{Scores, Trials};
use crate::eval::stats::compute_mean;

/// The number of steps into which a weight of 1 is divided.
const GRID_STEP_COUNT: usize = 10;

/// A verifier with no weight yet, and its scores.
pub struct FittedVerifier {
    /// Its features and scale.
    pub verifier: Verifier,
    /// Its scores on the samples that it was fitted to.
    pub scores: Scores,
}

impl FittedVerifier {
    /// Fits a verifier on the features that have a minimum deviation.
    pub fn new(samples: &Samples, min_deviations: Vec<Option<f32>>) -> Self {
        let distances = samples.compute_distances(&min_deviations);
        let similarities: Scores = distances.map(|distance| distance.map(|distance| -distance));
        let threshold = -similarities.find_threshold();
        // With this slope, the mean genuine margin maps to the log odds of a correct decision.
        let error = similarities.compute_equal_error_rate().max(0.01);
        let margin =
            compute_mean(distances.genuine.iter().flatten().map(|distance| (threshold - distance).abs()));
        let slope = (((1.0 - error) / error).ln() as f32 / margin).max(0.0);
        let verifier = Verifier { min_deviations, threshold, slope, weight: 0.0 };
        Self {
            scores: distances.map(|distance| distance.map(|distance| verifier.score_distance(distance))),
            verifier,
        }
    }

    /// Holds and digraphs keep every feature. Bursts keep the Fisher fraction with the lowest EER.
    pub fn fit_best(samples: &Samples, feature_set: FeatureSet) -> Self {
        let fisher = FisherScores::new(&samples.templates, feature_set.count_features());
        if !matches!(feature_set, FeatureSet::Bursts(_)) {
            return Self::new(samples, fisher.select_all_features());
        }
        let [first, rest @ ..] =
            SCORE_FRACTIONS.map(|fraction| Self::new(samples, fisher.select_features(fraction)));
        let compute_error = |fitted: &Self| fitted.scores.compute_equal_error_rate();
        rest.into_iter()
            .fold(first, |best, next| if compute_error(&next) < compute_error(&best) { next } else { best })
    }
}

/// The weighted sum in every trial.
pub fn fuse_scores(scores: [&Scores; 4], weights: [f32; 4]) -> Scores {
    let fuse_side = |get_side: fn(&Scores) -> &[Option<f32>]| {
        (0..get_side(scores[0]).len())
            .map(|trial| {
                compute_weighted_mean(
                    &weights,
                    &scores.map(|verifier_scores| get_side(verifier_scores)[trial]),
                )
            })
            .collect()
    };
    Trials { genuine: fuse_side(|scores| &scores.genuine), impostor: fuse_side(|scores| &scores.impostor) }
}

/// The weights with the lowest equal error rate, and that rate. Each verifier in `is_included` gets a positive
/// weight.
pub fn search_weights(scores: [&Scores; 4], is_included: [bool; 4]) -> ([f32; 4], f64) {
    let to_digits = |number: usize| {
        [0, 1, 2, 3].map(|exponent| number / (GRID_STEP_COUNT + 1).pow(exponent) % (GRID_STEP_COUNT + 1))
    };
    let grid = (0..(GRID_STEP_COUNT + 1).pow(4)).into_par_iter().map(to_digits);
    grid.filter(|steps| {
        steps.iter().sum::<usize>() == GRID_STEP_COUNT && steps.map(|step| step > 0) == is_included
    })
    .map(|steps| steps.map(|step| step as f32 / GRID_STEP_COUNT as f32))
    .map(|weights| (weights, fuse_scores(scores, weights).compute_equal_error_rate()))
    .min_by(|a, b| a.1.total_cmp(&b.1))
    .unwrap_or(([0.0; 4], f64::NAN))
}

#[test]
fn the_search_finds_the_only_weights_that_make_no_error() {
    let scores = |genuine: [f32; 2], impostor| Trials {
        genuine: genuine.map(Some).into(),
        impostor: vec![Some(impostor)],
    };
    // The owner is above 0 in both trials only where 0.65 < w < 0.75.
    let (first, second) = (scores([0.35, -0.25], 0.0), scores([-0.65, 0.75], 0.0));
    assert_eq!(
        search_weights([&first, &second, &first, &first], [true, true, false, false]),
        ([0.7, 0.3, 0.0, 0.0], 0.0)
    );
}
