//! Fridman's two key and nine mouse sensors: naive Bayes on the owner's histogram against the population's.

use super::characterize::Characterized;
use crate::gesture::Gesture;
use crate::papers::gesture::{Curve, Path};
use crate::papers::language::CharacterizationSet;
use crate::sensor::{Matcher, Sensor};
use crate::{Error, Language, Modality, Population, Shape, Table};
use std::{f32::consts::PI, sync::Arc};

/// How many bins each histogram has.
pub const BINS: usize = 24;
/// A window with fewer events gets no decision.
const MIN_EVENT_COUNT: f32 = 5.0;
/// The weight of the population's histogram as a prior for the owner's, in events.
const PRIOR_EVENT_COUNT: f32 = 10.0;
/// The first cell is the whole histogram. For characterization, each segment is also added to one of these folds.
const FOLD_COUNT: usize = 5;

/// A quantity that has a histogram.
pub struct Metric {
    /// The name of its sensor.
    pub name: &'static str,
    /// What it is measured on.
    pub modality: Modality,
    /// Its value for a gesture, on a fixed scale from 0 to 1.
    pub measure: fn(&Gesture) -> Option<f32>,
}

/// The eleven quantities.
pub const METRICS: [Metric; 11] = [
    Metric { name: "key-hold", modality: Modality::Keys, measure: measure_key_hold },
    Metric { name: "key-interval", modality: Modality::Keys, measure: measure_key_interval },
    Metric::new_mouse("curve-distance", measure_curve_distance),
    Metric::new_mouse("curve-curvature", measure_curve_curvature),
    Metric::new_mouse("button-hold", measure_button_hold),
    Metric::new_mouse("click-path-speed", |gesture| get_path(gesture, true).map(measure_speed)),
    Metric::new_mouse("click-path-wandering", |gesture| get_path(gesture, true).map(measure_wandering)),
    Metric::new_mouse("click-path-angle", |gesture| get_path(gesture, true).map(measure_angle)),
    Metric::new_mouse("nonclick-path-speed", |gesture| get_path(gesture, false).map(measure_speed)),
    Metric::new_mouse("nonclick-path-wandering", |gesture| get_path(gesture, false).map(measure_wandering)),
    Metric::new_mouse("nonclick-path-angle", |gesture| get_path(gesture, false).map(measure_angle)),
];

impl Metric {
    const fn new_mouse(name: &'static str, measure: fn(&Gesture) -> Option<f32>) -> Self {
        Self { name, modality: Modality::Mouse, measure }
    }

    /// The bin index of `gesture`, if it has this quantity.
    pub fn find_bin(&self, gesture: &Gesture) -> Option<usize> {
        (self.measure)(gesture).map(|value| ((value * BINS as f32) as usize).min(BINS - 1))
    }
}

/// Maps 0 to 0, `midpoint` to a half, and the far tail toward 1.
fn compress_range(value: f32, midpoint: f32) -> f32 {
    value / (value + midpoint)
}

/// Scales a hold time so that bins are 15.625 ms wide, the period of the most common coarse clock, and
/// centered on its ticks.
fn scale_hold(hold_ms: f32) -> f32 {
    (hold_ms / 15.625 - 0.5) / BINS as f32
}

fn measure_key_hold(gesture: &Gesture) -> Option<f32> {
    let Gesture::Press(press) = gesture else { return None };
    press.hold_ms.map(scale_hold)
}

fn measure_key_interval(gesture: &Gesture) -> Option<f32> {
    let Gesture::Press(press) = gesture else { return None };
    let before = press.previous[0]?;
    let interval_ms = (press.down_ms - before.down_ms) as f32 - before.hold_ms?;
    Some(0.3 + 0.7 * interval_ms / (interval_ms.abs() + 230.0))
}

fn measure_curve_distance(gesture: &Gesture) -> Option<f32> {
    let [a, b, c] = gesture.get_derived::<Curve>()?;
    let chord = *c - *a;
    (a != c).then(|| compress_range(chord.cross(*b - *a).abs() / chord.dot(chord), 0.06))
}

fn measure_curve_curvature(gesture: &Gesture) -> Option<f32> {
    let [a, b, c] = gesture.get_derived::<Curve>()?;
    (a != b && b != c).then(|| ((*b - *a).get_angle_to(*c - *b).abs() / PI).sqrt())
}

fn measure_button_hold(gesture: &Gesture) -> Option<f32> {
    let Gesture::Click(click) = gesture else { return None };
    click.hold_ms.map(scale_hold)
}

