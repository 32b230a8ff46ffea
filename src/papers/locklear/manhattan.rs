//! Locklear's verifiers: the scaled Manhattan distance from a window's means to the owner's.

use super::burst::{self, BURST_FEATURE_COUNT, Feature};
use crate::gesture::Gesture;
use crate::papers::gesture::{Burst, BurstType};
use crate::papers::language::{Pack, is_english};
use crate::sensor::{Matcher, Sensor};
use crate::{Code, Error, Language, Modality, Shape, Table};
use std::sync::{Arc, LazyLock};

/// The minimum number of instances of a feature.
const MIN_INSTANCE_COUNT: f32 = 3.0;
/// A longer hold or digraph is an outlier.
const MAX_TIMING_MS: f32 = 500.0;
/// Sums are stored to a fixed precision, so timings are kept in a unit near their deviation.
const UNIT_MS: f32 = 20.0;
/// The unit of counts and ratios, for the same reason.
const UNIT: f32 = 0.1;
/// The mean absolute deviation is not additive, so it is estimated from the standard deviation. This is their
/// ratio for a normal variable.
const ABSOLUTE_PER_STANDARD: f32 = 0.797_884_6;
/// The lower bound of a feature's scale, as a fraction of its mean within-person deviation. Three instances,
/// or a coarse clock, can otherwise give a deviation of 0.
pub const MIN_RELATIVE_DEVIATION: f32 = 0.75;
const LETTER_COUNT: usize = 26;
/// The cell after a burst's features, which holds the number of words and of those that are English.
const WORD_CELL: usize = BURST_FEATURE_COUNT;

static NEEDS_ENGLISH: LazyLock<Vec<bool>> =
    LazyLock::new(|| Feature::list_all().iter().map(|feature| feature.needs_english).collect());

/// The feature set of one verifier. Each feature is a cell of count, sum and sum of squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeatureSet {
    /// The hold of each key, with the digits as one.
    Holds,
    /// The latency from press to press of each of the 676 pairs of letters.
    Digraphs,
    /// The 123 features of each burst of one type.
    Bursts(BurstType),
}

/// The verifiers that are fused, in the order of [`Pack::verifiers`].
pub const VERIFIERS: [(&str, FeatureSet); 4] = [
    ("holds", FeatureSet::Holds),
    ("digraphs", FeatureSet::Digraphs),
    ("pause-bursts", FeatureSet::Bursts(BurstType::PauseToPause)),
    ("revision-bursts", FeatureSet::Bursts(BurstType::CombinedRevision)),
];

impl FeatureSet {
    /// The number of features.
    pub fn count_features(self) -> usize {
        match self {
            Self::Holds => Code::COUNT,
            Self::Digraphs => LETTER_COUNT * LETTER_COUNT,
            Self::Bursts(_) => BURST_FEATURE_COUNT,
        }
    }

    /// The layout of its table.
    pub fn get_shape(self) -> Shape {
        Shape::new(Modality::Keys, self.count_features() + usize::from(matches!(self, Self::Bursts(_))), 3)
    }

    /// Adds a gesture to its table.
    pub fn count_gesture(self, gesture: &Gesture, pack: &Pack, table: &mut Table) {
        match (self, gesture) {
            (Self::Holds, Gesture::Press(press)) => {
                if let Some(hold_ms) = press.hold_ms.filter(|&ms| ms <= MAX_TIMING_MS) {
                    // The digits follow the letters.
                    let feature = if press.code.is_digit() { LETTER_COUNT } else { press.code.get_index() };
                    record_timing(table, feature, hold_ms);
                }
            }
            (Self::Digraphs, Gesture::Press(press)) if press.code.is_letter() => {
                if let Some(first) = press.previous[0].filter(|first| first.code.is_letter())
                    && let latency_ms @ ..=MAX_TIMING_MS = (press.down_ms - first.down_ms) as f32
                {
                    record_timing(
                        table,
                        first.code.get_index() * LETTER_COUNT + press.code.get_index(),
                        latency_ms,
                    );
                }
            }
            (Self::Bursts(kind), _)
                if let Some(burst) = gesture.get_derived::<Burst>()
                    && kind.includes_burst(burst) =>
            {
                let measured = burst::measure_burst(burst, pack);
                for (cell, feature) in measured.features.iter().enumerate() {
                    match feature.value {
                        Some(timing_ms) if feature.is_timing => record_timing(table, cell, timing_ms),
                        Some(value) => record_instance(table, cell, value / UNIT),
                        None => {}
                    }
                }
                table.record_sample(WORD_CELL, &[measured.words, measured.known_words]);
            }
            _ => {}
        }
    }

