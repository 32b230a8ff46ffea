//! The histogram sensors on the verification windows, with the data set's other people as their background.

use anyhow::Result;
use stillyou::papers::fridman::histogram::{BINS, METRICS};
use stillyou::papers::gesture::{PauseRule, create_parser};
use stillyou::{Event, Modality};
use stillyou_data::rates::compute_equal_error_rate;

use super::classifiers::{Characterization, ClassifierSet, Votes};
use super::folds::{Histograms, record_observation};
use crate::eval::stats::compute_quantile;
use crate::eval::{Subject, context::EvaluationContext, slicing};
use crate::report::{Cell, Table};

/// The fraction of the enrollment that trains the voting sensors. The rest characterizes them.
const TRAINING_FRACTION: f64 = 0.75;
/// The number of other people whose windows each owner is tested against.
const IMPOSTOR_COUNT: usize = 200;
const MODALITY_SETS: [(&str, [bool; 2]); 3] =
    [("keys", [true, false]), ("mouse", [false, true]), ("both", [true; 2])];

struct PersonHistograms {
    enrollment: Histograms,
    training: Histograms,
    held_out: Vec<Histograms>,
    probes: Vec<Histograms>,
    intruders: Vec<Histograms>,
}

/// Calls `visit` with the sensor index and the value of each observation.
fn visit_observations(events: &[Event], mut visit: impl FnMut(usize, f32)) {
    create_parser(PauseRule::default()).read(events.iter().copied(), &mut |gesture| {
        for (sensor, metric) in METRICS.iter().enumerate() {
            (metric.measure)(gesture).into_iter().for_each(|value| visit(sensor, value));
        }
    });
}

/// The bin edges. Mouse values depend on the hardware, so their edges are quantiles of all enrollments. Key
/// bins are the shipped ones.
fn compute_bin_edges(people: &[Subject]) -> [Vec<f32>; METRICS.len()] {
    let mut observations: [Vec<f32>; METRICS.len()] = Default::default();
    for events in people.iter().flat_map(|person| &person.enrollment) {
        visit_observations(events, |sensor, value| observations[sensor].push(value));
    }
    std::array::from_fn(|sensor| {
        let values = &mut observations[sensor];
        values.sort_unstable_by(f32::total_cmp);
        let find_edge = |index| match METRICS[sensor].modality {
            Modality::Keys => Some(index as f32 / BINS as f32),
            Modality::Mouse => values.get(index * values.len() / BINS).copied(),
        };
        (1..BINS).filter_map(find_edge).collect()
    })
}

fn count_histograms(context: &EvaluationContext, person: &Subject, edges: &[Vec<f32>]) -> PersonHistograms {
    let count_events = |events: &[Event]| {
        let mut histograms = Histograms::default();
        visit_observations(events, |sensor, value| {
            record_observation(&mut histograms, sensor, edges[sensor].partition_point(|&edge| edge <= value))
        });
        histograms
    };
    let [probes, intruders] = [&person.probes, &person.intruders]
        .map(|traces| traces.iter().flat_map(|events| context.find_windows(events)).collect::<Vec<_>>());
    let enrollment = slicing::concatenate_traces(&person.enrollment);
    let (training, rest) = enrollment.split_at((enrollment.len() as f64 * TRAINING_FRACTION) as usize);
    let chunk_count = (rest.len() as f64
        / compute_quantile(probes.iter().map(|events| events.len() as f64), 0.5))
    .round()
    .max(1.0);
    PersonHistograms {
        enrollment: count_events(&enrollment),
        training: count_events(training),
        held_out: rest.chunks(rest.len().div_ceil(chunk_count as usize).max(1)).map(count_events).collect(),
        probes: probes.into_iter().map(count_events).collect(),
        intruders: intruders.into_iter().map(count_events).collect(),
    }
}

/// Equal error rates of the paper's rule, and of two soft rules on the same histograms.
pub fn create_table(context: &EvaluationContext) -> Result<Table> {
    let edges = compute_bin_edges(&context.people);
    let people = context
        .map_people("Fridman, known background", |_, person| Ok(count_histograms(context, person, &edges)))?;
    let classifier_sets = |get_histograms: fn(&PersonHistograms) -> Histograms| {
        ClassifierSet::train_all(&people.iter().map(get_histograms).collect::<Vec<_>>())
    };
    let (soft, voting) =
        (classifier_sets(|person| person.enrollment), classifier_sets(|person| person.training));
    let trials = context.map_people("Fridman, scores", |owner, _| {
        let list_others =
            || context.list_other_people(owner).take(IMPOSTOR_COUNT).map(|(other, _)| &people[other]);
        let (own, votes) = (&people[owner], |window: &Histograms| voting[owner].compute_votes(window, None));
        let strangers: Vec<_> = list_others().flat_map(|other| &other.held_out).map(votes).collect();
        let characterization =
            Characterization::new(&own.held_out.iter().map(votes).collect::<Vec<_>>(), &strangers);
        let score_probe = |window| score_window(window, &soft[owner], &characterization, &votes(window));
        let unlabelled = list_others().filter(|_| own.intruders.is_empty()).flat_map(|other| &other.probes);
        let impostor = own.intruders.iter().chain(unlabelled).filter(|_| !own.probes.is_empty());
        Ok([own.probes.iter().map(score_probe).collect::<Vec<_>>(), impostor.map(score_probe).collect()])
    })?;
    let has_modality = Modality::ALL.map(|modality| {
        // Clicks alone, which essays have too, are not mouse use.
        let first = METRICS.iter().position(|metric| metric.modality == modality).unwrap_or(0);
        people.iter().any(|person| person.enrollment[first][0] > 0.0)
    });
    let present = MODALITY_SETS
        .iter()
        .enumerate()
        .filter(|(_, (_, used))| (0..2).all(|index| has_modality[index] || !used[index]));
    let create_row = |(choice, &(name, _)): (usize, &(&str, _))| {
        let compute_error_cell = |rule: usize| {
            let collect_side = |side: usize| {
                trials
                    .iter()
                    .flat_map(|person| &person[side])
                    .map(|window_scores| window_scores[choice][rule])
                    .collect::<Vec<_>>()
            };
            Cell::from_fraction(compute_equal_error_rate(&collect_side(0), &collect_side(1)))
        };
        [name.into(), compute_error_cell(0), compute_error_cell(1), compute_error_cell(2)]
    };
    let headings = ["Sensors", "Chair-Varshney (%)", "Summed log ratios (%)", "Mean log ratio a sensor (%)"];
    Ok(Table::new("eer", "Equal error rates against the other people's histograms", headings)
        .with_rows(present.map(create_row)))
}

/// A window's score under each choice of sensors and each rule.
fn score_window(
    window: &Histograms,
    soft: &ClassifierSet,
    characterization: &Characterization,
    votes: &Votes,
) -> [[f32; 3]; 3] {
    let ratios = soft.compute_log_ratios(window);
    MODALITY_SETS.map(|(_, modalities)| {
        let used =
            |sensor: usize| METRICS.get(sensor).is_some_and(|metric| modalities[metric.modality as usize]);
        let list_decided = || {
            (0..METRICS.len())
                .filter(|&sensor| used(sensor))
                .filter_map(|sensor| Some((ratios[sensor]?, window[sensor][0])))
        };
        [
            characterization.fuse_votes(votes, used).unwrap_or(0.0),
            list_decided().map(|(ratio, _)| ratio).sum(),
            list_decided().map(|(ratio, events)| ratio / events).sum(),
        ]
    })
}
