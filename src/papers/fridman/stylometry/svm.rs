//! A support vector machine with a polynomial kernel of degree 1, trained by linfa's SMO solver.

use crate::sensor::layer::dot;
use linfa::{Dataset, traits::Fit};
use linfa_svm::Svm;
use ndarray::{Array1, Array2};

/// The penalty for a text on the wrong side of the margin, as in Weka.
const PENALTY: f32 = 1.0;
/// The solver's tolerance, as in Weka.
const TOLERANCE: f32 = 1e-3;
/// A smaller Cholesky pivot is rounding error, and its column is left at 0.
const MIN_PIVOT: f32 = 0.01;

/// The hyperplane that separates two sets of texts.
#[derive(Clone, Debug)]
pub struct Hyperplane {
    /// Its normal, which points to the first set.
    pub normal: Vec<f32>,
    offset: f32,
}

impl Hyperplane {
    /// Trains on two sets of vectors, with class weights that balance their sizes. `None` if either is empty.
    pub fn train_svm(first: &[Vec<f32>], second: &[Vec<f32>]) -> Option<Self> {
        let dimensions = first.first()?.len().min(second.first()?.len());
        let list_texts = || first.iter().chain(second);
        let count = first.len() + second.len();
        let records = compute_cholesky_factor(&list_texts().collect::<Vec<_>>())?;
        let labels = Array1::from_shape_fn(count, |text| text < first.len());
        let compute_penalty = |set: &[Vec<f32>]| PENALTY * count as f32 / (2 * set.len()) as f32;
        let svm = Svm::<f32, bool>::params()
            .pos_neg_weights(compute_penalty(first), compute_penalty(second))
            .eps(TOLERANCE)
            .linear_kernel()
            .fit(&Dataset::new(records, labels))
            .ok()?;
        let mut normal = vec![0.0; dimensions];
        for (text, alpha) in list_texts().zip(&svm.alpha) {
            normal.iter_mut().zip(text).for_each(|(weight, value)| *weight += alpha * value);
        }
        Some(Self { normal, offset: svm.rho })
    }

    /// Positive on the side of the first set.
    pub fn compute_margin(&self, text: &[f32]) -> f32 {
        dot(&self.normal, text) - self.offset
    }
}

/// The Cholesky factor of the Gram matrix: the texts' coordinates in their own span. The solver finds the
/// same SVM there, in a few dozen dimensions in place of hundreds.
fn compute_cholesky_factor(texts: &[&Vec<f32>]) -> Option<Array2<f32>> {
    let count = texts.len();
    let mut factor = vec![0.0; count * count];
    for row in 0..count {
        for column in 0..=row {
            let explained = dot(&factor[row * count..][..column], &factor[column * count..][..column]);
            let (residual, pivot) =
                (dot(texts[row], texts[column]) - explained, factor[column * count + column]);
            factor[row * count + column] = match row == column {
                true => residual.max(0.0).sqrt(),
                false if pivot > MIN_PIVOT => residual / pivot,
                false => 0.0,
            };
        }
    }
    Array2::from_shape_vec((count, count), factor).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plane_lies_midway_between_the_nearest_points() {
        let (right, left) = ([vec![3.0, 0.0], vec![5.0, 1.0]], [vec![1.0, 0.0], vec![-2.0, 1.0]]);
        let plane = Hyperplane::train_svm(&right, &left).unwrap();
        for (point, margin) in [([3.0, 0.0], 1.0), ([2.0, 7.0], 0.0), ([1.0, 0.0], -1.0)] {
            assert!((plane.compute_margin(&point) - margin).abs() < 0.01, "{point:?}");
        }
        assert!(Hyperplane::train_svm(&right, &[]).is_none());
    }
}
