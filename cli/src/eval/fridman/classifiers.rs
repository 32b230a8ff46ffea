//! One owner's classifiers when the impostors are known in training, and the error rates of their votes.

use stillyou::papers::fridman::chair_varshney;
use stillyou::papers::fridman::histogram::{BINS, METRICS, NaiveBayes};
use stillyou::papers::fridman::stylometry;
use stillyou::sensor::ErrorRates;

use super::folds::{Histograms, add_histograms};

/// The number of sensors: the histograms, then stylometry.
pub const SENSOR_COUNT: usize = METRICS.len() + 1;

/// Each sensor's vote: `true` for the owner, `None` if it abstains.
pub type Votes = [Option<bool>; SENSOR_COUNT];

/// The name of the sensor at index `sensor`.
pub fn get_sensor_name(sensor: usize) -> &'static str {
    METRICS.get(sensor).map_or(stylometry::NAME, |metric| metric.name)
}

/// One owner's naive Bayes classifier for each histogram sensor.
pub struct ClassifierSet([NaiveBayes; METRICS.len()]);

impl ClassifierSet {
    /// Trains each person's classifiers on their histograms against those of all other people.
    pub fn train_all(people: &[Histograms]) -> Vec<Self> {
        let mut total = Histograms::default();
        people.iter().for_each(|own| add_histograms(&mut total, own, 1.0));
        let train_person = |own: &Histograms| {
            let mut others = total;
            add_histograms(&mut others, own, -1.0);
            Self(std::array::from_fn(|sensor| {
                let [events, bins @ ..] = others[sensor];
                NaiveBayes::new(&own[sensor], &bins.map(|count| (count + 0.5) / (events + 0.5 * BINS as f32)))
            }))
        };
        people.iter().map(train_person).collect()
    }

    /// Each sensor's log-likelihood ratio.
    pub fn compute_log_ratios(&self, window: &Histograms) -> [Option<f32>; METRICS.len()] {
        std::array::from_fn(|sensor| self.0[sensor].compute_log_ratio(&window[sensor]))
    }

    /// The votes on a window, with stylometry's own.
    pub fn compute_votes(&self, window: &Histograms, stylometry: Option<bool>) -> Votes {
        let ratios = self.compute_log_ratios(window);
        std::array::from_fn(|sensor| {
            ratios.get(sensor).map_or(stylometry, |ratio| ratio.map(|ratio| ratio > 0.0))
        })
    }
}

/// Each sensor's error rates, and the weights that follow from them.
pub struct Characterization {
    /// The rates, for the sensors that voted on the owner and on others.
    pub rates: [Option<ErrorRates>; SENSOR_COUNT],
    weights: [[f32; 2]; SENSOR_COUNT],
}

impl Characterization {
    /// From votes on held-out windows.
    pub fn new(genuine: &[Votes], impostor: &[Votes]) -> Self {
        let rates = std::array::from_fn(|sensor| {
            let count_votes = |windows: &[Votes], vote| {
                windows.iter().filter(|votes| votes[sensor] == Some(vote)).count() as f32
            };
            let [true_accepts, false_rejects, false_accepts, true_rejects] = [
                count_votes(genuine, true),
                count_votes(genuine, false),
                count_votes(impostor, true),
                count_votes(impostor, false),
            ];
            (false_accepts + true_rejects > 0.0).then(|| {
                ErrorRates::from_counts(
                    false_accepts,
                    false_accepts + true_rejects,
                    false_rejects,
                    true_accepts + false_rejects,
                )
            })
        });
        let weights = rates.map(|rates| {
            [false, true].map(|vote| rates.map_or(0.0, |rates| rates.compute_vote_weight(vote)))
        });
        Self { rates, weights }
    }

    /// The fused log odds from the sensors that are `is_included`.
    pub fn fuse_votes(&self, votes: &Votes, is_included: impl Fn(usize) -> bool) -> Option<f32> {
        let get_weight = |sensor: usize| Some(self.weights[sensor][usize::from(votes[sensor]?)]);
        chair_varshney::sum_votes((0..SENSOR_COUNT).filter(|&sensor| is_included(sensor)).map(get_weight))
    }
}
