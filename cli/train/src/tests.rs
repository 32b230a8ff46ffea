//! The engine's forward passes, held equal to the trainer's on the same weights.

use crate::rng::SeededRng;
use crate::{Corpus, Run, train};
use indicatif::ProgressBar;
use stillyou::sensor::SensorSet;
use stillyou::{Button, Enrollment, Event, Input, Method, Models, Point, Population, Scorer, Typist, Window};

const TEXT: &str = "Every sentence here is typed by somebody who does not exist, at a pace of their own. ";

pub fn load_shipped_model() -> Population {
    Population::from_bytes(include_bytes!("../../../models/population.bin")).unwrap()
}

pub fn simulate_typing(seed: u64, times: usize) -> Vec<Event> {
    Typist::draw(&load_shipped_model(), seed).unwrap().type_text(&TEXT.repeat(times), 0.0)
}

/// Reaches for one random target after another, and clicks on each.
pub fn simulate_pointing(seed: u64, targets: usize) -> Vec<Event> {
    let rng = &mut SeededRng::new(seed, "pointing", 0);
    let (reports, hold_ms) = (rng.draw_uniform(25.0..60.0), rng.draw_uniform(60.0..140.0));
    let (mut events, mut time_ms, mut from) = (Vec::new(), 0.0, Point::default());
    let mut add = |after_ms: f32, input| {
        time_ms += f64::from(after_ms);
        events.push(Event { time_ms, input });
    };
    for _ in 0..targets {
        let to = Point { x: rng.draw_uniform(0.0..1_200.0), y: rng.draw_uniform(0.0..700.0) };
        let reports = (reports * rng.draw_log_normal(0.2)).round();
        for share in (1..=reports as usize).map(|report| report as f32 / reports) {
            let at = from.interpolate_toward(to, share * share * (3.0 - 2.0 * share));
            // A path without corrections would be classified as generated.
            let wander_px = 10.0 * (35.0 * share).sin();
            add(16.0, Input::Move(Point { x: at.x + wander_px, y: at.y + rng.draw_normal(1.0) }));
        }
        add(rng.draw_uniform(30.0..200.0), Input::ButtonDown(Button::Left, Some(to)));
        add(hold_ms * rng.draw_log_normal(0.1), Input::ButtonUp(Button::Left, Some(to)));
        from = to;
    }
    events
}

/// What the engine's sensor makes of a window.
pub fn compute_engine_evidence(
    population: Population,
    sensor: &str,
    enrollment: &[Event],
    window: &[Event],
) -> f32 {
    let sensor_set = SensorSet::new(&population, &|name| name == sensor).unwrap();
    let mut enrolling = Enrollment::with_sensor_set(sensor_set.clone());
    enrollment.iter().for_each(|&event| enrolling.push_event(event));
    let profile = enrolling.finish();
    let matchers = sensor_set.create_matchers(&profile.get_variants()[0], &profile.get_variants()[0]);
    matchers.score_window(0, &Window::new(&sensor_set, window.iter().copied()).get_tables(&matchers)).unwrap()
}

pub fn assert_close(engine: f32, trainer: &candle_core::Tensor) {
    let trainer: f32 = trainer.sum_all().unwrap().to_scalar().unwrap();
    assert!(engine.abs() > 0.01, "{engine} is too near 0 to show a difference");
    assert!(
        (engine - trainer).abs() < 5e-3 * engine.abs(),
        "the engine gives {engine}, the trainer {trainer}"
    );
}

#[test]
fn a_seed_gives_one_model_and_it_tells_people_apart() {
    let fit = |seed: u64| {
        let corpus = (0..15)
            .map(|person| {
                Corpus::from_traces(vec![simulate_typing(person, 18), simulate_pointing(person, 110)])
            })
            .collect();
        let run = Run { seed, effort: 0.001, bar: &ProgressBar::hidden() };
        train(corpus, &Models::new(load_shipped_model()), &run).unwrap().0
    };
    let population = fit(1);
    assert!(population == fit(1) && population != load_shipped_model());

    let models = Models::new(population);
    let scorer = Scorer::new(&models, Method::Default).unwrap();
    let mut enrollment = Enrollment::new(&models, &[Method::Default]).unwrap();
    simulate_typing(100, 12).into_iter().for_each(|event| enrollment.push_event(event));
    let owner = scorer.prepare_owner(&enrollment.finish()).unwrap();
    let score = |seed| {
        scorer
            .compute_score(
                &owner,
                &scorer.prepare_window(simulate_typing(seed, 15).split_off(12 * 2 * TEXT.len())),
            )
            .unwrap()
    };
    assert!((101..111).filter(|&stranger| score(stranger) < score(100)).count() >= 8);
}

#[test]
fn too_few_people_are_refused() {
    let run = Run { seed: 1, effort: 1.0, bar: &ProgressBar::hidden() };
    let error =
        train(Corpus::from_traces(vec![simulate_typing(1, 18)]), &Models::new(load_shipped_model()), &run)
            .map(drop)
            .unwrap_err();
    assert!(error.to_string().ends_with("there are 1 and 0"), "{error}");
}
