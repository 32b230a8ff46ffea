//! Runs a change detector for each variant of the owner.

use super::learning::{SegmentClass, SegmentEvidence};
use crate::fusion::{BlockEvidence, ChangeDetector, DetectorSnapshot, Fusion, ScoreHistory, ScoreSum};
use crate::gesture::Gesture;
use crate::sensor::MatcherSet;
use crate::{Modality, PerModality, Profile, Table, Variant, VariantId};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Identifies a detector. A candidate keeps its id when it is confirmed, one modality at a time.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct DetectorKey {
    id: VariantId,
    is_candidate: bool,
}

/// The scalars of one [`VariantDetector`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct VariantSnapshot {
    key: DetectorKey,
    detector: DetectorSnapshot,
    segments: PerModality<SegmentEvidence>,
}

/// One window of a detector. Its tables depend on what was typed.
#[derive(Serialize, Deserialize)]
pub struct DetectorWindow {
    key: DetectorKey,
    tables: Vec<Table>,
    score: f32,
}

struct VariantDetector {
    key: DetectorKey,
    matchers: MatcherSet,
    /// The modalities that the variant has enrolled. For the others, `matchers` uses another variant's tables.
    has_modality: PerModality<bool>,
    detector: Box<dyn ChangeDetector>,
    segments: PerModality<SegmentEvidence>,
}

/// What the detectors made of some gestures.
#[derive(Clone, Copy, Default)]
pub struct Observation {
    /// A block of evidence, or a vote, was completed.
    pub has_evidence: bool,
    /// The block was evidence for a confirmed variant.
    pub has_support: bool,
    /// The block's modality.
    pub modality: Option<Modality>,
}

/// A detector for the primary variant, then for each other confirmed one, then for this device's candidate.
pub struct DetectorSet {
    pub fusion: Arc<dyn Fusion>,
    false_alarms_per_hour: f32,
    entries: Vec<VariantDetector>,
}

impl DetectorSet {
    /// It has no detector until [`DetectorSet::reload_matchers`] is called.
    pub fn new(fusion: Arc<dyn Fusion>, false_alarms_per_hour: f32) -> Self {
        Self { fusion, false_alarms_per_hour, entries: Vec::new() }
    }

    /// Creates the matchers from a changed profile. Each variant keeps its evidence.
    pub fn reload_matchers(&mut self, profile: &Profile, candidate: &Variant) {
        let snapshots = self.save_snapshots();
        // The old matchers are dropped first, so that the new ones reuse their memory.
        let mut previous: Vec<_> = self.entries.drain(..).map(|entry| (entry.key, entry.detector)).collect();
        let (sensors, empty) = (self.fusion.get_sensor_set(), Variant::default());
        let (primary, confirmed) = profile.get_variants().split_first().unwrap_or((&empty, &[]));
        let variants = [primary].into_iter().chain(confirmed).map(|variant| (variant, false));
        for (variant, is_candidate) in variants.chain([(candidate, true)]) {
            let key = DetectorKey { id: variant.id, is_candidate };
            let has_modality = PerModality::from_fn(|modality| {
                sensors.get_sample_count(variant, modality) >= modality.get_min_sample_count()
            });
            if !has_modality.has_any() && !self.entries.is_empty() {
                continue;
            }
            let detector = match previous.iter().position(|(known, _)| *known == key) {
                Some(index) => previous.swap_remove(index).1,
                None => self.create_detector(),
            };
            let fallback = profile.get_variant(variant.id).filter(|_| is_candidate).unwrap_or(primary);
            let matchers = sensors.create_matchers(variant, fallback);
            self.entries.push(VariantDetector {
                key,
                matchers,
                has_modality,
                detector,
                segments: PerModality::default(),
            });
        }
        self.restore_snapshots(&snapshots);
    }

    fn create_detector(&self) -> Box<dyn ChangeDetector> {
        Arc::clone(&self.fusion).create_detector(self.false_alarms_per_hour)
    }

    /// Drops all suspicion and trust.
    pub fn reset_evidence(&mut self) {
        for index in 0..self.entries.len() {
            let mut detector = self.create_detector();
            detector.restore_snapshot(&self.entries[index].detector.save_snapshot().without_evidence());
            self.entries[index].detector = detector;
        }
    }

    /// Call it after [`DetectorSet::reset_evidence`], with the modality that raised the alarm.
    pub fn handle_alarm(&mut self, modality: Modality) {
        self.entries.iter_mut().for_each(|entry| entry.detector.handle_alarm(modality));
    }

