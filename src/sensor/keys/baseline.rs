//! The groups that presses fall in, and the population's mean timings for each.

use super::timing::{CLASSES, TIMINGS, Timing, classify_key, to_lanes};
use crate::{Code, Error, Population};
use wide::f32x8;

/// The owner of the baseline's parts in the population model.
pub const NAME: &str = "timing";
/// The part with [`TIMINGS`] means for each group below [`FIRST_DIGRAPH_GROUP`].
pub const MEANS_PART: &str = "means";
/// The part with each digraph's offsets from [`Baseline::get_prior_mean`]. Most are 0, which compresses well.
pub const OFFSETS_PART: &str = "digraph-offsets";

/// A press has a group at each level: kind of key, key, previous key, finger pair and digraph.
pub const LEVELS: usize = 5;
/// Letters, Space and all other keys.
pub const KINDS: usize = 3;
const FINGERS: usize = 12;
/// The number of pairs of key classes.
pub const DIGRAPHS: usize = CLASSES * CLASSES;
/// The index of the first group of the last level.
pub const FIRST_DIGRAPH_GROUP: usize = KINDS + 2 * CLASSES + FINGERS * FINGERS;
/// The number of groups at all levels.
pub const GROUPS: usize = FIRST_DIGRAPH_GROUP + DIGRAPHS;

/// The population's mean timings for each group.
pub struct Baseline {
    means: Vec<f32>,
    fingers: [usize; CLASSES],
}

impl Baseline {
    /// From [`TIMINGS`] means for each group.
    pub fn new(means: Vec<f32>) -> Self {
        let mut fingers = [FINGERS - 1; CLASSES];
        for code in Code::iter_all() {
            let fallback = if code == Code::BACKSPACE { 9 } else { 10 + usize::from(!code.is_digit()) };
            fingers[classify_key(code)] = code.get_finger().map_or(fallback, |finger| finger as usize);
        }
        Self { means, fingers }
    }

    /// Loads it from a population model, which holds either offsets or the means of all groups.
    pub fn load(population: &Population) -> Result<Self, Error> {
        let Ok(offsets) = population.get_part(NAME, OFFSETS_PART, DIGRAPHS * TIMINGS) else {
            return population.get_part(NAME, MEANS_PART, GROUPS * TIMINGS).map(Self::new);
        };
        let mut baseline = Self::new(population.get_part(NAME, MEANS_PART, FIRST_DIGRAPH_GROUP * TIMINGS)?);
        for (index, offset) in offsets.into_iter().enumerate() {
            baseline.means.push(baseline.get_prior_mean(index / TIMINGS, index % TIMINGS) + offset);
        }
        Ok(baseline)
    }

    /// The mean of one timing of `digraph` as its key predicts it, or the previous key for the previous hold.
    pub fn get_prior_mean(&self, digraph: usize, timing_index: usize) -> f32 {
        let [_, key, previous_key, ..] = self.get_groups(digraph);
        self.means[if timing_index == 1 { previous_key } else { key } * TIMINGS + timing_index]
    }

    /// The group of `digraph` at each level.
    #[inline]
    pub fn get_groups(&self, digraph: usize) -> [usize; LEVELS] {
        let (previous_key, key) = (digraph / CLASSES, digraph % CLASSES);
        [
            usize::from(key >= 26) + usize::from(key >= 27),
            KINDS + key,
            KINDS + CLASSES + previous_key,
            KINDS + 2 * CLASSES + self.fingers[previous_key] * FINGERS + self.fingers[key],
            FIRST_DIGRAPH_GROUP + digraph,
        ]
    }

    /// The population's mean in `group`.
    #[inline]
    pub fn get_mean(&self, group: usize) -> f32x8 {
        to_lanes(&self.means[group * TIMINGS..][..TIMINGS])
    }

    /// The difference between `timing` and the population's mean for its digraph.
    #[inline]
    pub fn compute_residual(&self, timing: &Timing) -> f32x8 {
        (timing.values - self.get_mean(FIRST_DIGRAPH_GROUP + timing.get_digraph())) * timing.known
    }
}
