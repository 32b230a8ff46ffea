//! Synthesizes input that the training data lacks: a text that is copied repeatedly, and numbers.

use super::sequence::{Key, KeySequence};
use crate::rng::SeededRng;
use std::ops::Range;
use stillyou::Code;
use stillyou::gesture::KeyTiming;
use stillyou::sensor::keys::baseline::DIGRAPHS;
use stillyou::sensor::keys::timing::{CLASSES, classify_key};

/// A copy cannot be synthesized for a person who typed fewer of the passage's digraphs.
const MIN_DIGRAPH_COUNT: usize = 10;
/// A longer gap may be hesitation, which copying has less of.
const FLUENT_GAP_MS: f64 = 250.0;
/// Replaces a digraph that the person never typed. It stays a pause even when hesitations are shortened.
const PAUSE_MS: f64 = 6_000.0;
/// The most presses of Backspace that are kept from one correction.
const MAX_CORRECTION_LENGTH: usize = 3;

/// A short text, as its digraphs.
pub struct Passage(Vec<usize>);

fn get_digraph(pair: &[Key]) -> usize {
    classify_key(pair[0].0.code) * CLASSES + classify_key(pair[1].0.code)
}

impl Passage {
    /// The text that `keys` leave after their corrections.
    pub fn new(keys: &[Key]) -> Self {
        let mut text = Vec::new();
        for &key in keys {
            if key.0.code == Code::BACKSPACE {
                text.pop();
            } else {
                text.push(key);
            }
        }
        Self(text.windows(2).map(get_digraph).collect())
    }

    /// Repeats the passage for `length` presses, each digraph with the timing of one of its occurrences in `keys`.
    pub fn synthesize_copy(&self, keys: &[Key], length: usize, rng: &mut SeededRng) -> KeySequence {
        let mut is_needed = [false; DIGRAPHS];
        self.0.iter().for_each(|&digraph| is_needed[digraph] = true);
        // Pairs of a digraph and the index of its second key, sorted for binary search.
        let mut occurrences: Vec<_> =
            keys.windows(2).map(get_digraph).zip(1..).filter(|&(digraph, _)| is_needed[digraph]).collect();
        occurrences.sort_unstable();
        if occurrences.chunk_by(|a, b| a.0 == b.0).count() < MIN_DIGRAPH_COUNT {
            return KeySequence(keys[..length.min(keys.len())].to_vec());
        }

        let (fluency, correction_rate) = (rng.draw_uniform(0.0..1.0), rng.draw_uniform(0.0..1.0));
        let mut splicer = Splicer { source: keys, output: Vec::new(), latest_index: None };
        for &digraph in self.0.iter().cycle() {
            if splicer.output.len() >= length {
                break;
            }
            let matches = &occurrences[occurrences.partition_point(|entry| entry.0 < digraph)..];
            let matches = &matches[..matches.partition_point(|entry| entry.0 == digraph)];
            if matches.is_empty() {
                continue;
            }
            // Where the source continues as the passage does, a whole word keeps its timing.
            let next =
                splicer.latest_index.map(|index| (digraph, index + 1)).filter(|next| matches.contains(next));
            let mut index = next.unwrap_or_else(|| *rng.draw_item(matches)).1;
            if splicer.get_gap_ms(index) > FLUENT_GAP_MS && rng.draw_bool(fluency) {
                index = std::cmp::min_by(index, rng.draw_item(matches).1, |&a, &b| {
                    splicer.get_gap_ms(a).total_cmp(&splicer.get_gap_ms(b))
                });
            }
            splicer.append_digraph(index);
            let following = keys[index + 1..].iter().take(MAX_CORRECTION_LENGTH);
            let backspace_count = following.take_while(|key| key.0.code == Code::BACKSPACE).count();
            if backspace_count > 0 && rng.draw_bool(correction_rate) {
                (index + 1..keys.len())
                    .take(backspace_count + 1)
                    .for_each(|index| splicer.append_digraph(index));
            }
        }
        KeySequence(splicer.output)
    }
}

/// Joins presses from different positions in one person's typing.
struct Splicer<'a> {
    source: &'a [Key],
    output: Vec<Key>,
    /// The index in `source` of the last press in `output`.
    latest_index: Option<usize>,
}

impl Splicer<'_> {
    fn get_gap_ms(&self, index: usize) -> f64 {
        self.source[index].0.down_ms - self.source[index - 1].0.down_ms
    }

    /// Appends the press at `index` with its original gap, after its original previous key.
    fn append_digraph(&mut self, index: usize) {
        let previous_class = classify_key(self.source[index - 1].0.code);
        if self.output.last().is_none_or(|key| classify_key(key.0.code) != previous_class) {
            self.append_press(index - 1, PAUSE_MS);
        }
        self.append_press(index, self.get_gap_ms(index));
    }

    fn append_press(&mut self, index: usize, gap_ms: f64) {
        let (key, character) = self.source[index];
        let down_ms = self.output.last().map_or(0.0, |last| last.0.down_ms) + gap_ms;
        self.output.push((KeyTiming { down_ms, ..key }, character));
        self.latest_index = Some(index);
    }
}

/// Replaces some words with numbers, which are typed more slowly.
pub struct DigitSubstitution {
    /// Whether words that start with each letter are replaced, so that a passage is the same for every typist.
    initials: [bool; 26],
    gap_factor: f32,
}

impl DigitSubstitution {
    /// The share of replaced words is drawn from `shares`.
    pub fn draw(shares: Range<f32>, rng: &mut SeededRng) -> Self {
        let share = rng.draw_uniform(shares);
        Self {
            initials: std::array::from_fn(|_| rng.draw_bool(share)),
            gap_factor: rng.draw_uniform(1.0..2.2),
        }
    }

    pub fn apply(&self, mut sequence: KeySequence, rng: &mut SeededRng) -> KeySequence {
        let digits: Vec<Code> = Code::iter_all().filter(|code| code.is_digit()).take(10).collect();
        let extra_share = f64::from(self.gap_factor * rng.draw_log_normal(0.08) - 1.0);
        let (mut delay_ms, mut previous_ms) = (0.0, 0.0);
        for word in sequence.0.split_inclusive_mut(|key| !key.0.code.is_letter()) {
            let is_number = self.initials.get(word[0].0.code.get_index()) == Some(&true);
            for (key, character) in word {
                let gap_ms = key.down_ms - std::mem::replace(&mut previous_ms, key.down_ms);
                if is_number && key.code.is_letter() {
                    (key.code, *character) = (digits[key.code.get_index() % digits.len()], None);
                    delay_ms += gap_ms.min(1_000.0) * extra_share;
                }
                key.down_ms += delay_ms;
            }
        }
        sequence
    }
}
