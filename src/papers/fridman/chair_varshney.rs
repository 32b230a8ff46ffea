//! The fusion rule of Chair and Varshney (1986), and the error rates that follow from it.

use crate::sensor::ErrorRates;

/// The log odds of the owner, from even prior odds and each vote's weight. `None` if every sensor abstained.
pub fn sum_votes(weights: impl IntoIterator<Item = Option<f32>>) -> Option<f32> {
    weights.into_iter().flatten().reduce(|sum, weight| sum + weight)
}

impl ErrorRates {
    /// The rates from error and vote counts. Half an error is added to each, so that no weight is infinite.
    pub fn from_counts(
        false_accepts: f32,
        intruder_votes: f32,
        false_rejects: f32,
        owner_votes: f32,
    ) -> Self {
        Self {
            far: (false_accepts + 0.5) / (intruder_votes + 1.0),
            frr: (false_rejects + 0.5) / (owner_votes + 1.0),
        }
    }

    /// The log odds that a vote adds. A sensor that is worse than chance has weight 0, and is never inverted.
    pub fn compute_vote_weight(self, owner: bool) -> f32 {
        if self.far + self.frr < 1.0 { self.compute_log_ratio(owner) } else { 0.0 }
    }

    /// The exact rates of fusing independent sensors that all vote.
    ///
    /// It enumerates every combination of votes, so the time is exponential in the number of sensors.
    ///
    /// ```
    /// use stillyou::sensor::ErrorRates;
    /// let majority = ErrorRates::compute_fused(&[ErrorRates { far: 0.1, frr: 0.1 }; 3]);
    /// assert!((majority.far - 0.028).abs() < 1e-6);
    /// ```
    pub fn compute_fused(sensors: &[Self]) -> Self {
        Self::fuse_remaining(sensors, 0.0)
    }

    /// The fused rates, given that earlier votes sum to the log odds `odds`.
    fn fuse_remaining(sensors: &[Self], odds: f32) -> Self {
        let Some((&sensor @ Self { far, frr }, rest)) = sensors.split_first() else {
            return Self { far: (odds > 0.0).into(), frr: (odds <= 0.0).into() };
        };
        let [accept, reject] =
            [true, false].map(|vote| Self::fuse_remaining(rest, odds + sensor.compute_vote_weight(vote)));
        Self {
            far: far * accept.far + (1.0 - far) * reject.far,
            frr: (1.0 - frr) * accept.frr + frr * reject.frr,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOOD: ErrorRates = ErrorRates { far: 0.1, frr: 0.2 };
    const POOR: ErrorRates = ErrorRates { far: 0.4, frr: 0.3 };

    #[test]
    fn a_vote_is_weighted_by_the_error_rates() {
        // ln(0.8 / 0.1) - ln(0.6 / 0.3)
        let odds =
            sum_votes([Some(GOOD.compute_vote_weight(true)), None, Some(POOR.compute_vote_weight(false))])
                .unwrap();
        assert!((odds - 4f32.ln()).abs() < 1e-6);
        assert_eq!(sum_votes([None]), None);
        assert_eq!(ErrorRates { far: 0.9, frr: 0.5 }.compute_vote_weight(false), 0.0);
    }

    #[test]
    fn a_sensor_without_errors_has_a_finite_weight() {
        assert!(
            (ErrorRates::from_counts(0.0, 9.0, 0.0, 9.0).compute_vote_weight(true) - 19f32.ln()).abs() < 1e-5
        );
    }

    #[test]
    fn exact_rates_match_the_closed_form() {
        // The good sensor outvotes one poor one, so the pair has its rates.
        let pair = ErrorRates::compute_fused(&[GOOD, POOR]);
        assert!((pair.far - 0.1).abs() < 1e-6 && (pair.frr - 0.2).abs() < 1e-6);
        // Three poor ones go by majority: 3 * 0.4^2 * 0.6 + 0.4^3, and 3 * 0.3^2 * 0.7 + 0.3^3.
        let three = ErrorRates::compute_fused(&[POOR; 3]);
        assert!((three.far - 0.352).abs() < 1e-6 && (three.frr - 0.216).abs() < 1e-6);
    }
}
