//! The mouse sensor of population models from release 0.1.0: a learned distance between feature moments.
//! Later models have [`super::dynamics`] in its place.

mod expectation;
mod table;

pub(super) use table::SHAPE;

use crate::sensor::layer::{Layer, dot, normalize};
use crate::sensor::{Matcher, Sensor};
use crate::{Error, Modality, Population, Shape, Table, gesture::Gesture};
use expectation::{Distribution, Expectations, INPUT_COUNT};
use std::sync::Arc;

/// Its name in profiles and in the population model.
pub const NAME: &str = "mouse-comparer";
/// The number of outputs of each linear layer.
const OUTPUT_COUNT: usize = 32;
/// It abstains on a profile with fewer strokes.
const MIN_OWNER_STROKE_COUNT: f32 = 5.0;
/// The score of a segment with fewer strokes is not recorded.
const MIN_REVIEW_STROKE_COUNT: f32 = 15.0;
/// The threshold is 0 until more segments than this have a recorded score.
const MIN_REVIEW_COUNT: f32 = 5.0;
/// Recorded scores are divided by this, to be near 1 like the table's other sums.
const SCORE_SCALE: f32 = 16.0;

struct MouseComparer {
    distributions: Vec<Distribution>,
    reliability_weights: Vec<f32>,
    deviation_weights: Vec<f32>,
    projection: Layer<INPUT_COUNT, OUTPUT_COUNT>,
    projection_weights: Vec<f32>,
    embedding: Layer<INPUT_COUNT, OUTPUT_COUNT>,
    /// The weight and the zero point of the cosine between the two embeddings.
    cosine_weights: Vec<f32>,
}

/// Loads the sensor. The default wasm leaves it out, since only a population model of release 0.1.0 has it.
pub fn build(name: &'static str, population: &Population) -> Result<Arc<dyn Sensor>, Error> {
    let distributions = population.get_part(name, "spreads", INPUT_COUNT * 4)?;
    Ok(Arc::new(MouseComparer {
        distributions: distributions.as_chunks().0.iter().copied().map(Distribution::from_numbers).collect(),
        reliability_weights: population.get_part(name, "credit", INPUT_COUNT)?,
        deviation_weights: population.get_part(name, "cost", INPUT_COUNT)?,
        projection: Layer::load(population, name, "blend")?,
        projection_weights: population.get_part(name, "blend-cost", OUTPUT_COUNT)?,
        embedding: Layer::load(population, name, "style")?,
        cosine_weights: population.get_part(name, "style-line", 2)?,
    }))
}

impl MouseComparer {
    /// The window's log-likelihood ratio, and its mean reliability from 0 to 1.
    fn score_window(&self, expectations: &Expectations, window: &Table) -> (f32, f32) {
        let comparison = expectations.compare_window(&self.distributions, window);
        let mut projected = [0.0; OUTPUT_COUNT];
        self.projection.add_to(&mut projected, &comparison.deviation);
        let penalty = compute_penalty(&comparison.deviation, &self.deviation_weights)
            + compute_penalty(&projected, &self.projection_weights);
        let cosine = dot(&self.embed_moments(&comparison.owner), &self.embed_moments(&comparison.window));
        let reliability = comparison.reliability.iter().sum::<f32>() / INPUT_COUNT as f32;
        let similarity = reliability * self.cosine_weights[0] * (cosine - self.cosine_weights[1]);
        (dot(&comparison.reliability, &self.reliability_weights) - penalty + similarity, reliability)
    }

    fn embed_moments(&self, moments: &[f32; INPUT_COUNT]) -> [f32; OUTPUT_COUNT] {
        let mut embedding = [0.0; OUTPUT_COUNT];
        self.embedding.add_to(&mut embedding, moments);
        normalize(&mut embedding);
        embedding
    }
}

/// The Cauchy loss of `deviations`, which limits the influence of one outlier.
fn compute_penalty(deviations: &[f32], weights: &[f32]) -> f32 {
    deviations
        .iter()
        .zip(weights)
        .map(|(value, weight)| libm::logf(1.0 + value * value) * weight * weight)
        .sum()
}

impl Sensor for MouseComparer {
    fn get_shape(&self) -> Shape {
        SHAPE
    }

    fn count_gesture(&self, gesture: &Gesture, table: &mut Table) {
        table::count_gesture(gesture, table);
    }

    fn close_segment(&self, table: &mut Table) {
        table::close_segment(table);
    }

    fn review_segment(&self, owner: &Table, segment: &mut Table) {
        if owner.sample_count >= Modality::Mouse.get_min_sample_count()
            && segment.sample_count >= MIN_REVIEW_STROKE_COUNT
        {
            let (score, reliability) =
                self.score_window(&Expectations::new(&self.distributions, owner), segment);
            let score = score / reliability.max(0.01) / SCORE_SCALE;
            segment.record_sample(table::REVIEWS, &[score, score * score]);
        }
    }

    fn create_matcher(self: Arc<Self>, owner: &Table) -> Box<dyn Matcher> {
        Box::new(ComparerMatcher {
            expectations: (owner.sample_count >= MIN_OWNER_STROKE_COUNT)
                .then(|| Expectations::new(&self.distributions, owner)),
            threshold: compute_threshold(owner.get_cell(table::REVIEWS)),
            network: self,
        })
    }
}

/// On a site unlike the training data, everybody scores high against everybody. The threshold therefore moves from 0
/// toward two standard deviations under the mean of the owner's recorded scores in `reviews`.
fn compute_threshold(reviews: &[f32]) -> f32 {
    let count = reviews[0];
    if count <= MIN_REVIEW_COUNT {
        return 0.0;
    }
    let mean = reviews[1] / count;
    let deviation = (reviews[2] / count - mean * mean).max(0.0).sqrt();
    let reliability = (count - MIN_REVIEW_COUNT) / (count + 3.0 * MIN_REVIEW_COUNT);
    (mean - 2.0 * deviation).max(0.0) * reliability * SCORE_SCALE
}

struct ComparerMatcher {
    network: Arc<MouseComparer>,
    expectations: Option<Expectations>,
    threshold: f32,
}

impl Matcher for ComparerMatcher {
    fn score_window(&self, window: &Table) -> Option<f32> {
        let expectations = self.expectations.as_ref().filter(|_| window.sample_count > 0.0)?;
        let (score, reliability) = self.network.score_window(expectations, window);
        Some(score - self.threshold * reliability)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_reviews(count: f32, mean: f32, deviation: f32) -> [f32; 3] {
        [count, count * mean, count * (mean * mean + deviation * deviation)]
    }

    #[test]
    fn the_threshold_rises_only_after_many_scores_well_above_it() {
        assert_eq!(compute_threshold(&create_reviews(5.0, 2.0, 0.5)), 0.0);
        assert_eq!(compute_threshold(&create_reviews(100.0, 2.0, 1.5)), 0.0);
        assert_eq!(compute_threshold(&create_reviews(25.0, 2.0, 0.5)), 0.5 * SCORE_SCALE);
    }
}
