//! Builds the language pack from people's traces.

mod brill;
mod characterization;
mod style;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use stillyou::papers::gesture::{Passage, PauseRule};
use stillyou::papers::language::Pack;
use stillyou::papers::locklear::manhattan::VERIFIERS;
use stillyou::{Language, Models};

use crate::eval::locklear::fit::{self, FittedVerifier};
use crate::eval::locklear::samples;
use crate::eval::{self, Subject, slicing};

/// More people from one data set only increase the running time.
const MAX_PEOPLE_PER_DATASET: usize = 800;
const MIN_TYPIST_COUNT: usize = 4;
/// The window that Locklear's verifiers are scaled and weighted for.
const WINDOW_S: u32 = 30;
const CONSONANTS: &str = "bcdfghjklmnpqrstvwxyz";

/// Fits a pack for the population in `models`. The tagger is made from `lexicon`, or else kept as it is there.
pub fn train_language_pack(
    datasets: &[PathBuf],
    models: &Models,
    lexicon: Option<&Path>,
) -> Result<Language> {
    let (mut typists, mut mouse_users) = (Vec::new(), Vec::new());
    for dataset in datasets {
        for person in eval::load_subjects(dataset, MAX_PEOPLE_PER_DATASET)? {
            let has_typing =
                person.probes.iter().any(|events| !slicing::find_typing_windows(events, WINDOW_S).is_empty());
            if has_typing { &mut typists } else { &mut mouse_users }.push(person);
        }
    }
    ensure!(
        typists.len() >= MIN_TYPIST_COUNT,
        "the language pack needs {MIN_TYPIST_COUNT} people with a few minutes of typing, and there are {}",
        typists.len()
    );
    let writers: Vec<_> = typists.par_iter().map(collect_passages).collect();
    let tagger = match lexicon {
        Some(directory) => brill::build_tagger(directory, &count_writers_by_word(&writers))?,
        None => models.get_language()?.tagger.clone(),
    };
    let (style, texts) = style::fit_style(&tagger, &writers);
    let mut pack =
        Pack { tagger, style, common_consonants: find_common_consonants(&writers), ..Pack::default() };
    // If no data set is mouse-only, the typists' own mouse input is used.
    let mouse_users = if mouse_users.is_empty() { &typists } else { &mouse_users };
    characterization::fit_characterizations(&mut pack, models, [&typists, mouse_users], &texts)?;
    fit_verifiers(&mut pack, &typists);
    Ok(pack.into())
}

fn collect_passages(person: &Subject) -> Vec<Passage> {
    person
        .enrollment
        .iter()
        .chain(&person.probes)
        .flat_map(|events| slicing::parse_passages(events))
        .collect()
}

fn count_writers_by_word(writers: &[Vec<Passage>]) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for passages in writers {
        let words = passages.iter().flat_map(|passage| passage.text.split(|c: char| !c.is_alphabetic()));
        for word in words.map(str::to_lowercase).collect::<BTreeSet<_>>() {
            *counts.entry(word).or_default() += 1;
        }
    }
    counts
}

fn find_common_consonants(writers: &[Vec<Passage>]) -> String {
    let count_letter = |letter: char| {
        writers.iter().flatten().map(|passage| passage.text.matches(letter).count()).sum::<usize>()
    };
    let mut consonants: Vec<_> = CONSONANTS.chars().collect();
    consonants.sort_by_cached_key(|&letter| std::cmp::Reverse(count_letter(letter)));
    consonants[..CONSONANTS.len() / 2].iter().collect()
}

fn fit_verifiers(pack: &mut Pack, typists: &[Subject]) {
    let feature_sets = VERIFIERS.map(|(_, feature_set)| feature_set);
    let samples = samples::collect_samples(typists, pack, feature_sets, PauseRule::default(), WINDOW_S);
    let fitted = [0, 1, 2, 3].map(|index| FittedVerifier::fit_best(&samples[index], feature_sets[index]));
    let scores = fitted.each_ref().map(|fitted| &fitted.scores);
    let (weights, _) = fit::search_weights(scores, [true; 4]);
    pack.threshold = fit::fuse_scores(scores, weights).find_threshold();
    pack.verifiers = fitted.map(|fitted| fitted.verifier);
    pack.verifiers.iter_mut().zip(weights).for_each(|(verifier, weight)| verifier.weight = weight);
}

/// Converts `counts` to the pack's storage type.
fn narrow_counts(counts: &[f32]) -> Vec<u16> {
    counts.iter().map(|&count| count as u16).collect()
}
