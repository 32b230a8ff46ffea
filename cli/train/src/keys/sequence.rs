//! Typing as a list of presses that can be sliced, altered and replayed.

use crate::corpus::MIN_PRESS_COUNT;
use crate::rng::SeededRng;
use stillyou::gesture::{KeyTiming, Press};
use stillyou::sensor::keys::timing::Timing;
use stillyou::{Event, Input};

/// A press, and the character that it typed.
pub type Key = (KeyTiming, Option<char>);

/// Presses in time order.
#[derive(Clone, Default)]
pub struct KeySequence(pub Vec<Key>);

impl KeySequence {
    /// Appends `keys` after a pause of five seconds.
    pub fn append(&mut self, keys: &[Key]) {
        let Some((first, _)) = keys.first() else { return };
        let shift_ms = self.0.last().map_or(0.0, |(last, _)| last.down_ms + 5_000.0) - first.down_ms;
        self.0.extend(
            keys.iter()
                .map(|&(key, character)| (KeyTiming { down_ms: key.down_ms + shift_ms, ..key }, character)),
        );
    }

    /// The presses, as the parser emits them on a clean channel.
    pub fn iter_presses(&self) -> impl Iterator<Item = Press> {
        self.0.iter().scan(None, |previous: &mut Option<Press>, &(key, character)| {
            Some(*previous.insert(Press::from_previous(previous.as_ref(), key, character)))
        })
    }

    /// The timings of the presses that are typing.
    pub fn iter_timings(&self) -> impl Iterator<Item = Timing> {
        self.iter_presses().filter_map(|press| Timing::from_press(&press))
    }

    /// The events that produce these presses.
    pub fn to_events(&self) -> Vec<Event> {
        let mut events = Vec::new();
        for &(KeyTiming { code, down_ms, hold_ms }, character) in &self.0 {
            events.push(Event { time_ms: down_ms, input: Input::KeyDown { code, character } });
            events.push(Event {
                time_ms: down_ms + f64::from(hold_ms.unwrap_or(0.0)),
                input: Input::KeyUp(code),
            });
        }
        events.sort_by(|a, b| a.time_ms.total_cmp(&b.time_ms));
        events
    }
}

/// Up to `length` consecutive presses, from a random position.
pub fn draw_slice<'a>(keys: &'a [Key], length: usize, rng: &mut SeededRng) -> &'a [Key] {
    let length = length.min(keys.len());
    &keys[rng.draw_index(keys.len() - length + 1)..][..length]
}

/// One person's typing.
pub struct Typist {
    pub sequence: KeySequence,
    /// The median hold of a letter.
    pub hold_ms: f32,
    /// The median gap before a letter.
    pub gap_ms: f32,
}

impl Typist {
    /// Keeps the presses of `recorded` that are typing. Returns `None` if they are too few.
    pub fn new(recorded: &KeySequence) -> Option<Self> {
        let presses: Vec<Press> = recorded.iter_presses().filter(Press::is_typing).collect();
        let letters = presses.iter().filter(|press| press.code.is_letter());
        let get_gap_ms = |press: &Press| Some((press.down_ms - press.previous[0]?.down_ms) as f32);
        let hold_ms = find_median(letters.clone().filter_map(|press| press.hold_ms).collect())?;
        let gap_ms = find_median(letters.clone().filter_map(get_gap_ms).collect())?;
        let sequence =
            KeySequence(presses.iter().map(|press| (press.get_key_timing(), press.character)).collect());
        // Removing presses can join two runs of one key into a run that is no longer typing.
        let is_enough =
            sequence.iter_timings().count() >= MIN_PRESS_COUNT && letters.count() >= presses.len() / 3;
        (is_enough && gap_ms > 0.0).then_some(Self { sequence, hold_ms, gap_ms })
    }
}

fn find_median(mut values: Vec<f32>) -> Option<f32> {
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f32::total_cmp).1)
}
