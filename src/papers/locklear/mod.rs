//! Locklear et al. 2014: a weighted sum of four verifiers' scores, some of which may be missing.

pub mod burst;
pub mod manhattan;

use super::windowed::{WindowLayout, WindowedDetector, WindowedFusion};
use crate::fusion::{ChangeDetector, Fusion};
use crate::papers::language::Verifier;
use crate::sensor::{MatcherSet, SensorSet, TableSet};
use crate::{Error, Language, Population};
use manhattan::VERIFIERS;
use std::sync::Arc;

/// The weighted mean of the scores that are present. `None` if their weights sum to 0.
///
/// ```
/// use stillyou::papers::locklear::compute_weighted_mean;
/// assert_eq!(compute_weighted_mean(&[0.5, 0.25, 0.25], &[Some(4.0), Some(0.0), Some(8.0)]), Some(4.0));
/// assert_eq!(compute_weighted_mean(&[0.5, 0.25, 0.25], &[Some(3.0), None, Some(6.0)]), Some(4.0));
/// assert_eq!(compute_weighted_mean(&[1.0, 0.0], &[None, Some(1.0)]), None);
/// ```
pub fn compute_weighted_mean(weights: &[f32], scores: &[Option<f32>]) -> Option<f32> {
    let present = weights.iter().zip(scores).filter_map(|(weight, score)| Some((weight, (*score)?)));
    let (sum, total) =
        present.fold((0.0, 0.0), |(sum, total), (weight, score)| (sum + weight * score, total + weight));
    (total > 0.0).then(|| sum / total)
}

impl Verifier {
    /// Converts `distance` to the scale that all verifiers share, where 0 is the threshold.
    pub fn score_distance(&self, distance: f32) -> f32 {
        (self.threshold - distance) * self.slope
    }
}

/// The hold, digraph and burst verifiers, with the weights in the language pack.
pub struct Locklear {
    sensor_set: SensorSet,
    language: Language,
}

impl Locklear {
    /// From the language pack.
    pub fn new(population: &Population, language: Option<&Language>) -> Result<Self, Error> {
        let sensor_set = super::create_sensor_set(population, language, &|name| {
            VERIFIERS.iter().any(|&(known, _)| known == name)
        })?;
        Ok(Self { sensor_set, language: super::require_language(language)?.clone() })
    }
}

impl Fusion for Locklear {
    fn get_sensor_set(&self) -> &SensorSet {
        &self.sensor_set
    }

    fn compute_score(&self, matchers: &MatcherSet, window: &TableSet) -> Option<f32> {
        self.score_window(matchers, window)
    }

    fn compute_evidence(&self, matchers: &MatcherSet, window: &TableSet, index: usize) -> Option<f32> {
        Some(self.language.verifiers[index].score_distance(-matchers.score_window(index, window)?))
    }

    fn create_detector(self: Arc<Self>, false_alarms_per_hour: f32) -> Box<dyn ChangeDetector> {
        Box::new(WindowedDetector::new(self, false_alarms_per_hour))
    }
}

impl WindowedFusion for Locklear {
    fn count_fused_scores(&self) -> usize {
        1
    }

    fn get_window_layout(&self, _: usize) -> WindowLayout {
        WindowLayout::SHORT
    }

    fn combine_evidence(&self, evidence: &[Option<f32>]) -> Option<f32> {
        let weights = self.language.verifiers.each_ref().map(|verifier| verifier.weight);
        Some(compute_weighted_mean(&weights, evidence)? - self.language.threshold)
            .filter(|score| score.is_finite())
    }
}