    /// The moments of the features in `table` that have enough instances and are meaningful in its language.
    pub fn compute_moments(self, table: &Table) -> impl Iterator<Item = Moments> {
        let is_foreign = matches!(self, Self::Bursts(_))
            && !is_english(table.get_cell(WORD_CELL)[2], table.get_cell(WORD_CELL)[1]);
        let (cells, _) = table.get_values().as_chunks();
        let is_usable = move |&(feature, cell): &(usize, &[f32; 3])| {
            cell[0] >= MIN_INSTANCE_COUNT && !(is_foreign && NEEDS_ENGLISH[feature])
        };
        cells[..self.count_features()].iter().enumerate().filter(is_usable).map(
            |(feature, &[count, sum, squares])| {
                let mean = sum / count;
                let variance = (squares - sum * mean).max(0.0) / (count - 1.0);
                Moments { feature, mean, deviation: ABSOLUTE_PER_STANDARD * variance.sqrt() }
            },
        )
    }
}

/// Adds one instance of a timing feature to `table`.
pub fn record_timing(table: &mut Table, feature: usize, timing_ms: f32) {
    record_instance(table, feature, timing_ms / UNIT_MS);
}

fn record_instance(table: &mut Table, feature: usize, value: f32) {
    table.record_sample(feature, &[value, value * value]);
}

/// The statistics of one feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moments {
    /// Its index.
    pub feature: usize,
    /// Its mean.
    pub mean: f32,
    /// Its mean absolute deviation.
    pub deviation: f32,
}

/// The owner's mean and scale of each feature that they have.
#[derive(Clone, Debug)]
pub struct Template(Vec<Option<(f32, f32)>>);

impl Template {
    /// A template of the features that have a minimum deviation, which keeps a near-constant feature from
    /// dominating.
    pub fn new(owner: impl IntoIterator<Item = Moments>, min_deviations: &[Option<f32>]) -> Self {
        let mut features = vec![None; min_deviations.len()];
        for Moments { feature, mean, deviation } in owner {
            features[feature] =
                min_deviations[feature].map(|min_deviation| (mean, deviation.max(min_deviation)));
        }
        Self(features)
    }

    /// The scaled distance, averaged over the features that both sides have. None if there are none.
    pub fn compute_distance(&self, window: impl IntoIterator<Item = Moments>) -> Option<f32> {
        let (mut sum, mut shared_count) = (0.0, 0.0);
        for moments in window {
            if let Some((mean, scale)) = self.0[moments.feature] {
                sum += (moments.mean - mean).abs() / scale;
                shared_count += 1.0;
            }
        }
        (shared_count > 0.0).then(|| sum / shared_count)
    }
}

struct Manhattan {
    language: Language,
    index: usize,
    feature_set: FeatureSet,
}

pub(crate) fn create_sensor(index: usize, language: &Language) -> Result<Arc<dyn Sensor>, Error> {
    let (language, feature_set) = (language.clone(), VERIFIERS[index].1);
    Language::ensure(language.verifiers[index].min_deviations.len() == feature_set.count_features())?;
    Ok(Arc::new(Manhattan { language, index, feature_set }))
}

impl Sensor for Manhattan {
    fn get_shape(&self) -> Shape {
        self.feature_set.get_shape()
    }

