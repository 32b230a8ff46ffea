//! The mean decision as an intruder takes over, with the fusion centre summing over a window of its own.

use rayon::prelude::*;

use super::cohort::{self, PersonFolds};
use super::folds::{FOLD_COUNT, add_histograms};
use crate::eval::stats::compute_mean;
use crate::report::{Axis, Plot, Series};

const WINDOWS_S: [f32; 2] = [10.0, 100.0];
/// The number of decisions in one window length.
const STEPS_PER_WINDOW: i16 = 5;
/// The number of intruders for each owner.
const INTRUDER_COUNT: usize = 10;

/// The curve for one cohort, in the first rotation.
pub fn create_plot(people: &[PersonFolds]) -> Plot {
    let (classifier_sets, outcomes) =
        (cohort::train_classifiers(people, 0), cohort::run_cohort(people, &WINDOWS_S, None));
    let create_curve = |(seconds, outcome): (f32, &cohort::Outcome)| {
        let time_s = |step: i16| f32::from(step) * seconds / f32::from(STEPS_PER_WINDOW);
        let run_takeover = |owner: usize, intruder: usize| {
            let odds = |step| {
                // The owner's test fold ends at time 0, where the intruder's begins.
                let (from_s, to_s) = (time_s(step) - seconds, time_s(step));
                let mut window =
                    people[owner][FOLD_COUNT - 1].compute_histograms(from_s, to_s.min(0.0) - from_s);
                add_histograms(
                    &mut window,
                    &people[intruder][FOLD_COUNT - 1]
                        .compute_histograms(from_s.max(0.0), to_s - from_s.max(0.0)),
                    1.0,
                );
                outcome.owners[owner]
                    .characterization
                    .fuse_votes(&classifier_sets[owner].compute_votes(&window, None), |_| true)
            };
            let odds: Vec<_> = (1 - 2 * STEPS_PER_WINDOW..=3 * STEPS_PER_WINDOW).map(odds).collect();
            let sum_window =
                |window: &[Option<f32>]| window.iter().flatten().copied().reduce(|sum, odds| sum + odds);
            odds.windows(STEPS_PER_WINDOW as usize).map(sum_window).collect::<Vec<_>>()
        };
        let run_owner_takeovers = |owner| {
            (1..people.len().min(1 + INTRUDER_COUNT))
                .map(move |step| run_takeover(owner, (owner + step) % people.len()))
        };
        let runs: Vec<_> = (0..people.len()).into_par_iter().flat_map_iter(run_owner_takeovers).collect();
        let create_point = |(index, step): (usize, i16)| {
            let decisions =
                runs.iter().filter_map(|run| run[index]).map(|odds| if odds > 0.0 { 1.0 } else { -1.0 });
            (time_s(step).into(), compute_mean(decisions).into())
        };
        Series::new(
            format!("{seconds} s window"),
            (-STEPS_PER_WINDOW..=3 * STEPS_PER_WINDOW).enumerate().map(create_point),
        )
    };
    Plot::from_series(
        "takeover",
        "The mean decision around a takeover: 1 is the owner, −1 an intruder",
        Axis::new_linear("Since the takeover (s)"),
        Axis::new_linear("Mean decision"),
        WINDOWS_S.into_iter().zip(&outcomes).map(create_curve),
    )
}
