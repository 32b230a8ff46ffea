//! What a scenario measures for one owner, and its statistics over many.

use stillyou::Status;
use stillyou::client::simulation::ReplayEvent;

use crate::stats::{compute_fraction, compute_quantile};

/// One proof, as a guard sees it. The default is one that every guard refuses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Proof {
    /// Whether its verdict is `owner`.
    pub is_owner: bool,
    /// The time since the owner was recognized. `None` if they never were, or under an alarm.
    pub recognized_age_ms: Option<f64>,
}

impl Proof {
    pub(super) fn from_event(event: ReplayEvent) -> Option<Self> {
        let ReplayEvent::Proof { verdict, recognized_age_ms, .. } = event else { return None };
        let recognized_age_ms = recognized_age_ms.filter(|_| verdict != Status::Intruder);
        Some(Self { is_owner: verdict == Status::Owner, recognized_age_ms })
    }

    /// Whether `requireOwner` passes it, with `recognizedWithin` set to `within_ms` or unset.
    pub fn is_accepted(self, within_ms: Option<f64>) -> bool {
        self.is_owner
            || self.recognized_age_ms.zip(within_ms).is_some_and(|(age_ms, limit_ms)| age_ms <= limit_ms)
    }
}

/// One of the owner's days.
#[derive(Clone, Debug, Default)]
pub struct Day {
    /// The active time of the input.
    pub active_ms: f64,
    /// The number of alarms, all of which are false.
    pub alarm_count: usize,
    /// The proofs, in time order.
    pub proofs: Vec<Proof>,
}

/// One intruder's session.
#[derive(Clone, Debug)]
pub struct Takeover {
    /// A proof that is signed before any of the intruder's input. It is not among `proofs`.
    pub immediate_proof: Proof,
    /// The proofs, in time order, including those after the alarm.
    pub proofs: Vec<Proof>,
    /// The intruder's active time up to the alarm; infinite if there was none.
    pub delay_ms: f64,
    /// The intruder's key presses up to the alarm; infinite if there was none.
    pub delay_press_count: f64,
}

impl Default for Takeover {
    fn default() -> Self {
        let (immediate_proof, proofs) = Default::default();
        Self { immediate_proof, proofs, delay_ms: f64::INFINITY, delay_press_count: f64::INFINITY }
    }
}

/// The results for one owner.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Every day, including the first.
    pub days: Vec<Day>,
    /// The takeovers after the last day.
    pub takeovers: Vec<Takeover>,
}

/// Statistics over several owners. Each is NaN where there is nothing to measure.
#[derive(Clone, Copy)]
pub struct Summary<'a>(pub &'a [&'a Outcome]);

impl<'a> Summary<'a> {
    /// The days after each owner's first, which is for enrollment.
    pub fn list_measured_days(self) -> impl Iterator<Item = &'a Day> {
        self.0.iter().flat_map(|outcome| outcome.days.iter().skip(1))
    }

    /// Every takeover.
    pub fn list_takeovers(self) -> impl Iterator<Item = &'a Takeover> {
        self.0.iter().flat_map(|outcome| &outcome.takeovers)
    }

    /// The active hours of the measured days.
    pub fn compute_active_hours(self) -> f64 {
        self.list_measured_days().map(|day| day.active_ms).sum::<f64>() / 3_600_000.0
    }

    /// The alarms on the measured days.
    pub fn count_false_alarms(self) -> usize {
        self.list_measured_days().map(|day| day.alarm_count).sum()
    }

    /// The alarms per active hour of the measured days.
    pub fn compute_false_alarms_per_hour(self) -> f64 {
        self.count_false_alarms() as f64 / self.compute_active_hours()
    }

    /// The fraction of the owners' proofs on the measured days that pass. See [`Proof::is_accepted`].
    pub fn compute_owner_pass_rate(self, within_ms: Option<f64>) -> f64 {
        let proofs = self.list_measured_days().flat_map(|day| &day.proofs);
        compute_fraction(proofs.map(|proof| proof.is_accepted(within_ms)))
    }

    /// The fraction of the intruders' proofs that pass.
    pub fn compute_intruder_pass_rate(self, within_ms: Option<f64>) -> f64 {
        let proofs = self.list_takeovers().flat_map(|takeover| &takeover.proofs);
        compute_fraction(proofs.map(|proof| proof.is_accepted(within_ms)))
    }

    /// The fraction of takeovers in which any of the intruder's proofs passes.
    pub fn compute_acceptance_rate(self, within_ms: Option<f64>) -> f64 {
        let is_accepted =
            |takeover: &Takeover| takeover.proofs.iter().any(|proof| proof.is_accepted(within_ms));
        compute_fraction(self.list_takeovers().map(is_accepted))
    }

    /// The fraction of takeovers with no alarm.
    pub fn compute_miss_rate(self) -> f64 {
        compute_fraction(self.list_takeovers().map(|takeover| takeover.delay_ms.is_infinite()))
    }

    /// The median active time from a takeover to its alarm. A missed takeover counts as infinite.
    pub fn compute_median_delay_ms(self) -> f64 {
        compute_quantile(self.list_takeovers().map(|takeover| takeover.delay_ms), 0.5)
    }

    /// The median number of key presses from a takeover to its alarm.
    pub fn compute_median_delay_presses(self) -> f64 {
        compute_quantile(self.list_takeovers().map(|takeover| takeover.delay_press_count), 0.5)
    }
}

#[test]
fn recognized_within_accepts_a_recent_recognition_but_never_an_alarm() {
    let list_acceptances = |verdict, recognized_age_ms| {
        let reason = stillyou::Reason::Idle;
        let proof =
            Proof::from_event(ReplayEvent::Proof { time_ms: 0.0, verdict, reason, recognized_age_ms })
                .unwrap();
        [None, Some(59.0), Some(60.0)].map(|within_ms| proof.is_accepted(within_ms))
    };
    assert_eq!(list_acceptances(Status::Owner, None), [true; 3]);
    assert_eq!(list_acceptances(Status::Unknown, Some(60.0)), [false, false, true]);
    assert_eq!(list_acceptances(Status::Unknown, None), [false; 3]);
    assert_eq!(list_acceptances(Status::Intruder, Some(1.0)), [false; 3]);
}
