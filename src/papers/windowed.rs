//! The published methods over time: windows that slide over active time, and a test on their decisions.
//!
//! The papers end at a decision for each window, and reject the owner in about one in ten. An alarm that ends
//! a session must be far rarer, so the decisions accumulate in a CUSUM whose limit follows from the
//! false-alarm rate.

use crate::fusion::{BlockEvidence, ChangeDetector, DetectorStatus, Fusion};
use crate::fusion::{DetectorSnapshot, Levels};
use crate::sensor::{MatcherSet, TableSet};
use crate::{Modality, PerModality, Table, gesture::Gesture};
use std::{collections::VecDeque, sync::Arc};

/// A longer gap in the input counts as this long.
pub const MAX_IDLE_MS: f64 = 120_000.0;
/// Identifies this detector in a snapshot.
const METHOD: u8 = 1;
/// The active time by which the windows advance.
const STEP_MS: f32 = 10_000.0;
/// The limit at which owners raise about one false alarm an hour, and the increase that divides that rate by
/// e. The increase would be 1 for independent windows, but an owner's rejections are correlated.
const LIMIT_AT_ONE_AN_HOUR: f32 = 3.0;
const LIMIT_SLOPE: f32 = 2.4;
const MIN_LIMIT: f32 = 2.0;
/// The log odds that earn `owner`.
const RECOGNITION_THRESHOLD: f32 = 2.0;
/// The maximum magnitude of one window's log odds.
const MAX_LOG_ODDS: f32 = 4.0;
/// A window with fewer presses or strokes gives no evidence.
const MIN_SAMPLE_COUNTS: [f32; 2] = [24.0, 6.0];

/// The length of a sliding window, as a ring of buckets.
#[derive(Clone, Copy)]
pub(super) struct WindowLayout {
    /// The number of steps in one bucket. The window drops one bucket at a time.
    pub steps_per_bucket: usize,
    /// The number of buckets in the window.
    pub bucket_count: usize,
}

impl WindowLayout {
    /// 30 s, in steps of 10 s.
    pub const SHORT: Self = Self { steps_per_bucket: 1, bucket_count: 3 };
}

/// A fusion rule that works on windows.
pub(super) trait WindowedFusion: Fusion {
    /// The number of consecutive scores that the fusion center averages.
    fn count_fused_scores(&self) -> usize;

    /// The window of the sensor at `index`.
    fn get_window_layout(&self, index: usize) -> WindowLayout;

    /// The approximate log odds of the owner, from each sensor's [`Fusion::compute_evidence`].
    fn combine_evidence(&self, evidence: &[Option<f32>]) -> Option<f32>;

    /// The score of a window that all the sensors share.
    fn score_window(&self, matchers: &MatcherSet, window: &TableSet) -> Option<f32> {
        self.combine_evidence(
            &(0..window.0.len())
                .map(|index| self.compute_evidence(matchers, window, index))
                .collect::<Vec<_>>(),
        )
    }
}

pub(super) struct WindowedDetector {
    fusion: Arc<dyn WindowedFusion>,
    /// The counts of the current step, and its elapsed active time.
    step: TableSet,
    step_ms: f32,
    /// The number of completed steps, which determines when a bucket ends. Snapshots hold floats.
    step_count: f32,
    latest_ms: Option<f64>,
    /// Each sensor's buckets, oldest first.
    buckets: Vec<VecDeque<Table>>,
    /// The latest scores, where 0 is none.
    recent_scores: VecDeque<f32>,
    evidence: Vec<Option<f32>>,
    suspicion: f32,
    trust: f32,
    limit: f32,
}

impl WindowedDetector {
    pub fn new(fusion: Arc<dyn WindowedFusion>, false_alarms_per_hour: f32) -> Self {
        let step = fusion.get_sensor_set().create_window();
        let create_buckets = |(index, table): (usize, &Table)| {
            vec![table.clone(); fusion.get_window_layout(index).bucket_count].into()
        };
        Self {
            buckets: step.0.iter().enumerate().map(create_buckets).collect(),
            recent_scores: vec![0.0; fusion.count_fused_scores()].into(),
            evidence: vec![None; step.0.len()],
            limit: (LIMIT_AT_ONE_AN_HOUR - LIMIT_SLOPE * libm::logf(false_alarms_per_hour)).max(MIN_LIMIT),
            step_ms: 0.0,
            step_count: 0.0,
            latest_ms: None,
            suspicion: 0.0,
            trust: 0.0,
            fusion,
            step,
        }
    }

    /// Advances every window by one step, and leaves each window's totals in `self.step`.
    fn advance_windows(&mut self) {
        for (index, (buckets, table)) in self.buckets.iter_mut().zip(&mut self.step.0).enumerate() {
            let newest = buckets.len() - 1;
            if (self.step_count as usize)
                .is_multiple_of(self.fusion.get_window_layout(index).steps_per_bucket)
            {
                buckets.rotate_left(1);
                buckets[newest].clear();
            }
            buckets[newest].add(table);
            table.clear();
            buckets.iter().for_each(|bucket| table.add(bucket));
        }
        self.step_count += 1.0;
        self.recent_scores.rotate_left(1);
        self.set_latest_score(0.0);
    }

