//! False rejections and false acceptances, from a cold start.

use anyhow::Result;
use stillyou::{Event, Verdict};

use super::context::EvaluationContext;
use super::slicing;
use super::stats::{Estimate, compute_fraction};
use crate::report::{Section, Table};

const OWNER_PRESS_COUNT: usize = 100;
/// The number of key presses in which a stranger may earn `owner`.
pub const STRANGER_PRESS_COUNT: usize = 300;

/// Each method's rates of owners refused and of strangers accepted.
pub fn run_experiment(context: &EvaluationContext) -> Result<Vec<Section>> {
    let mut rows = Vec::new();
    for &method in &context.methods {
        let people =
            context.map_people(&format!("Recognition, {}", method.get_name()), |person_index, person| {
                let profile = context.enroll_profile(method, &person.enrollment)?;
                let is_accepted = |events: &[Event], press_count| -> Result<bool> {
                    Ok(context
                        .find_verdict_indices(
                            method,
                            &profile,
                            slicing::slice_by_presses(events, 0..press_count),
                            Verdict::Owner,
                        )?
                        .next()
                        .is_some())
                };
                let strangers = context
                    .list_stranger_traces(person_index)
                    .into_iter()
                    .map(|events| is_accepted(events, STRANGER_PRESS_COUNT));
                Ok((
                    is_accepted(&person.probes[0], OWNER_PRESS_COUNT)?,
                    strangers.collect::<Result<Vec<_>>>()?,
                ))
            })?;
        rows.push([
            method.get_name().into(),
            Estimate::from_results(&people, |people| {
                compute_fraction(people.iter().map(|(owner, _)| !owner))
            })
            .to_percent_cell(),
            Estimate::from_results(&people, |people| {
                compute_fraction(people.iter().flat_map(|(_, strangers)| strangers).copied())
            })
            .to_percent_cell(),
        ]);
    }
    let headings = ["Method", "Owners refused (%)", "Strangers accepted (%)"];
    let section = Section::new("recognition", "Recognition")
        .with_text(format!(
            "From a cold start, an owner is refused if {OWNER_PRESS_COUNT} key presses do not earn the verdict “owner”. \
             A stranger is accepted if they earn it at any time in {STRANGER_PRESS_COUNT}."
        ))
        .with_table(Table::new("methods", "Who is called the owner", headings).with_rows(rows));
    Ok(vec![section])
}
