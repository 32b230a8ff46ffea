//! Each of the 123 features against its expected value.

use std::collections::{BTreeMap, BTreeSet};

use super::counts::{BurstCounts, CLASSES};
use super::features::{BURST_FEATURE_COUNT, Feature, compute_features};
use crate::papers::gesture::PauseRule;
use crate::papers::gesture::script::{create_presses, parse_bursts};
use crate::papers::language::Tagger;

const COMMON: &str = "tnsrlcdg";

/// The features of keys typed between a pause of 2 s and one of 4 s.
fn measure_features(mut keys: Vec<(char, f32, f32)>) -> BTreeMap<String, Option<f32>> {
    let last_hold_ms = keys[keys.len() - 1].2;
    keys[0].1 = 2100.0;
    let trace = [vec![('a', 0.0, 100.0)], keys, vec![('a', 4000.0 + last_hold_ms, 100.0)]].concat();
    let [burst] = &parse_bursts(PauseRule::default(), &create_presses(trace))[..] else {
        panic!("not one burst")
    };
    let tagger =
        Tagger::from_entries("we/PRP ca/MD n't/RB go/VB fix/VB new/JJ dry/JJ old/JJ ox/NN books/NNS");
    compute_features(&BurstCounts::from_burst(burst, &tagger, COMMON))
        .iter()
        .map(|feature| (feature.format_name(), feature.value))
        .collect()
}

/// Checks the named features, and returns their names.
fn assert_features(
    keys: Vec<(char, f32, f32)>,
    expected: impl IntoIterator<Item = (String, f32)>,
) -> Vec<String> {
    let actual = measure_features(keys);
    let assert_features = |(name, value): (String, f32)| {
        let actual = actual[&name];
        assert!(
            actual.is_some_and(|actual| (actual - value).abs() < 1e-4),
            "{name}: {actual:?}, not {value}"
        );
        name
    };
    expected.into_iter().map(assert_features).collect()
}

/// 57 presses in 7 s: 100 ms each, and 100 more before each of the 13 rare consonants. 11 consonants are common.
/// 50 characters: 35 letters (11 vowels, 1 capital), 12 spaces, 1 digit and 2 marks.
/// 13 tokens, 11 of them unique. 11 are words, 9 of them unique: 2 verbs, 3 nouns, 4 modifiers and 1 modal.
fn assert_text_features() -> Vec<String> {
    let script = "^We can't go fix 2 new new dry old ox bookz<s ox qq!~~@&@";
    let keys = script.chars().map(|key| (key, if "Wwfxybkzq".contains(key) { 200.0 } else { 100.0 }, 100.0));
    let per_pause = [
        ("presses", 57.0),
        ("alphanumerics", 36.0),
        ("unique words", 9.0),
        ("lexical density", 9.0 / 13.0),
        ("verbs", 2.0),
        ("nouns", 3.0),
        ("modifiers", 4.0),
        ("modals", 1.0),
    ];
    let pauses = per_pause.into_iter().flat_map(|(name, amount)| {
        [("pre", 2.0), ("post", 4.0)].map(|(side, s)| (format!("pause: {name} per {side}-pause"), amount / s))
    });
    let others = [
        ("word creation: presses per second", 57.0 / 7.0),
        ("word creation: alphanumerics per second", 36.0 / 7.0),
        ("word creation: words", 11.0),
        ("word creation: unique words", 9.0),
        ("word creation: word density", 11.0 / 13.0),
        ("word creation: word density per second", 11.0 / 91.0),
        ("word creation: letters per character", 0.7),
        ("word creation: digits per character", 0.02),
        ("word creation: uppercase per character", 0.02),
        ("word creation: spaces per character", 0.24),
        ("word creation: vowels per character", 0.22),
        ("lexical complexity: verbs per second", 2.0 / 7.0),
        ("lexical complexity: nouns per second", 3.0 / 7.0),
        ("lexical complexity: modifiers per second", 4.0 / 7.0),
        ("lexical complexity: modals per second", 1.0 / 7.0),
        ("lexical complexity: unique tokens per second", 11.0 / 7.0),
        ("lexical complexity: common consonants per character", 0.22),
        ("lexical complexity: latency of common consonants", 100.0),
        ("lexical complexity: time share of common consonants", 1100.0 / 3700.0),
        ("lexical complexity: rare consonants per character", 0.26),
        ("lexical complexity: latency of rare consonants", 200.0),
        ("lexical complexity: time share of rare consonants", 2600.0 / 3700.0),
        ("lexical complexity: uncommon marks", 1.0),
        ("lexical complexity: uppercase per character", 0.02),
        ("lexical complexity: rare consonants", 13.0),
        ("lexical complexity: common to rare consonant time", 1100.0 / 2600.0),
        ("lexical complexity: 't and 's", 1.0),
        ("lexical complexity: words with oo, ough or ew", 3.0),
        ("revision: backspaces", 1.0),
        ("revision: deletes", 2.0),
        ("keyboard proficiency: function keys", 3.0),
    ];
    assert_features(keys.collect(), pauses.chain(others.map(|(name, value)| (name.into(), value))))
}

