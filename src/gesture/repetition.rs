//! Detects a recording that is played again: a sequence of presses with the same timing as an earlier one.

use super::KeyTiming;
use super::channel::TIMER_TOLERANCE_MS;

/// This many presses in a row with the timing of earlier ones are a recording, even on a 16 ms clock.
pub(super) const MIN_REPEATED_COUNT: usize = 8;
const HISTORY_LENGTH: usize = 512;
/// Presses are indexed by two bits of each of the last three codes, which is too little to recover text.
const CONTEXT_COUNT: usize = 64;

/// The timing of one press.
#[derive(Clone, Copy, Default)]
struct Fingerprint {
    hold_ms: u16,
    gap_ms: u16,
    /// The sequence number of the previous press with the same context, or 0.
    previous_number: usize,
}

/// The latest presses, in a ring buffer by sequence number. Numbers start at 1.
pub(super) struct KeyHistory {
    fingerprints: Vec<Fingerprint>,
    latest_number_by_context: [usize; CONTEXT_COUNT],
    context: usize,
    latest_number: usize,
    latest_down_ms: f64,
}

impl Default for KeyHistory {
    fn default() -> Self {
        Self {
            fingerprints: vec![Fingerprint::default(); HISTORY_LENGTH],
            latest_number_by_context: [0; _],
            context: 0,
            latest_number: 0,
            latest_down_ms: f64::NEG_INFINITY,
        }
    }
}

impl KeyHistory {
    /// Adds a press. Returns how many of the latest presses, up to [`MIN_REPEATED_COUNT`], repeat earlier ones.
    pub fn add_press(&mut self, key: &KeyTiming) -> usize {
        self.latest_number += 1;
        self.context = (self.context * 4 + key.code.get_index() % 4) % CONTEXT_COUNT;
        let mut number =
            std::mem::replace(&mut self.latest_number_by_context[self.context], self.latest_number);
        self.fingerprints[self.latest_number % HISTORY_LENGTH] = Fingerprint {
            hold_ms: key.hold_ms.unwrap_or(0.0) as u16,
            gap_ms: (key.down_ms - std::mem::replace(&mut self.latest_down_ms, key.down_ms)) as u16,
            previous_number: number,
        };
        let mut match_count = 0;
        while number > self.latest_number.saturating_sub(HISTORY_LENGTH - MIN_REPEATED_COUNT) {
            // Sequences that overlap are a steady rhythm, not a recording.
            if self.latest_number - number >= MIN_REPEATED_COUNT {
                match_count = match_count.max(self.count_matches(number));
            }
            number = self.get_fingerprint(number).previous_number;
        }
        match_count
    }

    /// Compares the latest presses with those up to `number`. The first press of a recording has its own gap.
    fn count_matches(&self, number: usize) -> usize {
        let is_close = |a_ms: u16, b_ms: u16| a_ms.abs_diff(b_ms) <= TIMER_TOLERANCE_MS as u16;
        let max_count = number.min(MIN_REPEATED_COUNT);
        for count in 0..max_count {
            let (later, earlier) =
                (self.get_fingerprint(self.latest_number - count), self.get_fingerprint(number - count));
            if !is_close(later.hold_ms, earlier.hold_ms) {
                return count;
            }
            if !is_close(later.gap_ms, earlier.gap_ms) {
                return count + 1;
            }
        }
        max_count
    }

    fn get_fingerprint(&self, number: usize) -> Fingerprint {
        self.fingerprints[number % HISTORY_LENGTH]
    }
}
