//! Error rates from scores. A higher score is more similar to the owner, and rates are fractions from 0 to 1.

/// The two error rates at one threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rates {
    /// Scores above this are accepted.
    pub threshold: f32,
    /// The fraction of impostors' trials that are accepted.
    pub false_accept: f64,
    /// The fraction of owners' trials that are rejected.
    pub false_reject: f64,
}

/// Owners' and impostors' scores, sorted. Each trial has a tag, such as the index of its person.
#[derive(Clone, Debug)]
pub struct Ranking<Tag = ()>(Vec<(f32, bool, Tag)>);

impl Ranking {
    /// Ranks trials that have no tags.
    pub fn new(genuine: &[f32], impostor: &[f32]) -> Self {
        let genuine = genuine.iter().map(|&score| (score, true, ()));
        Self::from_tagged(genuine.chain(impostor.iter().map(|&score| (score, false, ()))).collect())
    }
}

impl<Tag: Copy> Ranking<Tag> {
    /// Ranks trials given as a score, whether it is the owner's, and a tag.
    pub fn from_tagged(mut trials: Vec<(f32, bool, Tag)>) -> Self {
        trials.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        Self(trials)
    }

    /// The rates at each distinct score, rising, where a trial counts `weight` times.
    fn sweep_thresholds(&self, weight: impl Fn(bool, Tag) -> u32) -> impl Iterator<Item = Rates> {
        let add_weights = move |mut sums: [u64; 2], trials: &[(f32, bool, Tag)]| {
            for &(_, genuine, tag) in trials {
                sums[usize::from(genuine)] += u64::from(weight(genuine, tag));
            }
            sums
        };
        let [impostor, genuine] = add_weights([0; 2], &self.0).map(|total| total as f64);
        self.0.chunk_by(|a, b| a.0 == b.0).scan([0; 2], move |below, tied| {
            *below = add_weights(*below, tied);
            let (false_accept, false_reject) = (1.0 - below[0] as f64 / impostor, below[1] as f64 / genuine);
            Some(Rates { threshold: tied[0].0, false_accept, false_reject })
        })
    }

    /// The equal error rate; NaN without trials of both kinds.
    pub fn compute_equal_error_rate(&self) -> f64 {
        self.compute_weighted_equal_error_rate(|_, _| 1)
    }

    /// The equal error rate where each trial counts `weight(genuine, tag)` times, as in a bootstrap.
    pub fn compute_weighted_equal_error_rate(&self, weight: impl Fn(bool, Tag) -> u32) -> f64 {
        let (mut rejected, mut accepted) = (0.0, 1.0);
        for Rates { false_accept, false_reject, .. } in self.sweep_thresholds(weight) {
            if false_reject >= false_accept {
                // Interpolation counts tied scores as chance.
                let gap = accepted - rejected;
                return rejected + (false_reject - rejected) * gap / (gap + false_reject - false_accept);
            }
            (rejected, accepted) = (false_reject, false_accept);
        }
        f64::NAN
    }

    /// The probability that an owner's score is above an impostor's.
    pub fn compute_area_under_curve(&self) -> f64 {
        let (mut area, mut rejected, mut accepted) = (0.0, 0.0, 1.0);
        for Rates { false_accept, false_reject, .. } in self.sweep_thresholds(|_, _| 1) {
            area += (false_reject - rejected) * (1.0 - (accepted + false_accept) / 2.0);
            (rejected, accepted) = (false_reject, false_accept);
        }
        area
    }

    /// The detection error trade-off, downsampled to one point per 5% relative change of either rate.
    pub fn compute_det_points(&self) -> Vec<Rates> {
        let mut points: Vec<Rates> = Vec::new();
        for next in self.sweep_thresholds(|_, _| 1) {
            let has_moved = |last: &Rates| {
                next.false_accept < last.false_accept * 0.95 || next.false_reject > last.false_reject * 1.05
            };
            if points.last().is_none_or(has_moved) {
                points.push(next);
            }
        }
        points
    }
}

/// The equal error rate at one threshold for all the scores; NaN without trials of both kinds.
pub fn compute_equal_error_rate(genuine: &[f32], impostor: &[f32]) -> f64 {
    Ranking::new(genuine, impostor).compute_equal_error_rate()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_equal_error_rate_ranges_from_0_to_1() {
        assert_eq!(compute_equal_error_rate(&[2.0, 3.0], &[0.0, 1.0]), 0.0);
        assert_eq!(compute_equal_error_rate(&[1.0, 4.0, 5.0, 6.0], &[-1.0, 0.0, 2.0, 7.0]), 0.25);
        assert_eq!(compute_equal_error_rate(&[0.0, 1.0], &[2.0, 3.0]), 1.0);
        assert!(compute_equal_error_rate(&[1.0], &[]).is_nan());
    }

    #[test]
    fn tied_scores_count_as_chance() {
        let ranking = Ranking::new(&[0.0; 3], &[0.0, -0.0]);
        assert_eq!((ranking.compute_equal_error_rate(), ranking.compute_area_under_curve()), (0.5, 0.5));
    }

    #[test]
    fn the_area_is_the_fraction_of_correctly_ordered_pairs() {
        assert_eq!(Ranking::new(&[1.0, 3.0], &[0.0, 2.0]).compute_area_under_curve(), 0.75);
    }

    #[test]
    fn a_weight_is_the_same_as_repeating_a_trial() {
        let weighted = Ranking::from_tagged(vec![
            (1.0, true, 1),
            (3.0, true, 3),
            (0.0, false, 2),
            (2.0, false, 1),
            (9.0, false, 0),
        ]);
        let repeated = compute_equal_error_rate(&[1.0, 3.0, 3.0, 3.0], &[0.0, 0.0, 2.0]);
        assert_eq!(weighted.compute_weighted_equal_error_rate(|_, count| count), repeated);
    }

    #[test]
    fn the_trade_off_gives_the_rates_at_each_threshold() {
        let points = Ranking::new(&[1.0, 3.0], &[0.0, 2.0]).compute_det_points();
        let rates: Vec<_> = points.iter().map(|point| (point.false_accept, point.false_reject)).collect();
        assert_eq!(rates, [(0.5, 0.0), (0.5, 0.5), (0.0, 0.5), (0.0, 1.0)]);
    }
}
