//! One sensor's scores against its owner's windows and a few other people's, for both papers' experiments.

use rayon::prelude::*;
use stillyou_data::rates::Ranking;

/// The outcome of each trial. The trials are in the same order for every sensor.
pub struct Trials<T> {
    /// Windows against their own person's template.
    pub genuine: Vec<T>,
    /// Windows against other people's.
    pub impostor: Vec<T>,
}

impl<T: Send> Trials<T> {
    /// Applies each person's matcher to their own windows and to those of the next `impostor_count` people.
    pub fn new<W: Sync, M: Fn(&W) -> T>(
        windows: &[Vec<W>],
        impostor_count: usize,
        create_matcher: impl Fn(usize) -> M + Sync,
    ) -> Self {
        let run_trials = |offsets: std::ops::Range<usize>| {
            let run_owner_trials = |owner| {
                offsets
                    .clone()
                    .flat_map(move |offset| &windows[(owner + offset) % windows.len()])
                    .map(create_matcher(owner))
            };
            (0..windows.len()).into_par_iter().flat_map_iter(run_owner_trials).collect()
        };
        Self { genuine: run_trials(0..1), impostor: run_trials(1..windows.len().min(1 + impostor_count)) }
    }

    /// The same trials, with `transform` applied to each outcome.
    pub fn map<U>(&self, transform: impl Fn(&T) -> U) -> Trials<U> {
        Trials {
            genuine: self.genuine.iter().map(&transform).collect(),
            impostor: self.impostor.iter().map(&transform).collect(),
        }
    }
}

/// Each trial's score, where there is one.
pub type Scores = Trials<Option<f32>>;

impl Scores {
    /// The trials that have a score.
    fn rank_scores(&self) -> Ranking {
        let list_present = |scores: &[Option<f32>]| scores.iter().flatten().copied().collect::<Vec<_>>();
        Ranking::new(&list_present(&self.genuine), &list_present(&self.impostor))
    }

    /// The equal error rate of the trials that have a score.
    pub fn compute_equal_error_rate(&self) -> f64 {
        self.rank_scores().compute_equal_error_rate()
    }

    /// The score at which the two error rates meet, or 0 if they never do.
    pub fn find_threshold(&self) -> f32 {
        let points = self.rank_scores().compute_det_points();
        points
            .iter()
            .find(|rates| rates.false_reject >= rates.false_accept)
            .map_or(0.0, |rates| rates.threshold)
    }
}
