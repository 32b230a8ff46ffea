//! The error rates of each sensor's votes, and of their fusion.

use rayon::prelude::*;
use stillyou::sensor::ErrorRates;

use super::classifiers::{SENSOR_COUNT, Votes, get_sensor_name};
use super::cohort::{self, Outcome, OwnerVotes, PAPER_COHORT_SIZE, PersonFolds};
use super::takeover;
use crate::eval::stats::{compute_fraction, compute_mean};
use crate::report::{Axis, Cell, Plot, Section, Series, Table};

const HISTOGRAM_SENSOR_COUNT: usize = SENSOR_COUNT - 1;
/// The window length for contributions and spoofing, if the folds are long enough.
const REFERENCE_WINDOW_S: f32 = 30.0;

/// FAR and FRR over the windows that get a decision.
fn compute_error_rates(
    owners: &[OwnerVotes],
    decide: impl Fn(&OwnerVotes, &Votes) -> Option<bool> + Sync,
) -> [f64; 2] {
    let compute_side_rate = |windows: fn(&OwnerVotes) -> &Vec<Votes>, wrong_decision| {
        let decisions = owners
            .iter()
            .flat_map(|owner_votes| windows(owner_votes).iter().map(move |votes| (owner_votes, votes)));
        compute_fraction(
            decisions
                .filter_map(|(owner_votes, votes)| decide(owner_votes, votes))
                .map(|decision| decision == wrong_decision),
        )
    };
    rayon::join(
        || compute_side_rate(|owner_votes| &owner_votes.impostor, true),
        || compute_side_rate(|owner_votes| &owner_votes.genuine, false),
    )
    .into()
}

fn compute_fused_error_rates(owners: &[OwnerVotes], is_included: impl Fn(usize) -> bool + Sync) -> [f64; 2] {
    compute_error_rates(owners, |owner_votes, votes| {
        owner_votes.characterization.fuse_votes(votes, &is_included).map(|odds| odds > 0.0)
    })
}

/// The rates that the characterized sensors would give if they were independent and always voted.
fn compute_exact_error_rates(owners: &[OwnerVotes]) -> [f64; 2] {
    let compute_exact_rates = |owner_votes: &OwnerVotes| {
        let usually_votes = |sensor: usize| {
            compute_fraction(owner_votes.impostor.iter().map(|votes| votes[sensor].is_some())) >= 0.5
        };
        let voting = (0..SENSOR_COUNT)
            .filter(|&sensor| usually_votes(sensor))
            .filter_map(|sensor| owner_votes.characterization.rates[sensor]);
        Some(voting.collect::<Vec<_>>())
            .filter(|rates| !rates.is_empty())
            .map(|rates| ErrorRates::compute_fused(&rates))
    };
    let case_rates: Vec<_> = owners.par_iter().filter_map(compute_exact_rates).collect();
    [
        compute_mean(case_rates.iter().map(|rates| rates.far)),
        compute_mean(case_rates.iter().map(|rates| rates.frr)),
    ]
    .map(f64::from)
}

/// The indices of the sensors that vote at least once.
fn list_voting_sensors(owners: &[OwnerVotes]) -> Vec<usize> {
    let votes = |&sensor: &usize| {
        owners.iter().flat_map(|owner_votes| &owner_votes.genuine).any(|votes| votes[sensor].is_some())
    };
    (0..SENSOR_COUNT).filter(votes).collect()
}

/// Adds the fusion experiments to `section`. `outcomes` are those of paper-sized cohorts, with stylometry.
pub fn add_experiments(
    section: Section,
    people: &[PersonFolds],
    windows_s: &[f32],
    outcomes: &[Outcome],
) -> Section {
    let reference_index = windows_s.iter().rposition(|&seconds| seconds <= REFERENCE_WINDOW_S).unwrap_or(0);
    let section = add_time_to_decision(section, people, windows_s, outcomes);
    let section = add_sensor_errors(section, windows_s, outcomes);
    let section = add_contributions(section, windows_s[reference_index], &outcomes[reference_index].owners);
    section.with_plot(takeover::create_plot(cohort::split_into_cohorts(people, PAPER_COHORT_SIZE)[0]))
}

