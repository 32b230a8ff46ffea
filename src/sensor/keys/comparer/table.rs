//! The key comparer's table in a profile. Each cell is a count, a sum and a sum of squares, on fixed scales.

use crate::sensor::keys::baseline::{Baseline, GROUPS};
use crate::sensor::keys::timing::{GAP, TIMINGS, Timing};
use crate::{Modality, Shape, Table};

/// The number of bins in each timing's histogram.
pub(super) const BINS: usize = 21;

// A row has one cell for each timing. There is a row for each group, then for each bin, then the last two.
/// The histograms of letters. The sum in a bin of the gap is that of [`Timing::scale_jitter`].
pub(super) const FIRST_BIN_ROW: usize = GROUPS;
/// The letters of the segment in progress.
const OPEN_SEGMENT_ROW: usize = FIRST_BIN_ROW + BINS;
/// The means of finished segments, whose variance is the owner's drift.
pub(super) const SEGMENT_MEANS_ROW: usize = OPEN_SEGMENT_ROW + 1;
/// The mean of a segment with fewer letters is too noisy to record.
const MIN_SEGMENT_LETTER_COUNT: f32 = 25.0;

/// The layout of the table.
pub const SHAPE: Shape = Shape::new(Modality::Keys, (SEGMENT_MEANS_ROW + 1) * TIMINGS, 3);

/// The cell of each timing in `row`.
#[inline]
pub(super) fn get_row(table: &Table, row: usize) -> &[[f32; 3]] {
    &table.get_values().as_chunks().0[row * TIMINGS..][..TIMINGS]
}

/// The position of a scaled timing among the bins, from 0 to `BINS - 1`.
#[inline]
pub(super) fn get_bin_position(value: f32) -> f32 {
    ((value + 2.5) * 4.0).clamp(0.0, (BINS - 1) as f32)
}

/// Adds a press to the table.
pub fn count_press(baseline: &Baseline, timing: &Timing, table: &mut Table) {
    let (values, known) = (timing.values.to_array(), timing.known.to_array());
    let increments: [_; TIMINGS] =
        std::array::from_fn(|index| [known[index], values[index], values[index] * values[index]]);
    let cells = table.get_values_mut().as_chunks_mut::<3>().0;
    let mut add_to_row = |row: usize| {
        let sums = cells[row * TIMINGS..][..TIMINGS].as_flattened_mut();
        sums.iter_mut().zip(increments.as_flattened()).for_each(|(sum, increment)| *sum += increment);
    };
    baseline.get_groups(timing.get_digraph()).into_iter().for_each(&mut add_to_row);
    if timing.keys[0] < 26 {
        add_to_row(OPEN_SEGMENT_ROW);
        for index in 0..TIMINGS {
            let bin = (get_bin_position(values[index]) + 0.5) as u8;
            let cell = &mut cells[(FIRST_BIN_ROW + usize::from(bin)) * TIMINGS + index];
            cell[0] += known[index];
            if index == GAP {
                cell[1] += known[index] * timing.scale_jitter();
            }
        }
    }
}

/// Ends a segment in the table.
pub fn close_segment(table: &mut Table) {
    for index in 0..TIMINGS {
        let open_cell = table.get_cell_mut(OPEN_SEGMENT_ROW * TIMINGS + index);
        let (letter_count, mean) = (open_cell[0], open_cell[1] / open_cell[0]);
        open_cell.fill(0.0);
        if letter_count >= MIN_SEGMENT_LETTER_COUNT {
            table.record_sample(SEGMENT_MEANS_ROW * TIMINGS + index, &[mean, mean * mean]);
        }
    }
}
