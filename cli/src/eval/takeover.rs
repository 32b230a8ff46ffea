//! Takeovers: an intruder continues the owner's session.

use anyhow::Result;
use stillyou::{Event, Method, Verdict};

use super::context::EvaluationContext;
use super::plan::Subject;
use super::slicing;
use super::stats::{Estimate, compute_fraction, compute_quantile};
use crate::report::{Axis, Cell, Plot, Section, Series, Table};
use crate::rng::SeededRng;

/// The maximum number of the intruder's key presses.
const INTRUDER_PRESS_COUNT: usize = 500;
/// The duration up to which labelled impostors' traces are concatenated.
const INTRUDER_MINUTES: f64 = 30.0;
const HOUR_MS: f64 = 3_600_000.0;

/// The results for one owner.
struct Outcome {
    false_alarms: usize,
    owner_press_count: usize,
    owner_active_ms: f64,
    delays: Vec<Delay>,
}

/// From a takeover to its alarm; infinite if none came.
#[derive(Clone, Copy)]
struct Delay {
    presses: f64,
    seconds: f64,
}

/// Each method's false alarms, and its delay from a takeover to the alarm.
pub fn run_experiment(context: &EvaluationContext) -> Result<Vec<Section>> {
    let is_typing = context.has_free_typing();
    let (unit, delay): (_, fn(Delay) -> f64) =
        if is_typing { ("presses", |delay| delay.presses) } else { ("seconds", |delay| delay.seconds) };
    let (mut detection, mut false_alarms) = (Vec::new(), Vec::new());
    let (mut by_presses, mut by_seconds) = (Vec::new(), Vec::new());
    for &method in &context.methods {
        let name = method.get_name();
        let people = context.map_people(&format!("Takeover, {name}"), |person_index, person| {
            simulate_takeovers(context, method, person_index, person)
        })?;
        let list_delays = |people: &[&Outcome]| {
            people.iter().flat_map(|outcome| &outcome.delays).copied().map(delay).collect::<Vec<_>>()
        };
        let estimate_rate = |exposure: fn(&Outcome) -> f64| {
            Estimate::from_results(&people, |people| {
                // Mouse users have no presses to count alarms against.
                let exposed = sum_outcomes(people, exposure);
                if exposed > 0.0 {
                    sum_outcomes(people, |outcome| outcome.false_alarms as f64) / exposed
                } else {
                    f64::NAN
                }
            })
        };
        let outcomes: Vec<_> = people.iter().collect();
        let all_delays = list_delays(&outcomes);
        let per_hour = estimate_rate(|outcome| outcome.owner_active_ms).to_cell(HOUR_MS, 2);
        detection.push([
            name.into(),
            Estimate::from_results(&people, |people| compute_quantile(list_delays(people), 0.5))
                .to_cell(1.0, 0),
            Cell::Number(compute_quantile(all_delays.iter().copied(), 0.9), 0),
            Estimate::from_results(&people, |people| {
                compute_fraction(list_delays(people).into_iter().map(f64::is_infinite))
            })
            .to_percent_cell(),
            all_delays.len().into(),
            per_hour,
        ]);
        false_alarms.push([
            name.into(),
            Cell::Number(sum_outcomes(&outcomes, |outcome| outcome.false_alarms as f64), 0),
            people.iter().filter(|outcome| outcome.false_alarms > 0).count().into(),
            estimate_rate(|outcome| outcome.owner_press_count as f64).to_cell(10_000.0, 2),
            Cell::Number(sum_outcomes(&outcomes, |outcome| outcome.owner_press_count as f64), 0),
            Cell::Number(sum_outcomes(&outcomes, |outcome| outcome.owner_active_ms) / HOUR_MS, 1),
        ]);
        by_presses.push(create_detection_curve(
            name,
            people.iter().flat_map(|person| &person.delays).map(|delay| delay.presses),
        ));
        by_seconds.push(create_detection_curve(
            name,
            people.iter().flat_map(|person| &person.delays).map(|delay| delay.seconds),
        ));
    }
    let (median, percentile) = (format!("Median {unit}"), format!("90th percentile {unit}"));
    let detection_headings =
        ["Method", &median, &percentile, "Missed (%)", "Takeovers", "False alarms an hour"];
    let alarm_headings =
        ["Method", "False alarms", "People with any", "In 10,000 presses", "Presses", "Active hours"];
    let section = Section::new("takeover", "Takeovers")
        .with_text(format!(
            "The owner works for 200 to 400 key presses, or through their first probe if it holds fewer. From 1 \
             to 5 s later somebody else carries on, for up to {INTRUDER_PRESS_COUNT} presses. Labelled impostors' traces follow \
             one another until {INTRUDER_MINUTES} minutes have passed. False alarms are counted over all the owner's \
             probes in one sitting. Time is active time, in which a pause counts for 30 s at most."
        ))
        .with_table(Table::new("detection", "From a takeover to the alarm", detection_headings).with_rows(detection))
        .with_table(Table::new("false_alarms", "Alarms raised by the owner", alarm_headings).with_rows(false_alarms));
    let create_plot = |unit: &str, curves| {
        let (x, y) = (Axis::new_linear(&format!("The intruder's {unit}")), Axis::new_linear("Caught (%)"));
        Plot::from_series(&format!("caught_by_{unit}"), format!("Intruders caught, by {unit}"), x, y, curves)
    };
    let section = if is_typing { section.with_plot(create_plot("presses", by_presses)) } else { section };
    Ok(vec![section.with_plot(create_plot("seconds", by_seconds))])
}

