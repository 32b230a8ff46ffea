//! Reconstructs the typed text. It stays in memory for a sentence or two, after which only counts remain.

use crate::Code;

/// Special keys map to Unicode's private use area, which no keyboard produces.
const PLACEHOLDERS: std::ops::Range<u32> = 0xE000..0xE000 + Code::COUNT as u32;
/// The number of keys in a passage.
const PASSAGE_KEYS: usize = 100;
/// The number of bytes retained at the end of the text, which a Backspace may still delete.
const RETAINED_BYTES: usize = 16;

/// A piece of typing, in two forms.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Passage {
    /// Every key in order, with a placeholder for each special one.
    pub keys: String,
    /// The text after the Backspaces are applied.
    pub text: String,
}

/// The character that a key typed, or else the key's unique placeholder.
fn get_symbol(code: Code, character: Option<char>) -> char {
    character.unwrap_or_else(|| match code.get_name() {
        "Enter" | "NumpadEnter" => '\n',
        "Tab" => '\t',
        _ => {
            // Left and right modifiers have adjacent indices and share a placeholder, since some recordings
            // do not distinguish them.
            let index = if code.is_modifier() { code.get_index() & !1 } else { code.get_index() };
            char::from_u32(PLACEHOLDERS.start + index as u32).unwrap_or_default()
        }
    })
}

/// Applies one key to a text.
pub fn apply_key(text: &mut String, code: Code, character: Option<char>) {
    let symbol = get_symbol(code, character);
    if code == Code::BACKSPACE {
        text.pop();
    } else if !PLACEHOLDERS.contains(&symbol.into()) {
        text.push(symbol);
    }
}

/// Cuts typing into passages.
#[derive(Clone, Debug, Default)]
pub(super) struct PassageParser {
    open: Passage,
    key_count: usize,
}

impl PassageParser {
    /// Takes a key, pressed or repeated.
    pub fn push_key(&mut self, code: Code, character: Option<char>, emit: impl FnOnce(&Passage)) {
        self.open.keys.push(get_symbol(code, character));
        apply_key(&mut self.open.text, code, character);
        self.key_count += 1;
        if self.key_count == PASSAGE_KEYS {
            let retained = self.open.text.split_off(find_split_offset(&self.open.text));
            self.flush_input(emit);
            self.open.text.push_str(&retained);
        }
    }

    /// Emits the buffered passage.
    pub fn flush_input(&mut self, emit: impl FnOnce(&Passage)) {
        if self.key_count > 0 || !self.open.text.is_empty() {
            emit(&self.open);
        }
        self.open.keys.clear();
        self.open.text.clear();
        self.key_count = 0;
    }
}

/// The passages of `keys`, each of which is a code and the character that it typed.
pub fn split_passages(keys: impl Iterator<Item = (Code, Option<char>)>) -> Vec<Passage> {
    let (mut parser, mut passages) = (PassageParser::default(), Vec::new());
    keys.for_each(|(code, character)| {
        parser.push_key(code, character, |passage| passages.push(passage.clone()))
    });
    parser.flush_input(|passage| passages.push(passage.clone()));
    passages
}

/// The byte offset at which to split: after a sentence if possible, so that the tagger gets it whole, or else
/// between words.
fn find_split_offset(text: &str) -> usize {
    let old = &text[..text.floor_char_boundary(text.len().saturating_sub(RETAINED_BYTES))];
    let sentence = old.rfind(['.', '?', '!']).filter(|&end| old.len() - end < PASSAGE_KEYS);
    sentence.or_else(|| old.rfind([' ', '\n'])).map_or(old.len(), |end| end + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Types a script in which `<` is Backspace.
    fn parse_passages(script: &str) -> Vec<Passage> {
        split_passages(
            script
                .chars()
                .map(|key| if key == '<' { (Code::BACKSPACE, None) } else { (Code::OTHER, Some(key)) }),
        )
    }

    #[test]
    fn backspaces_are_replayed_in_the_text_and_kept_among_the_keys() {
        let script = "ch<<Cch<<hicago";
        let keys = script.replace('<', &get_symbol(Code::BACKSPACE, None).to_string());
        assert_eq!(parse_passages(script), [Passage { keys, text: "Chicago".into() }]);
    }

    #[test]
    fn special_keys_have_placeholders_of_their_own_but_enter_and_tab_are_themselves() {
        let get_named_symbol = |name| get_symbol(Code::from_name(name).unwrap(), None);
        assert_eq!(["Enter", "Tab"].map(get_named_symbol), ['\n', '\t']);
        assert_eq!(get_named_symbol("ShiftLeft"), get_named_symbol("ShiftRight"));
        assert_ne!(get_named_symbol("ShiftRight"), get_named_symbol("ControlLeft"));
        assert_ne!(get_named_symbol("Delete"), get_named_symbol("Backspace"));
    }

    #[test]
    fn a_correction_reaches_across_the_end_of_a_passage() {
        let passages = parse_passages(&format!("{}wrong<<<<<right", "word ".repeat(19)));
        assert_eq!(passages.len(), 2);
        assert!(passages[1].text.ends_with("word right"));
    }

    #[cfg(not(target_arch = "wasm32"))]
    proptest::proptest! {
        #![proptest_config(crate::testing::create_seeded_config())]

        #[test]
        fn passages_lose_nothing_and_stay_short(script in "([aé]{0,150}[ .]){0,8}") {
            let passages = parse_passages(&script);
            assert_eq!(passages.iter().map(|passage| passage.text.as_str()).collect::<String>(), script);
            assert!(passages.iter().all(|passage| passage.text.chars().count() <= 3 * PASSAGE_KEYS));
        }
    }
}
