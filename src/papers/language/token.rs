//! Splits text into words, numbers and punctuation marks.

/// What a token is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Letters.
    Word,
    /// The end of a contraction or a possessive, such as "n't" or "'s".
    Clitic,
    /// Digits.
    Number,
    /// Any other single character.
    Mark,
}

const CLITICS: [&str; 7] = ["n't", "'s", "'m", "'d", "'re", "'ve", "'ll"];

/// The tokens of a text. Contractions are split as in the Penn Treebank: "do" and "n't".
pub fn tokenize(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let length = match classify_token(rest) {
            Kind::Clitic => match_clitic(rest)?.len(),
            Kind::Word => {
                measure_run(rest, |offset, c| c.is_alphabetic() && match_clitic(&rest[offset..]).is_none())
            }
            Kind::Number => measure_run(rest, |_, c| c.is_ascii_digit()),
            Kind::Mark => rest.chars().next()?.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        Some(token)
    })
}

/// The kind of the token that a text starts with.
pub fn classify_token(text: &str) -> Kind {
    match text.chars().next() {
        _ if match_clitic(text).is_some() => Kind::Clitic,
        Some(first) if first.is_alphabetic() => Kind::Word,
        Some('0'..='9') => Kind::Number,
        _ => Kind::Mark,
    }
}

fn match_clitic(text: &str) -> Option<&'static str> {
    CLITICS.into_iter().find(|clitic| {
        text.split_at_checked(clitic.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(clitic) && !rest.starts_with(char::is_alphabetic)
        })
    })
}

fn measure_run(text: &str, predicate: impl Fn(usize, char) -> bool) -> usize {
    text.char_indices().find(|&(offset, c)| !predicate(offset, c)).map_or(text.len(), |(offset, _)| offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contractions_numbers_and_marks_are_separate_tokens() {
        let tokens: Vec<_> = tokenize(" I don't owe Zoë's 'son' 120$!").collect();
        assert_eq!(tokens.join("|"), "I|do|n't|owe|Zoë|'s|'|son|'|120|$|!");
    }

    #[cfg(not(target_arch = "wasm32"))]
    proptest::proptest! {
        #![proptest_config(crate::testing::create_seeded_config())]

        #[test]
        fn tokens_lose_nothing_but_white_space(text in "[ nts'é1.\n語]{0,24}") {
            assert_eq!(tokenize(&text).collect::<String>(), text.split_whitespace().collect::<String>());
        }
    }
}
