//! The messages of `docs/protocol.md`.

use serde::Serialize;

use crate::{Reason, Status};

/// The kinds of request, each named as its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Reads the session.
    Session,
    /// Binds the device key, and downloads the profile.
    Bind,
    /// Reports a verdict.
    Decision,
    /// Spends a proof to learn whether a guard would accept it.
    Check,
    /// Uploads the profile.
    Profile,
    /// Exports the user's data.
    Export,
    /// Deletes the user's data.
    Delete,
    /// Answers "was that you?".
    Answer {
        /// The user raised the alarm that their authentication answered.
        was_me: bool,
    },
}

impl Route {
    /// The path under the endpoint.
    pub fn get_path(self) -> &'static str {
        match self {
            Self::Session => "session",
            Self::Bind => "bind",
            Self::Decision => "decision",
            Self::Check => "check",
            Self::Profile => "profile",
            Self::Export => "export",
            Self::Delete => "delete",
            Self::Answer { .. } => "answer",
        }
    }
}

/// A request for the host to sign and send.
#[derive(Clone, Debug)]
pub struct Request {
    /// Where it goes.
    pub route: Route,
    /// The nonce of the latest response.
    pub nonce: String,
    /// What to sign. Without claims the request has no message.
    pub claims: Option<Claims>,
    /// For [`Route::Session`]: asks whether the key is bound and this is the stored profile's hash. Empty for none.
    pub cached_hash: Option<String>,
}

/// The claims that depend on the kind of message.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[expect(missing_docs, reason = "docs/protocol.md defines each claim")]
pub enum Claims {
    Bind {
        #[serde(skip_serializing_if = "Option::is_none")]
        consent: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        cached: Option<String>,
        deletion: Option<String>,
    },
    Decision(DecisionClaims),
    Profile {
        base: Option<String>,
        data: String,
        deletion: Option<String>,
    },
    Answer {
        #[serde(rename = "wasMe")]
        was_me: bool,
    },
    Empty {},
}

/// The claims of a decision or a proof.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "docs/protocol.md defines each claim")]
pub struct DecisionClaims {
    pub verdict: Status,
    pub reason: Reason,
    pub profile: Option<String>,
    pub suspicion: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<f64>,
    pub presses: u32,
    pub strokes: u32,
    pub automated: u32,
    pub keys_progress: f64,
    pub mouse_progress: f64,
    pub false_alarms_per_hour: f64,
    pub recognized_age: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub modality: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rise_seconds: Option<u32>,
}

/// What every response says of the session.
#[derive(Clone, Debug, Default)]
pub struct SessionInfo {
    /// An opaque tag for the user.
    pub user: String,
    /// An opaque tag for the authentication. Empty if there has been none.
    pub epoch: String,
    /// The time since that authentication. Infinite if there has been none.
    pub age_ms: f64,
    /// Goes into signed messages.
    pub nonce: String,
    /// The session is latched.
    pub is_latched: bool,
    /// This epoch ended a latch.
    pub has_ended_latch: bool,
    /// The backend accepts profiles.
    pub is_learning_enabled: bool,
    /// This epoch's answer to "was that you?".
    pub was_me: Option<bool>,
    /// An opaque tag that changes with each deletion of the user's data.
    pub deletion: Option<String>,
}

/// One response from the backend. The default value stands for a request that failed.
#[derive(Clone, Debug, Default)]
pub struct Response {
    /// Missing if nobody is signed in.
    pub session: Option<SessionInfo>,
    /// The code of the refusal, if it is one.
    pub error: Option<String>,
    /// The stored profile's hash.
    pub hash: Option<String>,
    /// The stored profile.
    pub profile: Option<Vec<u8>>,
    /// The key is bound, and [`Request::cached_hash`] is current.
    pub is_bound: bool,
}
