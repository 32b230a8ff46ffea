//! Summary tables for profiles and models.

use stillyou::papers::locklear::manhattan::VERIFIERS;
use stillyou::{Language, Modality, Population, Profile};

use crate::report::{Cell, Table};

/// The sample count of each sensor in each variant.
pub fn describe_profile(profile: &Profile) -> Vec<Table> {
    let confirmed = (0..).zip(profile.get_variants()).map(|(index, variant)| {
        (if index == 0 { "enrolled".into() } else { format!("promoted {index}") }, variant)
    });
    let mut rows = Vec::new();
    for (name, variant) in
        confirmed.chain(profile.get_candidate().map(|variant| ("candidate".into(), variant)))
    {
        for (sensor, table) in variant.iter_tables() {
            let shape = table.get_shape();
            rows.push([
                name.as_str().into(),
                sensor.into(),
                Cell::Number(table.sample_count.into(), 0),
                if shape.modality == Modality::Keys { "presses" } else { "strokes" }.into(),
                if table.sample_count >= shape.modality.get_min_sample_count() {
                    "ready"
                } else {
                    "learning"
                }
                .into(),
                (0..shape.cells).filter(|&cell| table.get_cell(cell)[0] > 0.0).count().into(),
                shape.cells.into(),
            ]);
        }
    }
    let headings = ["Variant", "Sensor", "Learned from", "Unit", "State", "Cells filled", "Cells"];
    vec![Table::new("sensors", "A table of counts for each sensor, and no text", headings).with_rows(rows)]
}

/// The size of each part.
pub fn describe_population(population: &Population) -> Vec<Table> {
    let rows = population.iter_parts().map(|(name, numbers)| {
        let bits = numbers.get_bits_per_value().ceil() as usize;
        [name.into(), numbers.to_vec().len().into(), bits.into()]
    });
    let caption = "Weights and backgrounds; the sensors with a calibration make up the default method";
    vec![Table::new("parts", caption, ["Part", "Numbers", "Bits each"]).with_rows(rows)]
}

/// The size of each part, and Locklear's verifiers.
pub fn describe_language(language: &Language) -> Vec<Table> {
    let parts = [
        ("lexicon entries", language.tagger.lexicon.count_entries()),
        ("word endings", language.tagger.suffixes.count_entries()),
        ("tagging rules", language.tagger.rules.len()),
        ("stylometry features", language.style.scales.len()),
        ("background texts", language.style.background.len()),
        (
            "strangers' windows",
            language
                .characterizations
                .iter()
                .map(|characterization| characterization.impostor_windows.len())
                .sum(),
        ),
    ];
    let verifiers = VERIFIERS.iter().zip(&language.verifiers).map(|(&(name, _), verifier)| {
        let [threshold, weight] =
            [verifier.threshold, verifier.weight].map(|value| Cell::Number(value.into(), 2));
        [name.into(), verifier.min_deviations.iter().flatten().count().into(), threshold, weight]
    });
    vec![
        Table::new("parts", "What it knows of English and of other people", ["Part", "Count"])
            .with_rows(parts.map(|(name, count)| [name.into(), count.into()])),
        Table::new("verifiers", "Locklear's verifiers", ["Verifier", "Features", "Threshold", "Weight"])
            .with_rows(verifiers),
    ]
}