fn get_path<'a>(gesture: &Gesture<'a>, ends_in_click: bool) -> Option<&'a Path> {
    let path = gesture.get_derived::<Path>()?;
    (path.ends_in_click == ends_in_click).then_some(path)
}

fn measure_speed(path: &Path) -> f32 {
    compress_range(path.length / path.duration_ms.max(1.0), 0.5)
}

fn measure_wandering(path: &Path) -> f32 {
    compress_range((path.length / path.chord.get_length().max(1.0) - 1.0).max(0.0), 0.2)
}

fn measure_angle(path: &Path) -> f32 {
    libm::atan2f(path.chord.y, path.chord.x) / (2.0 * PI) + 0.5
}

struct Histogram {
    metric: &'static Metric,
    /// The population's relative frequency in each bin.
    background: Vec<f32>,
    characterization: Option<CharacterizationSet>,
}

pub(crate) fn create_sensor(
    index: usize,
    population: &Population,
    language: Option<&Language>,
) -> Result<Arc<dyn Sensor>, Error> {
    let characterization = language.map(|language| language.characterizations[index].clone());
    Language::ensure(
        characterization.iter().all(|characterization| characterization.is_valid_for(1 + BINS)),
    )?;
    Ok(Arc::new(Histogram {
        metric: &METRICS[index],
        background: population.get_part(METRICS[index].name, "background", BINS)?,
        characterization,
    }))
}

impl Sensor for Histogram {
    fn get_shape(&self) -> Shape {
        Shape::new(self.metric.modality, 1 + FOLD_COUNT, 1 + BINS)
    }

    fn count_gesture(&self, gesture: &Gesture, table: &mut Table) {
        if let Some(bin) = self.metric.find_bin(gesture) {
            let cell = table.get_cell_mut(0);
            cell[0] += 1.0;
            cell[1 + bin] += 1.0;
        }
    }

    fn close_segment(&self, table: &mut Table) {
        // Choosing the fold by the event count is stateless and independent of the clock.
        let fold = 1 + table.get_cell(0)[0] as usize % FOLD_COUNT;
        table.get_values_mut().copy_within(..1 + BINS, fold * (1 + BINS));
    }

    fn create_matcher(self: Arc<Self>, owner: &Table) -> Box<dyn Matcher> {
        if let Some(characterization) = &self.characterization {
            return Box::new(create_characterized_matcher(owner, &self.background, characterization));
        }
        Box::new(NaiveBayes::new(owner.get_cell(0), &self.background))
    }
}

/// Naive Bayes on the owner's whole histogram, with error rates from leave-one-fold-out validation.
fn create_characterized_matcher(
    owner: &Table,
    background: &[f32],
    characterization: &CharacterizationSet,
) -> Characterized<NaiveBayes> {
    let whole = owner.get_cell(0);
    let held_out = (1..owner.get_shape().cells).filter_map(|fold| {
        let rest: Vec<_> = whole
            .iter()
            .zip(owner.get_cell(fold))
            .map(|(total, held_out)| (total - held_out).max(0.0))
            .collect();
        NaiveBayes::new(&rest, background).compute_log_ratio(owner.get_cell(fold))
    });
    let matcher = NaiveBayes::new(whole, background);
    let rates = characterization.measure_error_rates(|window| matcher.compute_log_ratio(window), held_out);
    Characterized(matcher, rates)
}

/// The log-likelihood ratio of each bin, owner against background.
pub struct NaiveBayes(Option<[f32; BINS]>);

impl NaiveBayes {
    /// From `owner`, an event count followed by the bin counts, and the relative frequencies in `background`.
    pub fn new(owner: &[f32], background: &[f32]) -> Self {
        let (event_count, bins) = (owner[0], &owner[1..]);
        let compute_ratio = |bin: usize| {
            (bins[bin] / background[bin] + PRIOR_EVENT_COUNT) / (event_count + PRIOR_EVENT_COUNT)
        };
        Self(
            (event_count >= MIN_EVENT_COUNT)
                .then(|| std::array::from_fn(|bin| libm::logf(compute_ratio(bin)))),
        )
    }

    /// The log-likelihood ratio of a window, given in the same form. None if it has too few events.
    pub fn compute_log_ratio(&self, window: &[f32]) -> Option<f32> {
        let (event_count, bins) = (window[0], &window[1..]);
        self.0
            .as_ref()
            .filter(|_| event_count >= MIN_EVENT_COUNT)
            .map(|ratios| crate::sensor::layer::dot(ratios, bins))
    }
}

impl Matcher for NaiveBayes {
    fn score_window(&self, window: &Table) -> Option<f32> {
        self.compute_log_ratio(window.get_cell(0))
    }
}
