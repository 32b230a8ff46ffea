//! Seeded random numbers.

use std::ops::Range;

/// A reproducible stream of random numbers.
pub struct SeededRng(fastrand::Rng);

impl SeededRng {
    /// Each `purpose` and `index` has its own stream, so that work can run in any order.
    pub fn new(seed: u64, purpose: &str, index: usize) -> Self {
        let parts = purpose.bytes().map(u64::from).chain([index as u64]);
        Self(fastrand::Rng::with_seed(
            parts.fold(seed, |seed, part| fastrand::Rng::with_seed(seed ^ part).u64(..)),
        ))
    }

    pub fn draw_bool(&mut self, probability: f32) -> bool {
        self.0.f32() < probability
    }

    pub fn draw_uniform(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.0.f32()
    }

    /// A count that is uniform on a logarithmic scale.
    pub fn draw_log_uniform(&mut self, range: Range<f32>) -> usize {
        self.draw_uniform(range.start.ln()..range.end.ln()).exp() as usize
    }

    pub fn draw_index(&mut self, length: usize) -> usize {
        self.0.usize(..length)
    }

    pub fn draw_item<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.draw_index(items.len())]
    }

    /// Any index below `length` except `excluded_index`.
    pub fn draw_other_index(&mut self, length: usize, excluded_index: usize) -> usize {
        (excluded_index + 1 + self.draw_index(length - 1)) % length
    }

    /// Approximately normal, with a mean of 0 and a standard deviation of `deviation`.
    pub fn draw_normal(&mut self, deviation: f32) -> f32 {
        let bytes = self.0.u64(..).to_le_bytes();
        (bytes.iter().map(|&byte| f32::from(byte)).sum::<f32>() - 1020.0) / 209.0 * deviation
    }

    /// A factor whose logarithm has a mean of 0 and a standard deviation of `deviation`.
    pub fn draw_log_normal(&mut self, deviation: f32) -> f32 {
        self.draw_normal(deviation).exp()
    }
}
