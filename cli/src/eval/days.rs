//! Several days and many pages, through the page's whole client.

use anyhow::Result;
use stillyou::Method;
use stillyou_data::scenario::{self, Outcome, Recordings, Scenario, Summary};

use super::context::EvaluationContext;
use super::stats::{Estimate, compute_fraction};
use super::takeover::create_detection_curve;
use crate::progress;
use crate::report::{Axis, Cell, Plot, Section, Series, Table};

/// The values of `recognizedWithin`, where 0 is unset.
const RECOGNIZED_WITHIN_MINUTES: [u8; 4] = [0, 1, 5, 15];
const MINUTE_MS: f64 = 60_000.0;

/// The outcome for each owner in one scenario.
struct ScenarioResults {
    name: &'static str,
    outcomes: Vec<Outcome>,
}

impl ScenarioResults {
    fn estimate_statistic(&self, statistic: impl Fn(Summary) -> f64 + Sync) -> Estimate {
        Estimate::from_results(&self.outcomes, |outcomes| statistic(Summary(outcomes)))
    }

    fn summarize_all<T>(&self, statistic: impl FnOnce(Summary) -> T) -> T {
        statistic(Summary(&Vec::from_iter(&self.outcomes)))
    }
}

/// Replays every scenario for each person who has at least two days.
pub fn run_experiment(context: &EvaluationContext) -> Result<Vec<Section>> {
    let people = progress::map_parallel("Days, reading", &context.directories, Recordings::new)?;
    let owner_indices: Vec<_> = (0..people.len()).filter(|&index| people[index].days.len() > 1).collect();
    let mut results = Vec::new();
    for scenario in Scenario::ALL {
        let outcomes =
            progress::map_parallel(&format!("Days, {}", scenario.name), &owner_indices, |&index| {
                let options = context.alarms.create_options(Method::Default);
                let intruders = scenario::list_intruders(&people, index);
                scenario.replay_days(&context.models, options, &people[index].days, &intruders)
            })?;
        results.push(ScenarioResults { name: scenario.name, outcomes });
    }
    let section = Section::new("days", "Days and pages")
        .with_text(describe_protocol())
        .with_table(create_scenario_table(&results, context.has_free_typing()))
        .with_text(
            "“single-page” loads one page a day. “multi-page” loads a page after every proof. “remembered” does too, but \
             the owner signs in on the first day only. Brackets hold 95% bootstrap intervals over people.",
        )
        .with_plot(create_daily_plot(&results))
        .with_plot(create_detection_plot(&results))
        .with_table(create_recognized_within_table(&results))
        .with_text(
            "A limit of 0 is requireOwner without recognizedWithin. An immediate proof is one that the intruder \
             requests before giving any input; it is not counted in the other columns.",
        )
        .with_table(create_sample_table(&results));
    Ok(vec![section])
}

fn describe_protocol() -> String {
    format!(
        "The default method, as “stillyou replay” runs it from an empty profile. Each person's traces are up to {} \
         days of up to {} active minutes. The page signs a proof every {} s, and the owner rests for {} minutes after \
         every {} proofs and answers each alarm. The first day is not measured. {} s after the last day, each of up \
         to {} other people continues in the same browser for up to {} minutes.",
        scenario::MAX_DAY_COUNT,
        scenario::DAY_ACTIVE_MS / MINUTE_MS,
        scenario::PAGE_ACTIVE_MS / 1000.0,
        scenario::BREAK_MS / MINUTE_MS,
        scenario::PAGES_PER_BREAK,
        scenario::TAKEOVER_GAP_MS / 1000.0,
        scenario::INTRUDER_COUNT,
        scenario::INTRUSION_ACTIVE_MS / MINUTE_MS,
    )
}

