//! From events to decisions, on event time: detection, and learning as the policy allows.

mod activity;
mod app_sensors;
mod authentication;
mod detection;
mod factory;
mod learning;
mod persistence;
mod segments;
mod state;
#[cfg(all(test, feature = "diagnostics", not(target_arch = "wasm32")))]
mod tests;

pub(crate) use activity::GAP_MS;
pub use factory::EngineFactory;
pub(crate) use learning::SEGMENT_MS;
pub use state::{AlarmDetails, Decision, Options, Reason, State, Status, Verdict};

use crate::fusion::Fusion;
use crate::gesture::{Gesture, Parser, Sink};
use crate::{Error, Event, Input, Method, Modality, Models, PerModality, Profile, sensor::SensorSet};
use activity::Activity;
use app_sensors::AppSensor;
use authentication::AuthenticationContext;
use detection::{DetectorSet, Observation};
use learning::Learner;
use std::sync::Arc;

/// The classifier takes a few gestures of a hand for automated ones, but seldom this many in a row.
const MIN_AUTOMATED_RUN: u32 = 4;
/// Once `owner` has expired, this much suspicion clears the time of the last recognition.
const CONTRARY_SUSPICION: f32 = 1.0;

/// Scores one person's input against their profile.
///
/// ```
/// use stillyou::{Engine, Event, Input, Models, Options, Population, Profile, Status};
///
/// let models = Models::new(Population::from_bytes(include_bytes!("../../models/population.bin"))?);
/// let mut engine = Engine::new(&models, Profile::default(), Options::default())?;
/// engine.push_event(Event { time_ms: 0.0, input: Input::key_down("KeyT", "t") });
/// engine.push_event(Event { time_ms: 85.0, input: Input::key_up("KeyT") });
/// engine.flush_input();
/// assert_eq!((engine.get_state().status, engine.get_state().presses), (Status::Learning, 1));
/// # Ok::<(), stillyou::Error>(())
/// ```
pub struct Engine {
    parser: Parser,
    detectors: DetectorSet,
    learner: Learner,
    app_sensors: Vec<AppSensor>,
    activity: Activity,
    authentication: AuthenticationContext,
    input: InputSummary,
    /// The reason of the last decision, unless that was an alarm.
    reason: Reason,
    last_alarm: AlarmDetails,
}

/// What this engine has been given.
#[derive(Default)]
struct InputSummary {
    sample_counts: PerModality<u32>,
    automated_count: u32,
    /// The automated gestures since the last sample.
    automated_run: u32,
    /// There has been input with no usable timing since the last sample.
    is_unsupported: bool,
}

impl Engine {
    /// Starts with no evidence either way. The profile may be empty.
    pub fn new(models: &Models, profile: Profile, options: Options) -> Result<Self, Error> {
        Self::with_fusion(options.method.create_fusion(models)?, models, profile, &options)
    }

    /// The same, with the fusion rule of `options.method` already built.
    fn with_fusion(
        fusion: Arc<dyn Fusion>,
        models: &Models,
        profile: Profile,
        options: &Options,
    ) -> Result<Self, Error> {
        if !(options.false_alarms_per_hour > 0.0 && options.false_alarms_per_hour <= 60.0) {
            return Err(Error::Invalid("the false alarms an hour must be above 0, and at most 60"));
        }
        let learning_sensors = match options.learning {
            true => {
                fusion.get_sensor_set().merge_with(&Method::create_sensor_set(models, &options.also_learn)?)
            }
            false => SensorSet::default(),
        };
        let mut engine = Self {
            parser: learning_sensors.merge_with(fusion.get_sensor_set()).create_parser(),
            detectors: DetectorSet::new(fusion, options.false_alarms_per_hour),
            learner: Learner::new(learning_sensors, profile, options.device),
            app_sensors: Vec::new(),
            activity: Activity::default(),
            authentication: AuthenticationContext::default(),
            input: InputSummary::default(),
            reason: Reason::Idle,
            last_alarm: AlarmDetails::default(),
        };
        engine.reload_matchers();
        Ok(engine)
    }

