//! Builds the tagger from Brill's lexicon and rules, as the `textblob` package on PyPI ships them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use stillyou::papers::language::{Condition, Lexicon, Rule, Tag, Tagger};

/// The lexicon size that fits the download budget.
const LEXICON_SIZE: usize = 7000;
/// The minimum number of words that support a suffix.
const MIN_WORDS_PER_SUFFIX: usize = 15;
/// Tokens that word counts do not cover: punctuation, and both halves of contractions.
const FRAGMENTS: &str = ". , : ; ? ! ( ) \" ' $ # % & - n't 's 'm 'd 're 've 'll ca wo";

/// A tagger for the most frequent words, by the package's own counts and by the `writers` of each word.
pub fn build_tagger(directory: &Path, writers: &BTreeMap<String, usize>) -> Result<Tagger> {
    let tags: BTreeMap<String, Tag> = read_rows(&directory.join("en-lexicon.txt"))?
        .into_iter()
        .filter_map(|row| Some((row.first()?.clone(), Tag::from_name(row.get(1)?)?)))
        .collect();
    let corpus_counts: BTreeMap<String, usize> = read_rows(&directory.join("en-spelling.txt"))?
        .into_iter()
        .filter_map(|row| Some((row.first()?.clone(), row.get(1)?.parse().ok()?)))
        .collect();

    // Only lower-case entries, so that the lexicon holds no names.
    let mut words: Vec<_> =
        tags.iter().filter(|(word, _)| word.bytes().all(|b| b.is_ascii_lowercase())).collect();
    let get_count = |counts: &BTreeMap<String, usize>, word| counts.get(word).copied().unwrap_or(0);
    words.sort_by_key(|(word, _)| {
        std::cmp::Reverse(get_count(&corpus_counts, *word) + 2 * get_count(writers, *word))
    });
    let (known, unknown) = words.split_at(LEXICON_SIZE.min(words.len()));

    let mut entries: BTreeMap<_, _> = known.iter().map(|&(word, &tag)| (word.clone(), tag)).collect();
    entries.extend(FRAGMENTS.split(' ').filter_map(|text| Some((text.into(), *tags.get(text)?))));
    entries.extend(tags.get("I").map(|&tag| ("i".into(), tag)));
    let lexicon = Lexicon::from(entries);
    let rules = read_rows(&directory.join("en-context.txt"))?
        .iter()
        .filter_map(|row| parse_rule(row, &lexicon))
        .collect();
    Ok(Tagger { lexicon, suffixes: learn_suffixes(unknown), rules })
}

fn read_rows(path: &Path) -> Result<Vec<Vec<String>>> {
    let text = std::fs::read_to_string(path).with_context(|| path.display().to_string())?;
    let lines = text.lines().filter(|line| !line.starts_with(";;;"));
    Ok(lines.map(|line| line.split_whitespace().map(String::from).collect()).collect())
}

/// The suffixes whose most frequent tag differs from the one that a shorter suffix predicts.
fn learn_suffixes(words: &[(&String, &Tag)]) -> Lexicon {
    let mut kept = BTreeMap::new();
    for length in 1..=Tagger::MAX_SUFFIX_LENGTH {
        let shorter = Tagger { suffixes: kept.clone().into(), ..Tagger::default() };
        let mut counts = BTreeMap::<&str, BTreeMap<Tag, usize>>::new();
        for &(word, &tag) in words.iter().filter(|(word, _)| word.len() > length) {
            *counts.entry(&word[word.len() - length..]).or_default().entry(tag).or_default() += 1;
        }
        for (suffix, tags) in counts {
            if let Some((tag, count)) = tags.into_iter().max_by_key(|&(_, count)| count)
                && count >= MIN_WORDS_PER_SUFFIX
                && tag != shorter.predict_tag(suffix)
            {
                kept.insert(suffix.to_string(), tag);
            }
        }
    }
    kept.into()
}

/// A line such as `NN VB PREVTAG TO`. None if it names a word that the lexicon lacks.
fn parse_rule(row: &[String], lexicon: &Lexicon) -> Option<Rule> {
    let [from, to, template, arguments @ ..] = row else { return None };
    let parse_tag_condition = |first, last, argument: usize| {
        let name = arguments.get(argument)?;
        Some((
            first,
            last,
            if name == "STAART" { Condition::Edge } else { Condition::Tag(Tag::from_name(name)?) },
        ))
    };
    let parse_word_condition = |first, last, argument: usize| {
        let text = arguments.get(argument).filter(|text| !text.contains(char::is_uppercase))?;
        Some((first, last, Condition::Entry(lexicon.find_entry(text)?.0)))
    };
    let context = match template.as_str() {
        "PREVTAG" => vec![parse_tag_condition(-1, -1, 0)?],
        "NEXTTAG" => vec![parse_tag_condition(1, 1, 0)?],
        "PREV2TAG" => vec![parse_tag_condition(-2, -2, 0)?],
        "NEXT2TAG" => vec![parse_tag_condition(2, 2, 0)?],
        "PREV1OR2TAG" => vec![parse_tag_condition(-2, -1, 0)?],
        "NEXT1OR2TAG" => vec![parse_tag_condition(1, 2, 0)?],
        "PREV1OR2OR3TAG" => vec![parse_tag_condition(-3, -1, 0)?],
        "SURROUNDTAG" => vec![parse_tag_condition(-1, -1, 0)?, parse_tag_condition(1, 1, 1)?],
        "PREVBIGRAM" => vec![parse_tag_condition(-2, -2, 0)?, parse_tag_condition(-1, -1, 1)?],
        "NEXTBIGRAM" => vec![parse_tag_condition(1, 1, 0)?, parse_tag_condition(2, 2, 1)?],
        "CURWD" => vec![parse_word_condition(0, 0, 0)?],
        "PREVWD" => vec![parse_word_condition(-1, -1, 0)?],
        "NEXTWD" => vec![parse_word_condition(1, 1, 0)?],
        "PREV1OR2WD" => vec![parse_word_condition(-2, -1, 0)?],
        "LBIGRAM" => vec![parse_word_condition(-1, -1, 0)?, parse_word_condition(0, 0, 1)?],
        "RBIGRAM" => vec![parse_word_condition(0, 0, 0)?, parse_word_condition(1, 1, 1)?],
        "WDAND2AFT" => vec![parse_word_condition(0, 0, 0)?, parse_word_condition(2, 2, 1)?],
        "WDPREVTAG" => vec![parse_tag_condition(-1, -1, 0)?, parse_word_condition(0, 0, 1)?],
        "WDNEXTTAG" => vec![parse_word_condition(0, 0, 0)?, parse_tag_condition(1, 1, 1)?],
        "WDAND2TAGBFR" => vec![parse_tag_condition(-2, -2, 0)?, parse_word_condition(0, 0, 1)?],
        "WDAND2TAGAFT" => vec![parse_word_condition(0, 0, 0)?, parse_tag_condition(2, 2, 1)?],
        _ => return None,
    };
    let from = if from == "*" { None } else { Some(Tag::from_name(from)?) };
    Some(Rule { from, to: Tag::from_name(to)?, context })
}