fn create_scenario_table(results: &[ScenarioResults], has_typing: bool) -> Table {
    let headings = [
        "Scenario",
        "Owner's proofs passed (%)",
        "False alarms an hour",
        "Median seconds to the alarm",
        "Median presses to the alarm",
        "Takeovers missed (%)",
        "Intruder's proofs passed (%)",
    ];
    let rows = results.iter().map(|result| {
        let presses = result.estimate_statistic(|summary| summary.compute_median_delay_presses());
        [
            result.name.into(),
            result.estimate_statistic(|summary| summary.compute_owner_pass_rate(None)).to_cell(100.0, 1),
            result.estimate_statistic(|summary| summary.compute_false_alarms_per_hour()).to_cell(1.0, 2),
            result.estimate_statistic(|summary| summary.compute_median_delay_ms()).to_cell(0.001, 0),
            presses.to_cell(if has_typing { 1.0 } else { f64::NAN }, 0),
            result.estimate_statistic(|summary| summary.compute_miss_rate()).to_cell(100.0, 1),
            result.estimate_statistic(|summary| summary.compute_intruder_pass_rate(None)).to_percent_cell(),
        ]
    });
    Table::new("scenarios", "Prompts spared, false alarms and takeovers", headings).with_rows(rows)
}

fn create_recognized_within_table(results: &[ScenarioResults]) -> Table {
    let headings = [
        "Scenario",
        "Limit (min)",
        "Owner's proofs passed (%)",
        "Intruder's proofs passed (%)",
        "Takeovers with a proof passed (%)",
        "Immediate proofs passed (%)",
    ];
    let create_row = |result: &ScenarioResults, minutes: u8| {
        let within_ms = (minutes > 0).then(|| f64::from(minutes) * MINUTE_MS);
        let compute_immediate_rate = |summary: Summary| {
            compute_fraction(
                summary.list_takeovers().map(|takeover| takeover.immediate_proof.is_accepted(within_ms)),
            )
        };
        [
            result.name.into(),
            usize::from(minutes).into(),
            result.estimate_statistic(|summary| summary.compute_owner_pass_rate(within_ms)).to_cell(100.0, 1),
            result
                .estimate_statistic(|summary| summary.compute_intruder_pass_rate(within_ms))
                .to_percent_cell(),
            result.estimate_statistic(|summary| summary.compute_acceptance_rate(within_ms)).to_cell(100.0, 1),
            result.estimate_statistic(compute_immediate_rate).to_cell(100.0, 1),
        ]
    };
    let rows = results
        .iter()
        .flat_map(|result| RECOGNIZED_WITHIN_MINUTES.map(|minutes| create_row(result, minutes)));
    Table::new("recognized_within", "The gain and the price of recognizedWithin", headings).with_rows(rows)
}

fn create_sample_table(results: &[ScenarioResults]) -> Table {
    let headings = [
        "Scenario",
        "People",
        "Days",
        "Active hours",
        "Owner's proofs",
        "False alarms",
        "Takeovers",
        "Intruder's proofs",
    ];
    let rows = results.iter().map(|result| {
        result.summarize_all(|summary| {
            [
                result.name.into(),
                result.outcomes.len().into(),
                summary.list_measured_days().count().into(),
                Cell::Number(summary.compute_active_hours(), 1),
                summary.list_measured_days().map(|day| day.proofs.len()).sum::<usize>().into(),
                summary.count_false_alarms().into(),
                summary.list_takeovers().count().into(),
                summary.list_takeovers().map(|takeover| takeover.proofs.len()).sum::<usize>().into(),
            ]
        })
    });
    Table::new("samples", "What was measured", headings).with_rows(rows)
}

fn create_daily_plot(results: &[ScenarioResults]) -> Plot {
    let series = results.iter().map(|result| {
        let points = (0..scenario::MAX_DAY_COUNT).map(|index| {
            let proofs = result
                .outcomes
                .iter()
                .filter_map(|outcome| outcome.days.get(index))
                .flat_map(|day| &day.proofs);
            ((index + 1) as f64, 100.0 * compute_fraction(proofs.map(|proof| proof.is_owner)))
        });
        Series::new(result.name, points)
    });
    let (x, y) = (Axis::new_linear("Day"), Axis::new_linear("Passed (%)"));
    Plot::from_series("passed_by_day", "The owner's proofs passed, by day", x, y, series)
}

fn create_detection_plot(results: &[ScenarioResults]) -> Plot {
    let series = results.iter().map(|result| {
        result.summarize_all(|summary| {
            create_detection_curve(
                result.name,
                summary.list_takeovers().map(|takeover| takeover.delay_ms / 1000.0),
            )
        })
    });
    let (x, y) = (Axis::new_linear("The intruder's seconds"), Axis::new_linear("Caught (%)"));
    Plot::from_series("caught_by_seconds", "Intruders caught, by seconds", x, y, series)
}
