//! The two published methods, with the gestures, sensors and language pack that only they use.
//!
//! A build without the `papers` feature has `disabled.rs` in place of this module.

pub mod fridman;
pub mod gesture;
pub mod language;
pub mod locklear;
pub mod windowed;

pub use language::Language;

use crate::fusion::Fusion;
use crate::sensor::{Sensor, SensorSet};
use crate::{Error, Population};
use fridman::{Fridman, histogram, stylometry};
use locklear::{Locklear, manhattan};
use std::sync::Arc;

/// The fusion rule of Fridman et al. 2015.
pub fn create_fridman(
    population: &Population,
    language: Option<&Language>,
) -> Result<Arc<dyn Fusion>, Error> {
    Ok(Arc::new(Fridman::new(population, language)?))
}

/// The fusion rule of Locklear et al. 2014.
pub fn create_locklear(
    population: &Population,
    language: Option<&Language>,
) -> Result<Arc<dyn Fusion>, Error> {
    Ok(Arc::new(Locklear::new(population, language)?))
}

/// The papers' sensors for whose names `is_selected` is true, Fridman's first.
pub fn create_sensor_set(
    population: &Population,
    language: Option<&Language>,
    is_selected: &dyn Fn(&str) -> bool,
) -> Result<SensorSet, Error> {
    let mut sensors: Vec<(&'static str, Arc<dyn Sensor>)> = Vec::new();
    for (index, metric) in histogram::METRICS.iter().enumerate() {
        if is_selected(metric.name) {
            sensors.push((metric.name, histogram::create_sensor(index, population, language)?));
        }
    }
    if is_selected(stylometry::NAME) {
        sensors.push((stylometry::NAME, stylometry::create_sensor(require_language(language)?)?));
    }
    for (index, &(name, _)) in manhattan::VERIFIERS.iter().enumerate() {
        if is_selected(name) {
            sensors.push((name, manhattan::create_sensor(index, require_language(language)?)?));
        }
    }
    Ok(SensorSet::from_sensors(sensors, Some(|| gesture::create_parser(gesture::PauseRule::default()))))
}

/// The language pack, or the error that names its absence.
pub fn require_language(language: Option<&Language>) -> Result<&Language, Error> {
    language.ok_or(Error::Invalid("this method needs the language pack"))
}
