//! The app's own sensors, known only by the error rates of their votes.

use super::{Decision, Engine, detection::Observation};
use crate::{Error, sensor::ErrorRates};

const MAX_APP_SENSOR_COUNT: usize = 16;

#[derive(Clone)]
pub(super) struct AppSensor {
    pub name: String,
    pub rates: ErrorRates,
    /// The log-likelihood ratio of its last vote.
    pub evidence: Option<f32>,
}

/// Adds a sensor to `sensors` unless it is there, as when a component mounts again, and returns its index.
pub(super) fn insert_sensor(
    sensors: &mut Vec<AppSensor>,
    name: &str,
    far: f32,
    frr: f32,
) -> Result<usize, Error> {
    let rates = ErrorRates::new(far, frr)?;
    if let Some(index) = sensors.iter().position(|sensor| sensor.name == name && sensor.rates == rates) {
        return Ok(index);
    }
    if sensors.len() == MAX_APP_SENSOR_COUNT {
        return Err(Error::Invalid("an app can add at most 16 sensors"));
    }
    sensors.push(AppSensor { name: name.into(), rates, evidence: None });
    Ok(sensors.len() - 1)
}

impl Engine {
    /// Adds an app sensor with its false accept rate and false reject rate, and returns its index.
    pub fn add_sensor(&mut self, name: &str, far: f32, frr: f32) -> Result<usize, Error> {
        insert_sensor(&mut self.app_sensors, name, far, frr)
    }

    /// Takes a vote from the app sensor at `sensor_index`. Each vote should rest on fresh input.
    pub fn add_vote(&mut self, sensor_index: usize, is_owner: bool) -> Option<Decision> {
        let sensor = self.app_sensors.get_mut(sensor_index)?;
        let log_ratio = *sensor.evidence.insert(sensor.rates.compute_log_ratio(is_owner));
        if !self.detectors.get_enrolled_modalities().has_any() {
            return None;
        }
        self.detectors.add_vote(log_ratio);
        self.make_decision(Observation { has_evidence: true, ..Observation::default() })
    }
}
