//! Connects detection to learning: when a segment ends, and what follows from that.

use super::Engine;
use super::learning::{SegmentClass, SegmentContext};
use crate::{Modality, Variant};

/// A segment that is due waits until the suspicion is at most this share of the limit, since an alarm may follow.
const CALM_RATIO: f32 = 0.1;
/// Above this share of the limit, one modality does not enroll the other.
const SUSPICIOUS_RATIO: f32 = 0.4;

impl Engine {
    /// How much of what a first verdict needs the profile has of `modality`. It is 1 only once that is enrolled.
    pub(super) fn get_progress(&self, modality: Modality) -> f32 {
        if self.detectors.get_enrolled_modalities()[modality] {
            return 1.0;
        }
        let sensors = self.detectors.fusion.get_sensor_set();
        let primary = self.get_profile().get_variants().first();
        let count = primary.map_or(0.0, |variant| sensors.get_sample_count(variant, modality))
            + self.learner.get_enrolling_count(modality, &self.get_segment_context(modality));
        (count / modality.get_min_sample_count()).min(0.99)
    }

    pub(super) fn close_due_segments(&mut self) {
        let is_calm = self.authentication.answers_alarm
            || self.detectors.get_best(true).get_status().get_ratio() <= CALM_RATIO;
        for modality in Modality::ALL {
            if self.learner.is_segment_due(modality, &self.get_segment_context(modality), is_calm) {
                self.close_segment(modality, false);
            }
        }
    }

    pub(super) fn close_segments(&mut self, is_alarm: bool) {
        Modality::ALL.into_iter().for_each(|modality| self.close_segment(modality, is_alarm));
    }

    /// Ends the segment of a modality that is not enrolled, because the other has gained or lost `owner`.
    pub(super) fn close_enrolling_segment(&mut self) {
        let is_enrolled = self.detectors.get_enrolled_modalities();
        Modality::ALL
            .into_iter()
            .filter(|&modality| !is_enrolled[modality])
            .for_each(|modality| self.close_segment(modality, false));
    }

    pub(super) fn reload_matchers(&mut self) {
        self.detectors.reload_matchers(&self.learner.profile.current, &self.learner.unconfirmed.candidate);
        self.update_history();
    }

    /// Gives the detectors the owner's own scores.
    pub(super) fn update_history(&mut self) {
        let Some(primary) = self.learner.profile.current.get_variants().first() else { return };
        for modality in Modality::ALL {
            self.detectors.set_history(modality, &self.learner.today.get_history(modality, primary));
        }
    }

    fn close_segment(&mut self, modality: Modality, is_alarm: bool) {
        let mut context = self.get_segment_context(modality);
        if is_alarm {
            context.class = SegmentClass::Alarm;
        }
        let has_changed = self.learner.close_segment(modality, &context);
        self.detectors.reset_segment(modality);
        if has_changed {
            self.reload_matchers();
            // They are compared with the matchers that include this segment.
            self.merge_provisional_segments();
        } else {
            self.update_history();
        }
    }

    fn merge_provisional_segments(&mut self) {
        let (learner, mut has_merged) = (&mut self.learner, false);
        learner.unconfirmed.resolve_provisional(
            &|counts| self.detectors.score_counts(counts, false),
            &mut |counts| {
                learner.profile.add_counts(counts);
                has_merged = true;
            },
        );
        if has_merged {
            self.reload_matchers();
        }
    }

    fn get_segment_context(&self, modality: Modality) -> SegmentContext {
        let class = self.detectors.classify_segment(modality);
        let score = |counts: &Variant| self.detectors.score_counts(counts, true);
        SegmentContext {
            now_ms: self.activity.now_ms,
            class,
            scores: self.detectors.get_segment_scores(modality),
            authentication: self.authentication,
            is_enrolled: self.detectors.get_enrolled_modalities(),
            is_suspicious: self.detectors.get_best(false).get_status().get_ratio() > SUSPICIOUS_RATIO,
            is_candidate_mature: class == SegmentClass::Candidate
                && self.authentication.is_active()
                && self.learner.unconfirmed.is_candidate_mature(
                    modality,
                    self.authentication.time_ms,
                    &score,
                ),
        }
    }
}
