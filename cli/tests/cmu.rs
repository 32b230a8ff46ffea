//! The scaled Manhattan verifier against the benchmark of Killourhy and Maxion (2009).
//!
//! They published a mean equal error rate of 0.0962, with a standard deviation of 0.0694 between people.

use std::{fs::File, path::PathBuf, sync::LazyLock};

use flate2::read::GzDecoder;
use stillyou::Table;
use stillyou::papers::locklear::manhattan::{self, FeatureSet, MIN_RELATIVE_DEVIATION, Moments, Template};
use stillyou_data::rates::compute_equal_error_rate;

const FEATURE_COUNT: usize = 31;
const ROWS_PER_PERSON: usize = 400;
const TRAINING_ROW_COUNT: usize = 200;
const IMPOSTOR_ROW_COUNT: usize = 5;

/// The timings of one entry of the password, in milliseconds.
type Row = Vec<f32>;

static ROWS: LazyLock<Option<Vec<Row>>> = LazyLock::new(|| {
    let path = PathBuf::from(std::env::var_os("STILLYOU_DATA")?).join("cmu/DSL-StrongPasswordData.csv.gz");
    let records = csv::Reader::from_reader(GzDecoder::new(File::open(path).ok()?)).into_records();
    let parse_row = |record: csv::StringRecord| {
        record.iter().skip(3).map(|seconds| 1000.0 * seconds.parse::<f32>().unwrap()).collect()
    };
    Some(records.map(|record| parse_row(record.unwrap())).collect())
});

fn list_people() -> Option<Vec<&'static [Row]>> {
    if ROWS.is_none() {
        eprintln!("skipped: the CMU benchmark, whose table is not under STILLYOU_DATA");
    }
    Some(ROWS.as_ref()?.chunks(ROWS_PER_PERSON).collect())
}

/// The estimator that ships: sums in a profile's table, and moments from those sums.
fn estimate_moments<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<Moments> {
    let mut table = Table::new(FeatureSet::Holds.get_shape());
    for (feature, &timing_ms) in rows.into_iter().flat_map(|row| row.iter().enumerate()) {
        manhattan::record_timing(&mut table, feature, timing_ms);
    }
    FeatureSet::Holds.compute_moments(&table).collect()
}

/// A feature needs three instances, so a probe is its one row three times.
fn create_probe(row: &Row) -> Vec<Moments> {
    estimate_moments([row; 3])
}

/// The mean and the standard deviation of the people's equal error rates, under the benchmark's protocol.
fn run_benchmark(people: &[&[Row]], templates: &[Template]) -> String {
    let impostor_probes: Vec<Vec<_>> =
        people.iter().map(|rows| rows[..IMPOSTOR_ROW_COUNT].iter().map(create_probe).collect()).collect();
    let compute_error_rate = |(owner, template): (usize, &Template)| {
        let score_probe = |probe: &Vec<Moments>| -template.compute_distance(probe.iter().copied()).unwrap();
        let genuine = people[owner][TRAINING_ROW_COUNT..].iter().map(|row| score_probe(&create_probe(row)));
        let others = impostor_probes.iter().enumerate().filter(|&(other, _)| other != owner);
        let impostor = others.flat_map(|(_, probes)| probes).map(score_probe);
        compute_equal_error_rate(&Vec::from_iter(genuine), &Vec::from_iter(impostor))
    };
    let rates: Vec<_> = templates.iter().enumerate().map(compute_error_rate).collect();
    let mean = rates.iter().sum::<f64>() / rates.len() as f64;
    let variance = rates.iter().map(|rate| (rate - mean).powi(2)).sum::<f64>() / (rates.len() - 1) as f64;
    format!("{mean:.4} (sd {:.4})", variance.sqrt())
}

#[test]
fn the_shipped_estimator_is_near_the_published_equal_error_rate() {
    let Some(people) = list_people() else { return };
    let moments: Vec<_> = people.iter().map(|rows| estimate_moments(&rows[..TRAINING_ROW_COUNT])).collect();
    let min_deviations: [_; FEATURE_COUNT] = std::array::from_fn(|feature| {
        let total: f32 = moments.iter().map(|person| person[feature].deviation).sum();
        Some(MIN_RELATIVE_DEVIATION * total / people.len() as f32)
    });
    let templates: Vec<_> =
        moments.into_iter().map(|person| Template::new(person, &min_deviations)).collect();
    assert_eq!(run_benchmark(&people, &templates), "0.0972 (sd 0.0721)");
}

#[test]
fn the_exact_mean_absolute_deviation_gives_the_published_equal_error_rate() {
    let Some(people) = list_people() else { return };
    let create_template = |rows: &&[Row]| {
        let training_rows = &rows[..TRAINING_ROW_COUNT];
        let probes: Vec<_> = training_rows.iter().map(create_probe).collect();
        let moments = estimate_moments(training_rows).into_iter().map(|Moments { feature, mean, .. }| {
            let total: f32 = probes.iter().map(|probe| (probe[feature].mean - mean).abs()).sum();
            Moments { feature, mean, deviation: total / probes.len() as f32 }
        });
        Template::new(moments, &[Some(0.0); FEATURE_COUNT])
    };
    let templates: Vec<_> = people.iter().map(create_template).collect();
    assert_eq!(run_benchmark(&people, &templates), "0.0962 (sd 0.0694)");
}
