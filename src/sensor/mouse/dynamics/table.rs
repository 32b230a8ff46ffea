//! The layout of the sensor's table. Each cell holds a count and the sums of three values.

use super::kinematics::{BAND_COUNT, VALUE_COUNT, extract_kinematics};
use crate::sensor::mouse::features::{CLICK, FEATURE_COUNT, MOMENT_COUNT, REACH, extract_moments};
use crate::{Button, Modality, Shape, Table, gesture::Gesture};
use std::ops::Range;

/// The number of sums in a cell.
pub const CELL_SUM_COUNT: usize = MOMENT_COUNT;

// The cells that the mouse comparer has too come first in each group, so that its table can stand in for them.
const KINEMATICS: usize = REACH;
const CELLS_PER_BAND: usize = VALUE_COUNT / CELL_SUM_COUNT;
const KINEMATICS_CELL_COUNT: usize = BAND_COUNT * CELLS_PER_BAND;
const HOLD_HISTOGRAM: usize = FEATURE_COUNT + KINEMATICS_CELL_COUNT;
/// The cell that counts the owner's own segments, and sums their normalized scores.
pub const OWN_SCORES: usize = HOLD_HISTOGRAM + 2;

/// The centres of the overlapping bins of the click time histogram.
const HOLD_BINS_MS: [f32; 5] = [60.0, 80.0, 105.0, 140.0, 190.0];

/// The layout of profiles and windows.
pub const SHAPE: Shape = Shape::new(Modality::Mouse, OWN_SCORES + 1, 1 + CELL_SUM_COUNT);

/// Cells that are modelled jointly, and independently of the other groups.
pub struct Group {
    /// The prefix of its parts in the population model.
    pub name: &'static str,
    /// Its cells.
    pub cells: Range<usize>,
    /// The number of principal components of the variation between people that get variances of their own.
    pub factor_count: usize,
    /// The weight of its log-likelihood ratio.
    pub weight: f32,
}

/// The groups. Whole strokes weigh half, because much of what they show is in their samples too.
pub const GROUPS: [Group; 3] = {
    let (stroke, click) = (REACH + KINEMATICS_CELL_COUNT, CLICK + KINEMATICS_CELL_COUNT);
    [
        Group { name: "sample", cells: 0..stroke, factor_count: 10, weight: 1.0 },
        Group { name: "stroke", cells: stroke..click, factor_count: 6, weight: 0.5 },
        Group { name: "click", cells: click..OWN_SCORES, factor_count: 4, weight: 1.0 },
    ]
};

impl Group {
    /// The number of sums in its cells.
    pub fn get_dimension(&self) -> usize {
        (self.cells.end - self.cells.start) * CELL_SUM_COUNT
    }
}

fn find_feature_cell(feature: usize) -> usize {
    if feature < KINEMATICS { feature } else { feature + KINEMATICS_CELL_COUNT }
}

/// Adds `gesture` to `table`.
pub fn count_gesture(gesture: &Gesture, table: &mut Table) {
    extract_moments(gesture, &mut |feature, moments| {
        table.record_sample(find_feature_cell(feature), moments)
    });
    match gesture {
        Gesture::Stroke(stroke) => extract_kinematics(stroke, &mut |band, values| {
            record_values(table, KINEMATICS + band * CELLS_PER_BAND, values);
        }),
        Gesture::Click(click) if click.button == Button::Left && !click.is_drag() => {
            let Some(hold_ms) = click.hold_ms else { return };
            let mut values = [f32::from(u8::from(click.double_gap_ms.is_some())); 2 * CELL_SUM_COUNT];
            for (value, centre_ms) in values.iter_mut().zip(HOLD_BINS_MS) {
                let distance = libm::logf(hold_ms / centre_ms) / 0.2;
                *value = libm::expf(-0.5 * distance * distance);
            }
            record_values(table, HOLD_HISTOGRAM, &values);
        }
        _ => {}
    }
}

/// Counts consecutive cells from `first_cell` once each, unless one of `values` is not finite.
fn record_values(table: &mut Table, first_cell: usize, values: &[f32]) {
    if values.iter().sum::<f32>().is_finite() {
        let cells = &mut table.get_values_mut().as_chunks_mut::<{ 1 + CELL_SUM_COUNT }>().0[first_cell..];
        for (cell, &[first, second, third]) in cells.iter_mut().zip(values.as_chunks().0) {
            *cell = [cell[0] + 1.0, cell[1] + first, cell[2] + second, cell[3] + third];
        }
    }
}

/// The cells that a table of the mouse comparer shares with this layout. The others are empty.
pub fn convert_comparer_table(comparer_table: &Table) -> Table {
    let mut table = Table::new(SHAPE);
    table.sample_count = comparer_table.sample_count;
    for feature in 0..FEATURE_COUNT {
        table.get_cell_mut(find_feature_cell(feature)).copy_from_slice(comparer_table.get_cell(feature));
    }
    table
}
