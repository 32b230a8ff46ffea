//! Parts of speech, as the Penn Treebank names them.

use serde::{Deserialize, Serialize};

/// A part of speech.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tag(u8);

/// Tags of one word class are contiguous.
#[rustfmt::skip]
const NAMES: [&str; 44] = [
    "NN", "NNS", "NNP", "NNPS",
    "VB", "VBD", "VBG", "VBN", "VBP", "VBZ",
    "JJ", "JJR", "JJS", "RB", "RBR", "RBS",
    "MD", "CC", "DT", "EX", "IN", "PDT", "POS", "PRP", "PRP$", "RP", "TO", "WDT", "WP", "WP$", "WRB",
    "CD", "FW", "LS", "UH", "SYM", ".", ",", ":", "(", ")", "\"", "$", "#",
];

impl Tag {
    /// A singular common noun.
    pub const NOUN: Self = Self(0);
    /// A singular proper noun.
    pub const NAME: Self = Self(2);
    /// A number.
    pub const NUMBER: Self = Self(31);
    /// A mark that has no tag of its own.
    pub const SYMBOL: Self = Self(35);

    /// The tag of this name. Opening and closing quotation marks are one tag, as they are one key.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = if matches!(name, "``" | "''") { "\"" } else { name };
        NAMES.iter().position(|&known| known == name).map(|index| Self(index as u8))
    }

    /// Its index among all tags.
    pub fn get_index(self) -> u16 {
        self.0.into()
    }

    /// Whether it is a common or a proper noun.
    pub fn is_noun(self) -> bool {
        self.0 < 4
    }

    /// Whether it is a verb other than a modal.
    pub fn is_verb(self) -> bool {
        (4..10).contains(&self.0)
    }

    /// Whether it is an adjective or an adverb.
    pub fn is_modifier(self) -> bool {
        (10..16).contains(&self.0)
    }

    /// Whether it is a modal, such as "would".
    pub fn is_modal(self) -> bool {
        self.0 == 16
    }

    /// Whether it is a closed class: pronouns, prepositions, determiners and their like.
    pub fn is_function(self) -> bool {
        (16..31).contains(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn join_names(predicate: fn(Tag) -> bool) -> String {
        let selected = NAMES.into_iter().filter(|name| Tag::from_name(name).is_some_and(predicate));
        selected.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_word_class_contains_its_tags() {
        let constants = [Tag::NOUN, Tag::NAME, Tag::NUMBER, Tag::SYMBOL].map(Some);
        assert_eq!(constants, ["NN", "NNP", "CD", "SYM"].map(Tag::from_name));
        assert_eq!(join_names(Tag::is_noun), "NN NNS NNP NNPS");
        assert_eq!(join_names(Tag::is_verb), "VB VBD VBG VBN VBP VBZ");
        assert_eq!(join_names(Tag::is_modifier), "JJ JJR JJS RB RBR RBS");
        assert_eq!(join_names(Tag::is_modal), "MD");
        assert_eq!(join_names(Tag::is_function), "MD CC DT EX IN PDT POS PRP PRP$ RP TO WDT WP WP$ WRB");
    }
}
