//! Shared code of the fuzz targets. Whatever a reader accepts is also scored and monitored, since that is
//! where an out-of-range value would panic.

use std::sync::LazyLock;

use stillyou::{
    Button, Engine, Enrollment, Event, Input, Language, Method, Models, Options, Point, Population, Profile,
    Scorer, Typist,
};

/// The built-in models.
pub static MODELS: LazyLock<Models> = LazyLock::new(|| {
    let population = Population::from_bytes(include_bytes!("../../../models/population.bin")).unwrap();
    let language = Language::from_bytes(include_bytes!("../../../models/language.bin")).unwrap();
    Models { language: Some(language), ..Models::new(population) }
});

/// A little typing, pointing and clicking.
pub static EVENTS: LazyLock<Vec<Event>> = LazyLock::new(|| {
    let mut events =
        Typist::draw(&MODELS.population, 1).unwrap().type_text("It is the same, or it is not the same.", 0.0);
    events.extend((0..120u16).map(|step| {
        let position = Point { x: f32::from(step) * 9.0, y: f32::from(step * step % 50) };
        let input = match step % 20 {
            18 => Input::ButtonDown(Button::Left, Some(position)),
            19 => Input::ButtonUp(Button::Left, Some(position)),
            _ => Input::Move(position),
        };
        Event { time_ms: 20_000.0 + f64::from(step) * 16.0, input }
    }));
    events
});

/// A profile that is ready for every method.
pub static PROFILE: LazyLock<Profile> = LazyLock::new(|| {
    let mut enrollment = Enrollment::new(&MODELS, &Method::ALL).unwrap();
    for _ in 0..12 {
        EVENTS.iter().for_each(|&event| enrollment.push_event(event));
        enrollment.end_trace();
    }
    enrollment.finish()
});

/// `file` with a valid checksum, which a fuzzer would not find.
pub fn fix_checksum(file: &[u8]) -> Vec<u8> {
    let body = &file[..file.len().saturating_sub(4)];
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

/// Scores and monitors the events by every method. Errors are fine, and panics are not.
pub fn run_all_methods(models: &Models, profile: &Profile, events: &[Event]) {
    for method in Method::ALL {
        if let Ok(scorer) = Scorer::new(models, method)
            && let Ok(owner) = scorer.prepare_owner(profile)
        {
            scorer.compute_score(&owner, &scorer.prepare_window(events.iter().copied()));
        }
        if let Ok(mut engine) = Engine::new(models, profile.clone(), Options { method, ..Options::default() })
        {
            for &event in events {
                engine.push_event(event);
            }
            engine.flush_input();
        }
    }
}
