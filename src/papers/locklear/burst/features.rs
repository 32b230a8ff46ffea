//! The 123 features of a burst (Locklear et al. 2014, section 3).

use super::counts::{BurstCounts, CLASSES, FINGERS, HANDS, Timing};

/// How many there are.
pub const BURST_FEATURE_COUNT: usize = 123;
const PARTS_OF_SPEECH: [&str; 4] = ["verbs", "nouns", "modifiers", "modals"];

/// One feature of one burst.
#[derive(Clone, Copy, Debug)]
pub struct Feature {
    /// The paper's category.
    pub group: &'static str,
    words: [&'static str; 3],
    /// Whether it is meaningful only for English text.
    pub needs_english: bool,
    /// Whether it is in milliseconds, and not a count or a ratio.
    pub is_timing: bool,
    /// `None` if its denominator is 0 in this burst.
    pub value: Option<f32>,
}

impl Feature {
    /// Every feature, in the order of the cells. The values are those of an empty burst.
    pub fn list_all() -> Vec<Self> {
        compute_features(&BurstCounts::default())
    }

    /// A unique name.
    pub fn format_name(&self) -> String {
        format!("{}: {}", self.group, self.words.join(" ").trim_end())
    }
}

/// Accumulates features under the current category.
struct FeatureList {
    features: Vec<Feature>,
    group: &'static str,
}

impl FeatureList {
    fn push_ratio(&mut self, words: [&'static str; 3], numerator: f32, denominator: f32) -> &mut Feature {
        let value = Some(numerator / denominator).filter(|value| value.is_finite());
        self.features.push_mut(Feature {
            group: self.group,
            words,
            needs_english: false,
            is_timing: false,
            value,
        })
    }

    fn push_english_ratio(&mut self, words: [&'static str; 3], numerator: f32, denominator: f32) {
        self.push_ratio(words, numerator, denominator).needs_english = true;
    }

    fn push_mean(&mut self, words: [&'static str; 3], timing: Timing) {
        self.push_ratio(words, timing.total_ms, timing.count).is_timing = true;
    }
}

/// The features of a burst with these counts.
pub fn compute_features(counts: &BurstCounts) -> Vec<Feature> {
    let mut list = FeatureList { features: Vec::with_capacity(BURST_FEATURE_COUNT), group: "pause" };
    push_pause_features(&mut list, counts, "pre-pause", counts.before_s);
    push_pause_features(&mut list, counts, "post-pause", counts.after_s);
    push_word_creation(&mut list, counts);
    push_lexical_complexity(&mut list, counts);
    list.group = "revision";
    list.push_ratio(["backspaces", "", ""], counts.backspaces, 1.0);
    list.push_ratio(["deletes", "", ""], counts.deletes, 1.0);
    push_keyboard_proficiency(&mut list, counts);
    list.features
}

fn push_pause_features(list: &mut FeatureList, counts: &BurstCounts, pause: &'static str, seconds: f32) {
    list.push_ratio(["presses", "per", pause], counts.presses, seconds);
    list.push_ratio(["alphanumerics", "per", pause], counts.letters + counts.digits, seconds);
    list.push_english_ratio(["unique words", "per", pause], counts.unique_known_words, seconds);
    list.push_english_ratio(
        ["lexical density", "per", pause],
        counts.unique_known_words / counts.tokens,
        seconds,
    );
    for (part, count) in PARTS_OF_SPEECH.into_iter().zip(counts.parts_of_speech) {
        list.push_english_ratio([part, "per", pause], count, seconds);
    }
}

fn push_word_creation(list: &mut FeatureList, counts: &BurstCounts) {
    list.group = "word creation";
    list.push_ratio(["presses", "per", "second"], counts.presses, counts.duration_s);
    list.push_ratio(["alphanumerics", "per", "second"], counts.letters + counts.digits, counts.duration_s);
    list.push_english_ratio(["words", "", ""], counts.known_words, 1.0);
    list.push_english_ratio(["unique words", "", ""], counts.unique_known_words, 1.0);
    list.push_english_ratio(["word density", "", ""], counts.known_words, counts.tokens);
    list.push_english_ratio(
        ["word density", "per", "second"],
        counts.known_words / counts.tokens,
        counts.duration_s,
    );
    for (name, count) in [
        ("letters", counts.letters),
        ("digits", counts.digits),
        ("uppercase", counts.uppercase),
        ("spaces", counts.spaces),
        ("vowels", counts.vowels),
    ] {
        list.push_ratio([name, "per", "character"], count, counts.characters);
    }
}

fn push_lexical_complexity(list: &mut FeatureList, counts: &BurstCounts) {
    list.group = "lexical complexity";
    for (part, count) in PARTS_OF_SPEECH.into_iter().zip(counts.parts_of_speech) {
        list.push_english_ratio([part, "per", "second"], count, counts.duration_s);
    }
    list.push_ratio(["unique tokens", "per", "second"], counts.unique_tokens, counts.duration_s);
    let (common, rare) = (counts.common.latency, counts.rare.latency);
    for (name, group) in [("common consonants", counts.common), ("rare consonants", counts.rare)] {
        list.push_ratio([name, "per", "character"], group.typed, counts.characters);
        list.push_mean(["latency", "of", name], group.latency);
        list.push_ratio(["time share", "of", name], group.latency.total_ms, common.total_ms + rare.total_ms);
    }
    list.push_ratio(["uncommon marks", "", ""], counts.uncommon_marks, 1.0);
    list.push_ratio(["uppercase", "per", "character"], counts.uppercase, counts.characters);
    list.push_ratio(["rare consonants", "", ""], counts.rare.typed, 1.0);
    list.push_ratio(["common", "to", "rare consonant time"], common.total_ms, rare.total_ms);
    list.push_english_ratio(["'t and 's", "", ""], counts.apostrophes, 1.0);
    list.push_english_ratio(["words with oo, ough or ew", "", ""], counts.hard_spellings, 1.0);
}

fn push_keyboard_proficiency(list: &mut FeatureList, counts: &BurstCounts) {
    list.group = "keyboard proficiency";
    list.push_ratio(["function keys", "", ""], counts.function_keys, 1.0);
    for (from, row) in CLASSES.into_iter().zip(counts.transitions) {
        CLASSES.into_iter().zip(row).for_each(|(to, timing)| list.push_mean([from, "to", to], timing));
    }
    for (hand, row) in HANDS.into_iter().zip(counts.speed) {
        FINGERS
            .into_iter()
            .zip(row)
            .for_each(|(finger, timing)| list.push_mean([hand, finger, "speed"], timing));
    }
    for (hand, row) in HANDS.into_iter().zip(counts.dexterity) {
        FINGERS
            .into_iter()
            .zip(row)
            .for_each(|(finger, timing)| list.push_mean([hand, finger, "dwell"], timing));
    }
}
