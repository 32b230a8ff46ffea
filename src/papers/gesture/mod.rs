//! The gestures that only the published methods use. Sensors read them with [`Gesture::get_derived`].

mod burst;
mod path;
#[cfg(test)]
pub(crate) mod script;
mod text;

pub use burst::{Burst, BurstType, Pause, PauseRule};
pub use path::{Curve, Path};
pub use text::{Passage, split_passages};

use crate::gesture::{Gesture, Parser, ParserExtension, Sink};
use crate::{Event, Modality};
use {burst::BurstParser, path::PathParser, text::PassageParser};

/// A parser that also emits each [`Burst`], [`Passage`], [`Curve`] and [`Path`].
pub fn create_parser(rule: PauseRule) -> Parser {
    let (passages, paths) = Default::default();
    Parser::with_extension(Box::new(Extension { bursts: BurstParser::new(rule), passages, paths }))
}

struct Extension {
    bursts: BurstParser,
    passages: PassageParser,
    paths: PathParser,
}

impl ParserExtension for Extension {
    fn push_key_gesture(&mut self, time_ms: f64, gesture: &Gesture, sink: Sink) {
        let emit_burst = |burst: &Burst| sink(&Gesture::Derived(Modality::Keys, burst));
        let (code, character) = match *gesture {
            Gesture::Press(press) => {
                self.bursts.push_press(press, emit_burst);
                (press.code, press.character)
            }
            Gesture::Repeat { code, character } => {
                self.bursts.push_repeat(time_ms, code, character, emit_burst);
                (code, character)
            }
            _ => return,
        };
        self.passages.push_key(code, character, |passage| sink(&Gesture::Derived(Modality::Keys, passage)));
    }

    fn push_event(&mut self, event: Event, sink: Sink) {
        self.paths.push_event(event, sink);
    }

    fn flush_input(&mut self, sink: Sink) {
        self.bursts.flush_input(|burst| sink(&Gesture::Derived(Modality::Keys, burst)));
        self.passages.flush_input(|passage| sink(&Gesture::Derived(Modality::Keys, passage)));
        self.paths.flush_input(sink);
    }
}
