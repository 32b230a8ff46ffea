//! Fridman et al. 2015: twelve sensors vote, and each vote is weighted by that sensor's error rates.

pub mod chair_varshney;
mod characterize;
pub mod histogram;
pub mod stylometry;

use super::windowed::{WindowLayout, WindowedDetector, WindowedFusion};
use crate::fusion::{ChangeDetector, Fusion};
use crate::sensor::{MatcherSet, SensorSet, TableSet};
use crate::{Error, Language, Population};
use histogram::METRICS;
use std::sync::Arc;

/// Five minutes, in buckets of one minute: 30 s seldom holds the 100 characters that stylometry needs.
const STYLOMETRY_WINDOW: WindowLayout = WindowLayout { steps_per_bucket: 6, bucket_count: 5 };

/// The eleven histogram sensors and stylometry, under Chair and Varshney's rule.
pub struct Fridman(SensorSet);

impl Fridman {
    /// From the population model and the language pack.
    pub fn new(population: &Population, language: Option<&Language>) -> Result<Self, Error> {
        let is_selected =
            |name: &str| name == stylometry::NAME || METRICS.iter().any(|metric| metric.name == name);
        super::create_sensor_set(population, language, &is_selected).map(Self)
    }
}

impl Fusion for Fridman {
    fn get_sensor_set(&self) -> &SensorSet {
        &self.0
    }

    fn compute_score(&self, matchers: &MatcherSet, window: &TableSet) -> Option<f32> {
        self.score_window(matchers, window)
    }

    fn compute_evidence(&self, matchers: &MatcherSet, window: &TableSet, index: usize) -> Option<f32> {
        Some(
            matchers.get_error_rates(index)?.compute_vote_weight(matchers.score_window(index, window)? > 0.0),
        )
    }

    fn create_detector(self: Arc<Self>, false_alarms_per_hour: f32) -> Box<dyn ChangeDetector> {
        Box::new(WindowedDetector::new(self, false_alarms_per_hour))
    }
}

impl WindowedFusion for Fridman {
    fn count_fused_scores(&self) -> usize {
        WindowLayout::SHORT.bucket_count
    }

    fn get_window_layout(&self, index: usize) -> WindowLayout {
        if index < METRICS.len() { WindowLayout::SHORT } else { STYLOMETRY_WINDOW }
    }

    fn combine_evidence(&self, evidence: &[Option<f32>]) -> Option<f32> {
        chair_varshney::sum_votes(evidence.iter().copied())
    }
}
