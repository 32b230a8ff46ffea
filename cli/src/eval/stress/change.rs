//! An owner whose typing changes permanently, and who answers each alarm by authenticating.

use anyhow::Result;
use stillyou::{Method, Verdict};

use crate::eval::context::EvaluationContext;
use crate::eval::slicing;
use crate::eval::stats::{Estimate, compute_fraction, compute_quantile};
use crate::report::{Cell, Plot, Section, Table};

/// The maximum number of alarms that counts as a successful adaptation.
const MAX_ACCEPTABLE_ALARMS: usize = 3;

/// Counts the alarms until the profile has adapted to each changed owner.
pub fn run_experiment(context: &EvaluationContext) -> Result<Vec<Section>> {
    let people = context.map_people("Changed owners", |person_index, person| {
        let mut engine = context
            .create_engine(Method::Default, &context.enroll_profile(Method::Default, &person.enrollment)?)?;
        let changed = context.get_next_person(person_index);
        let events = slicing::concatenate_traces(changed.enrollment.iter().chain(&changed.probes));
        let mut alarms = 0;
        for &event in &events {
            if engine.push_event(event).is_some_and(|decision| decision.verdict == Verdict::Intruder) {
                alarms += 1;
                engine.handle_authentication(event.time_ms, true);
            }
        }
        Ok((alarms, slicing::find_press_indices(&events).len()))
    })?;
    let alarms = || people.iter().map(|&(alarms, _)| alarms);
    let headings = [
        "Median alarms",
        "Most alarms",
        &format!("At most {MAX_ACCEPTABLE_ALARMS} alarms (%)"),
        "Median presses",
    ];
    let row = [
        Cell::Number(compute_quantile(alarms().map(|count| count as f64), 0.5), 0),
        alarms().max().unwrap_or(0).into(),
        Estimate::from_results(&people, |people| {
            compute_fraction(people.iter().map(|person| person.0 <= MAX_ACCEPTABLE_ALARMS))
        })
        .to_percent_cell(),
        Cell::Number(compute_quantile(people.iter().map(|person| person.1 as f64), 0.5), 0),
    ];
    let bars = (0..=MAX_ACCEPTABLE_ALARMS + 1).map(|count| {
        let label = if count > MAX_ACCEPTABLE_ALARMS { "More".into() } else { count.to_string() };
        (
            label,
            100.0 * compute_fraction(alarms().map(|alarms| alarms.min(MAX_ACCEPTABLE_ALARMS + 1) == count)),
        )
    });
    let section = Section::new("change", "An owner who changes")
        .with_text(
            "The default method. Another person's typing stands in for a new keyboard or an injured hand, \
             and each alarm is answered by an authentication.",
        )
        .with_table(
            Table::new("alarms", "Alarms until the owner is left in peace", headings).with_rows([row]),
        )
        .with_plot(Plot::from_bars("by_count", "People (%), by their number of alarms", bars));
    Ok(vec![section])
}
