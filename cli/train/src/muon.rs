//! The Muon optimiser (Jordan et al. 2024), which moves a layer as far along each of its gradient's directions.
//!
//! On these networks it needs about a quarter of Adam's steps.

use anyhow::{Context, Result};
use candle_core::{Tensor, Var, backprop::GradStore};

const MOMENTUM: f64 = 0.9;
/// An odd polynomial that, applied a few times, takes every singular value up to 1 near to 1.
const POLYNOMIAL: [f64; 3] = [3.4445, -4.775, 2.0315];
const ITERATION_COUNT: usize = 4;

/// One layer, and its momentum.
pub struct Muon<'a> {
    layer: &'a Var,
    velocity: Tensor,
}

impl<'a> Muon<'a> {
    pub fn new(layer: &'a Var) -> Result<Self> {
        Ok(Self { velocity: layer.zeros_like()?, layer })
    }

    /// Shrinks the layer by the share `decay`, and moves its weights by about `rate` each.
    pub fn apply_step(&mut self, gradients: &GradStore, rate: f64, decay: f64) -> Result<()> {
        // Undetached, the velocity would keep every step's graph alive.
        let gradient = &gradients.get(self.layer).context("a layer plays no part in the loss")?.detach();
        self.velocity = ((&self.velocity * MOMENTUM)? + gradient)?;
        let (rows, columns) = gradient.dims2()?;
        let direction = orthogonalize(&((&self.velocity * MOMENTUM)? + gradient)?)?;
        let change = (direction * (rate * (rows.max(columns) as f64).sqrt()))?;
        Ok(self.layer.set(&((self.layer.as_detached_tensor() * (1.0 - decay))? - change)?)?)
    }
}

/// Roughly the nearest orthogonal matrix, by Newton-Schulz iteration.
fn orthogonalize(matrix: &Tensor) -> Result<Tensor> {
    if matrix.dim(0)? > matrix.dim(1)? {
        return Ok(orthogonalize(&matrix.t()?.contiguous()?)?.t()?);
    }
    let size = f64::from(matrix.sqr()?.sum_all()?.to_scalar::<f32>()?).sqrt();
    let (mut matrix, [first, third, fifth]) = ((matrix / (size + 1e-12))?, POLYNOMIAL);
    for _ in 0..ITERATION_COUNT {
        let square = matrix.matmul(&matrix.t()?)?;
        let higher = ((square.matmul(&square)? * fifth)? + (square * third)?)?;
        matrix = (higher.matmul(&matrix)? + (matrix * first)?)?;
    }
    Ok(matrix)
}
