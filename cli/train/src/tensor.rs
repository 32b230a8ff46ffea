//! Tensor operations that both key networks use.

use anyhow::Result;
use candle_core::{Device, Tensor};

/// A matrix from `values` in row-major order.
pub fn create_matrix(values: Vec<f32>, column_count: usize) -> Result<Tensor> {
    let rows = values.len() / column_count;
    Ok(Tensor::from_vec(values, (rows, column_count), &Device::Cpu)?)
}

/// The sum of each `length` consecutive rows.
pub fn sum_row_groups(rows: &Tensor, length: usize) -> Result<Tensor> {
    // Adding by index goes through the rows in order, which candle's own sum over an axis does not.
    let (count, column_count) = rows.dims2()?;
    let groups = Tensor::from_iter((0..count).map(|row| (row / length) as u32), &Device::Cpu)?;
    Ok(Tensor::zeros((count / length, column_count), rows.dtype(), &Device::Cpu)?
        .index_add(&groups, rows, 0)?)
}

/// Scales each row to a length of 1.
pub fn normalize_rows(rows: &Tensor) -> Result<Tensor> {
    Ok(rows.broadcast_div(&(rows.sqr()?.sum_keepdim(1)? + 1e-6)?.sqrt()?)?)
}

/// The logistic loss of a column of log-likelihood ratios, with equal total weight for owners and intruders.
pub fn compute_logistic_loss(scores: &Tensor, is_owner: &[bool]) -> Result<Tensor> {
    let owner_count = is_owner.iter().filter(|&&owner| owner).count();
    let column = |owner: f32, intruder: f32| {
        create_matrix(is_owner.iter().map(|&is| if is { owner } else { intruder }).collect(), 1)
    };
    let negative_margins = (scores * column(-1.0, 1.0)?)?;
    let softplus = (negative_margins.relu()? + (negative_margins.abs()?.neg()?.exp()? + 1.0)?.log()?)?;
    Ok((softplus * column(0.5 / owner_count as f32, 0.5 / (is_owner.len() - owner_count) as f32)?)?
        .sum_all()?)
}
