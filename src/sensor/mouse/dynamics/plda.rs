//! Probabilistic linear discriminant analysis of one group.
//!
//! Each coordinate of a table is the sum of a cohort's mean, a person's offset, a session's offset, and noise whose
//! variance falls with the number of strokes. The session's offset is the same for all strokes of a window, so the
//! evidence of a long window saturates, and a profile of one session remains uncertain.

use super::projection::{Baseline, Observation, Projection, add_scaled, multiply_elements};
use super::table::Group;
use super::{load_exponentials, load_part};
use crate::sensor::layer::dot;
use crate::{Error, MIN_STORED_COUNT, Population, Table};

/// A profile is taken to have seen one more session with every this many strokes.
const STROKES_PER_SESSION: f32 = 600.0;
/// The degrees of freedom of the multivariate t distribution of a window, which tolerates an unusual task.
const DEGREES_OF_FREEDOM: f32 = 10.0;
/// Where the owner's squared distance from the cohort exceeds this many variances, the excess is attributed to
/// something that an intruder shares, such as the app's layout or a touchpad.
const MAX_PERSONAL_DISTANCE: f32 = 3.0;

/// The model of one group.
pub struct GroupModel {
    group: &'static Group,
    baseline: Baseline,
    projection: Projection,
    /// The whitened means of people who share a task and a kind of channel, one after another.
    cohorts: Vec<f32>,
    /// For each coordinate: between people, between sessions, and between strokes.
    variances: [Vec<f32>; 3],
}

/// The owner's whitened observation, relative to the nearest cohort.
pub struct OwnerModel {
    observation: Observation,
    cohort: Vec<f32>,
}

impl GroupModel {
    pub fn load(population: &Population, group: &'static Group, cohort_count: usize) -> Result<Self, Error> {
        let dimension = group.get_dimension();
        let load_variances =
            |part| load_exponentials(population, group, part, dimension + group.factor_count);
        Ok(Self {
            group,
            baseline: Baseline::load(population, group)?,
            projection: Projection::load(population, group)?,
            cohorts: load_part(population, group, "cohorts", cohort_count * dimension)?,
            variances: [load_variances("people")?, load_variances("sessions")?, load_variances("strokes")?],
        })
    }

    fn observe_table(&self, table: &Table, min_count: f32) -> Option<Observation> {
        let mut observation = self.baseline.measure_deviations(self.group, table, min_count)?;
        self.projection.whiten_values(&mut observation.values);
        Some(observation)
    }

    /// `None` if `table` has nothing of this group. Cells too rare to be stored are ignored.
    pub fn enroll_owner(&self, table: &Table) -> Option<OwnerModel> {
        let mut observation = self.observe_table(table, MIN_STORED_COUNT)?;
        let (mut cohort, mut min_distance) = (&self.cohorts[..0], f32::INFINITY);
        for candidate in self.cohorts.chunks(observation.values.len()) {
            let mut offsets = observation.values.clone();
            add_scaled(&mut offsets, candidate, -1.0);
            let mut offsets = self.projection.separate_factors(&offsets, &observation.mask);
            for (index, offset) in offsets.iter_mut().enumerate() {
                *offset /= (self.variances[0][index] + self.compute_owner_error(index, &observation)).sqrt();
            }
            let distance = dot(&offsets, &offsets);
            if distance < min_distance {
                (cohort, min_distance) = (candidate, distance);
            }
        }
        add_scaled(&mut observation.values, cohort, -1.0);
        Some(OwnerModel { observation, cohort: cohort.to_vec() })
    }

    /// The variance of a profile's coordinate at `index` about the owner's true mean.
    fn compute_owner_error(&self, index: usize, owner: &Observation) -> f32 {
        let [_, sessions, strokes] = &self.variances;
        sessions[index] / (1.0 + owner.stroke_count / STROKES_PER_SESSION)
            + strokes[index] / owner.stroke_count
    }

    /// The weighted log-likelihood ratio of the owner against another member of the cohort, over the values that
    /// both `owner` and `window` have.
    pub fn score_window(&self, owner: &OwnerModel, window: &Table) -> Option<f32> {
        let Observation { mut values, mut mask, stroke_count } = self.observe_table(window, 0.5)?;
        add_scaled(&mut values, &owner.cohort, -1.0);
        multiply_elements(&mut mask, &owner.observation.mask);
        let observed = self.projection.separate_factors(&values, &mask);
        let enrolled = self.projection.separate_factors(&owner.observation.values, &mask);

        let [people, sessions, strokes] = &self.variances;
        let (mut owner_distance, mut intruder_distance) = (DEGREES_OF_FREEDOM, DEGREES_OF_FREEDOM);
        let (mut degrees, mut log_determinant) = (DEGREES_OF_FREEDOM, 0.0);
        for (index, (observed, enrolled)) in observed.into_iter().zip(enrolled).enumerate() {
            if mask.get(index) == Some(&0.0) {
                continue;
            }
            let (personal, error) = (people[index], self.compute_owner_error(index, &owner.observation));
            let shared = (enrolled * enrolled - MAX_PERSONAL_DISTANCE * (personal + error)).max(0.0);
            let [owner_gain, intruder_gain] =
                [shared + personal, shared].map(|covariance| covariance / (shared + personal + error));
            let noise = sessions[index] + strokes[index] / stroke_count;
            let owner_variance = noise + owner_gain * error;
            let intruder_variance = noise + personal + intruder_gain * (personal + error);
            let [owner_residual, intruder_residual] =
                [owner_gain, intruder_gain].map(|gain| observed - gain * enrolled);
            owner_distance += owner_residual * owner_residual / owner_variance;
            intruder_distance += intruder_residual * intruder_residual / intruder_variance;
            log_determinant += libm::logf(intruder_variance / owner_variance);
            degrees += 1.0;
        }
        let log_ratio = 0.5 * (degrees * libm::logf(intruder_distance / owner_distance) + log_determinant);
        mask.contains(&1.0).then_some(self.group.weight * log_ratio)
    }
}
