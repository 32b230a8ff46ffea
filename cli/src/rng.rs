//! A seeded random number generator.

use std::ops::Range;

use rand_mt::Mt;

/// Draws the same numbers as Python's `random.Random(seed)`, so that a script can repeat an experiment.
pub struct SeededRng(Mt);

impl SeededRng {
    /// A generator whose sequence depends only on `seed`.
    pub fn new(seed: usize) -> Self {
        Self(Mt::new_with_key([seed as u32]))
    }

    /// A uniform sample from `range`, which must not be empty.
    pub fn sample_range(&mut self, range: Range<usize>) -> usize {
        loop {
            let sample = (self.0.next_u32() >> (range.len() as u32).leading_zeros()) as usize;
            if sample < range.len() {
                return range.start + sample;
            }
        }
    }
}

#[test]
fn samples_equal_those_of_python_random() {
    let mut rng = SeededRng::new(7);
    assert_eq!([rng.sample_range(200..400), rng.sample_range(1000..5000)], [282, 4882]);
}
