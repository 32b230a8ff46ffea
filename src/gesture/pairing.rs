//! Pairs each `keydown` with its `keyup`, and outputs the presses in the order of their `keydown`.

use super::KeyTiming;
use crate::{Code, Event, Input};
use std::collections::VecDeque;

/// A key that is down for longer is being held on purpose, or its release was lost.
const MAX_HOLD_MS: f64 = 2_000.0;
/// The most presses that are queued behind a key that is still down.
const MAX_QUEUE_LENGTH: usize = 32;

/// A press as the events reported it, before classification.
#[derive(Clone, Copy)]
pub(super) struct RawPress {
    pub key: KeyTiming,
    pub character: Option<char>,
}

#[derive(Default)]
pub(super) struct KeyPairing {
    /// Each press, and whether its key is still down.
    queue: VecDeque<(RawPress, bool)>,
    /// The key that went down last, which alone can auto-repeat, and the time of its latest `keydown`.
    repeatable_key: Option<(Code, f64)>,
}

impl KeyPairing {
    /// Takes an event. Returns whether it is an auto-repeat that types, which completes every queued press.
    pub fn push_event(&mut self, Event { time_ms, input }: Event) -> bool {
        match input {
            Input::KeyDown { code, character } => return self.handle_key_down(time_ms, code, character),
            Input::KeyUp(code) => self.handle_key_up(time_ms, code),
            // Whether a key was a soft keyboard's is known only in place of its release.
            Input::Unsupported => self.queue.retain(|&(_, is_down)| !is_down),
            _ => {}
        }
        false
    }

    /// Removes the oldest press, if it is complete or has timed out at `time_ms`.
    pub fn pop_press(&mut self, time_ms: f64) -> Option<RawPress> {
        let is_full = self.queue.len() > MAX_QUEUE_LENGTH;
        let is_ready = |(press, is_down): &mut (RawPress, bool)| {
            !*is_down || is_full || time_ms - press.key.down_ms > MAX_HOLD_MS
        };
        self.queue.pop_front_if(is_ready).map(|(press, _)| press)
    }

    /// The time of the oldest press that has not been removed.
    pub fn get_oldest_down_ms(&self) -> Option<f64> {
        self.queue.front().map(|(press, _)| press.key.down_ms)
    }

    /// Completes every queued press, with no hold time if its key is still down.
    pub fn flush_input(&mut self) {
        self.abandon_releases(&|_| true);
        self.repeatable_key = None;
    }

    fn handle_key_down(&mut self, time_ms: f64, code: Code, character: Option<char>) -> bool {
        let previous = self.repeatable_key.replace((code, time_ms));
        if previous.is_some_and(|(key, since_ms)| key == code && time_ms - since_ms <= MAX_HOLD_MS) {
            // Windows repeats modifiers too, which types nothing and leaves their hold valid.
            self.abandon_releases(&|_| !code.is_modifier());
            return !code.is_modifier();
        }
        self.abandon_releases(&|key| key == code);
        let key = KeyTiming { code, down_ms: time_ms, hold_ms: None };
        // macOS reports the state of Caps Lock, not of its key: the `keyup` comes at the next toggle.
        let awaits_release = code != Code::CAPS_LOCK;
        self.repeatable_key.take_if(|_| !awaits_release);
        self.queue.push_back((RawPress { key, character }, awaits_release));
        false
    }

    fn handle_key_up(&mut self, time_ms: f64, code: Code) {
        self.repeatable_key.take_if(|(key, _)| *key == code || code.is_meta());
        let pressed = self.queue.iter_mut().find(|(press, is_down)| *is_down && press.key.code == code);
        if let Some((RawPress { key, .. }, is_down)) = pressed {
            let hold_ms = time_ms - key.down_ms;
            key.hold_ms = (hold_ms <= MAX_HOLD_MS).then_some(hold_ms as f32);
            *is_down = false;
        }
        // macOS sends no release for a key that comes up while Command is down.
        if code.is_meta() {
            self.abandon_releases(&|key| !key.is_modifier());
        }
    }

    fn abandon_releases(&mut self, is_lost: &dyn Fn(Code) -> bool) {
        for (press, is_down) in &mut self.queue {
            *is_down &= !is_lost(press.key.code);
        }
    }
}
