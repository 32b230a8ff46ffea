//! From a table to coordinates that vary about independently.

use super::table::{CELL_SUM_COUNT, Group};
use super::{load_exponentials, load_part};
use crate::sensor::layer::dot;
use crate::{Error, Population, Table};

/// The weight of a cell's expected count against its actual count, in the divisor of its sums. It shrinks the mean
/// of a cell with few values toward the population's.
const EXPECTED_COUNT_WEIGHT: f32 = 0.4;

/// The population's statistics of one group's cells.
pub struct Baseline {
    /// The mean count of each cell for one stroke.
    pub rates: Vec<f32>,
    /// The mean of each value.
    pub means: Vec<f32>,
}

/// A table's values for one group.
pub struct Observation {
    /// One for each sum of the group's cells.
    pub values: Vec<f32>,
    /// 1 for each value whose cell has been counted, and otherwise 0.
    pub mask: Vec<f32>,
    /// The number of typical strokes that would give these cells' counts.
    pub stroke_count: f32,
}

impl Baseline {
    /// Loads the parts of `group`.
    pub fn load(population: &Population, group: &Group) -> Result<Self, Error> {
        Ok(Self {
            rates: load_exponentials(population, group, "rates", group.get_dimension() / CELL_SUM_COUNT)?,
            means: load_part(population, group, "means", group.get_dimension())?,
        })
    }

    /// The deviations of the means in `table` from the population's, or `None` if no cell of `group` has a count
    /// of at least `min_count`.
    pub fn measure_deviations(&self, group: &Group, table: &Table, min_count: f32) -> Option<Observation> {
        let (mut values, mut mask) = (vec![0.0; self.means.len()], vec![0.0; self.means.len()]);
        let get_cell = |index: usize| {
            Some(table.get_cell(group.cells.start + index)).filter(|cell| cell[0] >= min_count)
        };
        let (mut stroke_count, mut cell_count) = (0.0, 0.0);
        for (index, rate) in self.rates.iter().enumerate() {
            if let Some(cell) = get_cell(index) {
                (stroke_count, cell_count) = (stroke_count + cell[0] / rate, cell_count + 1.0);
            }
        }
        stroke_count /= cell_count;
        for (index, mean) in self.means.iter().enumerate() {
            if let Some(cell) = get_cell(index / CELL_SUM_COUNT) {
                let expected_count = self.rates[index / CELL_SUM_COUNT] * stroke_count;
                let divisor = cell[0] + EXPECTED_COUNT_WEIGHT * (expected_count - cell[0]);
                (values[index], mask[index]) =
                    ((cell[1 + index % CELL_SUM_COUNT] - cell[0] * mean) / divisor, 1.0);
            }
        }
        (cell_count > 0.0).then_some(Observation { values, mask, stroke_count })
    }
}

/// Whitens the variation within a person, then separates the principal components of that between people.
pub struct Projection {
    input_scales: Vec<f32>,
    /// The nonzero entries of a strictly lower triangular matrix: row, column and value.
    coefficients: Vec<(u16, u16, f32)>,
    output_scales: Vec<f32>,
    factors: Vec<f32>,
}

impl Projection {
    /// Loads the parts of `group`.
    pub fn load(population: &Population, group: &Group) -> Result<Self, Error> {
        let dimension = group.get_dimension();
        let triangle = load_part(population, group, "regression", dimension * (dimension - 1) / 2)?;
        let (mut coefficients, mut row, mut column) = (Vec::new(), 1, 0);
        for value in triangle {
            if value != 0.0 {
                coefficients.push((row, column, value));
            }
            (row, column) = if column + 1 == row { (row + 1, 0) } else { (row, column + 1) };
        }
        Ok(Self {
            input_scales: load_exponentials(population, group, "input-scales", dimension)?,
            coefficients,
            output_scales: load_exponentials(population, group, "output-scales", dimension)?,
            factors: load_part(population, group, "factors", group.factor_count * dimension)?,
        })
    }

    /// Replaces each of `values` with the standardized residual of its regression on those before it. A table that
    /// lacks a group's last cells therefore loses nothing in the others.
    pub fn whiten_values(&self, values: &mut [f32]) {
        multiply_elements(values, &self.input_scales);
        // From the last row, so that each reads values that are still unchanged.
        for &(row, column, coefficient) in self.coefficients.iter().rev() {
            values[usize::from(row)] -= coefficient * values[usize::from(column)];
        }
        multiply_elements(values, &self.output_scales);
    }

    /// What the factors leave of `whitened`, followed by its coordinate along each factor. Only the dimensions where
    /// `mask` is 1 count.
    pub fn separate_factors(&self, whitened: &[f32], mask: &[f32]) -> Vec<f32> {
        let mut coordinates = whitened.to_vec();
        multiply_elements(&mut coordinates, mask);
        for factor in self.factors.chunks(whitened.len()) {
            let mut factor = factor.to_vec();
            multiply_elements(&mut factor, mask);
            let length = dot(&factor, &factor).sqrt() + 1e-6;
            let coordinate = dot(&factor, &coordinates) / length;
            add_scaled(&mut coordinates, &factor, -coordinate / length);
            coordinates.push(coordinate);
        }
        coordinates
    }
}

/// Multiplies each of `values` by its counterpart in `factors`.
pub fn multiply_elements(values: &mut [f32], factors: &[f32]) {
    values.iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
}

/// Adds `scale` times `terms` to `values`.
pub fn add_scaled(values: &mut [f32], terms: &[f32], scale: f32) {
    values.iter_mut().zip(terms).for_each(|(value, term)| *value += scale * term);
}
