//! Creates engines that share one method's decoded weights.

use super::app_sensors::{AppSensor, insert_sensor};
use super::{Engine, Options};
use crate::fusion::calibrated::{Calibrated, is_calibrated};
use crate::{Error, Method, Models, Profile, fusion::Fusion, sensor::SensorSet};
use std::sync::Arc;

/// The models, options and app sensors that each engine of a page is created with.
#[derive(Clone)]
pub struct EngineFactory {
    /// The options of the next engine.
    pub options: Options,
    models: Models,
    /// Those of the default method's sensors that have been built.
    default_sensors: SensorSet,
    /// The fusion rule that was last built, and its method.
    fusion: Option<(Method, Arc<dyn Fusion>)>,
    app_sensors: Vec<AppSensor>,
}

impl EngineFactory {
    /// Decodes no weights yet.
    pub fn new(models: Models, options: Options) -> Self {
        Self { options, models, default_sensors: SensorSet::default(), fusion: None, app_sensors: Vec::new() }
    }

    /// Decodes the weights of one more sensor of the default method, if that is in use. Returns whether it did.
    pub fn load_next_sensor(&mut self) -> Result<bool, Error> {
        let population = &self.models.population;
        Ok(self.options.method == Method::Default
            && self.default_sensors.add_next(population, &|name| is_calibrated(population, name))?)
    }

    /// The method's fusion rule, decoded at the first call.
    pub fn load_fusion(&mut self) -> Result<Arc<dyn Fusion>, Error> {
        let method = self.options.method;
        let loaded = match self.fusion.take().filter(|loaded| loaded.0 == method) {
            Some(loaded) => loaded,
            None => (method, self.create_fusion()?),
        };
        Ok(Arc::clone(&self.fusion.insert(loaded).1))
    }

    fn create_fusion(&mut self) -> Result<Arc<dyn Fusion>, Error> {
        if self.options.method != Method::Default {
            return self.options.method.create_fusion(&self.models);
        }
        while self.load_next_sensor()? {}
        Ok(Arc::new(Calibrated::with_sensor_set(&self.models.population, self.default_sensors.clone())?))
    }

    /// An engine on `profile`. It learns only if both `can_learn` and the options allow it.
    pub fn create_engine(&mut self, profile: Profile, can_learn: bool) -> Result<Engine, Error> {
        let options = Options { learning: self.options.learning && can_learn, ..self.options.clone() };
        let mut engine = Engine::with_fusion(self.load_fusion()?, &self.models, profile, &options)?;
        engine.app_sensors = self.app_sensors.clone();
        Ok(engine)
    }

    /// Adds an app sensor to all later engines, as [`Engine::add_sensor`] does to one.
    pub fn add_sensor(&mut self, name: &str, far: f32, frr: f32) -> Result<usize, Error> {
        insert_sensor(&mut self.app_sensors, name, far, frr)
    }
}
