//! The settings of the sequential test that depend on the model, and how they adapt to one owner.

use super::ScoreHistory;
use crate::{Modality, Numbers, PerModality, Population};

/// The owner of these parts in the population model.
const PART_OWNER: &str = "sequential";
const VALUE_COUNT: usize = 20;

/// How a run accumulates one modality's evidence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RunParameters {
    /// A run that reaches this sample count continues from its level with an empty window.
    pub max_sample_count: f32,
    /// The share of a block's evidence that is its own score. The rest is what it adds to the score of the run.
    pub block_share: f32,
    /// Subtracted from the evidence for each sample.
    pub drift: f32,
    /// The share of the owner's offset from [`DayParameters::population_rate`] that is added to the drift.
    pub rate_gain: f32,
    /// Scales the evidence to the threshold, which is the same for every model and modality.
    pub weight: f32,
}

/// The model of days. A rate is the mean of the blocks' evidence for each sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DayParameters {
    /// The rate that is assumed of an owner with no history.
    pub population_rate: f32,
    /// The range of an owner's offset from that rate.
    pub offset_range: [f32; 2],
    /// The sample counts at which the earlier days' scores, and then today's, count as much as what preceded them.
    pub prior_counts: [f32; 2],
    /// How much the limit rises at the start of a day, for a profile that has seen one other.
    pub limit_gain: f32,
    /// How much the drift of the suspicion falls then.
    pub drift_loss: f32,
}

/// One modality's settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SequentialParameters {
    /// For the evidence against the owner.
    pub suspicion: RunParameters,
    /// For the evidence for the owner.
    pub trust: RunParameters,
    /// For the owner's own scores.
    pub days: DayParameters,
    /// The lowest level of the trust.
    pub min_trust: f32,
    /// Scales a block's evidence for the learning policy and the history.
    pub learning_weight: f32,
    /// How much the limit rises on the thinnest profile that gives verdicts. It follows the primary variant for
    /// every variant, or a thin candidate would delay each alarm.
    pub thin_limit_gain: f32,
}

/// The settings of the built-in model, and of any other that stores none.
const DEFAULTS: PerModality<SequentialParameters> = PerModality {
    keys: SequentialParameters {
        suspicion: RunParameters {
            max_sample_count: 102.0,
            block_share: 0.17,
            drift: 0.004,
            rate_gain: 0.75,
            weight: 0.77,
        },
        trust: RunParameters {
            max_sample_count: 36.0,
            block_share: 0.0,
            drift: 0.04,
            rate_gain: 0.25,
            weight: 1.8,
        },
        days: DayParameters {
            population_rate: 0.18,
            offset_range: [-0.24, 0.035],
            prior_counts: [900.0, 140.0],
            limit_gain: 1.3,
            drift_loss: 0.04,
        },
        min_trust: -11.0,
        learning_weight: 1.0,
        thin_limit_gain: 0.0,
    },
    mouse: SequentialParameters {
        suspicion: RunParameters {
            max_sample_count: 95.0,
            block_share: 0.0,
            drift: 0.015,
            rate_gain: 0.7,
            weight: 0.67,
        },
        trust: RunParameters {
            max_sample_count: 120.0,
            block_share: 0.0,
            drift: -0.005,
            rate_gain: 0.2,
            weight: 3.6,
        },
        days: DayParameters {
            population_rate: 0.09,
            offset_range: [-0.04, 0.03],
            prior_counts: [200.0, 40.0],
            limit_gain: 0.45,
            drift_loss: 0.08,
        },
        min_trust: -18.0,
        learning_weight: 0.65,
        thin_limit_gain: 2.0,
    },
};

impl SequentialParameters {
    /// The settings in `population`, or the defaults.
    pub fn load(population: &Population, modality: Modality) -> Self {
        let mut parameters = DEFAULTS[modality];
        let stored = population.get_part(PART_OWNER, modality.get_name(), VALUE_COUNT).unwrap_or_default();
        parameters.list_values().into_iter().zip(stored).for_each(|(value, stored)| *value = stored);
        parameters
    }

