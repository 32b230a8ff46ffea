//! The feature set of Fridman et al. 2015, table 3.

use crate::papers::gesture::Passage;
use crate::papers::language::{Gram, Kind, Style, Tagger, Unit};
use crate::sensor::layer::dot;

/// Cells that every text has. The totals come first; after the last of these come the vocabulary's grams.
pub const KEYS: usize = 0;
const TOKENS: usize = 1;
pub const WORDS: usize = 2;
pub const KNOWN_WORDS: usize = 3;
const WORD_LETTERS: usize = 4;
const LETTERS: usize = 5;
const UPPERCASE: usize = 6;
const DIGITS: usize = 7;
const NUMBER_LENGTHS: usize = 8;
const WORD_LENGTHS: usize = NUMBER_LENGTHS + MAX_NUMBER_LENGTH;
const GRAMS: usize = WORD_LENGTHS + MAX_WORD_LENGTH;

/// Longer numbers and words are counted at these lengths.
const MAX_NUMBER_LENGTH: usize = 4;
const MAX_WORD_LENGTH: usize = 14;
/// The bound on a standardized feature, so that one rare n-gram cannot dominate a vector.
const MAX_Z_SCORE: f32 = 3.0;

impl Style {
    /// The number of counts that describe a text.
    pub fn count_cells(&self) -> usize {
        GRAMS + self.vocabulary.len()
    }

    /// Calls `add` with each cell index and increment that `passage` contributes.
    pub(super) fn count_passage(&self, tagger: &Tagger, passage: &Passage, mut add: impl FnMut(usize, f32)) {
        for key in passage.keys.chars() {
            add(KEYS, 1.0);
            add(LETTERS, key.is_alphabetic().into());
            add(UPPERCASE, key.is_uppercase().into());
            add(DIGITS, key.is_ascii_digit().into());
        }
        let tokens = tagger.tag_text(&passage.text);
        for token in &tokens {
            let length = token.text.chars().count();
            add(TOKENS, 1.0);
            match token.kind {
                Kind::Word => {
                    add(WORDS, 1.0);
                    add(KNOWN_WORDS, token.is_known_word().into());
                    add(WORD_LETTERS, length as f32);
                    add(WORD_LENGTHS + length.min(MAX_WORD_LENGTH) - 1, 1.0);
                }
                Kind::Number => add(NUMBER_LENGTHS + length.min(MAX_NUMBER_LENGTH) - 1, 1.0),
                Kind::Clitic | Kind::Mark => {}
            }
        }
        Gram::visit_all(&passage.keys, &tokens, |gram| {
            if let Ok(index) = self.vocabulary.binary_search(&gram) {
                add(GRAMS + index, 1.0);
            }
        });
    }

    /// The counts of a whole text.
    pub fn count_text<'a>(
        &self,
        tagger: &Tagger,
        passages: impl IntoIterator<Item = &'a Passage>,
    ) -> Vec<f32> {
        let mut counts = vec![0.0; self.count_cells()];
        passages.into_iter().for_each(|passage| {
            self.count_passage(tagger, passage, |cell, increment| counts[cell] += increment)
        });
        counts
    }

    /// A text's features: each count over the total that it is a part of, since windows differ in length.
    pub fn compute_frequencies(&self, counts: &[f32]) -> Vec<f32> {
        let get_total_cell = |cell| match cell {
            WORD_LETTERS | WORD_LENGTHS..GRAMS => WORDS,
            LETTERS | UPPERCASE | DIGITS => KEYS,
            GRAMS.. if self.vocabulary[cell - GRAMS].unit == Unit::Character => KEYS,
            _ => TOKENS,
        };
        (WORD_LETTERS..self.count_cells())
            .map(|cell| counts[cell] / counts[get_total_cell(cell)].max(1.0))
            .collect()
    }

    /// The SVM's input: the standardized features, scaled to unit length.
    pub fn compute_vector(&self, counts: &[f32]) -> Vec<f32> {
        let mut vector = self.compute_frequencies(counts);
        for (value, (mean, deviation)) in vector.iter_mut().zip(&self.scales) {
            *value = ((*value - mean) / deviation).clamp(-MAX_Z_SCORE, MAX_Z_SCORE);
        }
        let length = dot(&vector, &vector).sqrt().max(f32::MIN_POSITIVE);
        vector.iter_mut().for_each(|value| *value /= length);
        vector
    }
}
