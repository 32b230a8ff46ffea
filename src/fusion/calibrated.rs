//! The default rule: a sum of log-likelihood ratios, each calibrated on people that its sensor never saw.

use super::{ChangeDetector, Fusion, SequentialParameters, sequential::Sequential};
use crate::sensor::{MatcherSet, SENSOR_COUNT, SensorSet, TableSet, layer::dot};
use crate::{Error, Modality, PerModality, Population};
use std::sync::Arc;

/// The part of the population model, under each sensor's name, that puts that sensor in the default method.
pub const PART: &str = "calibration";
/// An optional part. Sensors that have it were calibrated jointly, and one of them uses it instead of [`PART`]
/// when all the others of its modality abstain.
pub const SOLO_PART: &str = "solo-calibration";
/// The number of weights that calibrate one sensor.
pub const TERMS: usize = 8;

/// The terms that a sensor's weights multiply. Slope and offset both depend on the two sample counts.
pub fn compute_terms(evidence: f32, modality: Modality, window_count: f32, owner_count: f32) -> [f32; TERMS] {
    let saturate = |count: f32, half: f32| count / (count + half * modality.get_min_sample_count());
    let (short, long) = (saturate(window_count, 0.05), saturate(window_count, 0.5));
    let gains = [short.min(1.0).sqrt(), short, long, short * saturate(owner_count, 1.5)];
    std::array::from_fn(|term| gains[term / 2] * if term % 2 == 0 { evidence } else { 1.0 })
}

/// Whether `population` puts the sensor called `name` in the default method.
pub(crate) fn is_calibrated(population: &Population, name: &str) -> bool {
    population.get_part(name, PART, TERMS).is_ok()
}

/// The sensors that have a calibration in the population model, and their weights.
pub struct Calibrated {
    sensor_set: SensorSet,
    calibrations: Vec<Calibration>,
    pub(super) parameters: PerModality<SequentialParameters>,
}

struct Calibration {
    modality: Modality,
    weights: Vec<f32>,
    solo_weights: Option<Vec<f32>>,
}

impl Calibrated {
    /// From the population model.
    pub fn new(population: &Population) -> Result<Self, Error> {
        Self::with_sensor_set(
            population,
            SensorSet::new(population, &|name| is_calibrated(population, name))?,
        )
    }

    /// The same, with the calibrated sensors already built.
    pub(crate) fn with_sensor_set(population: &Population, sensor_set: SensorSet) -> Result<Self, Error> {
        let mut calibrations = Vec::new();
        for (name, modality) in sensor_set.iter_sensors() {
            calibrations.push(Calibration {
                modality,
                weights: population.get_part(name, PART, TERMS)?,
                solo_weights: population.get_part(name, SOLO_PART, TERMS).ok(),
            });
        }
        if calibrations.is_empty() {
            return Err(Error::MissingPart(PART.into()));
        }
        let parameters = PerModality::from_fn(|modality| SequentialParameters::load(population, modality));
        Ok(Self { sensor_set, calibrations, parameters })
    }

    /// The log-likelihood ratio of one modality's gestures in a window. `report` gets each sensor's index and term.
    pub fn score_window(
        &self,
        matchers: &MatcherSet,
        window: &TableSet,
        modality: Modality,
        report: &mut dyn FnMut(usize, Option<f32>),
    ) -> Option<f32> {
        let sensors = self.calibrations.iter().enumerate().filter(|(_, sensor)| sensor.modality == modality);
        let (mut raw_scores, mut joint_count) = ([None; SENSOR_COUNT], 0);
        for (index, calibration) in sensors.clone() {
            raw_scores[index] = matchers.score_window(index, window);
            joint_count += usize::from(raw_scores[index].is_some() && calibration.solo_weights.is_some());
        }
        let log_ratios = sensors.filter_map(|(index, calibration)| {
            let solo_weights = calibration.solo_weights.as_ref().filter(|_| joint_count == 1);
            let (window_count, owner_count) =
                (window.0[index].sample_count, matchers.get_sensor_sample_count(index));
            let log_ratio = raw_scores[index].map(|score| {
                dot(
                    &compute_terms(score, modality, window_count, owner_count),
                    solo_weights.unwrap_or(&calibration.weights),
                )
            });
            report(index, log_ratio);
            log_ratio
        });
        log_ratios.reduce(|sum, log_ratio| sum + log_ratio)
    }
}

impl Fusion for Calibrated {
    fn get_sensor_set(&self) -> &SensorSet {
        &self.sensor_set
    }

    fn compute_score(&self, matchers: &MatcherSet, window: &TableSet) -> Option<f32> {
        let log_ratios =
            Modality::ALL.map(|modality| self.score_window(matchers, window, modality, &mut |_, _| ()));
        log_ratios.into_iter().flatten().reduce(|sum, log_ratio| sum + log_ratio)
    }

    fn compute_evidence(&self, matchers: &MatcherSet, window: &TableSet, index: usize) -> Option<f32> {
        let (modality, mut log_ratios) = (self.calibrations[index].modality, [None; SENSOR_COUNT]);
        self.score_window(matchers, window, modality, &mut |index, log_ratio| log_ratios[index] = log_ratio);
        log_ratios[index]
    }

    fn create_detector(self: Arc<Self>, false_alarms_per_hour: f32) -> Box<dyn ChangeDetector> {
        Box::new(Sequential::new(self, false_alarms_per_hour))
    }
}
