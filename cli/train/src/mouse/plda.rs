//! Fits the parts of the mouse sensor in closed form.

use super::decomposition::{find_principal_components, fit_sparse_regressions};
use super::statistics::{Covariances, PersonTables, sum_tables};
use anyhow::Result;
use ndarray::{Array1, Array2, Axis};
use stillyou::sensor::mouse::dynamics::{
    Baseline, COHORT_COUNT_PART, GROUPS, Group, NAME, Projection, get_part_name,
};
use stillyou::{Numbers, Population};

/// Whitening is exact for the mean of a window of this many strokes.
const REFERENCE_STROKE_COUNT: f32 = 30.0;
/// The fraction of each variance between strokes that is added to the diagonal.
const RIDGE: f32 = 0.03;
/// Few sessions are observed, so their covariance is raised by that of the mean of this many strokes.
const SESSION_PRIOR_STROKE_COUNT: f32 = 200.0;
/// Few people are observed, so each variance between them is a weighted sum of its estimate and of the mean of all.
const PEOPLE_ESTIMATE_WEIGHT: f32 = 0.4;
const PEOPLE_PRIOR_WEIGHT: f32 = 0.3;
/// The smallest gain of a regression coefficient in a group of weight 1. It sets the size of the model.
const MIN_REGRESSION_GAIN: f32 = 0.003;

/// Replaces the sensor's parts in `population`, apart from its calibration. `people` must be sorted by site.
pub fn fit_model(people: &[&PersonTables], population: &mut Population) -> Result<()> {
    let total =
        sum_tables(people.iter().flat_map(|person| &person.sessions).map(|devices| &devices[0].total));
    for group in &GROUPS {
        let mut writer = PartWriter { population, group };
        // Each cell gets one more value of 0, since nobody may have counted it.
        let cells = group.cells.clone().map(|index| total.get_cell(index));
        writer.set_logarithms("rates", cells.clone().map(|cell| (cell[0] + 1.0) / total.sample_count), 0.125);
        writer.set_values(
            "means",
            cells.flat_map(|cell| cell[1..].iter().map(|sum| sum / (cell[0] + 1.0))),
            0.02,
        );

        let mut covariances =
            Covariances::estimate(people, group, &Baseline::load(writer.population, group)?);
        let variances = covariances.strokes.diag().to_owned();
        let floor = 0.3 * variances.mean().unwrap_or_default() + 1e-3;
        covariances.strokes.diag_mut().scaled_add(RIDGE, &(variances + floor));
        covariances.sessions.scaled_add(1.0 / SESSION_PRIOR_STROKE_COUNT, &covariances.strokes);
        fit_projection(&covariances, &mut writer);
        fit_variances(&covariances, &mut writer)?;
        population.set(NAME, COHORT_COUNT_PART, Numbers::Exact(vec![covariances.cohorts.len() as f32]));
    }
    Ok(())
}

/// Rounds the parts of one group into a population model.
struct PartWriter<'a> {
    population: &'a mut Population,
    group: &'a Group,
}

impl PartWriter<'_> {
    /// Stores `values` in multiples of `step`, and returns them as stored.
    fn set_values(&mut self, part: &str, values: impl IntoIterator<Item = f32>, step: f32) -> Array1<f32> {
        let numbers = Numbers::round_values(&Vec::from_iter(values), step);
        let rounded = numbers.to_vec().into();
        self.population.set(NAME, &get_part_name(self.group, part), numbers);
        rounded
    }

    /// Stores the logarithms of `values` in multiples of `step`, and returns the values that they stand for.
    fn set_logarithms(
        &mut self,
        part: &str,
        values: impl IntoIterator<Item = f32>,
        step: f32,
    ) -> Array1<f32> {
        self.set_values(part, values.into_iter().map(f32::ln), step).exp()
    }
}

/// The variance of each row of `transform` times a vector with `covariance`.
fn transform_variances(transform: &Array2<f32>, covariance: &Array2<f32>) -> Array1<f32> {
    (transform.dot(covariance) * transform).sum_axis(Axis(1))
}

fn fit_projection(covariances: &Covariances, writer: &mut PartWriter) {
    let (group, dimension) = (writer.group, writer.group.get_dimension());
    let noise = &covariances.sessions + &covariances.strokes / REFERENCE_STROKE_COUNT;
    let input_scales =
        Array2::from_diag(&writer.set_logarithms("input-scales", noise.diag().powf(-0.5), 0.5));
    let correlations = input_scales.dot(&noise).dot(&input_scales);
    let coefficients =
        fit_sparse_regressions(&correlations, MIN_REGRESSION_GAIN / group.weight.powi(2), 0.05);
    let triangle = coefficients.indexed_iter().filter(|((row, column), _)| column < row);
    writer.set_values("regression", triangle.map(|(_, &coefficient)| coefficient), 0.05);

    let residuals = (Array2::eye(dimension) - coefficients).dot(&input_scales);
    let output_scales =
        writer.set_logarithms("output-scales", transform_variances(&residuals, &noise).powf(-0.5), 0.25);
    let whitening = Array2::from_diag(&output_scales).dot(&residuals);
    let factors = find_principal_components(
        &whitening.dot(&covariances.people).dot(&whitening.t()),
        group.factor_count,
    );
    writer.set_values("factors", factors.into_iter().flatten(), 0.5 / (dimension as f32).sqrt());
    writer.set_values("cohorts", covariances.cohorts.iter().flat_map(|mean| whitening.dot(mean)), 0.2);
}

/// Measures the variances in the coordinates that the engine computes from the rounded parts.
fn fit_variances(covariances: &Covariances, writer: &mut PartWriter) -> Result<()> {
    let (projection, dimension) =
        (Projection::load(writer.population, writer.group)?, writer.group.get_dimension());
    let mut transform = Array2::zeros((dimension + writer.group.factor_count, dimension));
    for (index, mut column) in transform.columns_mut().into_iter().enumerate() {
        let mut basis_vector = vec![0.0; dimension];
        basis_vector[index] = 1.0;
        projection.whiten_values(&mut basis_vector);
        column.assign(&Array1::from(projection.separate_factors(&basis_vector, &vec![1.0; dimension])));
    }
    let [people, sessions, strokes] = [&covariances.people, &covariances.sessions, &covariances.strokes]
        .map(|covariance| transform_variances(&transform, covariance) + 1e-4);
    let noise = &sessions + &strokes / REFERENCE_STROKE_COUNT;
    let prior = noise * (PEOPLE_PRIOR_WEIGHT * people.sum() / dimension as f32);
    writer.set_logarithms("people", people * PEOPLE_ESTIMATE_WEIGHT + prior, 0.25);
    writer.set_logarithms("sessions", sessions, 0.25);
    writer.set_logarithms("strokes", strokes, 0.25);
    Ok(())
}
