//! Matrix decompositions whose results compress well.

use ndarray::{Array1, Array2, s};

/// The number of power iterations for each eigenvector.
const ITERATION_COUNT: usize = 60;

/// Regresses each variable of `correlations` on a few of those before it, and returns the strictly lower triangular
/// matrix of coefficients, in multiples of `step`. A predictor is taken if it explains at least the fraction
/// `min_gain` of the remaining variance.
pub fn fit_sparse_regressions(correlations: &Array2<f32>, min_gain: f32, step: f32) -> Array2<f32> {
    let mut coefficients = Array2::zeros(correlations.dim());
    for target in 1..correlations.nrows() {
        // Forward selection. `loadings` are the columns of a pivoted Cholesky factor, one for each predictor.
        let get_row = |index: usize| correlations.slice(s![index, ..=target]).to_owned();
        let mut variances = correlations.diag().slice(s![..=target]).to_owned();
        let (mut covariances, mut loadings) = (get_row(target), Vec::<(usize, Array1<f32>)>::new());
        while let Some((gain, predictor)) = (0..target)
            .filter(|&index| variances[index] > 1e-4)
            .map(|index| (covariances[index].powi(2) / variances[index], index))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            && gain > min_gain * variances[target]
        {
            let mut loading = get_row(predictor);
            loadings.iter().for_each(|(_, earlier)| loading.scaled_add(-earlier[predictor], earlier));
            loading /= variances[predictor].sqrt();
            variances -= &loading.pow2();
            covariances.scaled_add(-loading[target], &loading);
            loadings.push((predictor, loading));
        }
        // Back substitution, in which each coefficient compensates for the rounding of those found before it.
        let mut remainders: Vec<f32> = loadings.iter().map(|(_, loading)| loading[target]).collect();
        for (index, &(predictor, ref loading)) in loadings.iter().enumerate().rev() {
            let coefficient =
                (remainders[index] / loading[predictor] / step).round().clamp(-127.0, 127.0) * step;
            coefficients[[target, predictor]] = coefficient;
            for (remainder, (_, earlier)) in remainders.iter_mut().zip(&loadings) {
                *remainder -= coefficient * earlier[predictor];
            }
        }
    }
    coefficients
}

/// The `count` eigenvectors of `covariance` with the largest eigenvalues.
pub fn find_principal_components(covariance: &Array2<f32>, count: usize) -> Vec<Array1<f32>> {
    let mut components: Vec<Array1<f32>> = Vec::new();
    for _ in 0..count {
        let mut vector = Array1::ones(covariance.nrows());
        for _ in 0..ITERATION_COUNT {
            vector = covariance.dot(&vector);
            for component in &components {
                let overlap = component.dot(&vector);
                vector.scaled_add(-overlap, component);
            }
            vector /= vector.dot(&vector).sqrt().max(f32::MIN_POSITIVE);
        }
        components.push(vector);
    }
    components
}

#[cfg(test)]
mod tests {
    use super::*;
    use ndarray::array;

    #[test]
    fn a_markov_chain_is_regressed_on_the_previous_variable_alone() {
        let correlations =
            Array2::from_shape_fn((4, 4), |(row, column)| 0.5_f32.powi(row.abs_diff(column) as i32));
        let expected =
            Array2::from_shape_fn((4, 4), |(row, column)| if row == column + 1 { 0.5 } else { 0.0 });
        assert_eq!(fit_sparse_regressions(&correlations, 0.001, 0.125), expected);
    }

    #[test]
    fn correlated_predictors_get_their_least_squares_coefficients() {
        let correlations = array![[1.0, 0.5, 0.5], [0.5, 1.0, -0.125], [0.5, -0.125, 1.0]];
        assert_eq!(fit_sparse_regressions(&correlations, 0.001, 0.125).row(2), array![0.75, -0.5, 0.0]);
    }

    #[test]
    fn principal_components_come_in_order_of_variance() {
        let components = find_principal_components(&Array2::from_diag(&array![1.0, 9.0, 4.0]), 2);
        assert!(
            (components[0][1] - 1.0).abs() < 1e-4 && (components[1][2] - 1.0).abs() < 1e-4,
            "{components:?}"
        );
    }
}
