//! What a vote is worth.

use crate::Error;

/// How often a sensor's vote is wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ErrorRates {
    /// The share of intruders' windows that it accepts.
    pub far: f32,
    /// The share of the owner's windows that it rejects.
    pub frr: f32,
}

impl ErrorRates {
    /// The rates of a sensor that errs sometimes, and does better than chance.
    pub fn new(far: f32, frr: f32) -> Result<Self, Error> {
        let sound = far > 0.0 && frr > 0.0 && far + frr < 1.0;
        let error = Error::Invalid("a sensor's FAR and FRR must each be above 0, and add up to less than 1");
        if sound { Ok(Self { far, frr }) } else { Err(error) }
    }

    /// The log-likelihood ratio of a vote: Chair and Varshney's weight, with its sign.
    pub fn compute_log_ratio(self, owner: bool) -> f32 {
        libm::logf(if owner { (1.0 - self.frr) / self.far } else { self.frr / (1.0 - self.far) })
    }
}
