//! The mouse sensor: a generative model of how mean features vary between people, sessions and strokes.

mod kinematics;
mod plda;
mod projection;
mod table;

pub use projection::{Baseline, Observation, Projection};
pub use table::{CELL_SUM_COUNT, GROUPS, Group, SHAPE, count_gesture};

use super::comparer;
use crate::sensor::{Matcher, Sensor};
use crate::{Error, MIN_STORED_COUNT, Modality, Population, Shape, Table, Variant, gesture::Gesture};
use plda::{GroupModel, OwnerModel};
use std::sync::Arc;

/// Its name in profiles and in the population model.
pub const NAME: &str = "mouse-dynamics";
/// The part of the population model that holds the number of cohorts.
pub const COHORT_COUNT_PART: &str = "cohort-count";

/// It abstains on a profile with fewer strokes.
const MIN_OWNER_STROKE_COUNT: f32 = 5.0;
/// Until its own table has this many strokes, a larger table of the mouse comparer is matched against instead.
const MAX_FALLBACK_STROKE_COUNT: f32 = 600.0;
/// The score of a segment with fewer strokes is not recorded.
const MIN_REVIEW_STROKE_COUNT: f32 = 15.0;
/// On free work, most owners' mean normalized score is under this. A normalized score is a window's score over the
/// square root of its stroke count.
const MAX_USUAL_SCORE: f32 = 2.2;
/// The fraction of the excess over [`MAX_USUAL_SCORE`] that is subtracted from normalized scores.
const EXCESS_SCORE_WEIGHT: f32 = 0.8;

struct MouseDynamics(Vec<GroupModel>);

struct DynamicsMatcher {
    sensor: Arc<MouseDynamics>,
    owner_models: Vec<Option<OwnerModel>>,
    /// The normalized score that counts as no evidence.
    threshold: f32,
}

pub(crate) fn build(name: &'static str, population: &Population) -> Result<Arc<dyn Sensor>, Error> {
    let cohort_count = population.get_part(name, COHORT_COUNT_PART, 1)?[0] as usize;
    let mut models = Vec::new();
    for group in &GROUPS {
        models.push(GroupModel::load(population, group, cohort_count)?);
    }
    Ok(Arc::new(MouseDynamics(models)))
}

/// The name of `part` of `group` in the population model, under [`NAME`].
pub fn get_part_name(group: &Group, part: &str) -> String {
    [group.name, "-", part].concat()
}

fn load_part(population: &Population, group: &Group, part: &str, length: usize) -> Result<Vec<f32>, Error> {
    population.get_part(NAME, &get_part_name(group, part), length)
}

/// Loads positive numbers that are stored as their logarithms.
fn load_exponentials(
    population: &Population,
    group: &Group,
    part: &str,
    length: usize,
) -> Result<Vec<f32>, Error> {
    let mut values = load_part(population, group, part, length)?;
    values.iter_mut().for_each(|value| *value = libm::expf(*value));
    Ok(values)
}

impl MouseDynamics {
    fn enroll_owner(&self, owner: &Table) -> Vec<Option<OwnerModel>> {
        let models = if owner.sample_count >= MIN_OWNER_STROKE_COUNT { &self.0[..] } else { &[] };
        models.iter().map(|model| model.enroll_owner(owner)).collect()
    }

    /// The sum of the groups' log-likelihood ratios, or `None` if no group is in both `owner_models` and `window`.
    fn score_window(&self, owner_models: &[Option<OwnerModel>], window: &Table) -> Option<f32> {
        let groups = self.0.iter().zip(owner_models).filter(|_| window.sample_count > 0.0);
        groups
            .filter_map(|(model, owner)| model.score_window(owner.as_ref()?, window))
            .reduce(|sum, score| sum + score)
    }
}

impl Sensor for MouseDynamics {
    fn get_shape(&self) -> Shape {
        SHAPE
    }

    fn count_gesture(&self, gesture: &Gesture, table: &mut Table) {
        count_gesture(gesture, table);
    }

    fn derive_fallback_table(&self, variant: &Variant) -> Option<Table> {
        let stroke_count = variant.get_table(NAME).map_or(0.0, |table| table.sample_count);
        let comparer_table =
            variant.get_table(comparer::NAME).filter(|table| table.get_shape() == comparer::SHAPE)?;
        (stroke_count < comparer_table.sample_count.min(MAX_FALLBACK_STROKE_COUNT))
            .then(|| table::convert_comparer_table(comparer_table))
    }

    fn review_segment(&self, owner: &Table, segment: &mut Table) {
        if owner.sample_count >= Modality::Mouse.get_min_sample_count()
            && segment.sample_count >= MIN_REVIEW_STROKE_COUNT
            && let Some(score) = self.score_window(&self.enroll_owner(owner), segment)
        {
            segment.record_sample(table::OWN_SCORES, &[score / segment.sample_count.sqrt()]);
        }
    }

    fn create_matcher(self: Arc<Self>, owner: &Table) -> Box<dyn Matcher> {
        let threshold = compute_threshold(owner.get_cell(table::OWN_SCORES));
        Box::new(DynamicsMatcher { owner_models: self.enroll_owner(owner), threshold, sensor: self })
    }
}

/// Where an app's tasks are unlike the training data, all of its users resemble each other, and scores are too high
/// for owners and intruders alike. The part of the mean of `own_scores` above the usual level estimates by how much.
fn compute_threshold(own_scores: &[f32]) -> f32 {
    let (count, sum) = (own_scores[0], own_scores[1]);
    if count < MIN_STORED_COUNT {
        return 0.0;
    }
    EXCESS_SCORE_WEIGHT * (sum - count * MAX_USUAL_SCORE).max(0.0) / (count + 1.0)
}

impl Matcher for DynamicsMatcher {
    fn score_window(&self, window: &Table) -> Option<f32> {
        Some(
            self.sensor.score_window(&self.owner_models, window)?
                - self.threshold * window.sample_count.sqrt(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_threshold_rises_only_after_several_unusually_high_scores() {
        let get_threshold = |count: f32, mean: f32| compute_threshold(&[count, count * mean]);
        assert_eq!(get_threshold(2.0, 5.0), 0.0);
        assert_eq!(get_threshold(100.0, 2.0), 0.0);
        assert!((get_threshold(3.0, 4.2) - 1.2).abs() < 1e-4);
    }
}
