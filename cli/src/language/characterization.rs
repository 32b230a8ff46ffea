//! Fits the characterization data of Fridman's sensors: impostor windows, and the mean false reject rate.

use anyhow::Result;
use rayon::prelude::*;
use stillyou::papers::fridman::{histogram::METRICS, stylometry};
use stillyou::papers::language::{CharacterizationSet, Pack};
use stillyou::{Modality, Models};

use super::narrow_counts;
use crate::eval::fridman::shipped::SensorTrials;
use crate::eval::{Subject, slicing, stats};

/// The number of people whose windows the false accept rate is measured on.
const IMPOSTOR_COUNT: usize = 48;
/// The window that the sensors decide on.
const WINDOW_S: u32 = 30;

/// Sets the controls, and stylometry's threshold. `texts` are those of writers outside the background.
pub fn fit_characterizations(
    pack: &mut Pack,
    models: &Models,
    people: [&[Subject]; 2],
    texts: &[Vec<f32>],
) -> Result<()> {
    let models = Models { language: Some(pack.clone().into()), ..models.clone() };
    let windows = [slicing::find_typing_windows, slicing::find_mouse_windows];
    let fit_metric = |name, modality: Modality| -> Result<CharacterizationSet> {
        let sensor_trials = SensorTrials::new(&models, name, people[modality as usize], |events| {
            windows[modality as usize](events, WINDOW_S)
        })?;
        let first_windows = sensor_trials.windows.iter().filter_map(|windows| windows.first());
        let impostor_windows =
            first_windows.take(IMPOSTOR_COUNT).map(|window| narrow_counts(window.0[0].get_cell(0))).collect();
        Ok(CharacterizationSet {
            impostor_windows,
            population_frr: compute_reject_rate(&sensor_trials.score_trials().genuine, 0.0),
        })
    };
    let histograms = METRICS.par_iter().map(|metric| fit_metric(metric.name, metric.modality));
    let histograms: Vec<_> = histograms.collect::<Result<_>>()?;
    let [characterizations @ .., text_characterization] = &mut pack.characterizations;
    characterizations.clone_from_slice(&histograms);

    let typists = people[Modality::Keys as usize];
    let trials = SensorTrials::new(&models, stylometry::NAME, typists, |events| {
        slicing::find_typing_windows(events, 3 * WINDOW_S)
    })?
    .score_trials();
    pack.style.threshold = trials.find_threshold();
    *text_characterization = CharacterizationSet {
        impostor_windows: texts.iter().take(IMPOSTOR_COUNT / 2).map(|counts| narrow_counts(counts)).collect(),
        population_frr: compute_reject_rate(&trials.genuine, pack.style.threshold),
    };
    Ok(())
}

/// The fraction of decisions that reject, or 0.5 if there are none.
fn compute_reject_rate(evidence: &[Option<f32>], threshold: f32) -> f32 {
    let fraction = stats::compute_fraction(evidence.iter().flatten().map(|&evidence| evidence <= threshold));
    if fraction.is_nan() { 0.5 } else { fraction as f32 }
}
