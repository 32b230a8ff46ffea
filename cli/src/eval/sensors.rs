//! What each of the default method's sensors contributes.

use anyhow::Result;
use rayon::prelude::*;
use stillyou::{Event, Method, Owner, Scorer, Window};

use super::context::EvaluationContext;
use super::stats::compute_fraction;
use super::trials::{self, MAX_COMPARISON_IMPOSTORS};
use crate::report::{Cell, Plot, Section, Table};

/// The error rate with each sensor alone, and without it.
pub fn run_experiment(context: &EvaluationContext) -> Result<Vec<Section>> {
    let names: Vec<_> = Scorer::new(&context.models, Method::Default)?
        .get_sensor_set()
        .iter_sensors()
        .map(|(name, _)| name)
        .collect();
    let collect_evidence = |scorer: &Scorer, owner: &Owner, window: &Window| -> Box<[f32]> {
        scorer.compute_evidence(owner, window).iter().map(|(_, part)| part.unwrap_or(0.0)).collect()
    };
    let people = trials::run_trials(
        context,
        "Sensors",
        Method::Default,
        MAX_COMPARISON_IMPOSTORS,
        <[Event]>::to_vec,
        collect_evidence,
    )?;
    let compute_eer = |is_included: &dyn Fn(usize) -> bool| {
        let sum_included = |parts: &[f32]| {
            (0..parts.len()).filter(|&sensor| is_included(sensor)).map(|sensor| parts[sensor]).sum()
        };
        trials::rank_trials(&people, |parts| sum_included(parts)).compute_equal_error_rate()
    };
    let combined_eer = compute_eer(&|_| true);
    let measure_sensor = |sensor: usize| {
        let availability =
            compute_fraction(people.iter().flatten().map(|trial| trial.outcome[sensor] != 0.0));
        (availability > 0.0).then(|| {
            (
                names[sensor],
                availability,
                compute_eer(&|other| other == sensor),
                compute_eer(&|other| other != sensor),
            )
        })
    };
    let sensors: Vec<_> = (0..names.len()).into_par_iter().filter_map(measure_sensor).collect();

    let rows = sensors.iter().map(|&(name, availability, eer_alone, eer_without)| {
        [
            name.into(),
            Cell::from_fraction(availability),
            Cell::from_fraction(eer_alone),
            Cell::from_fraction(eer_without),
            Cell::from_fraction(eer_without - combined_eer),
        ]
    });
    let headings =
        ["Sensor", "Gave evidence (%)", "EER alone (%)", "EER without it (%)", "Contribution in points"];
    let section = Section::new("sensors", "The default's sensors")
        .with_text(format!(
            "The score is the sum of the sensors' evidence, and its EER is {}% when each profile meets at most \
             {MAX_COMPARISON_IMPOSTORS} other people. A sensor's contribution is how far the EER rises without it. \
             Sensors that gave no evidence on this data are left out.",
            Cell::from_fraction(combined_eer)
        ))
        .with_table(Table::new("sensors", "Each sensor alone, and all but it", headings).with_rows(rows))
        .with_plot(Plot::from_bars(
            "contributions",
            "Contribution, in points of EER",
            sensors.iter().map(|&(name, .., eer_without)| (name, 100.0 * (eer_without - combined_eer))),
        ));
    Ok(vec![section])
}
