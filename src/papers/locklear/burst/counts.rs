//! The raw counts of a burst. The features are ratios of these.

use crate::gesture::Press;
use crate::papers::gesture::Burst;
use crate::papers::language::{Kind, Tag, Tagger, Token};
use crate::{Code, Finger};

/// The classes of keys whose transitions are timed, in the order of [`KeyClass`].
pub const CLASSES: [&str; 7] =
    ["backspace", "consonant", "vowel", "function", "space", "punctuation", "digit"];
/// The hands, in the order of [`BurstCounts::speed`].
pub const HANDS: [&str; 3] = ["left", "right", "both"];
/// The fingers of a hand, in the same order.
pub const FINGERS: [&str; 5] = ["little", "ring", "middle", "index", "thumb"];
const BOTH_HANDS: usize = 2;
const THUMB: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum KeyClass {
    Backspace,
    Consonant,
    Vowel,
    Function,
    Space,
    Punctuation,
    Digit,
}

/// A sum of timings in milliseconds, and their count.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub total_ms: f32,
    pub count: f32,
}

/// One group of consonants: the common ones, or the rare.
#[derive(Clone, Copy, Default)]
pub struct Consonants {
    pub typed: f32,
    pub latency: Timing,
}

/// The counts of one burst. Keys and characters are counted as typed, and words after Backspaces are applied.
#[derive(Default)]
pub struct BurstCounts {
    pub before_s: f32,
    pub after_s: f32,
    pub duration_s: f32,

    pub presses: f32,
    pub backspaces: f32,
    pub deletes: f32,
    pub function_keys: f32,

    pub characters: f32,
    pub letters: f32,
    pub digits: f32,
    pub uppercase: f32,
    pub spaces: f32,
    pub vowels: f32,
    pub uncommon_marks: f32,
    pub common: Consonants,
    pub rare: Consonants,

    /// Words and numbers.
    pub tokens: f32,
    pub unique_tokens: f32,
    /// Words in any language.
    pub words: f32,
    /// Those that the lexicon knows, which are what the features call words.
    pub known_words: f32,
    pub unique_known_words: f32,
    /// Verbs, nouns, modifiers and modals.
    pub parts_of_speech: [f32; 4],
    pub apostrophes: f32,
    pub hard_spellings: f32,

    /// Latencies, by the class of the first key and of the second.
    pub transitions: [[Timing; 7]; 7],
    /// Latencies, by the hand and finger of the second key.
    pub speed: [[Timing; 5]; 3],
    /// Holds, by hand and finger.
    pub dexterity: [[Timing; 4]; 3],
}

impl BurstCounts {
    /// Counts a burst. `common` holds the common consonants, in lower case.
    pub fn from_burst(burst: &Burst, tagger: &Tagger, common: &str) -> Self {
        let mut counts = Self {
            before_s: burst.before.duration_ms / 1000.0,
            after_s: burst.after.duration_ms / 1000.0,
            ..Self::default()
        };
        let mut previous = None;
        for press in &burst.presses {
            let released_ms =
                (press.down_ms - burst.presses[0].down_ms) as f32 + press.hold_ms.unwrap_or(0.0);
            counts.duration_s = counts.duration_s.max(released_ms / 1000.0);
            counts.count_key(press);
            counts.record_timing(press, previous, common);
            previous = Some(press);
        }
        counts.count_text(&burst.text.to_ascii_lowercase(), &tagger.tag_text(&burst.text));
        counts
    }

    fn count_key(&mut self, press: &Press) {
        let (name, class) = (press.code.get_name(), classify_key(press));
        self.presses += 1.0;
        self.backspaces += f32::from(class == KeyClass::Backspace);
        self.deletes += f32::from(name == "Delete");
        let shortcut = press.code.is_modifier() && !press.code.is_shift();
        self.function_keys += f32::from(shortcut || matches!(name, "Escape" | "ContextMenu"));
        let Some(character) = press.character else { return };
        self.characters += 1.0;
        self.letters += f32::from(character.is_alphabetic());
        self.digits += f32::from(class == KeyClass::Digit);
        self.uppercase += f32::from(character.is_uppercase());
        self.spaces += f32::from(class == KeyClass::Space);
        self.vowels += f32::from(class == KeyClass::Vowel);
        self.uncommon_marks += f32::from(matches!(character, ':' | ';' | '?' | '!' | '"'));
    }