    fn set_latest_score(&mut self, score: f32) {
        let newest = self.recent_scores.len() - 1;
        self.recent_scores[newest] = score;
    }

    fn score_windows(&mut self, matchers: &MatcherSet) -> Option<f32> {
        for (index, (_, modality)) in self.fusion.get_sensor_set().iter_sensors().enumerate() {
            let has_enough_samples = matchers.is_enrolled(modality)
                && self.step.get_sample_count(modality) >= MIN_SAMPLE_COUNTS[modality as usize];
            self.evidence[index] = has_enough_samples
                .then(|| self.fusion.compute_evidence(matchers, &self.step, index))
                .flatten();
        }
        let score = self.fusion.combine_evidence(&self.evidence)?.clamp(-MAX_LOG_ODDS, MAX_LOG_ODDS);
        self.set_latest_score(score);
        let odds = self.recent_scores.iter().sum::<f32>() / self.recent_scores.len() as f32;
        // Each gesture is in several windows, and must count once.
        self.accumulate_evidence(odds / WindowLayout::SHORT.bucket_count as f32);
        Some(score)
    }

    fn accumulate_evidence(&mut self, log_ratio: f32) {
        self.suspicion = (self.suspicion - log_ratio).clamp(0.0, self.limit);
        self.trust = (self.trust + log_ratio).clamp(0.0, 1.5 * RECOGNITION_THRESHOLD);
    }
}

impl ChangeDetector for WindowedDetector {
    fn observe_gesture(
        &mut self,
        matchers: &MatcherSet,
        time_ms: f64,
        gesture: &Gesture,
    ) -> Option<BlockEvidence> {
        let gap_ms = self.latest_ms.replace(time_ms).map_or(0.0, |latest_ms| time_ms - latest_ms);
        self.step_ms = (f64::from(self.step_ms) + gap_ms).clamp(0.0, MAX_IDLE_MS) as f32;
        let mut block = None;
        while self.step_ms >= STEP_MS {
            self.step_ms -= STEP_MS;
            let [keys, mouse] = Modality::ALL.map(|modality| self.step.get_sample_count(modality));
            self.advance_windows();
            if keys + mouse > 0.0 {
                let modality = if keys >= mouse { Modality::Keys } else { Modality::Mouse };
                block = self.score_windows(matchers).map(|evidence| BlockEvidence {
                    modality,
                    evidence,
                    sample_count: keys + mouse,
                });
            }
            self.step.0.iter_mut().for_each(Table::clear);
        }
        // Input before a gap is no evidence about who resumes after it.
        if gap_ms > f64::from(STEP_MS) * WindowLayout::SHORT.bucket_count as f64 {
            self.reset_trust();
        }
        matchers.observe_gesture(gesture, &mut self.step);
        block
    }

    fn add_vote(&mut self, log_ratio: f32) {
        // An app's sensors can accelerate `owner`, but cannot earn it alone.
        let max_trust = self.trust.max(RECOGNITION_THRESHOLD / 2.0);
        self.accumulate_evidence(log_ratio);
        self.trust = self.trust.min(max_trust);
    }

    fn get_status(&self) -> DetectorStatus {
        let is_recognized = self.trust - self.suspicion >= RECOGNITION_THRESHOLD;
        DetectorStatus { suspicion: self.suspicion, limit: self.limit, is_recognized }
    }

    fn get_evidence(&self) -> &[Option<f32>] {
        &self.evidence
    }

    fn reset_trust(&mut self) {
        self.trust = 0.0;
    }

    fn save_snapshot(&self) -> DetectorSnapshot {
        let keys = Levels { suspicion: self.suspicion, trust: self.trust };
        let levels = PerModality { keys, mouse: Levels::default() };
        DetectorSnapshot {
            method: METHOD,
            ratio: self.get_status().get_ratio(),
            levels,
            ..DetectorSnapshot::default()
        }
    }

    fn restore_snapshot(&mut self, snapshot: &DetectorSnapshot) {
        self.suspicion = snapshot.ratio * self.limit;
        self.trust = if snapshot.method == METHOD { snapshot.levels.keys.trust } else { 0.0 };
    }

    fn visit_windows(&mut self, visit: &mut dyn FnMut(&mut [Table], &mut f32)) {
        visit(&mut self.step.0, &mut self.step_ms);
        self.buckets.iter_mut().for_each(|buckets| visit(buckets.make_contiguous(), &mut 0.0));
        self.recent_scores.iter_mut().chain([&mut self.step_count]).for_each(|value| visit(&mut [], value));
    }
}
