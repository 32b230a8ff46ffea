//! A method is a choice of sensors and a rule that fuses them.

use crate::fusion::{Fusion, calibrated::Calibrated};
use crate::{Error, Language, Population, papers, sensor::SensorSet};
use std::{str::FromStr, sync::Arc};

/// Everything that was fitted beforehand.
#[derive(Clone, Debug)]
pub struct Models {
    /// The model of everybody.
    pub population: Arc<Population>,
    /// What the `fridman` and `locklear` methods need besides.
    pub language: Option<Language>,
}

impl Models {
    /// All that the default method needs.
    pub fn new(population: Population) -> Self {
        Self { population: Arc::new(population), language: None }
    }

    /// The language pack, for whatever cannot do without it.
    pub fn get_language(&self) -> Result<&Language, Error> {
        self.language.as_ref().ok_or(Error::Invalid("this method needs the language pack"))
    }

    /// The sensors of all methods for whose names `is_selected` is true.
    pub fn select_sensors(&self, is_selected: &dyn Fn(&str) -> bool) -> Result<SensorSet, Error> {
        let published = papers::create_sensor_set(&self.population, self.language.as_ref(), is_selected)?;
        Ok(SensorSet::new(&self.population, is_selected)?.merge_with(&published))
    }
}

/// A way of telling the owner from an intruder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Learned comparers, and a sequential test on their calibrated evidence.
    #[default]
    Default,
    /// Fridman et al. 2015: twelve sensors, and Chair-Varshney fusion of their decisions.
    Fridman,
    /// Locklear et al. 2014: holds, digraphs and burst features, and a weighted sum of their scores.
    Locklear,
}

impl Method {
    /// All of them.
    pub const ALL: [Self; 3] = [Self::Default, Self::Fridman, Self::Locklear];

    /// What it is called in options.
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Fridman => "fridman",
            Self::Locklear => "locklear",
        }
    }

    /// Its rule, which knows its sensors.
    pub fn create_fusion(self, models: &Models) -> Result<Arc<dyn Fusion>, Error> {
        match self {
            Self::Default => Ok(Arc::new(Calibrated::new(&models.population)?)),
            Self::Fridman => papers::create_fridman(&models.population, models.language.as_ref()),
            Self::Locklear => papers::create_locklear(&models.population, models.language.as_ref()),
        }
    }

    /// Every sensor that any of `methods` uses.
    pub fn create_sensor_set(models: &Models, methods: &[Self]) -> Result<SensorSet, Error> {
        let mut sensor_set = SensorSet::default();
        for method in methods {
            sensor_set = sensor_set.merge_with(method.create_fusion(models)?.get_sensor_set());
        }
        Ok(sensor_set)
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|method| method.get_name().eq_ignore_ascii_case(name));
        found.ok_or(Error::Invalid("the method must be default, fridman or locklear"))
    }
}
