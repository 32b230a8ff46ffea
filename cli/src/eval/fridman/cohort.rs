//! The paper's protocol. In a cohort, each person in turn is the owner and the rest are the impostors.
//!
//! Three folds train, the next characterizes and the last tests, in each of five rotations.

use rayon::prelude::*;
use stillyou::papers::language::Pack;

use super::authors::{AuthorClassifier, Text};
use super::classifiers::{Characterization, ClassifierSet, Votes};
use super::folds::{FOLD_COUNT, Fold, Histograms, add_histograms};

/// The paper's number of people, which bounds the impostors of each owner.
pub const PAPER_COHORT_SIZE: usize = 67;
const TRAINING_FOLD_COUNT: usize = 3;

/// One person's folds.
pub type PersonFolds = [Fold; FOLD_COUNT];

/// One owner in one rotation, at one window length.
pub struct OwnerVotes {
    /// From the characterization fold.
    pub characterization: Characterization,
    /// The votes on the owner's test fold.
    pub genuine: Vec<Votes>,
    /// The votes on the impostors'.
    pub impostor: Vec<Votes>,
}

/// The results at one window length.
#[derive(Default)]
pub struct Outcome {
    /// Every owner in every rotation.
    pub owners: Vec<OwnerVotes>,
    /// The character count of each tested text, and whether its author was predicted.
    pub attributions: Vec<(f32, bool)>,
}

impl Outcome {
    fn merge_outcome(mut self, other: Self) -> Self {
        self.owners.extend(other.owners);
        self.attributions.extend(other.attributions);
        self
    }
}

struct Window {
    histograms: Histograms,
    text: Option<Text>,
}

/// Divides `people` evenly into cohorts of at most `size`.
pub fn split_into_cohorts(people: &[PersonFolds], size: usize) -> Vec<&[PersonFolds]> {
    let count = people.len().div_ceil(size);
    (0..count)
        .map(|index| &people[index * people.len() / count..(index + 1) * people.len() / count])
        .collect()
}

/// The outcome at each window length, in one cohort. Without `pack`, stylometry does not vote.
pub fn run_cohort(people: &[PersonFolds], windows_s: &[f32], pack: Option<&Pack>) -> Vec<Outcome> {
    let extract_text = |fold: &Fold| Text::new(pack?, &fold.parse_passages(0.0, fold.get_span_s()));
    let texts: Vec<_> = people.par_iter().map(|folds| folds.each_ref().map(extract_text)).collect();
    let rotations: Vec<_> =
        (0..FOLD_COUNT).into_par_iter().map(|first| Rotation::new(people, &texts, first)).collect();
    let evaluate_length = |&seconds: &f32| {
        let fold_windows: Vec<_> = people
            .par_iter()
            .map(|folds| folds.each_ref().map(|fold| extract_windows(fold, seconds, pack)))
            .collect();
        rotations
            .par_iter()
            .map(|rotation| rotation.evaluate_folds(&fold_windows))
            .reduce(Outcome::default, Outcome::merge_outcome)
    };
    windows_s.iter().map(evaluate_length).collect()
}

/// Merges the outcomes of several cohorts, by window length.
pub fn merge_outcomes(cohorts: impl IntoIterator<Item = Vec<Outcome>>) -> Vec<Outcome> {
    let merge_pair = |merged: Vec<Outcome>, other| {
        merged.into_iter().zip(other).map(|(merged, other)| merged.merge_outcome(other)).collect()
    };
    cohorts.into_iter().reduce(merge_pair).unwrap_or_default()
}

fn extract_windows(fold: &Fold, seconds: f32, pack: Option<&Pack>) -> Vec<Window> {
    let extract_window = |from_s| Window {
        histograms: fold.compute_histograms(from_s, seconds),
        text: pack.and_then(|pack| Text::new(pack, &fold.parse_passages(from_s, seconds))),
    };
    fold.list_window_starts(seconds).map(extract_window).collect()
}

/// Each person's classifiers, trained on the folds from index `first`.
pub fn train_classifiers(people: &[PersonFolds], first: usize) -> Vec<ClassifierSet> {
    let sum_training_folds = |folds: &PersonFolds| {
        let mut sum = Histograms::default();
        list_training_folds(first)
            .for_each(|fold| add_histograms(&mut sum, &folds[fold].compute_histograms(0.0, f32::MAX), 1.0));
        sum
    };
    ClassifierSet::train_all(&people.iter().map(sum_training_folds).collect::<Vec<_>>())
}

fn list_training_folds(first: usize) -> impl Iterator<Item = usize> {
    (first..first + TRAINING_FOLD_COUNT).map(|fold| fold % FOLD_COUNT)
}

struct Rotation {
    first: usize,
    classifier_sets: Vec<ClassifierSet>,
    authors: AuthorClassifier,
}

impl Rotation {
    fn new(people: &[PersonFolds], texts: &[[Option<Text>; FOLD_COUNT]], first: usize) -> Self {
        let training = texts
            .iter()
            .map(|folds| list_training_folds(first).filter_map(|fold| folds[fold].as_ref()).collect());
        Self {
            first,
            classifier_sets: train_classifiers(people, first),
            authors: AuthorClassifier::new(&training.collect::<Vec<_>>()),
        }
    }

    fn evaluate_folds(&self, people: &[[Vec<Window>; FOLD_COUNT]]) -> Outcome {
        let [characterizing, testing] = [TRAINING_FOLD_COUNT, TRAINING_FOLD_COUNT + 1].map(|offset| {
            let attribute_window = |window| (window, self.predict_author(window));
            let person_windows = people.iter().map(|folds| {
                folds[(self.first + offset) % FOLD_COUNT].iter().map(attribute_window).collect()
            });
            person_windows.collect::<Vec<Vec<_>>>()
        });
        let owner_votes = |(owner, classifiers): (usize, &ClassifierSet)| {
            let collect_votes = |fold: &[Vec<(&Window, Option<usize>)>]| {
                [0..1, 1..people.len().min(PAPER_COHORT_SIZE)].map(|offsets| {
                    let windows = offsets.flat_map(|offset| &fold[(owner + offset) % people.len()]);
                    windows
                        .map(|(window, author)| {
                            classifiers.compute_votes(
                                &window.histograms,
                                author.map(|author_index| author_index == owner),
                            )
                        })
                        .collect::<Vec<_>>()
                })
            };
            let ([own, others], [genuine, impostor]) =
                (collect_votes(&characterizing), collect_votes(&testing));
            OwnerVotes { characterization: Characterization::new(&own, &others), genuine, impostor }
        };
        let tested = testing.iter().enumerate().flat_map(|(writer, windows)| {
            windows.iter().filter_map(move |&(window, author)| {
                Some((window.text.as_ref()?.character_count, author? == writer))
            })
        });
        Outcome {
            owners: self.classifier_sets.iter().enumerate().map(owner_votes).collect(),
            attributions: tested.collect(),
        }
    }

    fn predict_author(&self, window: &Window) -> Option<usize> {
        self.authors.predict_author(window.text.as_ref()?)
    }
}

#[test]
fn the_rotations_match_the_paper() {
    let training = [0, 3].map(|first| list_training_folds(first).collect::<Vec<_>>());
    assert_eq!(training, [[0, 1, 2], [3, 4, 0]]);
}