    fn count_gesture(&self, gesture: &Gesture, table: &mut Table) {
        self.feature_set.count_gesture(gesture, &self.language, table);
    }

    fn create_matcher(self: Arc<Self>, owner: &Table) -> Box<dyn Matcher> {
        let min_deviations = &self.language.verifiers[self.index].min_deviations;
        Box::new((self.feature_set, Template::new(self.feature_set.compute_moments(owner), min_deviations)))
    }
}

impl Matcher for (FeatureSet, Template) {
    fn score_window(&self, window: &Table) -> Option<f32> {
        self.1.compute_distance(self.0.compute_moments(window)).map(|distance| -distance)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::papers::gesture::{PauseRule, script};
    use crate::papers::language::Tagger;

    fn compute_moments(
        feature_set: FeatureSet,
        keys: impl IntoIterator<Item = (char, f32, f32)>,
    ) -> Vec<Moments> {
        let (pack, presses) =
            (Pack { tagger: Tagger::from_entries("go/VB"), ..Pack::default() }, script::create_presses(keys));
        let (mut table, bursts) =
            (Table::new(feature_set.get_shape()), script::parse_bursts(PauseRule::default(), &presses));
        for gesture in presses
            .iter()
            .map(Gesture::Press)
            .chain(bursts.iter().map(|burst| Gesture::Derived(Modality::Keys, burst)))
        {
            feature_set.count_gesture(&gesture, &pack, &mut table);
        }
        feature_set.compute_moments(&table).collect()
    }

    #[test]
    fn a_hold_needs_three_instances_of_at_most_500_ms_and_digits_are_one_key() {
        let holds = [('a', 60.0), ('a', 80.0), ('a', 100.0), ('b', 80.0), ('b', 80.0), ('b', 501.0)];
        let keys = holds.into_iter().chain("123".chars().map(|digit| (digit, 500.0)));
        let moments = compute_moments(FeatureSet::Holds, keys.map(|(key, hold_ms)| (key, 600.0, hold_ms)));
        let a = Moments { feature: 0, mean: 4.0, deviation: ABSOLUTE_PER_STANDARD };
        assert_eq!(moments, [a, Moments { feature: 26, mean: 25.0, deviation: 0.0 }]);
    }

    #[test]
    fn a_digraph_runs_from_press_to_press_and_has_the_same_rules() {
        let keys = [('b', 501.0, 50.0), ('c', 120.0, 50.0)].repeat(4);
        assert_eq!(
            compute_moments(FeatureSet::Digraphs, keys),
            [Moments { feature: 28, mean: 6.0, deviation: 0.0 }]
        );
    }

    #[test]
    fn features_of_english_are_left_out_of_other_languages() {
        let english_features = |word: [char; 2]| {
            let keys = [(word[0], 2000.0, 50.0), (word[1], 100.0, 50.0)].repeat(5);
            let moments = compute_moments(FeatureSet::Bursts(BurstType::PauseToPause), keys);
            assert!(!moments.is_empty());
            moments.iter().filter(|moments| NEEDS_ENGLISH[moments.feature]).count()
        };
        assert_eq!([['g', 'o'], ['z', 'u']].map(english_features), [22, 0]);
    }

    #[test]
    fn the_distance_is_the_mean_over_selected_features_that_both_have() {
        let create_moments = |feature, mean, deviation| Moments { feature, mean, deviation };
        let owner = [create_moments(0, 10.0, 2.0), create_moments(1, 5.0, 0.0), create_moments(2, 1.0, 1.0)];
        let template = Template::new(owner, &[Some(0.5), Some(0.5), None, Some(0.5)]);
        // 6 / 2 and 0.5 / 0.5
        assert_eq!(
            template.compute_distance([
                create_moments(0, 4.0, 0.0),
                create_moments(1, 5.5, 0.0),
                create_moments(2, 9.0, 0.0)
            ]),
            Some(2.0)
        );
        assert_eq!(template.compute_distance([create_moments(3, 4.0, 0.0)]), None);
    }
}
