//! Times the engine alone, natively or as wasm. It prints nanoseconds an event as JSON, for `engine.ts`.

use std::hint::black_box;

use stillyou::{Engine, Enrollment, Error, Event, Input, Method, Models, Options, Point, Population, Typist};
use web_time::Instant;

const TEXT: &str = "The ferry was late again, so we walked along the harbour and talked about the garden. ";
const ROUNDS: usize = 15;

fn main() -> Result<(), Error> {
    let models = Models::new(Population::from_bytes(include_bytes!("../models/population.bin"))?);
    let typing = Typist::draw(&models.population, 1)?.type_text(&TEXT.repeat(200), 0.0);
    let (keys, mouse) =
        (measure_event_ns(&models, &typing)?, measure_event_ns(&models, &generate_pointing())?);
    let report = format!(r#"{{"keys": {keys}, "mouse": {mouse}}}"#);
    #[cfg(target_arch = "wasm32")]
    wasm_bindgen_test::console_log!("{report}");
    #[cfg(not(target_arch = "wasm32"))]
    println!("{report}");
    Ok(())
}

/// The best round's time for each event, in an engine whose profile was made from the same events.
fn measure_event_ns(models: &Models, events: &[Event]) -> Result<f64, Error> {
    let mut enrollment = Enrollment::new(models, &[Method::Default])?;
    events.iter().for_each(|&event| enrollment.push_event(event));
    let profile = enrollment.finish();

    let mut best = f64::INFINITY;
    for _ in 0..ROUNDS {
        let mut engine = Engine::new(models, profile.clone(), Options::default())?;
        let start = Instant::now();
        for &event in events {
            black_box(engine.push_event(event));
        }
        best = best.min(start.elapsed().as_secs_f64());
    }
    Ok(best * 1e9 / events.len() as f64)
}

/// Strokes of 40 reports along a looping path, with a rest after each.
fn generate_pointing() -> Vec<Event> {
    let report = |index: u32| {
        let along = index as f32;
        let point =
            Point { x: 640.0 + 500.0 * (along / 37.0).sin(), y: 360.0 + 280.0 * (along / 23.0).cos() };
        Event { time_ms: f64::from(index * 16 + index / 40 * 800), input: Input::Move(point) }
    };
    (0..80_000).map(report).collect()
}