    /// Takes the next event. There is a decision after each block of evidence and each change of verdict.
    ///
    /// An alarm is reported once, and then the evidence is reset.
    pub fn push_event(&mut self, event: Event) -> Option<Decision> {
        if !event.time_ms.is_finite() {
            return None;
        }
        let expiry = self.set_time(event.time_ms);
        if event.input != Input::Interruption {
            if self.activity.input_ms.is_none() {
                self.handle_return();
            }
            self.activity.handle_input();
        }
        if event.input == Input::Unsupported {
            self.input.is_unsupported = true;
        }
        let decision = self.parse(|parser, sink| parser.push_event(event, sink));
        prefer_alarm(expiry, decision)
    }

    /// Advances the time without input: buffered presses are scored, and `owner` and the authenticated period expire.
    pub fn advance_time(&mut self, time_ms: f64) -> Option<Decision> {
        let decision = self.parse(|parser, sink| parser.advance_time(time_ms, sink));
        prefer_alarm(decision, self.set_time(time_ms))
    }

    #[inline]
    fn set_time(&mut self, time_ms: f64) -> Option<Decision> {
        self.activity.now_ms = self.activity.now_ms.max(time_ms);
        let mut activity = self.activity;
        (activity.expire_times() || self.authentication.has_expired(activity.now_ms))
            .then(|| self.handle_expiry(activity))?
    }

    /// Scores the unfinished gestures and blocks. Call it before the page is left.
    pub fn flush_input(&mut self) -> Option<Decision> {
        let decision = self.parse(Parser::flush_input);
        let mut observation = Observation::default();
        self.detectors.flush_blocks(&mut observation);
        prefer_alarm(decision, self.make_decision(observation))
    }

    /// The user proved their presence at `time_ms`, on this engine's clock. Call it once for each authentication.
    pub fn handle_authentication(&mut self, time_ms: f64, answers_alarm: bool) {
        // A new session can report an old authentication again.
        if time_ms < (self.authentication.time_ms + 1_000.0).min(self.activity.now_ms - 2_000.0) {
            return;
        }
        self.close_segments(false);
        // An authentication says nothing of suspicion that began more than a gap after it.
        if self.activity.rise_ms.is_none_or(|rise_ms| rise_ms - time_ms <= GAP_MS) {
            self.reset_evidence();
        }
        self.authentication = AuthenticationContext::new(time_ms, answers_alarm);
    }

    /// Takes the user's answer to "was that you?", about the alarm that the last authentication answered.
    ///
    /// Returns whether that changed anything, which a repeated answer does not.
    pub fn handle_answer(&mut self, was_owner: bool) -> bool {
        let (is_suspended, unconfirmed) = (self.authentication.answers_alarm, &mut self.learner.unconfirmed);
        if was_owner {
            return is_suspended && !std::mem::replace(&mut unconfirmed.is_alarm_claimed, true);
        }
        let had_candidate = unconfirmed.drop_candidate();
        if had_candidate {
            self.learner.today.clear_scores();
            self.reload_matchers();
        }
        if std::mem::take(&mut self.authentication.answers_alarm) {
            Modality::ALL.into_iter().for_each(|modality| self.learner.discard_segment(modality));
        }
        had_candidate || is_suspended
    }

    /// The status, and what it rests on.
    pub fn get_state(&self) -> State {
        let (status, reason) = (self.detectors.get_best(true).get_status(), self.get_reason());
        let progress = PerModality::from_fn(|modality| self.get_progress(modality));
        State {
            status: reason.get_status(),
            reason,
            progress: progress.keys.max(progress.mouse),
            keys_progress: progress.keys,
            mouse_progress: progress.mouse,
            suspicion: status.suspicion,
            limit: status.limit,
            presses: self.input.sample_counts.keys,
            strokes: self.input.sample_counts.mouse,
            automated: self.input.automated_count,
            can_answer: self.authentication.can_answer(self.activity.now_ms),
        }
    }

