//! Typing written out as text, for tests. `<` is Backspace, `^` Shift, `~` Delete, `@` Control and `&` Escape.

use super::{Burst, BurstParser, PauseRule};
use crate::Code;
use crate::gesture::{KeyTiming, Press};

/// Presses from each key's latency since the key before, and its hold.
pub fn create_presses(keys: impl IntoIterator<Item = (char, f32, f32)>) -> Vec<Press> {
    let (mut down_ms, mut latest) = (0.0, None);
    let create_press = |(key, latency_ms, hold_ms): (char, f32, f32)| {
        down_ms += f64::from(latency_ms);
        let (name, character) = match key {
            '<' => ("Backspace".into(), None),
            '^' => ("ShiftLeft".into(), None),
            '~' => ("Delete".into(), None),
            '@' => ("ControlLeft".into(), None),
            '&' => ("Escape".into(), None),
            ' ' => ("Space".into(), Some(key)),
            '0'..='9' => (format!("Digit{key}"), Some(key)),
            _ => (format!("Key{key}"), Some(key)),
        };
        let code = Code::from_name(&name).unwrap();
        let press = Press::from_previous(
            latest.as_ref(),
            KeyTiming { code, down_ms, hold_ms: Some(hold_ms) },
            character,
        );
        *latest.insert(press)
    };
    keys.into_iter().map(create_press).collect()
}

/// The bursts in `presses`.
pub fn parse_bursts(rule: PauseRule, presses: &[Press]) -> Vec<Burst> {
    let (mut parser, mut bursts) = (BurstParser::new(rule), Vec::new());
    for press in presses {
        parser.push_press(press, |burst| bursts.push(burst.clone()));
    }
    parser.flush_input(|burst| bursts.push(burst.clone()));
    bursts
}
