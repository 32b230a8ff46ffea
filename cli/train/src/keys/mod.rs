//! Fits everything that concerns typing.

mod baseline;
mod channel;
mod comparer;
mod copying;
mod encoder;
mod episode;
mod neighbors;
mod press_network;
mod sequence;
#[cfg(test)]
mod tests;
mod variation;

pub use sequence::{KeySequence, Typist};

use crate::calibration::{self, Candidates, Contribution, Trial};
use crate::{Run, backgrounds, rng::SeededRng};
use anyhow::Result;
use episode::{AugmentationRates, TypistPool};
use rayon::prelude::*;
use stillyou::sensor::keys::{baseline::Baseline, choices};
use stillyou::{Modality, Models, Population};

const COMPARER_STEPS: usize = 46_000;
const ENCODER_STEPS: usize = 32_000;
/// The number of enrollments that the calibration is fitted on.
const CALIBRATION_EPISODES: usize = 2_500;
/// One person in this many is held out from the networks, for the calibration.
const HOLD_OUT_PERIOD: usize = 7;

/// The number of steps that [`fit_sensors`] counts.
pub fn count_steps(run: &Run) -> usize {
    run.scale_step_count(COMPARER_STEPS)
        + run.scale_step_count(ENCODER_STEPS)
        + count_calibration_episodes(run)
}

fn count_calibration_episodes(run: &Run) -> usize {
    run.scale_step_count(CALIBRATION_EPISODES).clamp(40, CALIBRATION_EPISODES)
}

/// Splits `typists` into the training people and the held-out ones.
fn split_typists(typists: Vec<Typist>) -> [Vec<Typist>; 2] {
    let mut parts = [Vec::new(), Vec::new()];
    for (index, typist) in typists.into_iter().enumerate() {
        parts[usize::from(index % HOLD_OUT_PERIOD == 0)].push(typist);
    }
    parts
}

/// Fits the backgrounds, the baseline and the calibration, and fine-tunes both networks of `models`.
pub fn fit_sensors(
    typists: Vec<Typist>,
    models: &Models,
    run: &Run,
    population: &mut Population,
) -> Result<Vec<Contribution>> {
    backgrounds::fit_histograms(
        Modality::Keys,
        typists.iter().map(|typist| typist.sequence.to_events()),
        population,
    );
    let [training, held_out] = split_typists(typists);
    let baseline = baseline::fit_baseline(&training, population)?;

    let (comparer, encoder) = (comparer::Comparer::new(run.seed)?, encoder::Encoder::new(run.seed)?);
    comparer.import_weights(&models.population)?;
    encoder.weights.import_parts(&models.population)?;
    let typist_pool = TypistPool::new(&training, &baseline);
    let (comparer_result, encoder_result) = rayon::join(
        || {
            comparer.fit_weights(
                &typist_pool,
                &baseline,
                run.scale_step_count(COMPARER_STEPS),
                run.seed,
                run.bar,
            )
        },
        || encoder.fit_weights(&training, &baseline, run.scale_step_count(ENCODER_STEPS), run.seed, run.bar),
    );
    comparer_result.and(encoder_result)?;
    comparer.weights.export_parts(population)?;
    encoder.weights.export_parts(population)?;
    calibration::set_identity_calibration(choices::NAME, population);
    calibrate_sensors(&held_out, models, run, population)
}

/// Fits the calibration on people that the networks never saw.
fn calibrate_sensors(
    held_out: &[Typist],
    models: &Models,
    run: &Run,
    population: &mut Population,
) -> Result<Vec<Contribution>> {
    // The likelihood ratios are calibrated for this mix, in which most intruders are at the owner's keyboard.
    let rates = AugmentationRates {
        day_shift: 0.5,
        copying: 0.2,
        form: 0.02,
        same_keyboard: 0.8,
        keyboard_offsets: 0.3,
        same_speed: 0.3,
        script: 0.0,
        degraded_channel: 0.2,
    };
    let typist_pool = TypistPool::new(held_out, &Baseline::load(population)?);
    let candidates = Candidates::new(Modality::Keys, models, population)?;
    let draw_trials = |index: usize| {
        let (rng, owner_index) = (&mut SeededRng::new(run.seed, "key trials", index), index % held_out.len());
        let episode =
            typist_pool.draw_episode(owner_index, [rng.draw_log_uniform(230.0..4_000.0), 400], rates, rng);
        let enrolled_owner = candidates.enroll_owner(owner_index, channel::join_events(&episode.enrollment));
        let draw_pair = |_| {
            let length = rng.draw_log_uniform(6.0..300.0);
            let [own, other] =
                [episode.draw_owner_window(length, rng), episode.draw_intruder_window(length, rng)];
            [
                enrolled_owner.create_trial(own.to_events(), true),
                enrolled_owner.create_trial(other.to_events(), false),
            ]
        };
        run.bar.inc(1);
        (0..6).flat_map(draw_pair).collect::<Vec<Trial>>()
    };
    let trials: Vec<Trial> =
        (0..count_calibration_episodes(run)).into_par_iter().flat_map_iter(draw_trials).collect();
    calibration::fit_with_fallback(&candidates, trials, population)
}
