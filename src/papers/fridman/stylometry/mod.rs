//! Fridman's stylometry sensor: a support vector machine that separates the owner's texts from background
//! texts.

mod features;
mod svm;

pub use svm::Hyperplane;

use super::characterize::{Characterized, widen_counts};
use crate::gesture::Gesture;
use crate::papers::gesture::Passage;
use crate::papers::language::{CharacterizationSet, Style, is_english};
use crate::sensor::{Matcher, Sensor, layer::dot};
use crate::{Error, Language, Modality, Shape, Table};
use features::{KEYS, KNOWN_WORDS, WORDS};
use std::sync::Arc;

/// The name of its table.
pub const NAME: &str = "stylometry";
/// A text with fewer characters gets no decision. The paper tries minimums from this up to 1,000.
pub const MIN_CHARACTER_COUNT: f32 = 100.0;
/// The owner's passages are distributed over this many texts. A cell holds the total count, then the count in
/// each text.
const FOLD_COUNT: usize = 5;
/// Training time is quadratic in this.
const MAX_BACKGROUND_TEXTS: usize = 256;

struct Stylometry {
    language: Language,
    background: Vec<Vec<f32>>,
}

pub(crate) fn create_sensor(language: &Language) -> Result<Arc<dyn Sensor>, Error> {
    let language = language.clone();
    let style = &language.style;
    let is_scale = |&(mean, deviation): &(f32, f32)| mean.is_finite() && deviation.is_normal();
    Language::ensure(
        get_characterization(&language).is_valid_for(style.count_cells())
            && style.background.len() <= MAX_BACKGROUND_TEXTS
            && style.background.iter().all(|text| text.len() == style.count_cells())
            && style.scales.iter().all(is_scale),
    )?;
    let background = style.background.iter().map(|text| style.compute_vector(&widen_counts(text))).collect();
    Ok(Arc::new(Stylometry { language, background }))
}

fn get_characterization(language: &Language) -> &CharacterizationSet {
    let [.., stylometry] = &language.characterizations;
    stylometry
}

/// The character count of a text with these `counts`, or `None` if it is not English.
fn count_english_characters(counts: &[f32]) -> Option<f32> {
    is_english(counts[KNOWN_WORDS], counts[WORDS]).then_some(counts[KEYS])
}

/// The character count of a text with these `counts`, if it is English and long enough for a decision.
pub fn count_usable_characters(counts: &[f32]) -> Option<f32> {
    count_english_characters(counts).filter(|&count| count >= MIN_CHARACTER_COUNT)
}

/// The vector of a usable text.
fn compute_usable_vector(style: &Style, counts: &[f32]) -> Option<Vec<f32>> {
    count_usable_characters(counts).map(|_| style.compute_vector(counts))
}

/// The value at `index` in each cell.
fn extract_column(table: &Table, index: usize) -> Vec<f32> {
    table.get_values().as_chunks::<{ 1 + FOLD_COUNT }>().0.iter().map(|cell| cell[index]).collect()
}

impl Sensor for Stylometry {
    fn get_shape(&self) -> Shape {
        let style = &self.language.style;
        Shape { edition: style.edition, ..Shape::new(Modality::Keys, style.count_cells(), 1 + FOLD_COUNT) }
    }

    fn count_gesture(&self, gesture: &Gesture, table: &mut Table) {
        let Some(passage) = gesture.get_derived::<Passage>() else { return };
        // Choosing the fold by a checksum of the letters is stateless and independent of the clock.
        let fold =
            passage.keys.bytes().filter(u8::is_ascii_alphabetic).map(usize::from).sum::<usize>() % FOLD_COUNT;
        self.language.style.count_passage(&self.language.tagger, passage, |cell, increment| {
            let cell = table.get_cell_mut(cell);
            cell[0] += increment;
            cell[1 + fold] += increment;
        });
    }

