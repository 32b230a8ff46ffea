//! The interface of the published methods in a build without the `papers` feature.

use crate::{Error, Population, fusion::Fusion, sensor::SensorSet};
use std::sync::Arc;

const DISABLED: Error = Error::Invalid("this build has only the default method");

/// A language pack. This build cannot hold one.
#[derive(Clone, Debug)]
pub enum Language {}

impl Language {
    /// Always fails.
    pub fn from_bytes(_: &[u8]) -> Result<Self, Error> {
        Err(DISABLED)
    }
}

/// Always fails.
pub fn create_fridman(_: &Population, _: Option<&Language>) -> Result<Arc<dyn Fusion>, Error> {
    Err(DISABLED)
}

pub use create_fridman as create_locklear;

/// An empty set.
pub fn create_sensor_set(
    _: &Population,
    _: Option<&Language>,
    _: &dyn Fn(&str) -> bool,
) -> Result<SensorSet, Error> {
    Ok(SensorSet::default())
}
