//! A key press, with the presses before it.

use crate::Code;

/// More consecutive presses of one key than this are not typing.
const MAX_RUN_LENGTH: u8 = 4;

/// One press of one key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Press {
    /// The key.
    pub code: Code,
    /// What it typed.
    pub character: Option<char>,
    /// When it went down.
    pub down_ms: f64,
    /// How long it was down, unless it repeated, its release was not seen or the channel replaced the time.
    pub hold_ms: Option<f32>,
    /// The two presses before it, latest first, where the time since them is a hand's.
    pub previous: [Option<KeyTiming>; 2],
    /// The number of consecutive presses of this key, including this one.
    pub run: u8,
    /// The running means of the presses before it.
    pub tempo: Tempo,
    /// The estimated standard deviation of the noise that the channel adds to each event time; 0 when clean.
    pub jitter_ms: f32,
}

/// The running means of holds and gaps within and between words, over about the last dozen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tempo {
    /// From a key's press to its release.
    pub hold_ms: f32,
    /// From one press to the next.
    pub gap_ms: f32,
}

impl Tempo {
    /// The population's typical values, from which the means start.
    pub const USUAL: Self = Self { hold_ms: 100.0, gap_ms: 150.0 };

    /// Updates the means with `press`. Long holds and gaps are capped, so that a pause has little effect.
    fn add_press(self, press: &Press) -> Self {
        let is_prose = |code: Code| code.is_letter() || code == Code::SPACE;
        let before = press.previous[0].filter(|before| is_prose(before.code) && is_prose(press.code));
        let Some(before) = before else { return self };
        let update_mean = |mean_ms: f32, ms: f32| mean_ms + 0.15 * (ms - mean_ms);
        Self {
            hold_ms: press
                .hold_ms
                .map_or(self.hold_ms, |hold_ms| update_mean(self.hold_ms, hold_ms.min(250.0))),
            gap_ms: update_mean(self.gap_ms, ((press.down_ms - before.down_ms) as f32).min(350.0)),
        }
    }
}

/// The timing of a press that came before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KeyTiming {
    /// The key.
    pub code: Code,
    /// When it went down.
    pub down_ms: f64,
    /// How long it was down, if that is known.
    pub hold_ms: Option<f32>,
}

impl Press {
    /// The press of a key, after another press or after none.
    #[inline]
    pub fn from_previous(before: Option<&Self>, key: KeyTiming, character: Option<char>) -> Self {
        let KeyTiming { code, down_ms, hold_ms } = key;
        let previous = [before.map(Self::get_key_timing), before.and_then(|before| before.previous[0])];
        let run =
            before.filter(|before| before.code == code).map_or(1, |before| before.run.saturating_add(1));
        let tempo = before.map_or(Tempo::USUAL, |before| before.tempo.add_press(before));
        let jitter_ms = before.map_or(0.0, |before| before.jitter_ms);
        Self { code, character, down_ms, hold_ms, previous, run, tempo, jitter_ms }
    }

    /// Its key and times alone.
    #[inline]
    pub fn get_key_timing(&self) -> KeyTiming {
        KeyTiming { code: self.code, down_ms: self.down_ms, hold_ms: self.hold_ms }
    }

    /// Whether it is part of writing, as against tapping one key, moving about or giving a command.
    #[inline]
    pub fn is_typing(&self) -> bool {
        let is_command = self.code.is_modifier() && !self.code.is_shift() || self.code == Code::OTHER;
        self.run <= MAX_RUN_LENGTH && !self.code.is_navigation() && !is_command
    }
}
