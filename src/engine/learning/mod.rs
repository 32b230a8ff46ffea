//! Counts input into segments, and applies the learning policy to each finished one.

mod evidence;
mod history;
mod policy;
mod segment;
mod unconfirmed;

pub use evidence::{SegmentClass, SegmentEvidence};
pub use history::Today;
pub use segment::{SEGMENT_MS, SegmentInfo};
pub use unconfirmed::UnconfirmedCounts;

use super::authentication::AuthenticationContext;
use crate::fusion::ScoreSum;
use crate::gesture::Gesture;
use crate::profile::ProfileState;
use crate::sensor::SensorSet;
use crate::{Modality, PerModality, Profile, Variant, VariantId};
use policy::{LearningAction, SegmentFacts, select_action};
use segment::Segment;
use unconfirmed::PastSegment;

/// An empty profile enrolls whoever is there for this long after an authentication.
const FIRST_ENROLLMENT_MS: f64 = 3_600_000.0;

/// What the rest of the engine knows about a segment.
pub struct SegmentContext {
    pub now_ms: f64,
    pub class: SegmentClass,
    pub scores: ScoreSum,
    pub authentication: AuthenticationContext,
    pub is_enrolled: PerModality<bool>,
    /// There is evidence against the owner now.
    pub is_suspicious: bool,
    /// An authenticated match confirms the candidate.
    pub is_candidate_mature: bool,
}

pub struct Learner {
    pub profile: ProfileState,
    pub unconfirmed: UnconfirmedCounts,
    pub today: Today,
    /// The sensors that learn. With learning off there are none.
    sensors: SensorSet,
    segments: PerModality<Segment>,
    device: u32,
}

impl Learner {
    pub fn new(sensors: SensorSet, profile: Profile, device: u32) -> Self {
        Self {
            profile: ProfileState::new(profile, device),
            unconfirmed: UnconfirmedCounts::default(),
            today: Today::default(),
            segments: PerModality::from_fn(|_| Segment { info: None, tables: sensors.create_segment() }),
            sensors,
            device,
        }
    }

    /// Starts a new day from `profile`, with no pending counts. A candidate that format version 1 stored in it for this device
    /// moves to the device, as if it began at `now_ms`.
    pub fn reset_profile(&mut self, profile: Profile, now_ms: f64) {
        (self.profile, self.today) = (ProfileState::new(profile, self.device), Today::new());
        let Some(mut stored) = self.profile.get_stored_candidate().cloned() else { return };
        for modality in Modality::ALL {
            let segment = PastSegment { modality, end_ms: now_ms, counts: stored.take_modality(modality) };
            self.unconfirmed.restart_candidate(&segment, self.device);
        }
    }

    /// Adds a gesture to its modality's segment. `is_recognized` means that the status is `owner`.
    #[inline]
    pub fn count_gesture(&mut self, now_ms: f64, gesture: &Gesture, is_recognized: bool) {
        let segment = &mut self.segments[gesture.get_modality()];
        let info = segment.info.get_or_insert(SegmentInfo {
            start_ms: now_ms,
            began_recognized: is_recognized,
            has_later_support: false,
        });
        info.has_later_support &= !gesture.is_sample();
        self.sensors.count_gesture(gesture, &mut segment.tables);
    }

    /// Notes evidence for the owner, with the status `owner`.
    pub fn handle_support(&mut self) {
        for modality in Modality::ALL {
            self.segments[modality].info.iter_mut().for_each(|info| info.has_later_support = true);
        }
    }

    /// The sample count that the open segment would add to the enrollment of `modality`.
    pub fn get_enrolling_count(&self, modality: Modality, context: &SegmentContext) -> f32 {
        let Some(info) = self.segments[modality].info else { return 0.0 };
        // Most segments that begin under `owner` get their later support, so progress counts them at once.
        let facts = self.get_facts(modality, SegmentInfo { has_later_support: true, ..info }, context);
        let is_enrolling =
            !facts.is_enrolled && select_action(context.class, facts) != LearningAction::KeepProvisional;
        if is_enrolling { self.get_segment_count(modality) } else { 0.0 }
    }

    /// Whether the open segment of `modality` should end now. `is_calm` means that no alarm is near.
    pub fn is_segment_due(&self, modality: Modality, context: &SegmentContext, is_calm: bool) -> bool {
        let Some(info) = self.segments[modality].info else { return false };
        let (count, min_count) = (self.get_segment_count(modality), modality.get_min_sample_count());
        let is_long = context.now_ms - info.start_ms >= SEGMENT_MS && count >= min_count / 4.0;
        // The first verdict, and the first match with a candidate, do not wait for the minute to end.
        let completes = |variant: Option<&Variant>| {
            let known = variant.map_or(0.0, |variant| self.sensors.get_sample_count(variant, modality));
            known < min_count && known + count >= min_count
        };
        let is_due = match select_action(context.class, self.get_facts(modality, info, context)) {
            LearningAction::AddToVariant(_) if !context.is_enrolled[modality] => {
                is_long
                    || completes(self.profile.current.get_variants().first())
                    || (info.has_later_support && count >= min_count / 8.0)
            }
            LearningAction::RestartCandidate => is_long || completes(Some(&self.unconfirmed.candidate)),
            LearningAction::KeepProvisional => is_long && !info.began_recognized,
            // More input may yet make it a match.
            LearningAction::Discard => is_long && is_calm && count >= min_count,
            _ => is_long && is_calm,
        };
        is_due || count >= 2.5 * min_count
    }

