//! The experiments on stylometry: how often it can decide, and how well.

use anyhow::Result;
use stillyou::Input;
use stillyou::papers::fridman::stylometry;

use super::cohort::Outcome;
use super::shipped::SensorTrials;
use super::{WINDOWS_S, folds};
use crate::eval::stats::compute_fraction;
use crate::eval::{context::EvaluationContext, slicing};
use crate::report::{Axis, Cell, Plot, Section, Series, Table};

/// The minimum character counts of a window, from 100 to 1,000.
fn list_minimum_lengths() -> impl Iterator<Item = f32> {
    (1..=10u8).map(|hundreds| f32::from(hundreds) * stylometry::MIN_CHARACTER_COUNT)
}

/// The section, given the closed-world `outcomes` of the shortest windows.
pub fn create_section(context: &EvaluationContext, outcomes: &[Outcome]) -> Result<Section> {
    let counts = context.map_people("Fridman, stylometry", |_, person| {
        let events = folds::compress_idle_time(person);
        let keys: Vec<_> = events
            .iter()
            .filter(|event| matches!(event.input, Input::KeyDown { .. }))
            .map(|event| event.time_ms / 1000.0)
            .collect();
        let span_s = events.last().map_or(0.0, |last| last.time_ms / 1000.0);
        Ok(WINDOWS_S.map(|seconds| count_window_keys(&keys, span_s as f32, seconds)))
    })?;
    let available = WINDOWS_S.iter().enumerate().map(|(index, &seconds)| {
        create_series(seconds, |min_length| {
            compute_fraction(
                counts.iter().flat_map(|person| &person[index]).map(|&count| count as f32 >= min_length),
            )
        })
    });
    let attributed = WINDOWS_S.iter().zip(outcomes).map(|(&seconds, outcome)| {
        create_series(seconds, |min_length| {
            compute_fraction(
                outcome.attributions.iter().filter(|text| text.0 >= min_length).map(|text| text.1),
            )
        })
    });
    let mut rows = Vec::new();
    for (index, seconds) in WINDOWS_S.map(|seconds| seconds as u32).into_iter().enumerate() {
        let trials = SensorTrials::new(&context.models, stylometry::NAME, &context.people, |events| {
            slicing::find_typing_windows(events, seconds)
        })?
        .score_trials();
        let attributed = outcomes
            .get(index)
            .map_or(f64::NAN, |outcome| compute_fraction(outcome.attributions.iter().map(|text| text.1)));
        let decided = compute_fraction(trials.genuine.iter().map(Option::is_some));
        rows.push([
            (seconds as usize).into(),
            Cell::from_fraction(decided),
            Cell::from_fraction(trials.compute_equal_error_rate()),
            Cell::from_fraction(attributed),
        ]);
    }
    let headings =
        ["Window (s)", "Decided (%)", "EER against the background (%)", "Author named, closed world (%)"];
    let create_axis = || Axis::new_linear("Least characters");
    Ok(Section::new("fridman_stylometry", "Fridman: stylometry")
        .with_text(
            "In the page, the owner's texts are trained against those in the language pack. In the closed world, a text \
             goes to one of the people in its writer's cohort; windows longer than a fold are left out there.",
        )
        .with_table(Table::new("accuracy", "Stylometry alone, from 100 characters", headings).with_rows(rows))
        .with_plot(Plot::from_series("availability", "Windows with enough characters", create_axis(), Axis::new_linear("Windows (%)"), available))
        .with_plot(Plot::from_series("attribution", "Authors named in the closed world", create_axis(), Axis::new_linear("Texts (%)"), attributed)))
}

fn create_series(seconds: f32, compute_rate: impl Fn(f32) -> f64) -> Series {
    Series::new(
        format!("{seconds} s"),
        list_minimum_lengths().map(|min_length| (min_length.into(), 100.0 * compute_rate(min_length))),
    )
}

/// The number of keys in each sliding window of `window_s`.
fn count_window_keys(keys_s: &[f64], span_s: f32, window_s: f32) -> Vec<usize> {
    let count_keys_before = |time_s: f32| keys_s.partition_point(|&key_s| key_s < time_s.into());
    let starts = folds::list_sliding_starts(span_s, window_s).into_iter();
    starts.map(|start_s| count_keys_before(start_s + window_s) - count_keys_before(start_s)).collect()
}