    pub fn reset_trust(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.detector.reset_trust());
    }

    #[inline]
    pub fn observe_gesture(&mut self, time_ms: f64, gesture: &Gesture, observation: &mut Observation) {
        for entry in &mut self.entries {
            if let Some(block) = entry.detector.observe_gesture(&entry.matchers, time_ms, gesture) {
                entry.add_block(block, observation);
            }
        }
    }

    /// Scores the unfinished blocks.
    pub fn flush_blocks(&mut self, observation: &mut Observation) {
        for modality in Modality::ALL {
            for entry in &mut self.entries {
                if let Some(block) = entry.detector.flush_block(&entry.matchers, modality) {
                    entry.add_block(block, observation);
                }
            }
        }
    }

    pub fn add_vote(&mut self, log_ratio: f32) {
        self.entries.iter_mut().for_each(|entry| entry.detector.add_vote(log_ratio));
    }

    /// The modalities that give verdicts.
    pub fn get_enrolled_modalities(&self) -> PerModality<bool> {
        self.entries[0].has_modality
    }

    /// The detector that is furthest from its limit.
    pub fn get_best(&self, includes_candidate: bool) -> &dyn ChangeDetector {
        let get_ratio = |entry: &VariantDetector| entry.detector.get_status().get_ratio();
        let others = self.entries[1..].iter().filter(|entry| includes_candidate || !entry.key.is_candidate);
        let best =
            others.fold(
                &self.entries[0],
                |best, entry| if get_ratio(entry) < get_ratio(best) { entry } else { best },
            );
        &*best.detector
    }

    /// Whether the evidence has passed the threshold for the candidate, or else for a confirmed variant.
    pub fn is_recognized(&self, is_candidate: bool) -> bool {
        let mut entries = self.entries.iter().filter(|entry| entry.key.is_candidate == is_candidate);
        entries.any(|entry| entry.detector.get_status().is_recognized)
    }

    /// Which variant the open segment of `modality` matches.
    pub fn classify_segment(&self, modality: Modality) -> SegmentClass {
        let entries = self.entries.iter().filter(|entry| entry.has_modality[modality]);
        SegmentClass::from_evidence(
            modality,
            entries
                .map(|entry| ((!entry.key.is_candidate).then_some(entry.key.id), entry.segments[modality])),
        )
    }

    /// The evidence of the open segment of `modality` about the confirmed variant that it fits best.
    pub fn get_segment_scores(&self, modality: Modality) -> ScoreSum {
        let confirmed =
            self.entries.iter().filter(|entry| entry.has_modality[modality] && !entry.key.is_candidate);
        let totals = confirmed.map(|entry| entry.segments[modality].total);
        totals
            .reduce(|best, total| if total.evidence > best.evidence { total } else { best })
            .unwrap_or_default()
    }

    pub fn set_history(&mut self, modality: Modality, history: &ScoreHistory) {
        self.entries.iter_mut().for_each(|entry| entry.detector.set_history(modality, history));
    }

    pub fn reset_segment(&mut self, modality: Modality) {
        self.entries.iter_mut().for_each(|entry| entry.segments[modality] = SegmentEvidence::default());
    }

    /// The score of a past segment against the primary variant or the candidate. It comes from those sensors whose
    /// windows do not depend on the owner.
    pub fn score_counts(&self, counts: &Variant, is_candidate: bool) -> Option<f32> {
        let entry = self.entries.iter().find(|entry| entry.key.is_candidate == is_candidate)?;
        let sensors = self.fusion.get_sensor_set();
        let mut window = sensors.create_window();
        for ((name, modality), table) in sensors.iter_sensors().zip(&mut window.0) {
            if let Some(source) = counts.get_table(name)
                && source.get_shape() == table.get_shape()
                && entry.has_modality[modality]
            {
                table.add(source);
            }
        }
        self.fusion.compute_score(&entry.matchers, &window)
    }

    pub fn save_snapshots(&self) -> Vec<VariantSnapshot> {
        let save = |entry: &VariantDetector| VariantSnapshot {
            key: entry.key,
            detector: entry.detector.save_snapshot(),
            segments: entry.segments,
        };
        self.entries.iter().map(save).collect()
    }

    /// A variant without a snapshot starts from the primary one's suspicion, with no trust.
    pub fn restore_snapshots(&mut self, snapshots: &[VariantSnapshot]) {
        let Some(primary) = snapshots.first() else { return };
        for entry in &mut self.entries {
            let own = snapshots.iter().find(|snapshot| snapshot.key == entry.key);
            let own = own.or_else(|| snapshots.iter().find(|snapshot| snapshot.key.id == entry.key.id));
            entry.detector.restore_snapshot(&own.unwrap_or(primary).detector);
            entry.segments = own.map(|snapshot| snapshot.segments).unwrap_or_default();
            if own.is_none() {
                entry.detector.reset_trust();
            }
        }
    }

    pub fn save_windows(&mut self) -> Vec<DetectorWindow> {
        let mut windows = Vec::new();
        for VariantDetector { key, detector, .. } in &mut self.entries {
            detector.visit_windows(&mut |tables, score| {
                windows.push(DetectorWindow { key: *key, tables: tables.to_vec(), score: *score });
            });
        }
        windows
    }

    /// Skips the windows of other sensors.
    pub fn restore_windows(&mut self, windows: &mut [DetectorWindow]) {
        for VariantDetector { key, detector, .. } in &mut self.entries {
            let mut windows = windows.iter_mut().filter(|window| window.key == *key);
            detector.visit_windows(&mut |tables, score| {
                if let Some(window) = windows.next()
                    && window.tables.iter().map(Table::get_shape).eq(tables.iter().map(Table::get_shape))
                {
                    tables.swap_with_slice(&mut window.tables);
                    *score = window.score;
                }
            });
        }
    }
}

impl VariantDetector {
    fn add_block(&mut self, block: BlockEvidence, observation: &mut Observation) {
        self.segments[block.modality].add_block(block);
        (observation.has_evidence, observation.modality) = (true, Some(block.modality));
        observation.has_support |= block.evidence > 0.0 && !self.key.is_candidate;
    }
}
