//! Feature selection by Fisher score: the deviation between people over the deviation within one person.

use stillyou::papers::locklear::manhattan::MIN_RELATIVE_DEVIATION;

use super::samples::Vector;
use crate::eval::stats::compute_mean;

/// The fractions of the total score that the paper evaluates.
pub const SCORE_FRACTIONS: [f32; 5] = [0.85, 0.88, 0.90, 0.95, 0.98];
/// A feature that a smaller fraction of people have gets a score of 0, since its estimate is mostly noise.
const MIN_COVERAGE: f32 = 0.05;

/// The variation of each feature over all templates.
pub struct FisherScores {
    /// Each feature's Fisher score.
    pub scores: Vec<f32>,
    within: Vec<f32>,
}

impl FisherScores {
    /// From `templates` with `feature_count` features.
    pub fn new(templates: &[Vector], feature_count: usize) -> Self {
        let mut moments_by_feature = vec![Vec::new(); feature_count];
        templates.iter().flatten().for_each(|moments| moments_by_feature[moments.feature].push(moments));
        let typical = compute_mean(templates.iter().flatten().map(|moments| moments.deviation));
        let (scores, within) = moments_by_feature
            .iter()
            .map(|people| {
                let centre = compute_mean(people.iter().map(|moments| moments.mean));
                let between = compute_mean(people.iter().map(|moments| (moments.mean - centre).abs()));
                let within = compute_mean(people.iter().map(|moments| moments.deviation));
                let is_common = people.len() as f32 >= MIN_COVERAGE * templates.len() as f32;
                if is_common && within > 0.0 { (between / within, within) } else { (0.0, typical) }
            })
            .unzip();
        Self { scores, within }
    }

    /// The feature indices, by descending score.
    pub fn rank_features(&self) -> Vec<usize> {
        let mut features: Vec<_> = (0..self.scores.len()).collect();
        features.sort_by(|&a, &b| self.scores[b].total_cmp(&self.scores[a]));
        features
    }

    /// The minimum deviation of every feature.
    pub fn select_all_features(&self) -> Vec<Option<f32>> {
        self.within
            .iter()
            .map(|within| Some(MIN_RELATIVE_DEVIATION * within).filter(|&deviation| deviation > 0.0))
            .collect()
    }

    /// The minimum deviations of the smallest set of features whose scores sum to `fraction` of the total.
    pub fn select_features(&self, fraction: f32) -> Vec<Option<f32>> {
        let (mut selected, mut remaining_score) =
            (self.select_all_features(), fraction * self.scores.iter().sum::<f32>());
        for feature in self.rank_features() {
            selected[feature].take_if(|_| remaining_score <= 0.0);
            remaining_score -= self.scores[feature];
        }
        selected
    }
}

#[test]
fn features_are_selected_by_score_until_the_fraction_is_reached() {
    use stillyou::papers::locklear::manhattan::Moments;
    let create_template = |means: [f32; 3]| {
        (0..).zip(means).map(|(feature, mean)| Moments { feature, mean, deviation: 2.0 }).collect()
    };
    let fisher = FisherScores::new(&[create_template([0.0; 3]), create_template([4.0, 24.0, 12.0])], 4);
    assert_eq!(fisher.scores, [1.0, 6.0, 3.0, 0.0]);
    let list_selected =
        |fraction| fisher.select_features(fraction).iter().map(Option::is_some).collect::<Vec<_>>();
    assert_eq!(list_selected(0.5), [false, true, false, false]);
    assert_eq!(list_selected(0.85), [false, true, true, false]);
    assert_eq!(list_selected(0.95), [true, true, true, false]);
}