/// Going from class number `i` to class number `j` takes `100 + 10i + j` ms.
fn assert_transition_features() -> Vec<String> {
    const KEYS: [char; 7] = ['<', 't', 'e', '@', ' ', ',', '5'];
    let list_pairs = || (0..7).flat_map(|from| (0..7).map(move |to| (from, to)));
    let latency_ms = |from: usize, to: usize| (100 + 10 * from + to) as f32;
    let classes: Vec<_> = list_pairs().flat_map(<[usize; 2]>::from).collect();
    let keys = classes.windows(2).map(|pair| (KEYS[pair[1]], latency_ms(pair[0], pair[1]), 50.0));
    let format_name =
        |from: usize, to: usize| format!("keyboard proficiency: {} to {}", CLASSES[from], CLASSES[to]);
    let keys = [('<', 0.0, 50.0)].into_iter().chain(keys).collect();
    assert_features(keys, list_pairs().map(|(from, to)| (format_name(from, to), latency_ms(from, to))))
}

/// Each finger types once, and the left index twice.
fn assert_finger_features() -> Vec<String> {
    #[rustfmt::skip]
    let keys = vec![
        ('^', 0.0, 10.0),
        ('a', 110.0, 51.0), ('s', 120.0, 52.0), ('d', 130.0, 53.0), ('f', 130.0, 53.0), ('t', 150.0, 55.0),
        (' ', 250.0, 90.0),
        ('p', 210.0, 61.0), ('o', 220.0, 62.0), ('k', 230.0, 63.0), ('j', 230.0, 66.0),
        (' ', 150.0, 90.0),
    ];
    let rows: [(_, _, &[f32]); 6] = [
        ("left", "speed", &[110.0, 120.0, 130.0, 140.0, 150.0]),
        ("right", "speed", &[210.0, 220.0, 230.0, 230.0, 250.0]),
        ("both", "speed", &[160.0, 170.0, 180.0, 170.0, 200.0]),
        ("left", "dwell", &[51.0, 52.0, 53.0, 54.0]),
        ("right", "dwell", &[61.0, 62.0, 63.0, 66.0]),
        ("both", "dwell", &[56.0, 57.0, 58.0, 58.0]),
    ];
    let expected = rows.into_iter().flat_map(|(hand, measure, values)| {
        let fingers = ["little", "ring", "middle", "index", "thumb"].into_iter().zip(values);
        fingers
            .map(move |(finger, &value)| (format!("keyboard proficiency: {hand} {finger} {measure}"), value))
    });
    assert_features(keys, expected)
}

#[test]
fn every_feature_has_the_expected_value() {
    let checked: BTreeSet<_> =
        [assert_text_features(), assert_transition_features(), assert_finger_features()]
            .concat()
            .into_iter()
            .collect();
    assert_eq!(checked, Feature::list_all().iter().map(Feature::format_name).collect());
    assert_eq!(checked.len(), 123);
}

#[test]
fn there_are_123_features_in_the_papers_categories() {
    let all = Feature::list_all();
    let sizes: Vec<_> = all.chunk_by(|a, b| a.group == b.group).map(<[_]>::len).collect();
    assert_eq!(sizes, [16, 11, 17, 2, 1 + 49 + 15 + 12]);
    assert_eq!((all.len(), BURST_FEATURE_COUNT), (123, 123));
}

#[test]
fn an_unobserved_timing_is_missing_and_not_zero() {
    let actual = measure_features(vec![('a', 0.0, 80.0), ('b', 100.0, 80.0)]);
    assert_eq!(actual["keyboard proficiency: digit to digit"], None);
    assert_eq!(actual["revision: deletes"], Some(0.0));
}
