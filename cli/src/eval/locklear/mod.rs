//! The experiments of Locklear et al. 2014.

mod fisher;
pub mod fit;
pub mod samples;

use anyhow::Result;
use stillyou::papers::gesture::{BurstType, PauseRule};
use stillyou::papers::locklear::burst::{BURST_FEATURE_COUNT, Feature};
use stillyou::papers::locklear::manhattan::{FeatureSet, VERIFIERS};

use super::context::EvaluationContext;
use super::stats::{compute_fraction, compute_mean};
use crate::progress;
use crate::report::{Axis, Cell, Plot, Section, Series, Table};
use fisher::{FisherScores, SCORE_FRACTIONS};
use fit::FittedVerifier;
use samples::Samples;

const WINDOWS_S: [u32; 7] = [30, 60, 90, 120, 150, 180, 210];
const PAUSES_MS: [f32; 3] = [1000.0, 1500.0, 2000.0];
/// The indices of P-P and Combined Revision in `BurstType::ALL`. The paper verifies with these two.
const VERIFIED_BURST_TYPES: [usize; 2] = [0, 4];
/// The paper's fusions, by the verifiers in them.
const FUSIONS: [[bool; 4]; 4] =
    [[true, false, true, false], [true, true, false, false], [true, true, true, false], [true; 4]];

/// The results for one pause threshold and one window length.
struct Setting {
    pause_ms: f32,
    window_s: u32,
    /// By burst type: the share of people who can be authenticated, and their valid windows over those of holds.
    availability: [[f64; 2]; 5],
    /// By verified type and Fisher share: how many features are kept, and the equal error rate.
    fractions: [[(usize, f64); 5]; 2],
    /// The Fisher scores of P-P bursts.
    fisher: FisherScores,
    /// At the default pause: each verifier and then each fusion, with its weights and equal error rate.
    fusions: Vec<([f32; 4], f64)>,
}

/// Measures every pause at every window length.
pub fn run_experiment(context: &EvaluationContext) -> Result<Vec<Section>> {
    let parameters: Vec<_> =
        PAUSES_MS.iter().flat_map(|&pause_ms| WINDOWS_S.map(|window_s| (pause_ms, window_s))).collect();
    let all_settings = progress::map_parallel("Locklear", &parameters, |&(pause_ms, window_s)| {
        measure_setting(context, pause_ms, window_s)
    })?;
    Ok(vec![
        create_fusion_section(&all_settings[..WINDOWS_S.len()]),
        create_availability_section(&all_settings),
        create_bursts_section(&all_settings),
    ])
}

/// Measures one pause threshold at one window length.
fn measure_setting(context: &EvaluationContext, pause_ms: f32, window_s: u32) -> Result<Setting> {
    let [a, b, c, d, e] = BurstType::ALL.map(|(kind, _)| FeatureSet::Bursts(kind));
    let (feature_sets, rule) = (
        [FeatureSet::Holds, FeatureSet::Digraphs, a, b, c, d, e],
        PauseRule { pause_ms, ..PauseRule::default() },
    );
    let [holds, digraphs, bursts @ ..] = samples::collect_samples(
        &context.people,
        context.models.get_language()?,
        feature_sets,
        rule,
        window_s,
    );

    let with_holds = holds.count_valid_windows();
    let availability = bursts.each_ref().map(|samples| {
        let people =
            || samples.count_valid_windows().into_iter().zip(&with_holds).filter(|&(_, &holds)| holds > 0);
        let ratios =
            people().filter(|&(valid, _)| valid > 0).map(|(valid, &holds)| valid as f32 / holds as f32);
        [compute_fraction(people().map(|(valid, _)| valid > 0)), compute_mean(ratios).into()]
    });
    let verified = VERIFIED_BURST_TYPES.map(|kind| &bursts[kind]);
    let fisher_scores = verified.map(|samples| FisherScores::new(&samples.templates, BURST_FEATURE_COUNT));
    let fractions = [0, 1].map(|kind| {
        SCORE_FRACTIONS.map(|fraction| {
            let kept = fisher_scores[kind].select_features(fraction);
            (
                kept.iter().flatten().count(),
                FittedVerifier::new(verified[kind], kept).scores.compute_equal_error_rate(),
            )
        })
    });
    let is_default = rule == PauseRule::default();
    let fusions =
        if is_default { search_fusions([&holds, &digraphs, verified[0], verified[1]]) } else { Vec::new() };
    let [fisher, _] = fisher_scores;
    Ok(Setting { pause_ms, window_s, availability, fractions, fisher, fusions })
}

