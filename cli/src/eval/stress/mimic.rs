//! An intruder who imitates either the owner's mouse or the owner's typing perfectly, but not both.

use anyhow::Result;
use stillyou::{Event, Input, Method, Verdict};

use crate::eval::context::EvaluationContext;
use crate::eval::slicing;
use crate::eval::stats::{Estimate, compute_fraction, compute_quantile};
use crate::report::{Cell, Section, Table};

/// A name, then whether the keys and the mouse are the owner's.
const CASES: [(&str, bool, bool); 4] = [
    ("Owner's keys, owner's mouse", true, true),
    ("Stranger's keys, owner's mouse", false, true),
    ("Owner's keys, stranger's mouse", true, false),
    ("Stranger's keys, stranger's mouse", false, false),
];

/// How often and how soon each mix of keys and mouse raises the alarm.
pub fn run_experiment(context: &EvaluationContext) -> Result<Vec<Section>> {
    let get_mouse_user = |person_index: usize| &context.mouse_users[person_index % context.mouse_users.len()];
    let people = context.map_people("Mimics", |person_index, person| {
        let profile = context.enroll_profile(
            Method::Default,
            person.enrollment.iter().chain(&get_mouse_user(person_index).enrollment),
        )?;
        let run_case = |(_, has_owner_keys, has_owner_mouse)| {
            let keys = if has_owner_keys {
                &person.probes[0]
            } else {
                context.list_stranger_traces(person_index)[0]
            };
            let mouse = match get_mouse_user(person_index).intruders.as_slice() {
                _ if has_owner_mouse => &get_mouse_user(person_index).probes,
                [] => &get_mouse_user(person_index + 1).probes,
                labelled => labelled,
            };
            let combined = overlay_modalities(keys, &slicing::concatenate_traces(mouse));
            let alarm =
                context.find_verdict_indices(Method::Default, &profile, &combined, Verdict::Intruder)?.next();
            Ok((
                alarm.map_or(f64::INFINITY, |index| slicing::compute_active_ms(&combined[..=index])),
                slicing::compute_active_ms(&combined),
            ))
        };
        CASES.into_iter().map(run_case).collect::<Result<Vec<_>>>()
    })?;
    let rows = CASES.iter().enumerate().map(|(case, &(name, ..))| {
        let median_s = |get_ms: fn((f64, f64)) -> f64| {
            Cell::Number(compute_quantile(people.iter().map(|runs| get_ms(runs[case])), 0.5) / 1000.0, 0)
        };
        let alarmed = Estimate::from_results(&people, |people| {
            compute_fraction(people.iter().map(|runs| runs[case].0.is_finite()))
        });
        [name.into(), alarmed.to_percent_cell(), median_s(|run| run.0), median_s(|run| run.1)]
    });
    let headings = ["Input", "Alarmed (%)", "Median seconds to the alarm", "Median seconds of input"];
    let section = Section::new("mimic", "Half a mimic")
        .with_text(
            "The default method. Each typist is paired with a mouse user from another data set, so these \
             people are composites. Keys and mouse play at the same time, for as long as both last.",
        )
        .with_table(
            Table::new("cases", "One modality is the owner's, and the other is not", headings)
                .with_rows(rows),
        );
    Ok(vec![section])
}

fn overlay_modalities(keys: &[Event], mouse: &[Event]) -> Vec<Event> {
    let is_key = |event: &Event| matches!(event.input, Input::KeyDown { .. } | Input::KeyUp(_));
    let length_ms = |events| slicing::shift_to_start(events, 0.0).last().map_or(0.0, |last| last.time_ms);
    let end_ms = length_ms(keys).min(length_ms(mouse));
    let mut combined = slicing::merge_by_time(
        slicing::shift_to_start(keys, 0.0).filter(is_key),
        slicing::shift_to_start(mouse, 0.0).filter(|event| !is_key(event)),
    );
    combined.retain(|event| event.time_ms <= end_ms);
    combined
}
