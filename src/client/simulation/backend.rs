//! A minimal backend in memory: one user, one session and one device key.

use base64ct::{Base64UrlUnpadded, Encoding};

use crate::Status;
use crate::client::{Claims, Request, Response, Route, SessionInfo};

/// An unknown key can bind for this long after an authentication.
const BINDING_PERIOD_MS: f64 = 300_000.0;
const ANSWER_PERIOD_MS: f64 = 30_000.0;

/// The backend's state.
#[derive(Clone, Default)]
pub struct Backend {
    /// The stored profile.
    pub profile: Option<Vec<u8>>,
    /// Whether the session is latched.
    pub is_latched: bool,
    /// The routes of the requests that have arrived.
    pub received: Vec<Route>,
    upload_count: u32,
    deletion_count: u32,
    was_me: Option<bool>,
    epoch: u32,
    authenticated_ms: Option<f64>,
    has_ended_latch: bool,
    bound_epoch: Option<u32>,
}

impl Backend {
    /// Begins an epoch, which ends the latch.
    pub fn authenticate(&mut self, now_ms: f64) {
        self.epoch += 1;
        (self.authenticated_ms, self.was_me) = (Some(now_ms), None);
        self.has_ended_latch = std::mem::take(&mut self.is_latched);
    }

    /// Begins a session with no authentication, as "remember me" does. The key's latch stays.
    pub fn restart_session(&mut self) {
        self.epoch += 1;
        (self.authenticated_ms, self.was_me, self.has_ended_latch) = (None, None, false);
    }

    pub(super) fn handle_request(&mut self, now_ms: f64, request: &Request) -> Response {
        self.received.push(request.route);
        let is_current = request.cached_hash == Some(self.get_hash().unwrap_or_default());
        let mut response =
            Response { is_bound: is_current && self.bound_epoch == Some(self.epoch), ..Response::default() };
        response.error = self.apply_request(now_ms, request, &mut response).err().map(String::from);
        response.session = Some(SessionInfo {
            user: "user".into(),
            epoch: self.authenticated_ms.map(|_| self.epoch.to_string()).unwrap_or_default(),
            age_ms: self.get_age_ms(now_ms),
            nonce: self.epoch.to_string(),
            is_latched: self.is_latched,
            has_ended_latch: self.has_ended_latch,
            is_learning_enabled: true,
            was_me: self.was_me,
            deletion: self.get_deletion(),
        });
        response
    }

    fn apply_request(
        &mut self,
        now_ms: f64,
        request: &Request,
        response: &mut Response,
    ) -> Result<(), &'static str> {
        let Some(claims) = &request.claims else { return Ok(()) };
        if request.nonce != self.epoch.to_string() {
            return Err("wrong_epoch");
        }
        let is_bound = self.bound_epoch == Some(self.epoch);
        match claims {
            Claims::Bind { deletion, .. } | Claims::Profile { deletion, .. }
                if *deletion != self.get_deletion() =>
            {
                return Err("deleted");
            }
            Claims::Bind { .. }
                if self.bound_epoch.is_none() && self.get_age_ms(now_ms) > BINDING_PERIOD_MS =>
            {
                return Err("needs_authentication");
            }
            Claims::Bind { cached, .. } => {
                self.bound_epoch = Some(self.epoch);
                response.hash = self.get_hash();
                response.profile = self.profile.clone().filter(|_| *cached != response.hash);
            }
            Claims::Decision(decision) if decision.verdict == Status::Intruder => self.is_latched = true,
            _ if !is_bound => return Err("not_bound"),
            Claims::Profile { .. } if self.is_latched => return Err("latched"),
            Claims::Profile { base, .. } if *base != self.get_hash() => {
                (response.hash, response.profile) = (self.get_hash(), self.profile.clone());
                return Err("conflict");
            }
            Claims::Profile { data, .. } => {
                self.profile = Some(Base64UrlUnpadded::decode_vec(data).map_err(|_| "corrupt_profile")?);
                self.upload_count += 1;
                response.hash = self.get_hash();
            }
            Claims::Answer { .. } if self.get_age_ms(now_ms) > ANSWER_PERIOD_MS => {
                return Err("needs_authentication");
            }
            Claims::Answer { was_me } => self.was_me = self.was_me.or(Some(*was_me)),
            _ if request.route == Route::Delete => {
                (self.profile, self.deletion_count) = (None, self.deletion_count + 1)
            }
            _ => {}
        }
        Ok(())
    }

    fn get_age_ms(&self, now_ms: f64) -> f64 {
        self.authenticated_ms.map_or(f64::INFINITY, |authenticated_ms| now_ms - authenticated_ms)
    }

    fn get_deletion(&self) -> Option<String> {
        (self.deletion_count > 0).then(|| self.deletion_count.to_string())
    }

    /// Hashes are opaque to the page, so a counter serves.
    fn get_hash(&self) -> Option<String> {
        self.profile.as_ref().map(|_| self.upload_count.to_string())
    }
}
