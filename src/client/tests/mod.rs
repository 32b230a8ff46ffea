//! The client's rules, in a simulated browser with simulated typists.

mod interleaving;
mod learning;
mod session;

use super::simulation::{Browser, NetworkFault};
use super::*;
use crate::testing::pointing::{HAND, click_targets};
use crate::testing::typing::{MODELS, Person, Person::*, TEXT, enroll_owner, type_text};
use crate::{Modality, Options, Profile, Status};

const MINUTE_S: f64 = 60.0;
const HOUR_S: f64 = 3_600.0;

/// A browser in which the user has just signed in, with this stored profile.
fn sign_in(profile: Option<Profile>) -> Browser {
    let mut browser = Browser::new(EngineFactory::new(MODELS.clone(), Options::default()), 1e9);
    browser.backend.profile = profile.map(|profile| profile.to_bytes());
    browser.authenticate();
    browser
}

/// A browser whose user is enrolled for keys, and whose authenticated period has ended.
fn open_enrolled() -> Browser {
    let mut browser = sign_in(Some(enroll_owner()));
    browser.wait_seconds(MINUTE_S);
    browser
}

impl Browser {
    fn wait_seconds(&mut self, seconds: f64) {
        self.advance_to(self.get_time_ms() + seconds * 1_000.0);
    }

    fn get_state(&mut self) -> State {
        self.run(|client| client.get_state())
    }

    /// Returns whether the status was ever `owner`.
    fn push_events(&mut self, events: Vec<Event>) -> bool {
        events.into_iter().fold(false, |was_owner, event| {
            self.push_event(event);
            was_owner | (self.get_state().status == Status::Owner)
        })
    }

    /// Returns whether the status was ever `owner`.
    fn type_text(&mut self, person: Person, text: &str) -> bool {
        self.push_events(type_text(person, text, self.get_time_ms() + 500.0))
    }

    /// Types about `press_count` presses, and returns whether the status was ever `owner`.
    fn type_presses(&mut self, person: Person, press_count: usize) -> bool {
        self.type_text(person, &TEXT.chars().cycle().take(press_count).collect::<String>())
    }

    /// Makes about `stroke_count` strokes, and returns whether the status was ever `owner`.
    fn move_pointer(&mut self, stroke_count: usize) -> bool {
        (0..stroke_count / 20).fold(false, |was_owner, _| {
            let start_ms = self.get_time_ms() + 500.0;
            was_owner | self.push_events(click_targets(HAND, start_ms as u64, start_ms))
        })
    }

    /// The profile in the focused tab, with its pending counts.
    fn get_profile(&mut self) -> Profile {
        self.run(|client| client.get_engine().unwrap().get_profile().clone())
    }

    fn get_stored_profile(&self) -> Profile {
        Profile::from_bytes(self.backend.profile.as_ref().unwrap()).unwrap()
    }

    fn get_sample_count(&mut self, modality: Modality) -> f32 {
        self.get_profile().get_variants().first().map_or(0.0, |variant| variant.get_sample_count(modality))
    }
}
