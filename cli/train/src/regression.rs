//! Logistic regression with a ridge penalty.

/// Keeps the weights finite where a few samples are perfectly separable.
const RIDGE: f64 = 0.03;
const NEWTON_STEP_COUNT: usize = 12;

pub fn compute_dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Fits `width` weights to `samples`, each a row of `width` features and a label, by Newton's method.
pub fn fit_logistic(samples: &[(Vec<f64>, bool)], width: usize) -> Vec<f64> {
    let mut weights = vec![0.0; width];
    for _ in 0..NEWTON_STEP_COUNT {
        // Each equation is a row of the Hessian, followed by the gradient.
        let mut equations = vec![vec![0.0; width + 1]; width];
        for (features, label) in samples {
            let probability = 1.0 / (1.0 + (-compute_dot(features, &weights)).exp());
            for (equation, feature) in equations.iter_mut().zip(features) {
                let factor = probability * (1.0 - probability) * feature;
                equation.iter_mut().zip(features).for_each(|(sum, other)| *sum += factor * other);
                equation[width] += (f64::from(*label) - probability) * feature;
            }
        }
        for (index, equation) in equations.iter_mut().enumerate() {
            equation[index] += RIDGE;
            equation[width] -= RIDGE * weights[index];
        }
        weights.iter_mut().zip(solve_equations(equations)).for_each(|(weight, step)| *weight += step);
    }
    weights
}

/// Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
fn solve_equations(mut equations: Vec<Vec<f64>>) -> Vec<f64> {
    for index in 0..equations.len() {
        let pivot: Vec<f64> = equations[index].iter().map(|value| value / equations[index][index]).collect();
        for equation in &mut equations {
            let factor = equation[index];
            equation.iter_mut().zip(&pivot).for_each(|(value, pivot)| *value -= factor * pivot);
        }
        equations[index] = pivot;
    }
    equations.iter().map(|equation| equation[equation.len() - 1]).collect()
}

#[test]
fn the_weights_are_the_log_odds_of_each_group() {
    let create_group = |features: [f64; 2], positive_count: usize| {
        (0..1_000).map(move |index| (features.to_vec(), index < positive_count))
    };
    let samples: Vec<_> = create_group([1.0, 0.0], 800).chain(create_group([1.0, 1.0], 100)).collect();
    let weights = fit_logistic(&samples, 2);
    assert!((weights[0] - 4_f64.ln()).abs() < 0.01 && (weights[0] + weights[1] + 9_f64.ln()).abs() < 0.01);
}