fn search_fusions(samples: [&Samples; 4]) -> Vec<([f32; 4], f64)> {
    let fitted = [0, 1, 2, 3].map(|index| FittedVerifier::fit_best(samples[index], VERIFIERS[index].1));
    list_verifier_sets()
        .map(|is_included| fit::search_weights(fitted.each_ref().map(|fitted| &fitted.scores), is_included))
        .collect()
}

/// Each verifier alone, and then each fusion.
fn list_verifier_sets() -> impl Iterator<Item = [bool; 4]> {
    (0..4).map(|only| [0, 1, 2, 3].map(|index| index == only)).chain(FUSIONS)
}

/// Adds `rows` of fractions by window length to `section`, as a table and as a plot.
fn add_window_results(
    section: Section,
    id: &str,
    caption: &str,
    unit: &str,
    rows: &[(String, Vec<f64>)],
) -> Section {
    let headings = ["Of".into()].into_iter().chain(WINDOWS_S.map(|seconds| format!("{seconds} s (%)")));
    let create_row = |(name, fractions): &(String, Vec<f64>)| {
        [name.as_str().into()]
            .into_iter()
            .chain(fractions.iter().copied().map(Cell::from_fraction))
            .collect::<Vec<_>>()
    };
    let create_line = |(name, fractions): &(String, Vec<f64>)| {
        Series::new(
            name,
            WINDOWS_S.iter().zip(fractions).map(|(&seconds, fraction)| (seconds.into(), 100.0 * fraction)),
        )
    };
    let (x, y) = (Axis::new_linear("Window (s)"), Axis::new_linear(unit));
    section
        .with_table(Table::new(id, caption, headings).with_rows(rows.iter().map(create_row)))
        .with_plot(Plot::from_series(&format!("{id}_plot"), caption, x, y, rows.iter().map(create_line)))
}

/// A row for each burst type in `kinds` at each pause threshold in `all_settings`.
fn list_rows_by_type(
    all_settings: &[Setting],
    kinds: &[usize],
    get_value: impl Fn(&Setting, usize) -> f64,
) -> Vec<(String, Vec<f64>)> {
    let rows = kinds
        .iter()
        .flat_map(|&kind| all_settings.chunks(WINDOWS_S.len()).map(move |settings| (kind, settings)));
    rows.map(|(kind, settings)| {
        let name = format!("{}, {} s pause", BurstType::ALL[kind].1, settings[0].pause_ms / 1000.0);
        (name, settings.iter().map(|setting| get_value(setting, kind)).collect())
    })
    .collect()
}

fn create_fusion_section(settings: &[Setting]) -> Section {
    let name = |is_included: [bool; 4]| {
        let names =
            VERIFIERS.iter().zip(is_included).filter(|&(_, is_used)| is_used).map(|((name, _), _)| *name);
        names.collect::<Vec<_>>().join(" + ")
    };
    let errors = |(row, is_included)| {
        (
            name(is_included),
            settings
                .iter()
                .map(|setting| setting.fusions.as_slice()[row])
                .map(|(_, eer): ([f32; 4], f64)| eer)
                .collect(),
        )
    };
    let rows: Vec<_> = list_verifier_sets().enumerate().map(errors).collect();
    let weights = settings.iter().filter_map(|setting| {
        let weights = setting.fusions.last()?.0.map(|weight| Cell::Number(weight.into(), 1));
        Some([(setting.window_s as usize).into()].into_iter().chain(weights).collect::<Vec<_>>())
    });
    let headings = ["Window (s)"].into_iter().chain(VERIFIERS.map(|(name, _)| name));
    let section = Section::new("locklear_fusion", "Locklear: verifiers and their fusion").with_text(
        "Equal error rates over the trials in which there is a score. As in the paper, the features and weights are \
         the best for these very people, so the figures are a little better than the shipped method's.",
    );
    add_window_results(section, "eer", "Each verifier alone, and each fusion", "EER (%)", &rows).with_table(
        Table::new("weights", "The weights that the grid search found for all four", headings)
            .with_rows(weights),
    )
}