    fn record_timing(&mut self, press: &Press, previous: Option<&Press>, common: &str) {
        let latency_ms = previous.map(|previous| (press.down_ms - previous.down_ms) as f32);
        if let Some(previous) = previous {
            self.transitions[classify_key(previous) as usize][classify_key(press) as usize].add(latency_ms);
        }
        if let (KeyClass::Consonant, Some(letter)) = (classify_key(press), press.character) {
            let group =
                if common.contains(letter.to_ascii_lowercase()) { &mut self.common } else { &mut self.rare };
            group.typed += 1.0;
            group.latency.add(latency_ms);
        }
        // Events do not identify the thumb on the space bar. Assume that of the hand that did not type the
        // previous key.
        let free_thumb = || Some((1 - get_hand_and_finger(previous?.code)?.0, THUMB));
        let Some((hand, finger)) =
            (if press.code == Code::SPACE { free_thumb() } else { get_hand_and_finger(press.code) })
        else {
            return;
        };
        for hand in [hand, BOTH_HANDS] {
            self.speed[hand][finger].add(latency_ms);
            if finger != THUMB {
                self.dexterity[hand][finger].add(press.hold_ms);
            }
        }
    }

    fn count_text(&mut self, lower: &str, tokens: &[Token]) {
        for (index, token) in tokens.iter().enumerate() {
            let has_text = |text| token.text.eq_ignore_ascii_case(text);
            self.apostrophes += f32::from(has_text("n't") || has_text("'s"));
            if matches!(token.kind, Kind::Clitic | Kind::Mark) {
                continue;
            }
            let unique = !tokens[..index].iter().any(|earlier| has_text(earlier.text));
            self.tokens += 1.0;
            self.unique_tokens += f32::from(unique);
            self.words += f32::from(token.kind == Kind::Word);
            if token.is_known_word() {
                self.known_words += 1.0;
                self.unique_known_words += f32::from(unique);
                let kinds = [Tag::is_verb, Tag::is_noun, Tag::is_modifier, Tag::is_modal];
                for (count, is_kind) in self.parts_of_speech.iter_mut().zip(kinds) {
                    *count += f32::from(is_kind(token.tag));
                }
            }
        }
        let is_hard = |word: &&str| ["oo", "ough", "ew"].iter().any(|letters| word.contains(letters));
        self.hard_spellings = lower.split(|c: char| !c.is_alphabetic()).filter(is_hard).count() as f32;
    }
}

impl Timing {
    fn add(&mut self, timing_ms: Option<f32>) {
        if let Some(timing_ms) = timing_ms {
            self.total_ms += timing_ms;
            self.count += 1.0;
        }
    }
}

fn classify_key(press: &Press) -> KeyClass {
    match press.character.map(|character| character.to_ascii_lowercase()) {
        _ if press.code == Code::BACKSPACE => KeyClass::Backspace,
        None => KeyClass::Function,
        Some(' ') => KeyClass::Space,
        Some('0'..='9') => KeyClass::Digit,
        Some('a' | 'e' | 'i' | 'o' | 'u') => KeyClass::Vowel,
        Some(letter) if letter.is_alphabetic() => KeyClass::Consonant,
        Some(_) => KeyClass::Punctuation,
    }
}

/// The hand and finger of a letter key.
fn get_hand_and_finger(code: Code) -> Option<(usize, usize)> {
    Some(match code.get_finger()? {
        Finger::LeftLittle => (0, 0),
        Finger::LeftRing => (0, 1),
        Finger::LeftMiddle => (0, 2),
        Finger::LeftIndex => (0, 3),
        Finger::RightLittle => (1, 0),
        Finger::RightRing => (1, 1),
        Finger::RightMiddle => (1, 2),
        Finger::RightIndex => (1, 3),
        Finger::Thumb => return None,
    })
}