fn simulate_takeovers(
    context: &EvaluationContext,
    method: Method,
    person_index: usize,
    person: &Subject,
) -> Result<Outcome> {
    let profile = context.enroll_profile(method, &person.enrollment)?;
    let owner_events = slicing::concatenate_traces(&person.probes);
    let false_alarms: Vec<_> =
        context.find_verdict_indices(method, &profile, &owner_events, Verdict::Intruder)?.collect();
    let mut rng = SeededRng::new(person_index);
    let first = &person.probes[0];
    let lead_in = &first[..slicing::find_press_indices(first)
        .get(rng.sample_range(200..400))
        .copied()
        .unwrap_or(first.len())];
    let mut delays = Vec::new();
    // If the owner's lead-in already raised the alarm, there is no takeover to measure.
    if false_alarms.first().is_none_or(|&first| first >= lead_in.len()) {
        for (stranger_index, stranger) in context.list_stranger_traces(person_index).into_iter().enumerate() {
            let intrusion = extend_intrusion(
                stranger,
                person
                    .intruders
                    .iter()
                    .cycle()
                    .skip(stranger_index + 1)
                    .take(person.intruders.len().saturating_sub(1)),
            );
            let combined = slicing::join_with_pause(
                lead_in,
                rng.sample_range(1000..5000) as f64,
                slicing::slice_by_presses(&intrusion, 0..INTRUDER_PRESS_COUNT),
            );
            let alarm = context.find_verdict_indices(method, &profile, &combined, Verdict::Intruder)?.next();
            delays
                .push(measure_delay(&combined[lead_in.len()..], alarm.map(|index| combined[index].time_ms)));
        }
    }
    Ok(Outcome {
        false_alarms: false_alarms.len(),
        owner_press_count: slicing::find_press_indices(&owner_events).len(),
        owner_active_ms: slicing::compute_active_ms(&owner_events),
        delays,
    })
}

/// A labelled impostor's trace may last only a minute, so `more` traces are appended to it.
fn extend_intrusion<'a>(first: &[Event], more: impl Iterator<Item = &'a Vec<Event>>) -> Vec<Event> {
    let mut intrusion = first.to_vec();
    for events in more {
        if slicing::compute_active_ms(&intrusion) >= INTRUDER_MINUTES * 60_000.0 {
            break;
        }
        intrusion = slicing::join_with_pause(&intrusion, slicing::TRACE_GAP_MS, events);
    }
    intrusion
}

fn measure_delay(intrusion: &[Event], alarm_ms: Option<f64>) -> Delay {
    let Some(alarm_ms) = alarm_ms else { return Delay { presses: f64::INFINITY, seconds: f64::INFINITY } };
    let before = &intrusion[..intrusion.partition_point(|event| event.time_ms <= alarm_ms)];
    Delay {
        presses: slicing::find_press_indices(before).len() as f64,
        seconds: slicing::compute_active_ms(before) / 1000.0,
    }
}

fn sum_outcomes(people: &[&Outcome], get_value: impl Fn(&Outcome) -> f64) -> f64 {
    people.iter().map(|&person| get_value(person)).sum()
}

/// The percentage of `delays` that are at most each value, up to the longest finite one.
pub fn create_detection_curve(name: &str, delays: impl Iterator<Item = f64>) -> Series {
    let delays = Vec::from_iter(delays);
    let max_delay = delays.iter().copied().filter(|delay| delay.is_finite()).fold(0.0, f64::max);
    let steps = (0..=100).map(|step| max_delay * f64::from(step) / 100.0);
    Series::new(
        name,
        steps.map(|threshold| {
            (threshold, 100.0 * compute_fraction(delays.iter().map(|&delay| delay <= threshold)))
        }),
    )
}
