//! The burst features of Locklear et al.

mod counts;
mod features;
#[cfg(test)]
mod tests;

pub use features::{BURST_FEATURE_COUNT, Feature};

use crate::papers::{gesture::Burst, language::Pack};

/// The measurements of one burst.
pub struct BurstMeasurement {
    /// Its features, in the order of [`Feature::list_all`].
    pub features: Vec<Feature>,
    /// How many words it has, in any language.
    pub words: f32,
    /// How many of them the lexicon knows.
    pub known_words: f32,
}

/// Measures a burst.
pub fn measure_burst(burst: &Burst, pack: &Pack) -> BurstMeasurement {
    let counts = counts::BurstCounts::from_burst(burst, &pack.tagger, &pack.common_consonants);
    BurstMeasurement {
        features: features::compute_features(&counts),
        words: counts.words,
        known_words: counts.known_words,
    }
}
