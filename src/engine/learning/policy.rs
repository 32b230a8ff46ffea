//! Who may teach the profile: what becomes of a finished segment of one modality.

use super::SegmentClass;
use crate::VariantId;

/// What is known about a segment, apart from its own evidence.
#[derive(Clone, Copy, Debug, Default)]
pub struct SegmentFacts {
    /// Its modality is enrolled.
    pub is_enrolled: bool,
    /// No modality is enrolled or further along, and the segment began within an hour of an authentication.
    pub is_first_enrollment: bool,
    /// It lies in the period after an authentication.
    pub is_authenticated: bool,
    /// That authentication answered an alarm.
    pub answers_alarm: bool,
    /// The other modality recognized the owner when it began, and again after it ended.
    pub is_recognized: bool,
    /// There is evidence against the owner now.
    pub is_suspicious: bool,
    /// The candidate began 12 hours before the authentication, or the user's answer has waived that.
    pub is_candidate_mature: bool,
}

/// What is learned from a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LearningAction {
    Discard,
    /// Add it to a confirmed variant.
    AddToVariant(VariantId),
    /// Keep it on the device until its modality is enrolled, and compare it then.
    KeepProvisional,
    /// Add it to the candidate, which it matches.
    AddToCandidate,
    /// Add it to the candidate without a match, so the candidate's age restarts.
    RestartCandidate,
    /// Replace the candidate with it.
    ReplaceCandidate,
    /// Add it to the candidate, which becomes a confirmed variant.
    ConfirmCandidate,
}

pub fn select_action(class: SegmentClass, facts: SegmentFacts) -> LearningAction {
    let is_step_up = facts.is_authenticated && facts.answers_alarm;
    let is_sign_in = facts.is_authenticated && !facts.answers_alarm;
    match class {
        SegmentClass::Alarm => LearningAction::Discard,
        _ if !facts.is_enrolled => {
            let is_owner =
                facts.is_first_enrollment || (!facts.is_suspicious && (is_sign_in || facts.is_recognized));
            if is_owner {
                LearningAction::AddToVariant(VariantId::PRIMARY)
            } else {
                LearningAction::KeepProvisional
            }
        }
        SegmentClass::Strong(id) => LearningAction::AddToVariant(id),
        SegmentClass::Candidate if facts.is_authenticated && facts.is_candidate_mature => {
            LearningAction::ConfirmCandidate
        }
        SegmentClass::Candidate => LearningAction::AddToCandidate,
        SegmentClass::ContraryToCandidate if is_step_up => LearningAction::ReplaceCandidate,
        _ if is_step_up => LearningAction::RestartCandidate,
        SegmentClass::Weak(id) if is_sign_in => LearningAction::AddToVariant(id),
        _ => LearningAction::Discard,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every class with every combination of facts.
    fn list_cases() -> impl Iterator<Item = (SegmentClass, SegmentFacts, LearningAction)> {
        use SegmentClass::*;
        let classes =
            [Alarm, Strong(VariantId(9)), Candidate, Weak(VariantId(9)), ContraryToCandidate, Unmatched];
        (0..128u8).flat_map(move |bits| {
            let get_bit = |index: u8| bits >> index & 1 == 1;
            let facts = SegmentFacts {
                is_enrolled: get_bit(0),
                is_first_enrollment: get_bit(1) && !get_bit(0),
                is_authenticated: get_bit(2),
                answers_alarm: get_bit(3),
                is_recognized: get_bit(4),
                is_suspicious: get_bit(5),
                is_candidate_mature: get_bit(6),
            };
            classes.map(|class| (class, facts, select_action(class, facts)))
        })
    }

    #[test]
    fn nothing_is_learned_from_an_alarm() {
        for (_, _, action) in list_cases().filter(|case| case.0 == SegmentClass::Alarm) {
            assert_eq!(action, LearningAction::Discard);
        }
    }

    #[test]
    fn without_an_authentication_or_a_recognition_only_a_strong_match_changes_the_profile() {
        for (class, facts, action) in list_cases() {
            let changes_profile =
                matches!(action, LearningAction::AddToVariant(_) | LearningAction::ConfirmCandidate);
            if changes_profile
                && !(facts.is_authenticated || facts.is_recognized || facts.is_first_enrollment)
            {
                assert!(facts.is_enrolled && matches!(class, SegmentClass::Strong(_)), "{class:?} {facts:?}");
            }
        }
    }

    #[test]
    fn a_step_up_alone_changes_no_variant() {
        let is_step_up =
            |facts: SegmentFacts| facts.answers_alarm && !facts.is_recognized && !facts.is_first_enrollment;
        for (class, facts, action) in list_cases().filter(|case| is_step_up(case.1)) {
            match action {
                LearningAction::AddToVariant(id) => assert_eq!(class, SegmentClass::Strong(id)),
                LearningAction::ConfirmCandidate => {
                    assert!(class == SegmentClass::Candidate && facts.is_candidate_mature)
                }
                LearningAction::Discard => assert!(class == SegmentClass::Alarm || !facts.is_authenticated),
                _ => {}
            }
        }
    }
}