    /// Stores the settings in `population`.
    pub fn store(mut self, population: &mut Population, modality: Modality) {
        population.set(
            PART_OWNER,
            modality.get_name(),
            Numbers::Exact(self.list_values().map(|value| *value).into()),
        );
    }

    /// Every setting, in the stored order.
    fn list_values(&mut self) -> [&mut f32; VALUE_COUNT] {
        let Self { suspicion, trust, days, min_trust, learning_weight, thin_limit_gain } = self;
        let ([min_offset, max_offset], [earlier_count, today_count]) =
            (&mut days.offset_range, &mut days.prior_counts);
        [
            &mut suspicion.max_sample_count,
            &mut suspicion.block_share,
            &mut suspicion.drift,
            &mut suspicion.rate_gain,
            &mut suspicion.weight,
            &mut trust.max_sample_count,
            &mut trust.block_share,
            &mut trust.drift,
            &mut trust.rate_gain,
            &mut trust.weight,
            &mut days.population_rate,
            min_offset,
            max_offset,
            earlier_count,
            today_count,
            &mut days.limit_gain,
            &mut days.drift_loss,
            min_trust,
            learning_weight,
            thin_limit_gain,
        ]
    }

    /// The settings for an owner with this history.
    ///
    /// The owner's rate is estimated from the population's, then their earlier days', then today's. An owner whose
    /// rate is low gets smaller drifts. Until today's rate is known the suspicion rises more slowly, and the more so
    /// the fewer days the profile has seen.
    pub(super) fn adapt_to_history(mut self, history: &ScoreHistory) -> Self {
        let DayParameters { population_rate, offset_range: [min_offset, max_offset], prior_counts, .. } =
            self.days;
        let (mut rate, mut prior_share) = (population_rate, 1.0);
        for (scores, prior_count) in [history.earlier, history.today].into_iter().zip(prior_counts) {
            let total_count = (scores.sample_count + prior_count).max(1.0);
            prior_share = prior_count / total_count;
            rate = scores.evidence / total_count + rate * prior_share;
        }
        let offset = (rate - population_rate).max(min_offset).min(max_offset);
        // A profile that has seen only today has no other day to differ from.
        let uncertainty = prior_share * history.day_count.min(1.0) / history.day_count.max(1.0).sqrt();
        self.trust.drift += self.trust.rate_gain * offset;
        self.suspicion.drift += self.suspicion.rate_gain * offset - self.days.drift_loss * uncertainty;
        self.suspicion.weight /= 1.0 + self.days.limit_gain * uncertainty;
        self.suspicion.weight /= 1.0 + self.thin_limit_gain / history.profile_size.max(1.0);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fusion::ScoreSum;

    #[test]
    fn stored_settings_replace_the_defaults_of_their_modality() {
        let mut population = Population::default();
        DEFAULTS.mouse.store(&mut population, Modality::Keys);
        assert_eq!(
            Modality::ALL.map(|modality| SequentialParameters::load(&population, modality)),
            [DEFAULTS.mouse; 2]
        );
        assert_eq!(SequentialParameters::load(&Population::default(), Modality::Keys), DEFAULTS.keys);
    }

    fn adapt_keys(day_count: f32, sample_count: f32, rate: f32) -> RunParameters {
        let today = ScoreSum { sample_count, evidence: sample_count * rate };
        DEFAULTS
            .keys
            .adapt_to_history(&ScoreHistory { today, day_count, ..ScoreHistory::default() })
            .suspicion
    }

    #[test]
    fn the_alarm_grows_stricter_with_more_days_and_more_of_today() {
        let rate = DEFAULTS.keys.days.population_rate;
        let weights = [(1.0, 0.0), (4.0, 0.0), (4.0, 1_000.0), (0.0, 0.0)]
            .map(|(days, count)| adapt_keys(days, count, rate).weight);
        assert!(weights.is_sorted_by(|left, right| left < right), "{weights:?}");
    }

    #[test]
    fn todays_scores_move_the_drift_only_within_the_populations_range() {
        let [lowest, low, usual] =
            [-50.0, -5.0, DEFAULTS.keys.days.population_rate].map(|rate| adapt_keys(1.0, 500.0, rate).drift);
        assert!(lowest == low && low < usual, "{lowest} {low} {usual}");
    }
}
