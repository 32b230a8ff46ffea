//! Evidence to verdicts.

pub mod calibrated;
mod degradation;
mod head_start;
mod hesitation;
mod parameters;
mod sequential;

pub use parameters::{DayParameters, RunParameters, SequentialParameters};

use crate::gesture::Gesture;
use crate::sensor::{MatcherSet, SensorSet, TableSet};
use crate::{Modality, PerModality, Table};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A rule that turns several sensors' evidence into one score.
pub trait Fusion: Send + Sync {
    /// Its sensors. Matchers and windows given to it are this sensor set's.
    fn get_sensor_set(&self) -> &SensorSet;

    /// One window, on its own. Above 0 is the owner; `None` is no evidence.
    fn compute_score(&self, matchers: &MatcherSet, window: &TableSet) -> Option<f32>;

    /// What the sensor at `index` makes of a window, on the scale that the rule uses it at.
    fn compute_evidence(&self, matchers: &MatcherSet, window: &TableSet, index: usize) -> Option<f32> {
        matchers.score_window(index, window)
    }

    /// Starts to follow a stream, raising about this many false alarms an hour of the owner's input.
    fn create_detector(self: Arc<Self>, false_alarms_per_hour: f32) -> Box<dyn ChangeDetector>;
}

/// Accumulates the evidence about one variant of the owner over a stream of gestures.
pub trait ChangeDetector: Send {
    /// Takes a gesture that ended at `time_ms`, and returns the evidence of the block that it completes.
    fn observe_gesture(
        &mut self,
        matchers: &MatcherSet,
        time_ms: f64,
        gesture: &Gesture,
    ) -> Option<BlockEvidence>;

    /// Scores the unfinished block of `modality`, unless that is one of its windows.
    fn flush_block(&mut self, _matchers: &MatcherSet, _modality: Modality) -> Option<BlockEvidence> {
        None
    }

    /// Adapts the detector to the owner's own scores.
    fn set_history(&mut self, _modality: Modality, _history: &ScoreHistory) {}

    /// Takes the log-likelihood ratio of an app sensor's vote.
    fn add_vote(&mut self, log_ratio: f32);

    /// The suspicion, and whether the variant is recognized.
    fn get_status(&self) -> DetectorStatus;

    /// Each sensor's latest evidence, in the sensor set's order.
    fn get_evidence(&self) -> &[Option<f32>];

    /// Drops the evidence for the variant. The evidence against it stays.
    fn reset_trust(&mut self);

    /// Tells a new detector that `modality` has just raised the alarm, so whoever is there needs more evidence for `owner`.
    fn handle_alarm(&mut self, _modality: Modality) {}

    /// Its scalars.
    fn save_snapshot(&self) -> DetectorSnapshot;

    /// Continues from a snapshot, which may be another method's.
    fn restore_snapshot(&mut self, snapshot: &DetectorSnapshot);

    /// Calls `visit` with the tables and the score of each window, in a fixed order, to save or restore them.
    fn visit_windows(&mut self, visit: &mut dyn FnMut(&mut [Table], &mut f32));
}

/// The evidence of one block of gestures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BlockEvidence {
    /// What it came from.
    pub modality: Modality,
    /// Roughly the log-likelihood ratio of the block alone. Learning uses its sum over a segment.
    pub evidence: f32,
    /// The presses or strokes in it.
    pub sample_count: f32,
}

/// The sum of some blocks' evidence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScoreSum {
    /// The presses or strokes in them.
    pub sample_count: f32,
    /// The sum.
    pub evidence: f32,
}

impl ScoreSum {
    /// Adds further blocks.
    pub fn add(&mut self, other: Self) {
        self.sample_count += other.sample_count;
        self.evidence += other.evidence;
    }
}

/// How the owner's own input has scored in one modality.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScoreHistory {
    /// On all the days that the profile has learned from.
    pub earlier: ScoreSum,
    /// Since the last night.
    pub today: ScoreSum,
    /// The number of days before today that the profile has learned from.
    pub day_count: f32,
    /// The modality's sample count in the primary variant, in units of the least that gives verdicts.
    pub profile_size: f32,
}

/// What a detector has concluded so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DetectorStatus {
    /// The evidence against the variant, from 0 up.
    pub suspicion: f32,
    /// The suspicion that raises the alarm.
    pub limit: f32,
    /// Whether the evidence for the variant has passed its threshold.
    pub is_recognized: bool,
}

impl DetectorStatus {
    /// The suspicion as a share of the limit.
    pub fn get_ratio(self) -> f32 {
        self.suspicion / self.limit
    }
}

/// The scalars of a detector. None of them depends on which keys were pressed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct DetectorSnapshot {
    /// The method of the detector. Another method takes over only the suspicion's share of the limit.
    pub method: u8,
    /// The suspicion as a share of the limit.
    pub ratio: f32,
    /// The levels of each modality. A method that fuses modalities uses only those of the keys.
    pub levels: PerModality<Levels>,
    /// The levels from the app's sensors.
    pub votes: Levels,
    /// Whether the evidence for the variant has passed its threshold.
    pub is_recognized: bool,
    pub(crate) degradation: degradation::Degradation,
    pub(crate) head_start: head_start::HeadStart,
    pub(crate) hesitations: hesitation::Hesitations,
}

impl DetectorSnapshot {
    /// What outlasts a reset of the evidence: the time of the last block, and the state of the channel.
    pub fn without_evidence(self) -> Self {
        Self { head_start: self.head_start.without_level(), degradation: self.degradation, ..Self::default() }
    }
}

/// The accumulated evidence against a variant, and for it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Levels {
    /// Against the variant.
    pub suspicion: f32,
    /// For the variant.
    pub trust: f32,
}
