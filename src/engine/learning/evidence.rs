//! Which variant a segment matches, from its own evidence alone.

use crate::fusion::{BlockEvidence, ScoreSum};
use crate::{Modality, PerModality, VariantId};
use serde::{Deserialize, Serialize};

/// A segment strongly matches a variant when its evidence adds up to this, and no part of it is contrary.
/// A thin mouse profile gives little evidence, so with a higher threshold some would never grow.
const STRONG_EVIDENCE: PerModality<f32> = PerModality { keys: 8.0, mouse: 2.0 };
/// Input that adds up to this much against a variant is contrary to it. A short intrusion shows as such a part.
pub(super) const CONTRARY_EVIDENCE: f32 = 3.0;

/// The evidence of one modality's segment about one variant.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct SegmentEvidence {
    pub total: ScoreSum,
    /// The CUSUM of the evidence against the variant, and its maximum.
    suspicion: f32,
    max_suspicion: f32,
}

impl SegmentEvidence {
    pub fn add_block(&mut self, BlockEvidence { evidence, sample_count, .. }: BlockEvidence) {
        self.total.add(ScoreSum { sample_count, evidence });
        self.suspicion = (self.suspicion - evidence).max(0.0);
        self.max_suspicion = self.max_suspicion.max(self.suspicion);
    }

    /// Whether any contrary part is small beside the total, and is not at the end, where an intrusion would be.
    fn is_mostly_favourable(self) -> bool {
        self.suspicion < CONTRARY_EVIDENCE
            && self.max_suspicion < CONTRARY_EVIDENCE.max(self.total.evidence / 2.0)
    }

    fn is_strong(self, modality: Modality) -> bool {
        self.total.evidence >= STRONG_EVIDENCE[modality] && self.max_suspicion < CONTRARY_EVIDENCE
    }
}

/// The result of comparing a segment with every variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SegmentClass {
    /// It led to an alarm.
    Alarm,
    /// It strongly matches this confirmed variant.
    Strong(VariantId),
    /// It strongly matches the candidate, and no confirmed variant.
    Candidate,
    /// Its evidence is for this confirmed variant, but it is weak, or has a small contrary part.
    Weak(VariantId),
    /// It matches nothing, and is contrary to the candidate.
    ContraryToCandidate,
    /// It matches nothing.
    Unmatched,
}

impl SegmentClass {
    /// Classifies by the evidence about each variant. The candidate has no id.
    pub fn from_evidence(
        modality: Modality,
        variants: impl Iterator<Item = (Option<VariantId>, SegmentEvidence)>,
    ) -> Self {
        let (mut best, mut candidate) = (None::<(VariantId, SegmentEvidence)>, SegmentEvidence::default());
        let get_rank = |evidence: SegmentEvidence| (evidence.is_strong(modality), evidence.total.evidence);
        for (id, evidence) in variants {
            match id {
                None => candidate = evidence,
                Some(id) if best.is_none_or(|(_, other)| get_rank(evidence) > get_rank(other)) => {
                    best = Some((id, evidence))
                }
                Some(_) => {}
            }
        }
        match best {
            Some((id, evidence)) if evidence.is_strong(modality) => Self::Strong(id),
            _ if candidate.is_strong(modality) => Self::Candidate,
            Some((id, evidence))
                if evidence.total.evidence > candidate.total.evidence.max(0.0)
                    && evidence.is_mostly_favourable() =>
            {
                Self::Weak(id)
            }
            _ if candidate.total.evidence <= -CONTRARY_EVIDENCE => Self::ContraryToCandidate,
            _ => Self::Unmatched,
        }
    }
}