fn add_time_to_decision(
    section: Section,
    people: &[PersonFolds],
    windows_s: &[f32],
    outcomes: &[Outcome],
) -> Section {
    let measure_each_window = |outcomes: &[Outcome], measure: &dyn Fn(&[OwnerVotes]) -> [f64; 2]| -> Vec<_> {
        outcomes.iter().map(|outcome| measure(&outcome.owners)).collect()
    };
    let measure_histogram_fusion = |size| {
        let outcomes = cohort::merge_outcomes(
            cohort::split_into_cohorts(people, size)
                .iter()
                .map(|people| cohort::run_cohort(people, windows_s, None)),
        );
        measure_each_window(&outcomes, &|owners| {
            compute_fused_error_rates(owners, |sensor| sensor < HISTOGRAM_SENSOR_COUNT)
        })
    };
    let lines = [
        (
            "every sensor",
            measure_each_window(outcomes, &|owners| compute_fused_error_rates(owners, |_| true)),
        ),
        ("if independent", measure_each_window(outcomes, &compute_exact_error_rates)),
        ("10 people", measure_histogram_fusion(10)),
        ("all people", measure_histogram_fusion(people.len())),
    ];
    let headings =
        lines.iter().flat_map(|(name, _)| ["FAR", "FRR"].map(|rate| format!("{rate}, {name} (%)")));
    let create_row = |(index, &seconds): (usize, &f32)| {
        let rates = lines.iter().flat_map(|(_, rates)| rates[index].map(Cell::from_fraction));
        [(seconds as usize).into()].into_iter().chain(rates).collect::<Vec<_>>()
    };
    let table = Table::new(
        "time_to_decision",
        "Fused error against time to decision",
        ["Window (s)".into()].into_iter().chain(headings),
    );
    let section = section.with_table(table.with_rows(windows_s.iter().enumerate().map(create_row))).with_text(format!(
        "“Every sensor” includes stylometry, in cohorts of up to {PAPER_COHORT_SIZE}. “If independent” is the exact rate \
         that follows from those sensors' characterized rates. The last two fuse the histogram sensors alone."
    ));
    add_error_plots(section, "fused", "of the fusion", windows_s, &lines)
}

fn add_sensor_errors(section: Section, windows_s: &[f32], outcomes: &[Outcome]) -> Section {
    let create_line = |sensor: usize| {
        (
            get_sensor_name(sensor),
            outcomes
                .iter()
                .map(|outcome| compute_error_rates(&outcome.owners, |_, votes| votes[sensor]))
                .collect(),
        )
    };
    let lines: Vec<_> =
        list_voting_sensors(&outcomes[outcomes.len() - 1].owners).into_iter().map(create_line).collect();
    add_error_plots(section, "sensor", "of each sensor", windows_s, &lines)
}

/// A plot of FAR by window, and one of FRR.
fn add_error_plots(
    section: Section,
    id: &str,
    subject: &str,
    windows_s: &[f32],
    lines: &[(&str, Vec<[f64; 2]>)],
) -> Section {
    ["FAR", "FRR"].into_iter().enumerate().fold(section, |section, (side, rate)| {
        let series = lines.iter().map(|(name, rates)| {
            Series::new(
                *name,
                windows_s.iter().zip(rates).map(|(&seconds, rates)| (seconds.into(), 100.0 * rates[side])),
            )
        });
        let (x, y) = (Axis::new_linear("Window (s)"), Axis::new_linear(&format!("{rate} (%)")));
        section.with_plot(Plot::from_series(
            &format!("{id}_{}", rate.to_lowercase()),
            format!("{rate} {subject}"),
            x,
            y,
            series,
        ))
    })
}

fn add_contributions(section: Section, seconds: f32, owners: &[OwnerVotes]) -> Section {
    let compute_error_without =
        |without| compute_fused_error_rates(owners, |sensor| sensor != without).iter().sum::<f64>() / 2.0;
    let (combined_error, mut ranked) = (compute_error_without(SENSOR_COUNT), Vec::new());
    for sensor in list_voting_sensors(owners) {
        let without = compute_error_without(sensor);
        ranked.push((sensor, if without > 0.0 { (without - combined_error) / without } else { 0.0 }));
    }
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let order: Vec<_> = ranked.iter().map(|&(sensor, _)| sensor).collect();
    let spoofed =
        (0..=order.len()).map(|count| (count as f64, 100.0 * compute_spoofed_far(owners, &order[..count])));
    let bars = ranked.iter().map(|&(sensor, contribution)| (get_sensor_name(sensor), 100.0 * contribution));
    section
        .with_plot(Plot::from_bars(
            "contribution",
            format!("The error that each sensor takes away at {seconds} s (%)"),
            bars,
        ))
        .with_plot(Plot::from_series(
            "spoofing",
            "Sensors fed with the owner's input, from the greatest contribution down",
            Axis::new_linear("Spoofed sensors"),
            Axis::new_linear("FAR (%)"),
            [Series::new(format!("{seconds} s"), spoofed)],
        ))
}

fn compute_spoofed_far(owners: &[OwnerVotes], spoofed: &[usize]) -> f64 {
    compute_fraction(owners.iter().flat_map(|owner_votes| {
        owner_votes.impostor.iter().zip(owner_votes.genuine.iter().cycle()).filter_map(
            |(impostor, genuine)| {
                let mut votes = *impostor;
                spoofed.iter().for_each(|&sensor| votes[sensor] = genuine[sensor]);
                owner_votes.characterization.fuse_votes(&votes, |_| true).map(|odds| odds > 0.0)
            },
        )
    }))
}
