//! What the engine is told at the start, and what it tells.

use crate::{Method, Modality};
use serde::{Deserialize, Serialize, Serializer};

/// How an engine is to work.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The method that gives the verdicts.
    pub method: Method,
    /// Other methods to keep the profile ready for.
    pub also_learn: Vec<Method>,
    /// Whether the profile grows.
    pub learning: bool,
    /// The false alarms to allow in an hour of the owner's input, above 0 and up to 60.
    pub false_alarms_per_hour: f32,
    /// Tells this device from the person's others. It numbers the device's uploads.
    pub device: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::Default,
            also_learn: Vec::new(),
            learning: true,
            false_alarms_per_hour: 0.25,
            device: 0,
        }
    }
}

/// Who the evidence says is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The person who enrolled.
    Owner,
    /// It does not say.
    Unknown,
    /// Somebody else.
    Intruder,
}

/// The verdict, or that there cannot be one yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// No modality has enough of the owner's input.
    Learning,
    /// The person who enrolled.
    Owner,
    /// The evidence does not say.
    #[default]
    Unknown,
    /// Somebody else.
    Intruder,
}

/// Why the status is what it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reason {
    /// The profile is still too thin for a verdict.
    Learning,
    /// The evidence for the owner passed its threshold.
    Recognized,
    /// Suspicion passed its limit.
    Alarm,
    /// There has been no input for 30 s.
    Idle,
    /// There is input, and it has not yet settled anything.
    TooLittleEvidence,
    /// The input has no usable timing: touch, an input method, or a blunted clock.
    UnsupportedInput,
    /// No hand made the latest input: a scanner, a macro, a script.
    AutomatedInput,
    /// The input matches a variant that only a later authentication can confirm.
    Candidate,
    /// The backend does not accept this browser's key in this session.
    NeedsAuthentication,
    /// Likewise, because the browser did not keep the key.
    StorageUnavailable,
    /// Nobody is signed in.
    SignedOut,
    /// The backend has not responded, so there is no profile.
    #[default]
    BackendUnreachable,
    /// The stored profile is damaged, or from a newer release.
    ProfileUnreadable,
    /// The watch was stopped, or the user's data was deleted.
    Stopped,
}

/// The status and what it rests on. It serializes as the TypeScript type `State`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    /// Who is there.
    pub status: Status,
    /// Why.
    pub reason: Reason,
    /// How near the first verdict is, from 0 to 1.
    pub progress: f32,
    /// The same, for typing alone.
    pub keys_progress: f32,
    /// The same, for the mouse alone.
    pub mouse_progress: f32,
    /// The evidence against the owner.
    pub suspicion: f32,
    /// The suspicion at which the alarm goes.
    pub limit: f32,
    /// The presses that this engine has counted.
    pub presses: u32,
    /// The mouse strokes that this engine has counted.
    pub strokes: u32,
    /// The presses, strokes and clicks that no hand made.
    pub automated: u32,
    /// The user can still answer "was that you?".
    pub can_answer: bool,
}

/// A verdict, and what it rests on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decision {
    /// The time of the event that brought it about.
    pub time_ms: f64,
    /// Who is there.
    pub verdict: Verdict,
    /// Why.
    pub reason: Reason,
    /// The evidence against the owner.
    pub suspicion: f32,
    /// The presses that the engine had counted.
    pub presses: u32,
    /// The mouse strokes that the engine had counted.
    pub strokes: u32,
    /// The presses, strokes and clicks so far that no hand made.
    pub automated: u32,
}

/// What led to an alarm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AlarmDetails {
    /// The modality of the last evidence. `None` stands for an app sensor.
    pub modality: Option<Modality>,
    /// How long the suspicion took to rise from 0 to the limit.
    pub rise_seconds: u32,
}

impl State {
    /// The same state with another reason, and the status of that reason.
    pub fn with_reason(self, reason: Reason) -> Self {
        Self { status: reason.get_status(), reason, ..self }
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.get_name())
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.get_name())
    }
}

impl Verdict {
    /// What it is called on the wire.
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Owner => "owner",
            Self::Unknown => "unknown",
            Self::Intruder => "intruder",
        }
    }
}

impl Status {
    /// What the backend is told.
    pub fn get_verdict(self) -> Verdict {
        match self {
            Self::Owner => Verdict::Owner,
            Self::Learning | Self::Unknown => Verdict::Unknown,
            Self::Intruder => Verdict::Intruder,
        }
    }

    /// What it is called in the page.
    pub fn get_name(self) -> &'static str {
        if self == Self::Learning { "learning" } else { self.get_verdict().get_name() }
    }
}

impl Reason {
    /// The status that it is a reason for.
    pub fn get_status(self) -> Status {
        match self {
            Self::Learning => Status::Learning,
            Self::Recognized => Status::Owner,
            Self::Alarm => Status::Intruder,
            _ => Status::Unknown,
        }
    }

    /// What it is called in the page and on the wire.
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Learning => "learning",
            Self::Recognized => "recognized",
            Self::Alarm => "alarm",
            Self::Idle => "idle",
            Self::TooLittleEvidence => "too-little-evidence",
            Self::UnsupportedInput => "unsupported-input",
            Self::AutomatedInput => "automated-input",
            Self::Candidate => "candidate",
            Self::NeedsAuthentication => "needs-authentication",
            Self::StorageUnavailable => "storage-unavailable",
            Self::SignedOut => "signed-out",
            Self::BackendUnreachable => "backend-unreachable",
            Self::ProfileUnreadable => "profile-unreadable",
            Self::Stopped => "stopped",
        }
    }
}
