//! Prepares a watch in short steps. The loader runs each in a task of its own.

use wasm_bindgen::prelude::*;

use super::convert::to_js;
use super::input::compile_patterns;
use super::settings::Settings;
use crate::fusion::calibrated::is_calibrated;
use crate::{Code, Engine, EngineFactory, Error, Event, Input, Point, Profile, sensor::mouse::comparer};

/// About what an engine with a profile allocates.
const RESERVED_HEAP_BYTES: usize = 768 << 10;

/// Calls on an engine that is then dropped. Browsers compile each function at its first call, and would otherwise
/// compile all of these in the task that loads the profile, or in the first input event.
const WARM_UP_STEPS: &[fn(&mut Engine)] = &[
    |engine| {
        let counts = engine.save_counts();
        engine.restore_counts(Profile::default(), &counts, 0.0);
    },
    |engine| drop(engine.restore_snapshot(&engine.save_snapshot())),
    |engine| drop(Profile::from_bytes(&engine.create_upload())),
    |engine| {
        for index in 0..12_u8 {
            let (time_ms, x) = (f64::from(index) * 20.0, f32::from(index * index));
            engine.push_event(Event { time_ms, input: Input::Move(Point { x, y: x }) });
        }
    },
    |engine| {
        engine.push_event(Event {
            time_ms: 300.0,
            input: Input::KeyDown { code: Code::SPACE, character: None },
        });
        engine.push_event(Event { time_ms: 390.0, input: Input::KeyUp(Code::SPACE) });
    },
    |engine| _ = engine.flush_input(),
    |engine| drop(to_js(&engine.get_state())),
    |_| compile_patterns(),
    // Growing the memory and touching its pages for the first time is slow too.
    |_| drop(std::hint::black_box(vec![1_u8; RESERVED_HEAP_BYTES])),
];

/// What a `Page` is made from.
#[wasm_bindgen]
pub struct PageBuilder {
    factory: EngineFactory,
    needs_full_engine: bool,
    warm_up_engine: Option<Engine>,
    warm_up_steps: &'static [fn(&mut Engine)],
}

#[wasm_bindgen]
impl PageBuilder {
    /// Reads the models and the options.
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &Settings) -> Result<PageBuilder, Error> {
        // The default build has no panic messages: a panic is a bare trap, which the fault barrier reports.
        #[cfg(feature = "diagnostics")]
        console_error_panic_hook::set_once();
        let models = settings.load_models()?;
        Ok(Self {
            needs_full_engine: !cfg!(feature = "diagnostics")
                && is_calibrated(&models.population, comparer::NAME),
            factory: EngineFactory::new(models, settings.read_options()?),
            warm_up_engine: None,
            warm_up_steps: WARM_UP_STEPS,
        })
    }

    /// Whether the population model uses the mouse comparer of release 0.1.0, and this build lacks it.
    #[wasm_bindgen(js_name = needsFullEngine)]
    pub fn needs_full_engine(&self) -> bool {
        self.needs_full_engine
    }

    /// Runs the next step, and returns whether there may be more.
    #[wasm_bindgen(js_name = runStep)]
    pub fn run_step(&mut self) -> Result<bool, Error> {
        if let Some(engine) = &mut self.warm_up_engine {
            self.warm_up_steps.split_off_first().inspect(|run_step| run_step(engine));
        } else if !self.factory.load_next_sensor()? {
            self.warm_up_engine = Some(self.factory.create_engine(Profile::default(), true)?);
        }
        Ok(!self.warm_up_steps.is_empty())
    }
}

impl PageBuilder {
    /// The factory, with its sensors built.
    pub fn into_factory(self) -> EngineFactory {
        self.factory
    }
}
