//! The language pack: the English resources of the published methods, and their fitted parameters.

mod gram;
mod tag;
mod tagger;
mod token;

pub use gram::{Gram, Unit};
pub use tag::Tag;
pub use tagger::{Condition, Lexicon, Rule, Tagger, Token};
pub use token::Kind;

use crate::{Error, format::Format};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const FORMAT: Format = Format { what: "language pack", magic: *b"SYLA", version: 1, max_bytes: 1 << 20 };

/// Text is English when at least this fraction of its words is in the lexicon. The rest may be typos and
/// names.
const MIN_ENGLISH_FRACTION: f32 = 0.6;

/// A language pack, cheap to clone.
#[derive(Clone, Debug)]
pub struct Language(Arc<Pack>);

/// The parts of a language pack. Each sensor checks its own when it is built.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Pack {
    /// The lexicon and its rules.
    pub tagger: Tagger,
    /// Stylometry's vocabulary and background.
    pub style: Style,
    /// The characterization data of Fridman's twelve sensors, in the paper's order.
    pub characterizations: [CharacterizationSet; 12],
    /// The more frequent half of the consonants, in lower case.
    pub common_consonants: String,
    /// Locklear's verifiers: holds, digraphs, P-P bursts and Combined Revision bursts.
    pub verifiers: [Verifier; 4],
    /// The offset that is subtracted from their weighted sum, so that its threshold is 0.
    pub threshold: f32,
}

/// The parameters of the stylometry sensor.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Style {
    /// The grams that are counted, in sorted order.
    pub vocabulary: Vec<Gram>,
    /// Changes with the vocabulary, so that counts over another one are learned again.
    pub edition: u32,
    /// Each feature's mean and deviation in the population.
    pub scales: Vec<(f32, f32)>,
    /// The counts of other people's texts, to train against.
    pub background: Vec<Vec<u16>>,
    /// The minimum cosine between a text and the normal of the owner's hyperplane.
    pub threshold: f32,
}

/// The data that one sensor's error rates are measured on at enrollment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CharacterizationSet {
    /// The counts of other people's windows, which no sensor is trained on.
    pub impostor_windows: Vec<Vec<u16>>,
    /// Its false reject rate over the training people, the prior for an owner's estimate.
    pub population_frr: f32,
}

/// The parameters of one scaled Manhattan verifier.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Verifier {
    /// The lower bound of each feature's scale, or `None` for a feature that is not selected.
    pub min_deviations: Vec<Option<f32>>,
    /// The distance at which its two error rates are equal.
    pub threshold: f32,
    /// The decrease in the owner's log odds per unit of distance.
    pub slope: f32,
    /// Its weight in the sum.
    pub weight: f32,
}

impl Language {
    /// Reads a pack of at most 1 MiB.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        FORMAT.read::<Pack>(bytes).map(Self::from)
    }

    /// The pack as it is stored.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.write(&*self.0)
    }

    /// Fails with a corrupt-pack error unless `is_valid`.
    pub(crate) fn ensure(is_valid: bool) -> Result<(), Error> {
        is_valid.then_some(()).ok_or(FORMAT.corrupt())
    }
}

impl From<Pack> for Language {
    fn from(pack: Pack) -> Self {
        Self(Arc::new(pack))
    }
}

impl std::ops::Deref for Language {
    type Target = Pack;

    fn deref(&self) -> &Pack {
        &self.0
    }
}

/// Whether text is English, from how many of its words the lexicon knows.
pub fn is_english(known_words: f32, words: f32) -> bool {
    words > 0.0 && known_words >= MIN_ENGLISH_FRACTION * words
}
