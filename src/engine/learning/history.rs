//! The owner's own scores: today's on the device, and all days' in a table of the profile.

use crate::fusion::{ScoreHistory, ScoreSum};
use crate::{Modality, PerModality, Shape, Table, Variant};
use serde::{Deserialize, Serialize};

/// Input after a gap this long begins a new day.
const NIGHT_MS: f64 = 4.0 * 3_600_000.0;
/// Less evidence a sample than this is another person's or another keyboard's, and must not weaken the alarm.
const MIN_DAY_RATE: f32 = -0.05;
const TABLE_NAMES: PerModality<&str> = PerModality { keys: "key-history", mouse: "mouse-history" };
/// Cell 0 has the sample count and the sum of their evidence. Cell 1 counts days, in units that no storage rounds away.
const DAY_UNIT: f32 = 16.0;

/// The scores of the input that is attributed to the owner since the last night.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Today {
    scores: PerModality<ScoreSum>,
    /// Whether the profile has counted this day.
    is_counted: PerModality<bool>,
    last_input_ms: Option<f64>,
}

impl Default for Today {
    /// The last day of the profile continues. A trace has no date that could say otherwise.
    fn default() -> Self {
        Self { is_counted: PerModality::from_fn(|_| true), ..Self::new() }
    }
}

impl Today {
    /// A day that the profile has not seen.
    pub fn new() -> Self {
        Self { scores: PerModality::default(), is_counted: PerModality::default(), last_input_ms: None }
    }

    /// Takes the time of the first input after a gap, which may begin a new day.
    pub fn handle_return(&mut self, now_ms: f64) {
        if self.last_input_ms.is_some_and(|input_ms| now_ms - input_ms > NIGHT_MS) {
            *self = Self::new();
        }
        self.last_input_ms = Some(now_ms);
    }

    /// Takes a segment's scores, unless they are too low for a shift from day to day.
    pub fn add_scores(&mut self, modality: Modality, scores: ScoreSum, now_ms: f64) {
        self.last_input_ms = Some(now_ms);
        if scores.evidence >= MIN_DAY_RATE * scores.sample_count {
            self.scores[modality].add(scores);
        }
    }

    /// Forgets today's scores, since some were not the owner's.
    pub fn clear_scores(&mut self) {
        self.scores = PerModality::default();
    }

    /// Adds the history of a segment with these scores to its `counts`, which are about to be added to `known`.
    pub fn record_segment(
        &mut self,
        modality: Modality,
        scores: ScoreSum,
        counts: &mut Variant,
        known: Option<&Variant>,
    ) {
        let mut table = Table::new(Shape::new(modality, 2, 2));
        // With the sample count of the other tables, it is scaled down along with them.
        table.sample_count = counts.get_sample_count(modality);
        let day_count = f32::from(!std::mem::replace(&mut self.is_counted[modality], true));
        let lacks_history = known.is_some_and(|known| {
            known.is_enrolled(modality) && known.get_table(TABLE_NAMES[modality]).is_none()
        });
        let day_count = day_count + f32::from(lacks_history);
        table.get_values_mut()[..3].copy_from_slice(&[
            scores.sample_count,
            scores.evidence,
            day_count * DAY_UNIT,
        ]);
        counts.learn_table(TABLE_NAMES[modality], &table);
    }

    /// A variant without a history, as from format version 1, counts as one day's.
    pub fn get_history(&self, modality: Modality, variant: &Variant) -> ScoreHistory {
        let (earlier, day_count) = match variant.get_table(TABLE_NAMES[modality]).map(Table::get_values) {
            Some(&[sample_count, evidence, days, _]) => {
                (ScoreSum { sample_count, evidence }, days / DAY_UNIT)
            }
            _ => (ScoreSum::default(), 1.0),
        };
        ScoreHistory {
            earlier,
            today: self.scores[modality],
            profile_size: variant.get_sample_count(modality) / modality.get_min_sample_count(),
            day_count: if self.is_counted[modality] {
                (day_count - 1.0).max(0.0)
            } else {
                day_count.max(1.0)
            },
        }
    }
}