    /// The backend's profile, with all that has been learned since.
    pub fn get_profile(&self) -> &Profile {
        &self.learner.profile.current
    }

    /// The suspicion and its limit, without regard to a candidate.
    pub fn get_confirmed_suspicion(&self) -> (f32, f32) {
        let status = self.detectors.get_best(false).get_status();
        (status.suspicion, status.limit)
    }

    /// The time since the last evidence under `owner`, unless contrary or unscored input has followed it.
    pub fn get_recognized_age_ms(&self) -> Option<f64> {
        self.activity.recognized_ms.map(|recognized_ms| self.activity.now_ms - recognized_ms)
    }

    /// What led to this engine's last alarm.
    pub fn get_last_alarm(&self) -> AlarmDetails {
        self.last_alarm
    }

    /// Each sensor's name and latest evidence.
    pub fn iter_evidence(&self) -> impl Iterator<Item = (&str, Option<f32>)> {
        let names = self.detectors.fusion.get_sensor_set().iter_sensors().map(|(name, _)| -> &str { name });
        let own = names.zip(self.detectors.get_best(true).get_evidence().iter().copied());
        own.chain(self.app_sensors.iter().map(|sensor| (sensor.name.as_str(), sensor.evidence)))
    }

    /// Gives the gestures that `step` completes to the learner and the detectors.
    #[inline]
    fn parse(&mut self, step: impl FnOnce(&mut Parser, Sink)) -> Option<Decision> {
        let (now_ms, mut observation, mut has_gesture) =
            (self.activity.now_ms, Observation::default(), false);
        step(&mut self.parser, &mut |gesture| {
            if let Gesture::Automated(_) = gesture {
                self.input.automated_count = self.input.automated_count.saturating_add(1);
                (self.input.automated_run, has_gesture) = (self.input.automated_run.saturating_add(1), true);
                return;
            }
            if gesture.is_sample() {
                let count = &mut self.input.sample_counts[gesture.get_modality()];
                *count = count.saturating_add(1);
                (self.input.automated_run, self.input.is_unsupported) = (0, false);
            }
            if !matches!(gesture, Gesture::Derived(..) | Gesture::Repeat { .. }) {
                // A gesture that a flush completes ended at the last input, not now.
                let gesture_ms = self.activity.input_ms.unwrap_or(now_ms);
                (self.activity.gesture_ms, has_gesture) = (Some(gesture_ms), true);
                self.authentication.handle_gesture(gesture_ms);
            }
            self.learner.count_gesture(now_ms, gesture, self.reason == Reason::Recognized);
            self.detectors.observe_gesture(now_ms, gesture, &mut observation);
        });
        if has_gesture || observation.has_evidence { self.make_decision(observation) } else { None }
    }

    /// `expired` is the activity without the times that have expired.
    fn handle_expiry(&mut self, expired: Activity) -> Option<Decision> {
        let decision = if expired.input_ms.is_none() { self.flush_input() } else { None };
        self.activity.expire_times();
        if self.activity.gesture_ms.is_none() {
            self.close_segments(false);
        }
        if self.authentication.has_expired(self.activity.now_ms) {
            self.close_segments(false);
            // Suspicion that rose while the alarm was suspended was of somebody who had just authenticated.
            if self.authentication.answers_alarm {
                self.reset_evidence();
            }
            self.authentication.end_period();
        }
        if self.activity.support_ms.is_none() {
            self.detectors.reset_trust();
        }
        prefer_alarm(decision, self.make_decision(Observation::default()))
    }

    /// Takes the first input after a gap.
    fn handle_return(&mut self) {
        self.learner.today.handle_return(self.activity.now_ms);
        self.update_history();
        if self.learner.unconfirmed.drop_expired(self.activity.now_ms) {
            self.reload_matchers();
        }
    }

