//! The n-grams that stylometry counts: one to three characters, tags or words.

use serde::{Deserialize, Serialize};

use super::{Kind, Token};

/// What a gram is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Unit {
    /// Keys as typed, placeholders included, in lower case and with the digits pooled.
    Character,
    /// Parts of speech.
    Tag,
    /// Words of a closed class, one at a time.
    FunctionWord,
    /// Entries of the lexicon. A name or any other word outside it is in no gram.
    Word,
}

/// An n-gram.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Gram {
    /// What it is made of.
    pub unit: Unit,
    /// How many, from 1 to 3.
    pub length: u8,
    symbols: u64,
}

impl Gram {
    /// Calls `visit` with each n-gram of the typed `keys` and of the `tokens` of the resulting text.
    pub fn visit_all(keys: &str, tokens: &[Token], mut visit: impl FnMut(Self)) {
        let normalize_key = |key: char| if key.is_ascii_digit() { '0' } else { key.to_ascii_lowercase() };
        Self::visit_sequence(
            Unit::Character,
            keys.chars().map(|key| normalize_key(key).try_into().ok()),
            &mut visit,
        );
        Self::visit_sequence(Unit::Tag, tokens.iter().map(|token| Some(token.tag.get_index())), &mut visit);
        let get_word_entry = |token: &Token| token.entry.filter(|_| token.kind != Kind::Mark);
        Self::visit_sequence(Unit::Word, tokens.iter().map(get_word_entry), &mut visit);
        for entry in tokens.iter().filter(|token| token.tag.is_function()).filter_map(get_word_entry) {
            visit(Self { unit: Unit::FunctionWord, length: 1, symbols: entry.into() });
        }
    }

    fn visit_sequence(unit: Unit, symbols: impl Iterator<Item = Option<u16>>, visit: &mut impl FnMut(Self)) {
        let (mut latest, mut run_length) = (0u64, 0);
        for symbol in symbols {
            latest = latest << 16 | u64::from(symbol.unwrap_or(0));
            run_length = if symbol.is_some() { 3.min(run_length + 1) } else { 0 };
            for length in 1..=run_length {
                visit(Self { unit, length, symbols: latest & ((1 << (16 * length)) - 1) });
            }
        }
    }
}
