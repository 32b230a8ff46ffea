//! Runs the page's client on a trace, with storage and a backend in memory.
//!
//! ```
//! use stillyou::client::simulation::{Replay, ReplayEvent};
//! use stillyou::trace::{Control, Step};
//! use stillyou::{Models, Options, Population, Status};
//!
//! let models = Models::new(Population::from_bytes(include_bytes!("../../../models/population.bin"))?);
//! let mut replay = Replay::new(&models, Options::default())?;
//! replay.push_step(Step::Control { time_ms: 0.0, control: Control::Authenticate });
//! let events = replay.push_step(Step::Control { time_ms: 50.0, control: Control::Proof });
//! assert!(matches!(events[..], [ReplayEvent::Proof { verdict: Status::Learning, .. }]));
//! # Ok::<(), stillyou::Error>(())
//! ```

mod backend;
mod browser;

pub use backend::Backend;
pub use browser::{Browser, NetworkFault};

use super::Claims;
use crate::trace::{Control, Step};
use crate::{EngineFactory, Error, Models, Options, Profile, Reason, Status};

/// What the app observes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReplayEvent {
    /// The session latched.
    Alarm {
        /// The time of the step at which the backend had the alarm.
        time_ms: f64,
    },
    /// The page signed a proof.
    Proof {
        /// The time of the `proof` row.
        time_ms: f64,
        /// Only [`Status::Owner`] passes a strict guard.
        verdict: Status,
        /// The reason for the verdict.
        reason: Reason,
        /// The time since the owner was last recognized, which `recognizedWithin` limits.
        recognized_age_ms: Option<f64>,
    },
}

/// One tab, from empty storage and an empty backend.
pub struct Replay {
    /// An authentication answers each alarm at once, up to this time.
    pub answer_alarms_until_ms: f64,
    browser: Browser,
    was_latched: bool,
}

impl Replay {
    /// Fails if `models` or `options` cannot make an engine.
    pub fn new(models: &Models, options: Options) -> Result<Self, Error> {
        let mut factory = EngineFactory::new(models.clone(), options);
        factory.create_engine(Profile::default(), true)?;
        Ok(Self { answer_alarms_until_ms: f64::MIN, browser: Browser::new(factory, 0.0), was_latched: false })
    }

    /// Navigates, and returns an independent replay that continues from the new page.
    pub fn fork(&mut self) -> Self {
        Self { browser: self.browser.fork(), ..*self }
    }

    /// The profile that the backend holds.
    pub fn get_stored_profile(&self) -> Option<&[u8]> {
        self.browser.backend.profile.as_deref()
    }

    /// Takes the next step, in time order, and returns what it led to.
    pub fn push_step(&mut self, step: Step) -> Vec<ReplayEvent> {
        let (mut events, time_ms) = (Vec::new(), step.get_time_ms());
        if !time_ms.is_finite() {
            return events;
        }
        self.browser.advance_to(time_ms);
        self.report_alarm(time_ms, &mut events);
        match step {
            Step::Event(event) => self.browser.push_event(event),
            Step::Control { control: Control::Authenticate, .. } => self.browser.authenticate(),
            Step::Control { control: Control::Navigate, .. } => self.browser.navigate(),
            Step::Control { control: Control::Proof, .. } => {
                let (claims, state) =
                    self.browser.run(|client| (client.create_proof().claims, client.get_state()));
                let recognized_age_ms = match claims {
                    Some(Claims::Decision(decision)) => decision.recognized_age,
                    _ => None,
                };
                events.push(ReplayEvent::Proof {
                    time_ms,
                    verdict: state.status,
                    reason: state.reason,
                    recognized_age_ms,
                });
            }
        }
        self.report_alarm(time_ms, &mut events);
        events
    }

    fn report_alarm(&mut self, time_ms: f64, events: &mut Vec<ReplayEvent>) {
        if self.browser.backend.is_latched && !self.was_latched {
            events.push(ReplayEvent::Alarm { time_ms });
            if time_ms <= self.answer_alarms_until_ms {
                self.browser.authenticate();
            }
        }
        self.was_latched = self.browser.backend.is_latched;
    }
}
