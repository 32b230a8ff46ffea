//! Summary statistics.

/// The quantile at `fraction`; NaN if there are no values.
pub fn compute_quantile(values: impl IntoIterator<Item = f64>, fraction: f64) -> f64 {
    let mut values: Vec<_> = values.into_iter().filter(|value| !value.is_nan()).collect();
    values.sort_by(f64::total_cmp);
    values.get((values.len() as f64 * fraction) as usize).or(values.last()).copied().unwrap_or(f64::NAN)
}

/// The mean; NaN if there are none.
pub fn compute_mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
    (sum / count) as f32
}

/// The fraction of `outcomes` that are true; NaN if there are none.
pub fn compute_fraction(outcomes: impl IntoIterator<Item = bool>) -> f64 {
    let (true_count, total_count) =
        outcomes.into_iter().fold((0.0, 0.0), |(true_count, total_count), outcome| {
            (true_count + f64::from(outcome), total_count + 1.0)
        });
    true_count / total_count
}