    fn create_matcher(self: Arc<Self>, owner: &Table) -> Box<dyn Matcher> {
        let style = &self.language.style;
        let mut folds: Vec<_> = (1..=FOLD_COUNT).map(|fold| extract_column(owner, fold)).collect();
        folds.retain(|counts| count_usable_characters(counts).is_some());
        let held_out = if folds.len() > 2 { folds.pop() } else { None };
        let texts: Vec<_> = folds.iter().map(|counts| style.compute_vector(counts)).collect();
        let plane = Hyperplane::train_svm(&texts, &self.background);
        let matcher =
            StylometryMatcher { language: self.language.clone(), normal: plane.map(|plane| plane.normal) };
        let held_out = held_out.iter().filter_map(|counts| matcher.compute_similarity(counts));
        let rates = get_characterization(&self.language)
            .measure_error_rates(|counts| matcher.compute_similarity(counts), held_out);
        Box::new(Characterized(matcher, rates))
    }
}

struct StylometryMatcher {
    language: Language,
    normal: Option<Vec<f32>>,
}

impl StylometryMatcher {
    /// The cosine to the hyperplane's normal, minus a fitted threshold. With few texts in many dimensions,
    /// the SVM's own bias is too close to the owner.
    fn compute_similarity(&self, counts: &[f32]) -> Option<f32> {
        let (style, normal) = (&self.language.style, self.normal.as_ref()?);
        Some(
            dot(normal, &compute_usable_vector(style, counts)?) / dot(normal, normal).sqrt()
                - style.threshold,
        )
    }
}

impl Matcher for StylometryMatcher {
    fn score_window(&self, window: &Table) -> Option<f32> {
        self.compute_similarity(&extract_column(window, 0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::papers::language::{Gram, Tagger};

    /// The frequencies of one text that ends in a corrected typo.
    fn compute_frequencies(vocabulary: Vec<Gram>, tagger: &Tagger) -> Vec<f32> {
        let style = Style { vocabulary, ..Style::default() };
        let text = "We saw the 12 men and the 345 Boz.";
        let passage = Passage { keys: format!("{text}thx\u{E02F}\u{E02F}\u{E02F}"), text: text.into() };
        let counts = style.count_text(tagger, [&passage]);
        assert_eq!(count_english_characters(&counts), Some(40.0));
        style.compute_frequencies(&counts)
    }

    fn create_tagger() -> Tagger {
        Tagger::from_entries("we/PRP saw/VBD the/DT men/NNS and/CC ./.")
    }

    /// 40 keys: 23 letters, 2 capitals, 5 digits. 10 tokens: 2 numbers, 1 mark, and 7 words of 20 letters.
    #[test]
    fn the_fixed_features_have_the_expected_values() {
        let mut expected = vec![20.0 / 7.0, 23.0 / 40.0, 2.0 / 40.0, 5.0 / 40.0];
        expected.extend([0.0, 0.1, 0.1, 0.0]);
        expected.extend([0.0, 1.0 / 7.0, 6.0 / 7.0].into_iter().chain([0.0; 11]));
        assert_eq!(compute_frequencies(Vec::new(), &create_tagger()), expected);
    }

    #[test]
    fn each_kind_of_n_gram_has_the_expected_frequency() {
        use crate::papers::language::Unit::{Character, FunctionWord, Tag, Word};
        let tagger = create_tagger();
        for (unit, length, sample, expected) in [
            (Character, 1, "w", 2.0 / 40.0),
            (Character, 1, "7", 5.0 / 40.0),
            (Character, 1, "\u{E02F}", 3.0 / 40.0),
            (Character, 2, "th", 3.0 / 40.0),
            (Character, 3, "the", 2.0 / 40.0),
            (FunctionWord, 1, "the", 0.2),
            (Tag, 1, "9", 0.2),
            (Tag, 2, "the 9", 0.2),
            (Tag, 3, "the 9 men", 0.1),
            (Word, 1, "men", 0.1),
            (Word, 2, "and the", 0.1),
            (Word, 3, "we saw the", 0.1),
            (Word, 2, "the men", 0.0),
        ] {
            let mut grams = Vec::new();
            Gram::visit_all(sample, &tagger.tag_text(sample), |gram| grams.push(gram));
            grams.retain(|gram| (gram.unit, gram.length) == (unit, length));
            assert_eq!(grams.len(), 1, "{sample}");
            assert_eq!(compute_frequencies(grams, &tagger).last(), Some(&expected), "{sample}");
        }
    }
}
