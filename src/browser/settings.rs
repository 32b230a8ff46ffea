//! What the loader hands over.

use wasm_bindgen::prelude::*;

use crate::{Error, Models, Options, Population};

#[wasm_bindgen]
extern "C" {
    /// The options, already checked, and the models' bytes. They are read through getters because serde's
    /// deserializers bring in float formatting for their messages.
    pub type Settings;

    /// The app's name for what the person agreed to.
    #[wasm_bindgen(method, getter)]
    pub fn consent(this: &Settings) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn method(this: &Settings) -> String;
    #[cfg(feature = "diagnostics")]
    #[wasm_bindgen(method, getter, js_name = alsoLearn)]
    fn also_learn(this: &Settings) -> Vec<String>;
    #[wasm_bindgen(method, getter)]
    fn learning(this: &Settings) -> bool;
    #[wasm_bindgen(method, getter, js_name = falseAlarmsPerHour)]
    fn false_alarms_per_hour(this: &Settings) -> Option<f32>;
    #[wasm_bindgen(method, getter)]
    fn population(this: &Settings) -> Vec<u8>;
    #[wasm_bindgen(method, getter)]
    fn language(this: &Settings) -> Option<Vec<u8>>;
}

impl Settings {
    /// The models, if their bytes are sound.
    pub fn load_models(&self) -> Result<Models, Error> {
        let models = Models::new(Population::from_bytes(&self.population())?);
        let models = Models {
            language: self.language().as_deref().map(crate::Language::from_bytes).transpose()?,
            ..models
        };
        Ok(models)
    }

    /// The engine's options.
    pub fn read_options(&self) -> Result<Options, Error> {
        let mut options =
            Options { method: self.method().parse()?, learning: self.learning(), ..Options::default() };
        options.false_alarms_per_hour = self.false_alarms_per_hour().unwrap_or(options.false_alarms_per_hour);
        #[cfg(feature = "diagnostics")]
        for name in self.also_learn() {
            options.also_learn.push(name.parse()?);
        }
        Ok(options)
    }
}
