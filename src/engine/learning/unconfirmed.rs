//! Counts that are not known to be the owner's. They stay on the device, and never earn `owner`.

use super::evidence::CONTRARY_EVIDENCE;
use crate::{Modality, PerModality, Variant, VariantId};
use serde::{Deserialize, Serialize};

const HOUR_MS: f64 = 3_600_000.0;
/// A candidate can be confirmed after an authentication this long after it began.
const MIN_CANDIDATE_AGE_MS: f64 = 12.0 * HOUR_MS;
/// The lifetime of a candidate, of a provisional segment and of an alarm's input.
const MAX_AGE_MS: f64 = 72.0 * HOUR_MS;
const MAX_PROVISIONAL_COUNT: usize = 8;
/// The score at which a past segment matches a variant.
const MATCHING_SCORE: f32 = 3.0;

/// A finished segment.
#[derive(Serialize, Deserialize)]
pub struct PastSegment {
    pub modality: Modality,
    pub end_ms: f64,
    pub counts: Variant,
}

#[derive(Default, Serialize, Deserialize)]
pub struct UnconfirmedCounts {
    /// Input that followed a step-up and matched no confirmed variant.
    pub candidate: Variant,
    /// When each of the candidate's modalities began.
    candidate_start_ms: PerModality<Option<f64>>,
    /// The segments that led to the last alarm.
    alarm_input: Vec<PastSegment>,
    /// The user has answered that they raised that alarm.
    pub is_alarm_claimed: bool,
    /// Segments of modalities that were not enrolled, oldest first.
    provisional: Vec<PastSegment>,
}

impl UnconfirmedCounts {
    /// Adds a segment to the candidate, whose age in that modality starts again.
    pub fn restart_candidate(&mut self, segment: &PastSegment, device: u32) {
        if self.candidate.iter_tables().next().is_none() {
            // The time keeps one device's ids apart. The high bit keeps them from the indices of format version 1.
            let seconds = (segment.end_ms / 1000.0) as u32;
            self.candidate.id = VariantId((seconds ^ device) | 1 << 31);
        }
        self.candidate.learn_all(&segment.counts);
        self.candidate_start_ms[segment.modality] = Some(segment.end_ms);
    }

    /// Removes one modality from the candidate, and returns it.
    pub fn take_candidate(&mut self, modality: Modality) -> Variant {
        self.candidate_start_ms[modality] = None;
        self.candidate.take_modality(modality)
    }

    /// Drops the candidate, and returns whether there was one.
    pub fn drop_candidate(&mut self) -> bool {
        self.candidate_start_ms = PerModality::default();
        std::mem::take(&mut self.candidate).iter_tables().next().is_some()
    }

    /// Whether a match after an authentication at `authenticated_ms` confirms the candidate in `modality`.
    /// `score` compares counts with the candidate.
    pub fn is_candidate_mature(
        &self,
        modality: Modality,
        authenticated_ms: f64,
        score: &dyn Fn(&Variant) -> Option<f32>,
    ) -> bool {
        let is_match = |segment: &PastSegment| {
            segment.modality == modality
                && score(&segment.counts).is_some_and(|score| score >= MATCHING_SCORE)
        };
        self.candidate_start_ms[modality].is_some_and(|start_ms| {
            authenticated_ms - start_ms >= MIN_CANDIDATE_AGE_MS
                || (self.is_alarm_claimed && self.alarm_input.iter().any(is_match))
        })
    }

    /// Keeps a segment that led to an alarm, in place of the previous alarm's.
    pub fn set_alarm_input(&mut self, segment: PastSegment) {
        self.alarm_input.retain(|other| other.end_ms == segment.end_ms);
        self.alarm_input.push(segment);
        self.is_alarm_claimed = false;
    }

    pub fn add_provisional(&mut self, segment: PastSegment) {
        if self.provisional.len() == MAX_PROVISIONAL_COUNT {
            self.provisional.remove(0);
        }
        self.provisional.push(segment);
    }

    /// Removes the provisional segments that `score` decides, and gives the matching ones to `merge`.
    pub fn resolve_provisional(
        &mut self,
        score: &dyn Fn(&Variant) -> Option<f32>,
        merge: &mut dyn FnMut(Variant),
    ) {
        self.provisional.retain_mut(|segment| match score(&segment.counts) {
            Some(score) if score >= MATCHING_SCORE => {
                merge(std::mem::take(&mut segment.counts));
                false
            }
            score => score.is_none_or(|score| score > -CONTRARY_EVIDENCE),
        });
    }

    /// Drops what has expired, and returns whether that changed the candidate.
    pub fn drop_expired(&mut self, now_ms: f64) -> bool {
        let is_expired = |time_ms: f64| now_ms - time_ms > MAX_AGE_MS;
        for segments in [&mut self.provisional, &mut self.alarm_input] {
            segments.retain(|segment| !is_expired(segment.end_ms));
        }
        let mut has_changed = false;
        for modality in Modality::ALL {
            if self.candidate_start_ms[modality].is_some_and(is_expired) {
                self.take_candidate(modality);
                has_changed = true;
            }
        }
        has_changed
    }
}