    fn reset_evidence(&mut self) {
        self.detectors.reset_evidence();
        self.update_history();
        (self.activity.support_ms, self.activity.recognized_ms, self.activity.rise_ms) = (None, None, None);
    }

    fn make_decision(&mut self, observation: Observation) -> Option<Decision> {
        let status = self.detectors.get_best(true).get_status();
        if observation.has_evidence {
            self.handle_evidence(observation, status.suspicion);
        }
        let is_alarm = observation.has_evidence
            && status.suspicion >= status.limit
            && !self.authentication.answers_alarm;
        if is_alarm {
            let rise_ms = self.activity.rise_ms.map_or(0.0, |rise_ms| self.activity.now_ms - rise_ms);
            self.last_alarm =
                AlarmDetails { modality: observation.modality, rise_seconds: (rise_ms / 1000.0) as u32 };
            self.close_segments(true);
            self.reset_evidence();
            observation.modality.into_iter().for_each(|modality| self.detectors.handle_alarm(modality));
            self.authentication.end_period();
        }
        let reason = self.get_reason();
        let previous = std::mem::replace(&mut self.reason, reason);
        if (previous == Reason::Recognized) != (reason == Reason::Recognized) {
            self.close_enrolling_segment();
        }
        self.close_due_segments();

        let has_changed = previous.get_status().get_verdict() != reason.get_status().get_verdict()
            || (reason == Reason::AutomatedInput && previous != reason);
        let reason = if is_alarm { Reason::Alarm } else { reason };
        (observation.has_evidence || has_changed).then_some(Decision {
            time_ms: self.activity.now_ms,
            verdict: reason.get_status().get_verdict(),
            reason,
            suspicion: status.suspicion,
            presses: self.input.sample_counts.keys,
            strokes: self.input.sample_counts.mouse,
            automated: self.input.automated_count,
        })
    }

    fn handle_evidence(&mut self, observation: Observation, suspicion: f32) {
        let (is_recognized, confirmed_suspicion) =
            (self.detectors.is_recognized(false), self.get_confirmed_suspicion().0);
        let activity = &mut self.activity;
        let evidence_ms = activity.input_ms.unwrap_or(activity.now_ms);
        activity.rise_ms = (suspicion > 0.0).then(|| activity.rise_ms.unwrap_or(evidence_ms));
        if observation.modality.is_some() {
            activity.unscored_ms = 0.0;
        }
        if observation.has_support {
            activity.support_ms = Some(evidence_ms);
        }
        if is_recognized && observation.has_support {
            activity.recognized_ms = Some(evidence_ms);
            self.learner.handle_support();
            // A confirmed variant matched, so somebody else raised the alarm: re-arm the detector.
            self.authentication.answers_alarm = false;
        } else if !is_recognized && confirmed_suspicion >= CONTRARY_SUSPICION {
            activity.recognized_ms = None;
        }
    }

    fn get_reason(&self) -> Reason {
        let has_input = self.activity.input_ms.is_some();
        if self.activity.support_ms.is_some() && self.detectors.is_recognized(false) {
            Reason::Recognized
        } else if has_input && (self.input.is_unsupported || self.parser.has_coarse_clock()) {
            Reason::UnsupportedInput
        } else if has_input && self.input.automated_run >= MIN_AUTOMATED_RUN {
            Reason::AutomatedInput
        } else if !self.detectors.get_enrolled_modalities().has_any() {
            Reason::Learning
        } else if !has_input {
            Reason::Idle
        } else if self.detectors.is_recognized(true) {
            Reason::Candidate
        } else {
            Reason::TooLittleEvidence
        }
    }
}

/// The later of two decisions, unless the earlier one is an alarm.
fn prefer_alarm(earlier: Option<Decision>, later: Option<Decision>) -> Option<Decision> {
    earlier.filter(|decision| decision.verdict == Verdict::Intruder).or(later).or(earlier)
}
