//! A part-of-speech tagger after Brill (1992): each word's likeliest tag, then rules that correct it.

use serde::{Deserialize, Serialize};

use super::{Kind, Tag, token};

/// Gives each token its part of speech.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tagger {
    /// The known tokens.
    pub lexicon: Lexicon,
    /// Suffixes that predict the tag of an unknown word. The longest match applies.
    pub suffixes: Lexicon,
    /// Corrections, in the order in which they apply.
    pub rules: Vec<Rule>,
}

/// Spellings in lower case, each with its most likely tag. The lists are separate so that they compress
/// better.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lexicon {
    sorted: Vec<String>,
    tags: Vec<Tag>,
}

/// A contextual rule that replaces a tag.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rule {
    /// The tag to change, or any.
    pub from: Option<Tag>,
    /// What it becomes.
    pub to: Tag,
    /// The conditions. Each must match a token in its inclusive range of offsets.
    pub context: Vec<(i8, i8, Condition)>,
}

/// A condition of a rule.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Condition {
    /// A token with this tag.
    Tag(Tag),
    /// This entry of the lexicon.
    Entry(u16),
    /// No token: the sentence has not begun, or is over.
    Edge,
}

/// A tagged token.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// As typed.
    pub text: &'a str,
    /// What it is made of.
    pub kind: Kind,
    /// Its index in the lexicon, if present.
    pub entry: Option<u16>,
    /// Its part of speech.
    pub tag: Tag,
}

impl Token<'_> {
    /// Whether it is a word of the lexicon, and so recognizably English.
    pub fn is_known_word(&self) -> bool {
        self.kind == Kind::Word && self.entry.is_some()
    }

    fn ends_sentence(&self) -> bool {
        matches!(self.text, "." | "?" | "!")
    }
}

impl Lexicon {
    /// The number of entries.
    pub fn count_entries(&self) -> usize {
        self.sorted.len()
    }

    /// The entry and tag of a spelling, in any letter case.
    pub fn find_entry(&self, spelling: &str) -> Option<(u16, Tag)> {
        let to_lowercase_bytes = || spelling.bytes().map(|byte| byte.to_ascii_lowercase());
        let entry = self.sorted.binary_search_by(|known| known.bytes().cmp(to_lowercase_bytes())).ok()?;
        Some((entry.try_into().ok()?, *self.tags.get(entry)?))
    }
}

impl From<std::collections::BTreeMap<String, Tag>> for Lexicon {
    fn from(entries: std::collections::BTreeMap<String, Tag>) -> Self {
        let (sorted, tags) = entries.into_iter().unzip();
        Self { sorted, tags }
    }
}

impl Tagger {
    /// The maximum length of a suffix, in bytes.
    pub const MAX_SUFFIX_LENGTH: usize = 4;

    /// Tokenizes `text` and tags the tokens.
    pub fn tag_text<'a>(&self, text: &'a str) -> Vec<Token<'a>> {
        self.tag_tokens(token::tokenize(text))
    }

    /// Tags text that is already tokenized.
    pub fn tag_tokens<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Vec<Token<'a>> {
        let mut tokens: Vec<Token> = Vec::new();
        for text in texts {
            tokens.push(self.create_token(text, tokens.last().is_none_or(Token::ends_sentence)));
        }
        for sentence in tokens.split_inclusive_mut(Token::ends_sentence) {
            self.rules.iter().for_each(|rule| rule.apply(sentence));
        }
        tokens
    }

    fn create_token<'a>(&self, text: &'a str, opens_sentence: bool) -> Token<'a> {
        let (kind, lexicon_entry) = (token::classify_token(text), self.lexicon.find_entry(text));
        let is_capitalized = !opens_sentence && text.starts_with(|c: char| c.is_ascii_uppercase());
        let tag = match (lexicon_entry, kind) {
            (Some((_, tag)), _) if is_capitalized && tag.is_noun() => Tag::NAME,
            (Some((_, tag)), _) => tag,
            (None, Kind::Word) if is_capitalized => Tag::NAME,
            (None, Kind::Word) => self.predict_tag(text),
            (None, Kind::Number) => Tag::NUMBER,
            (None, Kind::Clitic | Kind::Mark) => Tag::SYMBOL,
        };
        Token { text, kind, entry: lexicon_entry.map(|(entry, _)| entry), tag }
    }

    /// The tag that the suffix of `word` predicts.
    pub fn predict_tag(&self, word: &str) -> Tag {
        let starts = word.len().saturating_sub(Self::MAX_SUFFIX_LENGTH).max(1)..word.len();
        let mut suffixes = starts.filter_map(|start| word.get(start..));
        suffixes.find_map(|suffix| self.suffixes.find_entry(suffix)).map_or(Tag::NOUN, |(_, tag)| tag)
    }
}

impl Rule {
    fn apply(&self, sentence: &mut [Token]) {
        for index in 0..sentence.len() {
            let is_satisfied = |&(first, last, condition): &(i8, i8, Condition)| {
                (first..=last).any(|offset| {
                    condition.matches_token(
                        index.checked_add_signed(offset.into()).and_then(|index| sentence.get(index)),
                    )
                })
            };
            if self.from.is_none_or(|from| from == sentence[index].tag)
                && self.context.iter().all(is_satisfied)
            {
                sentence[index].tag = self.to;
            }
        }
    }
}

impl Condition {
    fn matches_token(self, token: Option<&Token>) -> bool {
        match self {
            Self::Tag(tag) => token.is_some_and(|token| token.tag == tag),
            Self::Entry(entry) => token.is_some_and(|token| token.entry == Some(entry)),
            Self::Edge => token.is_none(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn parse_tag(name: &str) -> Tag {
        Tag::from_name(name).unwrap()
    }

    impl Tagger {
        /// A tagger without rules, from entries such as `we/PRP`.
        pub(crate) fn from_entries(entries: &str) -> Self {
            let entries = entries.split(' ').filter_map(|entry| entry.split_once('/'));
            let entries: BTreeMap<_, _> =
                entries.map(|(word, name)| (word.into(), parse_tag(name))).collect();
            Self { lexicon: entries.into(), ..Self::default() }
        }
    }

    #[test]
    fn tags_come_from_the_lexicon_then_from_spelling_and_are_corrected_by_context() {
        let tagger = Tagger {
            suffixes: Tagger::from_entries("y/JJ ly/RB").lexicon,
            rules: vec![Rule {
                from: Some(Tag::NOUN),
                to: parse_tag("VB"),
                context: vec![(-1, -1, Condition::Tag(parse_tag("TO")))],
            }],
            ..Tagger::from_entries("to/TO work/NN ./.")
        };
        let tags: Vec<_> =
            tagger.tag_text("Work to work oddly, Ann. Foggy 12 blick").iter().map(|t| t.tag).collect();
        assert_eq!(tags, ["NN", "TO", "VB", "RB", "SYM", "NNP", ".", "JJ", "CD", "NN"].map(parse_tag));
    }
}
