//! Closed-world stylometry: which of a known set of people wrote a text.

use stillyou::papers::fridman::stylometry::{Hyperplane, count_usable_characters};
use stillyou::papers::gesture::Passage;
use stillyou::papers::language::Pack;

/// A text that is English and long enough.
pub struct Text {
    /// The number of characters.
    pub character_count: f32,
    vector: Vec<f32>,
}

impl Text {
    /// None where the sensor would give no decision.
    pub fn new(pack: &Pack, passages: &[Passage]) -> Option<Self> {
        let counts = pack.style.count_text(&pack.tagger, passages);
        let character_count = count_usable_characters(&counts)?;
        Some(Self { character_count, vector: pack.style.compute_vector(&counts) })
    }
}

/// An SVM for each pair of people, as Weka trains them.
pub struct AuthorClassifier(Vec<(usize, Vec<Option<Hyperplane>>)>);

impl AuthorClassifier {
    /// Trains on each person's texts. A person without any is never predicted.
    pub fn new(people: &[Vec<&Text>]) -> Self {
        let collect_vectors =
            |texts: &Vec<&Text>| texts.iter().map(|text| text.vector.clone()).collect::<Vec<_>>();
        let people: Vec<_> =
            people.iter().map(collect_vectors).enumerate().filter(|(_, texts)| !texts.is_empty()).collect();
        let train_pairs = |(index, (person, own)): (usize, &(usize, Vec<_>))| {
            (*person, people[..index].iter().map(|(_, other)| Hyperplane::train_svm(own, other)).collect())
        };
        Self(people.iter().enumerate().map(train_pairs).collect())
    }

    /// Predicts the author by sequential pairwise elimination, which evaluates one SVM per person.
    pub fn predict_author(&self, text: &Text) -> Option<usize> {
        let select_winner = |winner: usize, next: usize| {
            let plane = self.0[next].1[winner].as_ref();
            if plane.is_some_and(|plane| plane.compute_margin(&text.vector) > 0.0) { next } else { winner }
        };
        (0..self.0.len()).reduce(select_winner).map(|index| self.0[index].0)
    }
}

#[test]
fn a_text_is_attributed_to_the_person_with_the_nearest_texts() {
    let texts = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]]
        .map(|vector| Text { character_count: 100.0, vector: vector.into() });
    let classifier = AuthorClassifier::new(&[vec![&texts[0]], vec![], vec![&texts[1]], vec![&texts[2]]]);
    assert_eq!(texts.each_ref().map(|text| classifier.predict_author(text)), [Some(0), Some(2), Some(3)]);
}