fn create_availability_section(all_settings: &[Setting]) -> Section {
    let (first_pause, all_kinds) = (&all_settings[..WINDOWS_S.len()], [0, 1, 2, 3, 4]);
    let people = list_rows_by_type(first_pause, &all_kinds, |setting, kind| setting.availability[kind][0]);
    let get_relative_availability = |setting: &Setting, kind: usize| setting.availability[kind][1];
    let section = Section::new("locklear_availability", "Locklear: how often bursts are available").with_text(
        "A window is valid when some feature occurs three times in it and in its person's template. A person with \
         one valid window can be authenticated.",
    );
    let section =
        add_window_results(section, "people", "People who can be authenticated", "People (%)", &people);
    let (caption, unit) = ("Their valid windows, against those of holds", "Valid windows (%)");
    let section = add_window_results(
        section,
        "relative_by_type",
        caption,
        unit,
        &list_rows_by_type(first_pause, &all_kinds, get_relative_availability),
    );
    add_window_results(
        section,
        "relative_by_pause",
        "Likewise, by pause",
        unit,
        &list_rows_by_type(all_settings, &VERIFIED_BURST_TYPES, get_relative_availability),
    )
}

fn create_bursts_section(all_settings: &[Setting]) -> Section {
    let find_best_eer = |setting: &Setting, kind| {
        setting.fractions[usize::from(kind != 0)].iter().map(|&(_, eer)| eer).fold(f64::NAN, f64::min)
    };
    let mut fractions = Vec::new();
    for (type_index, kind) in VERIFIED_BURST_TYPES.into_iter().enumerate() {
        for settings in all_settings.chunks(WINDOWS_S.len()) {
            fractions.extend(SCORE_FRACTIONS.iter().enumerate().map(|(index, &fraction)| {
                let errors = settings.iter().map(|setting| setting.fractions[type_index][index].1 as f32);
                [
                    BurstType::ALL[kind].1.into(),
                    Cell::Number(f64::from(settings[0].pause_ms) / 1000.0, 1),
                    Cell::Number(100.0 * f64::from(fraction), 0),
                    settings[0].fractions[type_index][index].0.into(),
                    Cell::from_fraction(compute_mean(errors.filter(|error| error.is_finite()))),
                ]
            }));
        }
    }
    let (features, fisher) = (Feature::list_all(), &all_settings[0].fisher);
    let total: f32 = fisher.scores.iter().sum();
    let create_score_row = |index: usize| {
        [
            features[index].format_name().into(),
            Cell::Number(fisher.scores[index].into(), 3),
            Cell::from_fraction(fisher.scores[index] / total),
        ]
    };
    let section = Section::new("locklear_bursts", "Locklear: burst features");
    let headings = ["Bursts", "Pause (s)", "Share (%)", "Features", "Mean EER over the windows (%)"];
    add_window_results(
        section,
        "eer",
        "Burst verifiers at their best Fisher share",
        "EER (%)",
        &list_rows_by_type(all_settings, &VERIFIED_BURST_TYPES, find_best_eer),
    )
    .with_table(
        Table::new("shares", "Selection by share of the total Fisher score", headings).with_rows(fractions),
    )
    .with_table(
        Table::new("fisher", "The 123 features of P-P bursts", ["Feature", "Fisher score", "Share (%)"])
            .with_rows(fisher.rank_features().into_iter().map(create_score_row)),
    )
}
