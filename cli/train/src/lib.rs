//! Fits the population model to people's traces, through the engine's own features.

mod backgrounds;
mod calibration;
mod corpus;
mod keys;
mod mouse;
mod muon;
mod regression;
mod rng;
mod tensor;
#[cfg(test)]
mod tests;
mod weights;

pub use calibration::Contribution;
pub use corpus::{Corpus, MIN_PRESS_COUNT};
pub use mouse::MIN_STROKE_COUNT;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use stillyou::{Models, Population};

/// Training makes and drops large tensors by the million, which the system's allocator pays for in page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// With fewer people who type, or who point, that side of the model is kept as it was.
pub const MIN_PERSON_COUNT: usize = 8;

/// One run of training.
pub struct Run<'a> {
    /// The same seed and people give the same model.
    pub seed: u64,
    /// How long to train, where 1 is as long as for the shipped model.
    pub effort: f32,
    /// Counts the steps.
    pub bar: &'a ProgressBar,
}

impl Run<'_> {
    fn scale_step_count(&self, full_step_count: usize) -> usize {
        (full_step_count as f32 * self.effort).ceil() as usize
    }
}

/// Fits what `corpus` has enough people for, and takes the rest from `models`. With a language pack there, the
/// contributions include the sensors that need one.
pub fn train(corpus: Corpus, models: &Models, run: &Run) -> Result<(Population, Vec<Contribution>)> {
    let sizes = corpus.count_people();
    let [fits_keys, fits_mouse] = sizes.map(|people| people >= MIN_PERSON_COUNT);
    ensure!(
        fits_keys || fits_mouse,
        "training needs {MIN_PERSON_COUNT} people with {MIN_PRESS_COUNT} key presses each, or with {MIN_STROKE_COUNT} mouse \
         strokes each, and there are {} and {}",
        sizes[0],
        sizes[1]
    );
    run.bar.set_length(
        (usize::from(fits_keys) * keys::count_steps(run) + usize::from(fits_mouse) * mouse::count_steps(run))
            as u64,
    );

    let (mut population, mut contributions) = (Population::clone(&models.population), Vec::new());
    if fits_mouse {
        contributions.extend(mouse::fit_mouse(&corpus.pointers, models, run, &mut population)?);
    }
    if fits_keys {
        contributions.splice(..0, keys::fit_sensors(corpus.typists, models, run, &mut population)?);
    }
    Ok((population, contributions))
}
