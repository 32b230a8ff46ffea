//! Fits stylometry's vocabulary, feature scales and background texts.

use std::collections::BTreeMap;

use rayon::prelude::*;
use stillyou::papers::fridman::stylometry::count_usable_characters;
use stillyou::papers::gesture::Passage;
use stillyou::papers::language::{Gram, Style, Tagger, Unit};

use crate::eval::stats::compute_mean;

/// The number of n-grams of each unit and length. Those that the most people use are chosen.
const VOCABULARY: [(Unit, u8, usize); 10] = [
    (Unit::Character, 1, 48),
    (Unit::Character, 2, 80),
    (Unit::Character, 3, 50),
    (Unit::Tag, 1, 36),
    (Unit::Tag, 2, 40),
    (Unit::Tag, 3, 25),
    (Unit::FunctionWord, 1, 50),
    (Unit::Word, 1, 50),
    (Unit::Word, 2, 25),
    (Unit::Word, 3, 10),
];
/// The page retrains against this many texts on each profile change, in a fraction of a frame.
const BACKGROUND_TEXT_COUNT: usize = 32;
/// The passages in one text, about as many as one of the owner's folds has at first.
const PASSAGES_PER_TEXT: usize = 3;
/// Added to each deviation, so that a very rare feature is not amplified.
const MIN_DEVIATION: f32 = 0.002;

/// The style, without its threshold, and one more text's counts for each writer outside its background.
pub fn fit_style(tagger: &Tagger, writers: &[Vec<Passage>]) -> (Style, Vec<Vec<f32>>) {
    let vocabulary = select_vocabulary(tagger, writers);
    // Stored profiles hold this hash, so the `Debug` form of `Gram` must not change.
    let edition = crc32fast::hash(format!("{vocabulary:?}").as_bytes());
    let mut style = Style { vocabulary, edition, ..Style::default() };
    let count_middle_text = |passages: &Vec<Passage>| {
        let counts =
            style.count_text(tagger, passages.iter().skip(passages.len() / 2).take(PASSAGES_PER_TEXT));
        count_usable_characters(&counts).is_some().then_some(counts)
    };
    let mut texts: Vec<_> = writers.par_iter().filter_map(count_middle_text).collect();
    let frequencies: Vec<_> = texts.iter().map(|counts| style.compute_frequencies(counts)).collect();
    let fit_scale = |feature: usize| {
        let centre = compute_mean(frequencies.iter().map(|text| text[feature]));
        (
            centre,
            compute_mean(frequencies.iter().map(|text| (text[feature] - centre).powi(2))).sqrt()
                + MIN_DEVIATION,
        )
    };
    style.scales = (0..frequencies.first().map_or(0, Vec::len)).map(fit_scale).collect();
    let others = texts.split_off(BACKGROUND_TEXT_COUNT.min(texts.len() / 2));
    style.background = texts.iter().map(|counts| super::narrow_counts(counts)).collect();
    (style, others)
}

fn select_vocabulary(tagger: &Tagger, writers: &[Vec<Passage>]) -> Vec<Gram> {
    let count_grams = |passages: &Vec<Passage>| {
        let mut grams = Vec::new();
        for Passage { keys, text } in passages {
            Gram::visit_all(keys, &tagger.tag_text(text), |gram| grams.push(gram));
        }
        grams.sort_unstable();
        grams.chunk_by(PartialEq::eq).map(|same| (same[0], same.len())).collect::<Vec<_>>()
    };
    let mut usage = BTreeMap::<Gram, (usize, usize)>::new();
    for (gram, count) in writers.par_iter().flat_map_iter(count_grams).collect::<Vec<_>>() {
        let (people, total) = usage.entry(gram).or_default();
        (*people, *total) = (*people + 1, *total + count);
    }
    let mut ranked: Vec<_> = usage.into_iter().collect();
    ranked.sort_by_key(|&(_, usage)| std::cmp::Reverse(usage));
    let select_most_common = |(unit, length, max_count)| {
        ranked
            .iter()
            .map(|&(gram, _)| gram)
            .filter(move |gram| (gram.unit, gram.length) == (unit, length))
            .take(max_count)
    };
    let mut vocabulary: Vec<_> = VOCABULARY.into_iter().flat_map(select_most_common).collect();
    vocabulary.sort_unstable();
    vocabulary
}