    /// Ends the open segment of `modality`, and returns whether the profile or the candidate changed.
    pub fn close_segment(&mut self, modality: Modality, context: &SegmentContext) -> bool {
        let Some(info) = self.segments[modality].info else { return false };
        let count = self.get_segment_count(modality);
        let action = select_action(context.class, self.get_facts(modality, info, context));
        let is_alarm = context.class == SegmentClass::Alarm;
        // Authenticated input samples today's offset even if it matches nothing.
        if matches!(action, LearningAction::AddToVariant(_))
            || (context.authentication.is_active() && !is_alarm)
        {
            self.today.add_scores(modality, context.scores, context.now_ms);
        }
        let is_too_short =
            action == LearningAction::KeepProvisional && count < modality.get_min_sample_count() / 8.0;
        if count == 0.0 || is_too_short || (action == LearningAction::Discard && !is_alarm) {
            self.discard_segment(modality);
            return false;
        }
        let id = if let LearningAction::AddToVariant(id) = action { Some(id) } else { None };
        let known = id.and_then(|id| self.profile.current.get_variant(id));
        let is_selected = PerModality::from_fn(|other| other == modality);
        let mut counts = self.sensors.close_segment(&mut self.segments[modality].tables, is_selected, known);
        counts.id = id.unwrap_or(VariantId::PRIMARY);
        if id == Some(VariantId::PRIMARY) {
            self.today.record_segment(modality, context.scores, &mut counts, known);
        }
        self.segments[modality].info = None;
        self.apply_action(action, PastSegment { modality, end_ms: context.now_ms, counts });
        !matches!(action, LearningAction::Discard | LearningAction::KeepProvisional)
    }

    pub fn discard_segment(&mut self, modality: Modality) {
        self.segments[modality].info = None;
        self.segments[modality].tables.clear(modality);
    }

    fn apply_action(&mut self, action: LearningAction, segment: PastSegment) {
        let unconfirmed = &mut self.unconfirmed;
        match action {
            LearningAction::Discard => unconfirmed.set_alarm_input(segment),
            LearningAction::AddToVariant(_) => self.profile.add_counts(segment.counts),
            LearningAction::KeepProvisional => unconfirmed.add_provisional(segment),
            LearningAction::AddToCandidate => unconfirmed.candidate.learn_all(&segment.counts),
            LearningAction::RestartCandidate => unconfirmed.restart_candidate(&segment, self.device),
            LearningAction::ReplaceCandidate => {
                unconfirmed.take_candidate(segment.modality);
                unconfirmed.restart_candidate(&segment, self.device);
            }
            LearningAction::ConfirmCandidate => {
                unconfirmed.candidate.learn_all(&segment.counts);
                self.profile.add_counts(unconfirmed.take_candidate(segment.modality));
            }
        }
    }

    fn get_segment_count(&self, modality: Modality) -> f32 {
        self.segments[modality].tables.get_sample_count(modality)
    }

    /// An authentication closes every segment, and so does the end of its period. The present one therefore applies.
    fn get_facts(&self, modality: Modality, info: SegmentInfo, context: &SegmentContext) -> SegmentFacts {
        let authentication = context.authentication;
        let get_progress = |modality: Modality| {
            let primary = self.profile.current.get_variants().first();
            primary.map_or(0.0, |variant| variant.get_sample_count(modality))
                / modality.get_min_sample_count()
        };
        // An enrollment that is under way has chosen the first modality.
        let is_second_modality = get_progress(modality) < 0.1 && get_progress(modality.get_other()) >= 0.25;
        SegmentFacts {
            is_enrolled: context.is_enrolled[modality],
            is_first_enrollment: !context.is_enrolled.has_any()
                && !is_second_modality
                && info.start_ms - authentication.time_ms <= FIRST_ENROLLMENT_MS,
            is_authenticated: authentication.is_active(),
            answers_alarm: authentication.answers_alarm,
            is_recognized: info.began_recognized && info.has_later_support,
            is_suspicious: context.is_suspicious,
            is_candidate_mature: context.is_candidate_mature,
        }
    }

    pub fn save_segment_infos(&self) -> PerModality<Option<SegmentInfo>> {
        PerModality::from_fn(|modality| self.segments[modality].info)
    }

    /// Continues another page's segments. The counts of any other segment are dropped.
    pub fn restore_segment_infos(&mut self, infos: PerModality<Option<SegmentInfo>>) {
        for modality in Modality::ALL {
            if self.segments[modality].get_start_ms() != infos[modality].map(|info| info.start_ms) {
                self.discard_segment(modality);
            }
            self.segments[modality].info = infos[modality];
        }
    }

    /// The counts of the open segments, by sensor.
    pub fn save_segment_counts(&self) -> impl serde::Serialize {
        let sensors = self.sensors.iter_sensors().enumerate();
        let tables =
            sensors.map(|(index, (name, modality))| (name, &self.segments[modality].tables.0[index]));
        // The encoding of a `Variant`, without a copy of the tables.
        (VariantId::PRIMARY, Vec::from_iter(tables))
    }

    /// Replaces the counts of the open segments.
    pub fn restore_segment_counts(&mut self, counts: &Variant) {
        for (index, (name, modality)) in self.sensors.iter_sensors().enumerate() {
            let table = &mut self.segments[modality].tables.0[index];
            table.clear();
            if let Some(source) =
                counts.get_table(name).filter(|source| source.get_shape() == table.get_shape())
            {
                table.add(source);
            }
        }
    }
}
