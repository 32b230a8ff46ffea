//! Events to gestures: parsed once, and shared by every sensor.

mod cadence;
mod channel;
mod clock;
mod key_classifier;
mod key_parser;
mod pairing;
mod pointer_classifier;
mod press;
mod repetition;
mod stroke;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod trajectory;

pub use channel::{ChannelState, MIN_HOLD_MS};
pub use press::{KeyTiming, Press, Tempo};
pub use stroke::{Click, Ending, SAMPLE_MS, Stroke};

use crate::{Code, Event, Input, Modality};
use key_parser::KeyParser;
use std::any::Any;

/// A unit of input that sensors consume.
#[derive(Clone, Copy, Debug)]
pub enum Gesture<'a> {
    /// A key was pressed. Presses come in the order that their keys went down.
    Press(&'a Press),
    /// A held key repeated.
    Repeat {
        /// The key.
        code: Code,
        /// What it typed.
        character: Option<char>,
    },
    /// The pointer moved and came to rest.
    Stroke(&'a Stroke),
    /// A button went down and up.
    Click(&'a Click),
    /// A press, stroke or click that no hand made. It is emitted in place of that gesture.
    Automated(Modality),
    /// What a [`ParserExtension`] derived.
    Derived(Modality, &'a dyn Any),
}

impl<'a> Gesture<'a> {
    /// The derived gesture, if it is a `T`.
    pub fn get_derived<T: Any>(&self) -> Option<&'a T> {
        if let Self::Derived(_, derived) = *self { derived.downcast_ref() } else { None }
    }

    /// The modality whose sensors consume it.
    pub fn get_modality(&self) -> Modality {
        match self {
            Self::Automated(modality) | Self::Derived(modality, _) => *modality,
            Self::Stroke(_) | Self::Click(_) => Modality::Mouse,
            _ => Modality::Keys,
        }
    }

    /// Whether it adds to the sample count: a stroke, or a press that is part of typing words.
    pub fn is_sample(&self) -> bool {
        match self {
            Self::Press(press) => press.is_typing() && !press.code.is_digit(),
            Self::Stroke(_) => true,
            _ => false,
        }
    }
}

const AUTOMATED_MOUSE: Gesture = Gesture::Automated(Modality::Mouse);

/// Where a parser sends its gestures.
pub type Sink<'s> = &'s mut dyn FnMut(&Gesture);

/// Derives further gestures, which only some sensors need.
pub trait ParserExtension: Send {
    /// Takes a press or a repeat. `time_ms` is the time of a repeat, which has none of its own.
    fn push_key_gesture(&mut self, time_ms: f64, gesture: &Gesture, sink: Sink);

    /// Takes a validated event, from which it derives only gestures of the mouse.
    fn push_event(&mut self, event: Event, sink: Sink);

    /// Completes the unfinished gestures.
    fn flush_input(&mut self, sink: Sink);
}

/// Turns a stream of events into gestures, in bounded memory.
#[derive(Default)]
pub struct Parser {
    clock: clock::Clock,
    keys: KeyParser,
    click_holds: channel::HoldFilter,
    pointer: pointer_classifier::PointerClassifier,
    strokes: stroke::Strokes,
    extension: Option<Box<dyn ParserExtension>>,
}

impl Parser {
    /// A parser that also emits the gestures that `extension` derives.
    pub fn with_extension(extension: Box<dyn ParserExtension>) -> Self {
        Self { extension: Some(extension), ..Self::default() }
    }

    /// Sends every gesture in a whole recording to `sink`.
    pub fn parse(events: impl IntoIterator<Item = Event>, sink: Sink) {
        Self::default().read(events, sink);
    }

    /// As [`Parser::parse`], with this parser's extension.
    pub fn read(mut self, events: impl IntoIterator<Item = Event>, sink: Sink) {
        events.into_iter().for_each(|event| self.push_event(event, sink));
        self.flush_input(sink);
    }

    /// Takes the next event, and emits the gestures that it completes.
    pub fn push_event(&mut self, event: Event, sink: Sink) {
        let Some(event) = self.clock.sanitize_event(event) else { return };
        if self.has_coarse_clock() {
            return self.flush_input(sink);
        }
        self.run_key_parser(event.time_ms, sink, &|keys, sink| keys.push_event(event, sink));
        if matches!(event.input, Input::Interruption | Input::Unsupported) {
            return self.flush_input(sink);
        }
        if self.pointer.push_event(event) {
            sink(&AUTOMATED_MOUSE);
        }
        let is_automated = self.pointer.is_automated();
        if let Some(extension) = &mut self.extension {
            extension.push_event(event, &mut |gesture| {
                if !is_automated {
                    sink(gesture);
                }
            });
        }
        let sink: Sink = &mut |gesture| sink(if is_automated { &AUTOMATED_MOUSE } else { gesture });
        self.strokes.push_event(event, &mut self.click_holds, sink);
    }

    /// Emits the presses that are still buffered although no event has arrived until `time_ms`. Unlike
    /// [`Parser::flush_input`], it does not change how later events are parsed.
    pub fn advance_time(&mut self, time_ms: f64, sink: Sink) {
        self.run_key_parser(time_ms, sink, &|keys, sink| keys.advance_time(time_ms, sink));
    }

    /// Completes the unfinished gestures. Nothing is timed across this point.
    pub fn flush_input(&mut self, sink: Sink) {
        self.run_key_parser(0.0, sink, &KeyParser::flush_input);
        if let Some(extension) = &mut self.extension {
            extension.flush_input(sink);
        }
        self.pointer.flush_input();
        let is_automated = self.pointer.is_automated();
        self.strokes.flush_input(&mut |gesture| sink(if is_automated { &AUTOMATED_MOUSE } else { gesture }));
    }

    /// Calls `step` with a sink that feeds both `sink` and the extension.
    fn run_key_parser(&mut self, time_ms: f64, sink: Sink, step: &dyn Fn(&mut KeyParser, Sink)) {
        step(&mut self.keys, &mut |gesture| {
            sink(gesture);
            if let Some(extension) = &mut self.extension {
                extension.push_key_gesture(time_ms, gesture, sink);
            }
        });
    }

    /// The estimates of the input channel, to be stored until the next page load.
    pub fn get_channel_state(&self) -> ChannelState {
        ChannelState { keys: self.keys.builder.channel, click_holds: self.click_holds }
    }

    /// Continues from the result of [`Parser::get_channel_state`] on an earlier page.
    pub fn set_channel_state(&mut self, channel: ChannelState) {
        (self.keys.builder.channel, self.click_holds) = (channel.keys, channel.click_holds);
    }

    /// Whether the clock's resolution, reduced for privacy, is too low to time a press.
    pub fn has_coarse_clock(&self) -> bool {
        // A script with round delays produces the same timestamps as such a clock.
        self.clock.is_coarse() && !self.keys.classifier.is_in_automated_run()
    }
}
