//! Templates and windows as one verifier's feature vectors, and the distances between them.

use rayon::prelude::*;
use stillyou::papers::gesture::{PauseRule, create_parser};
use stillyou::papers::language::Pack;
use stillyou::papers::locklear::manhattan::{FeatureSet, Moments, Template};
use stillyou::{Event, Table};

use crate::eval::scores::Trials;
use crate::eval::{Subject, slicing};

/// The number of other people whose windows each template is tested against.
const IMPOSTOR_COUNT: usize = 25;

/// The features that occurred often enough in a template or a window.
pub type Vector = Vec<Moments>;

/// Every person's vectors for one verifier.
#[derive(Default)]
pub struct Samples {
    /// Each person's template.
    pub templates: Vec<Vector>,
    /// Each person's windows.
    pub windows: Vec<Vec<Vector>>,
}

/// The samples of several verifiers, from one pass over each person's typing.
pub fn collect_samples<const N: usize>(
    people: &[Subject],
    pack: &Pack,
    feature_sets: [FeatureSet; N],
    rule: PauseRule,
    window_s: u32,
) -> [Samples; N] {
    let extract_vectors = |traces: &mut dyn Iterator<Item = &[Event]>| -> [Vector; N] {
        let mut tables = feature_sets.map(|feature_set| Table::new(feature_set.get_shape()));
        for events in traces {
            create_parser(rule).read(events.iter().copied(), &mut |gesture| {
                feature_sets
                    .iter()
                    .zip(&mut tables)
                    .for_each(|(feature_set, table)| feature_set.count_gesture(gesture, pack, table));
            });
        }
        std::array::from_fn(|index| feature_sets[index].compute_moments(&tables[index]).collect())
    };
    let extract_person = |person: &Subject| {
        let windows = person.probes.iter().flat_map(|events| slicing::find_typing_windows(events, window_s));
        let windows: Vec<_> = windows.map(|events| extract_vectors(&mut [events].into_iter())).collect();
        (extract_vectors(&mut person.enrollment.iter().map(Vec::as_slice)), windows)
    };
    let mut sample_sets = feature_sets.map(|_| Samples::default());
    for (templates, mut windows) in people.par_iter().map(extract_person).collect::<Vec<_>>() {
        for (index, (samples, template)) in sample_sets.iter_mut().zip(templates).enumerate() {
            samples.templates.push(template);
            samples
                .windows
                .push(windows.iter_mut().map(|window| std::mem::take(&mut window[index])).collect());
        }
    }
    sample_sets
}

impl Samples {
    /// The distance in every trial, over the features that have a minimum deviation.
    pub fn compute_distances(&self, min_deviations: &[Option<f32>]) -> Trials<Option<f32>> {
        Trials::new(&self.windows, IMPOSTOR_COUNT, |owner| {
            let template = Template::new(self.templates[owner].iter().copied(), min_deviations);
            move |window: &Vector| template.compute_distance(window.iter().copied())
        })
    }

    /// How many of each person's windows share a feature with their template.
    pub fn count_valid_windows(&self) -> Vec<usize> {
        let count_valid = |(template, windows): (&Vector, &Vec<Vector>)| {
            let is_shared = |moments: &Moments| template.iter().any(|known| known.feature == moments.feature);
            windows.iter().filter(|window| window.iter().any(is_shared)).count()
        };
        self.templates.iter().zip(&self.windows).map(count_valid).collect()
    }
}
