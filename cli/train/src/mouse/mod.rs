//! Fits the mouse sensor and its calibration.

mod augmentation;
mod decomposition;
mod plda;
mod session;
mod statistics;
#[cfg(test)]
mod tests;

pub use session::{MIN_STROKE_COUNT, Pointer};

use crate::calibration::{self, Candidates, Contribution, Trial};
use crate::{Run, backgrounds, rng::SeededRng};
use anyhow::Result;
use augmentation::Device;
use rayon::prelude::*;
use session::{Session, append_events};
use statistics::PersonTables;
use stillyou::sensor::mouse::comparer;
use stillyou::{Event, Modality, Models, Population};

/// There are too few people to hold any out of the model, so it is calibrated by cross-validation.
const FOLD_COUNT: usize = 4;
/// The number of enrollments in each fold.
const ENROLLMENT_COUNT: usize = 200;
/// The lengths in strokes of the windows that are tried against each enrollment.
const WINDOW_LENGTHS: [usize; 8] = [5, 5, 10, 15, 20, 40, 80, 200];

/// The number of steps that [`fit_mouse`] adds to the progress bar.
pub fn count_steps(run: &Run) -> usize {
    FOLD_COUNT * count_enrollments(run)
}

fn count_enrollments(run: &Run) -> usize {
    run.scale_step_count(ENROLLMENT_COUNT).max(20)
}

/// Fits the backgrounds, the sensor and the calibration. `pointers` must be sorted by site.
pub fn fit_mouse(
    pointers: &[Pointer],
    models: &Models,
    run: &Run,
    population: &mut Population,
) -> Result<Vec<Contribution>> {
    remove_comparer(population);
    backgrounds::fit_histograms(Modality::Mouse, pointers.iter().map(Pointer::join_sessions), population);
    let count_person =
        |(index, pointer)| PersonTables::new(pointer, &mut SeededRng::new(run.seed, "mouse devices", index));
    let tables: Vec<PersonTables> = pointers.par_iter().enumerate().map(count_person).collect();

    let mut trials = Vec::new();
    for fold in 0..FOLD_COUNT {
        let training = tables.iter().enumerate().filter(|(index, _)| index % FOLD_COUNT != fold);
        plda::fit_model(&training.map(|(_, person)| person).collect::<Vec<_>>(), population)?;
        let candidates = Candidates::new(Modality::Mouse, models, population)?;
        let held_out: Vec<&Pointer> = pointers.iter().skip(fold).step_by(FOLD_COUNT).collect();
        trials.par_extend((0..count_enrollments(run)).into_par_iter().flat_map_iter(|index| {
            run.bar.inc(1);
            draw_trials(
                &candidates,
                &held_out,
                &mut SeededRng::new(run.seed, "mouse trials", index * FOLD_COUNT + fold),
            )
        }));
    }
    plda::fit_model(&tables.iter().collect::<Vec<_>>(), population)?;
    calibration::fit_fusion(&Candidates::new(Modality::Mouse, models, population)?, &trials, population)
}

/// Removes the mouse sensor of a model from release 0.1.0, which would otherwise count the same evidence again.
fn remove_comparer(population: &mut Population) {
    let names =
        population.iter_parts().filter_map(|(name, _)| name.strip_prefix(comparer::NAME)?.strip_prefix('.'));
    for part in names.map(String::from).collect::<Vec<_>>() {
        population.remove(comparer::NAME, &part);
    }
}

/// Enrolls one of `people`, and tries windows from another of their sessions and from other people of their site,
/// all on one device.
fn draw_trials(candidates: &Candidates, people: &[&Pointer], rng: &mut SeededRng) -> Vec<Trial> {
    let owner_index = draw_person(people, rng);
    let owner = people[owner_index];
    let mut intruders: Vec<&Pointer> =
        people.iter().copied().filter(|&other| !std::ptr::eq(other, owner)).collect();
    if intruders.iter().any(|other| other.site == owner.site) {
        intruders.retain(|other| other.site == owner.site);
    }
    let device =
        if rng.draw_bool(0.5) { Device::ORIGINAL } else { Device::draw_random(rng.draw_bool(0.2), rng) };
    // Click times are missing from the profile, from the windows, or from both.
    let [profile_device, window_device] =
        [(); 2].map(|()| Device { is_tapping: rng.draw_bool(0.12), ..device });

    let probe_index = rng.draw_index(owner.sessions.len());
    let (mut enrollment, mut remaining_count) = (Vec::new(), rng.draw_log_uniform(60.0..3_000.0));
    for session in owner.sessions[probe_index + 1..].iter().chain(&owner.sessions[..probe_index]) {
        if remaining_count > 0 {
            append_events(&mut enrollment, draw_window(session, remaining_count, rng));
            remaining_count = remaining_count.saturating_sub(session.count_strokes());
        }
    }
    let enrolled_owner = candidates.enroll_owner(owner_index, profile_device.report_events(&enrollment));
    let mut trials = Vec::new();
    for length in WINDOW_LENGTHS {
        let intruder = *rng.draw_item(&intruders);
        let sessions = [(&owner.sessions[probe_index], true), (rng.draw_item(&intruder.sessions), false)];
        // Both windows have one length, so that the length says nothing about the label.
        let length = sessions.iter().fold(length, |length, (session, _)| length.min(session.count_strokes()));
        trials.extend(sessions.map(|(session, is_owner)| {
            enrolled_owner
                .create_trial(window_device.report_events(draw_window(session, length, rng)), is_owner)
        }));
    }
    trials
}

/// The index of one of `people`, drawn in proportion to their strokes up to a limit.
fn draw_person(people: &[&Pointer], rng: &mut SeededRng) -> usize {
    loop {
        let index = rng.draw_index(people.len());
        if rng.draw_bool(people[index].count_strokes() as f32 / 2_000.0) {
            return index;
        }
    }
}

/// The events of at most `stroke_count` consecutive strokes of `session`.
fn draw_window<'a>(session: &'a Session, stroke_count: usize, rng: &mut SeededRng) -> &'a [Event] {
    let stroke_count = stroke_count.min(session.count_strokes());
    let start = rng.draw_index(session.count_strokes() - stroke_count + 1);
    session.get_events(start..start + stroke_count)
}
