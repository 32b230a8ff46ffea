//! Key events to presses: pairs the events, classifies the presses and masks the timings that no hand made.

use super::channel::{KeyChannel, TIMER_TOLERANCE_MS};
use super::key_classifier::KeyClassifier;
use super::pairing::{KeyPairing, RawPress};
use super::{Gesture, Press, Sink};
use crate::{Event, Input, Modality};

#[derive(Default)]
pub(super) struct KeyParser {
    pairing: KeyPairing,
    pub classifier: KeyClassifier,
    pub builder: PressBuilder,
}

impl KeyParser {
    pub fn push_event(&mut self, event: Event, sink: Sink) {
        let is_repeat = self.pairing.push_event(event);
        self.advance_time(event.time_ms, sink);
        if let (Input::KeyDown { code, character }, true) = (event.input, is_repeat) {
            self.classifier.flush_input(&mut |press| self.builder.emit_press(press, sink));
            sink(&Gesture::Repeat { code, character });
        }
    }

    /// Emits the presses that are complete and classified at `time_ms`.
    pub fn advance_time(&mut self, time_ms: f64, sink: Sink) {
        while let Some(press) = self.pairing.pop_press(time_ms) {
            let channel = self.builder.channel;
            self.classifier.push_press(press, &channel, &mut |press| self.builder.emit_press(press, sink));
        }
        let next_down_ms = self.pairing.get_oldest_down_ms().unwrap_or(time_ms);
        self.classifier.advance_time(next_down_ms, &mut |press| self.builder.emit_press(press, sink));
    }

    pub fn flush_input(&mut self, sink: Sink) {
        self.pairing.flush_input();
        self.advance_time(f64::INFINITY, sink);
        self.builder.latest = None;
    }
}

/// Links each press of a hand to the presses before it.
#[derive(Default)]
pub(super) struct PressBuilder {
    pub channel: KeyChannel,
    latest: Option<Press>,
    /// Whether the time from `latest` to the next press is not a hand's.
    is_unlinked: bool,
    /// When firmware last released a key that it had delayed.
    delayed_until_ms: Option<f64>,
}

impl PressBuilder {
    fn emit_press(&mut self, press: Option<RawPress>, sink: Sink) {
        let Some(RawPress { mut key, character }) = press else {
            self.is_unlinked = true;
            return sink(&Gesture::Automated(Modality::Keys));
        };
        let reported_hold_ms = key.hold_ms;
        key.hold_ms = match key.code.is_modifier() {
            true => reported_hold_ms.filter(|&hold_ms| hold_ms > 0.0),
            false => reported_hold_ms.and_then(|hold_ms| self.channel.holds.filter_hold(hold_ms)),
        };

        // Tap-hold firmware sends a key only when it comes up, and then the keys that it queued meanwhile.
        let is_tap = reported_hold_ms.is_some() && key.hold_ms.is_none() && !key.code.is_modifier();
        let is_queued = self.delayed_until_ms.take().is_some_and(|until_ms| key.down_ms <= until_ms);
        let is_delayed = (is_tap || is_queued) && self.channel.can_detect_delayed_keys();
        if is_delayed {
            let hold_ms = reported_hold_ms.filter(|_| is_tap).unwrap_or(0.0);
            self.delayed_until_ms = Some(key.down_ms + f64::from(hold_ms + TIMER_TOLERANCE_MS));
            key.hold_ms = None;
        }

        let mut press = Press::from_previous(self.latest.as_ref(), key, character);
        if std::mem::replace(&mut self.is_unlinked, is_delayed) || is_delayed {
            press.previous = [None; 2];
        }
        if let Some(previous) = &press.previous[0] {
            self.channel.jitter.observe_pair(previous, &key);
        }
        press.jitter_ms = self.channel.jitter.get_jitter_ms();
        sink(&Gesture::Press(self.latest.insert(press)));
    }
}
