//! Fits the weights that scale a model's evidence to the alarm's limit and to the threshold of `owner`.
//!
//! Each modality is fitted alone, by replaying people's days through the page's client.

use anyhow::Result;
use stillyou::fusion::SequentialParameters;
use stillyou::{Event, Input, Modality, Models, Options, PerModality, Population};
use stillyou_data::dataset::Person;
use stillyou_data::scenario::{self, Recordings, Scenario, Summary};

use crate::progress;

/// With fewer hours after the first days, a rate of one false alarm in four hours cannot be measured.
const MIN_ACTIVE_HOURS: f64 = 4.0;
const MAX_PERSON_COUNT: usize = 60;
/// The share of takeovers in which a proof of the intruder may pass.
const ACCEPTANCE_RATES: PerModality<f64> = PerModality { keys: 0.01, mouse: 0.05 };
/// A day with fewer events of a modality is left out for that modality.
const MIN_EVENT_COUNT: usize = 1_000;
/// The search halves the range of the factor on each weight this often.
const STEP_COUNT: usize = 5;

/// Refits the weights of each modality of which `people` have enough days, and reports on standard error.
///
/// People whom the model was trained on score too well, so unless `is_held_out` no weight rises.
pub fn fit_thresholds(people: &[Person], is_held_out: bool, population: &mut Population) -> Result<()> {
    let mut people: Vec<_> = people.iter().filter(|person| scenario::count_days(person) > 1).collect();
    people.truncate(MAX_PERSON_COUNT);
    let recordings = progress::map_parallel("people read", &people, |person| Recordings::new(person))?;
    for modality in Modality::ALL {
        let recordings: Vec<_> =
            recordings.iter().filter_map(|person| select_modality(person, modality)).collect();
        let later_days = recordings.iter().flat_map(|person| &person.days[1..]);
        let hours = later_days
            .map(|day| stillyou_data::activity::compute_active_ms(day) / 3.6e6)
            .fold(0.0, |sum, hours| sum + hours);
        if hours < MIN_ACTIVE_HOURS || recordings.len() < 2 {
            eprintln!(
                "{}: {hours:.1} hours on people's later days, and fitting needs {MIN_ACTIVE_HOURS}: the thresholds are kept",
                modality.get_name()
            );
            continue;
        }
        let initial = SequentialParameters::load(population, modality);
        let scale_weights = |[suspicion_factor, trust_factor]: [f32; 2]| {
            let mut parameters = initial;
            parameters.suspicion.weight *= suspicion_factor;
            parameters.trust.weight *= trust_factor;
            parameters
        };
        let factors = search_factors(if is_held_out { 2.0 } else { 1.0 }, |factors| {
            scale_weights(factors).store(population, modality);
            check_error_rates(&recordings, modality, &Models::new(population.clone()))
        })?;
        let parameters = scale_weights(factors);
        parameters.store(population, modality);
        eprintln!(
            "{}: suspicion weight {:.2} and trust weight {:.2}, from {hours:.1} hours",
            modality.get_name(),
            parameters.suspicion.weight,
            parameters.trust.weight
        );
    }
    Ok(())
}

/// The person's days with only the events of `modality`, if at least two have enough.
fn select_modality(person: &Recordings, modality: Modality) -> Option<Recordings> {
    let is_selected = |event: &&Event| {
        matches!(event.input, Input::KeyDown { .. } | Input::KeyUp(_)) == (modality == Modality::Keys)
    };
    let days = person.days.iter().map(|day| day.iter().filter(is_selected).copied().collect::<Vec<_>>());
    let days: Vec<_> = days.filter(|day| day.len() >= MIN_EVENT_COUNT).collect();
    (days.len() > 1).then_some(Recordings { days, impostors: Vec::new() })
}

/// Whether the false alarms, and the intruders who pass, are each within their target.
fn check_error_rates(people: &[Recordings], modality: Modality, models: &Models) -> Result<[bool; 2]> {
    let indices: Vec<_> = (0..people.len()).collect();
    let outcomes = progress::map_parallel("people replayed", &indices, |&index| {
        let intruders = scenario::list_intruders(people, index);
        Scenario::MULTI_PAGE.replay_days(models, Options::default(), &people[index].days, &intruders)
    })?;
    let summary = Summary(&outcomes.iter().collect::<Vec<_>>());
    // The search stops just short of the next alarm, so that one counts.
    let alarms_per_hour = (summary.count_false_alarms() + 1) as f64 / summary.compute_active_hours();
    Ok([
        alarms_per_hour <= f64::from(Options::default().false_alarms_per_hour),
        summary.compute_acceptance_rate(None) <= ACCEPTANCE_RATES[modality],
    ])
}

/// Bisects two factors from 1/2 to `max_factor` at once. Returns the largest of each that `check` accepted, or else 1/2.
fn search_factors(max_factor: f32, mut check: impl FnMut([f32; 2]) -> Result<[bool; 2]>) -> Result<[f32; 2]> {
    let mut ranges = [(0.5f32, max_factor); 2];
    for _ in 0..STEP_COUNT {
        let factors = ranges.map(|(low, high)| (low * high).sqrt());
        for (((low, high), factor), is_accepted) in ranges.iter_mut().zip(factors).zip(check(factors)?) {
            *(if is_accepted { low } else { high }) = factor;
        }
    }
    Ok(ranges.map(|(low, _)| low))
}

#[test]
fn the_search_ends_just_below_each_boundary() {
    let [first, second] = search_factors(2.0, |[first, second]| Ok([first <= 1.3, second <= 0.7])).unwrap();
    assert!((1.24..=1.3).contains(&first) && (0.67..=0.7).contains(&second), "{first} {second}");
    assert_eq!(search_factors(2.0, |_| Ok([false; 2])).unwrap(), [0.5; 2]);
    let [highest, _] = search_factors(1.0, |_| Ok([true; 2])).unwrap();
    assert!((0.97..=1.0).contains(&highest), "{highest}");
}
