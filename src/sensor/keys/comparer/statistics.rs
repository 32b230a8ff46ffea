//! The owner's table, converted to the statistics that the network's inputs are computed from.

use super::table::{self, BINS, FIRST_BIN_ROW, SEGMENT_MEANS_ROW};
use crate::sensor::keys::baseline::{Baseline, DIGRAPHS, FIRST_DIGRAPH_GROUP, GROUPS, KINDS};
use crate::sensor::keys::timing::{GAP, HOLD, TIMINGS, Timing, to_lanes};
use crate::sensor::layer::splat;
use crate::{MIN_STORED_COUNT, Table};
use wide::f32x8;

/// With fewer holds of letters in the profile, the holds of a window are masked too.
const MIN_HOLD_COUNT: f32 = 40.0;
/// Holds are also masked where [`Timing::scale_jitter`] exceeds the profile's by this, which is 20 ms for a clean
/// profile. The limit is relative because some machines always have that much jitter.
const MAX_EXCESS_JITTER: f32 = 0.97;

/// The statistics of one group of the owner's presses, one timing in each lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    pub count: f32x8,
    /// The sum of the differences from the population's means.
    residual_sum: f32x8,
    /// The sum of squares about the group's own mean.
    scatter: f32x8,
    pub press_count: f32,
}

impl Group {
    /// Rare cells are left out, as they are in storage, so that saving a profile changes no score.
    fn read(table: &Table, row: usize, population_mean: f32x8) -> Self {
        let cells = table::get_row(table, row);
        let read_column = |column: usize| {
            let read_cell =
                |index: usize| if cells[index][0] < MIN_STORED_COUNT { 0.0 } else { cells[index][column] };
            to_lanes(&std::array::from_fn::<_, TIMINGS, _>(read_cell))
        };
        let (count, sum) = (read_column(0), read_column(1));
        let scatter = (read_column(2) - sum * sum / count.fast_max(f32x8::ONE)).fast_max(f32x8::ZERO);
        Self { count, residual_sum: sum - count * population_mean, scatter, press_count: count.reduce_max() }
    }

    /// The difference between the group's mean and `prior_mean`, shrunk by `prior_count` pseudo-observations.
    pub fn estimate_offset(&self, prior_mean: f32x8, prior_count: f32) -> f32x8 {
        (self.residual_sum - self.count * prior_mean) / (self.count + splat(prior_count))
    }

    /// The group's variance, shrunk toward `prior_variance` by `prior_count` pseudo-observations.
    pub fn estimate_variance(&self, prior_variance: f32x8, prior_count: f32) -> f32x8 {
        (self.scatter + prior_variance * splat(prior_count))
            / ((self.count - f32x8::ONE).fast_max(f32x8::ZERO) + splat(prior_count))
    }
}

/// What is known of the owner's timings.
pub struct OwnerStatistics {
    /// The index in `groups` of each group. Most are empty, and share index 0.
    group_indices: Vec<u16>,
    pub(super) groups: Vec<Group>,
    /// For each timing and bin of the letters: the cumulative distribution and the density, both rescaled.
    distributions: [[[f32; 2]; BINS]; TIMINGS],
    pub(super) segment_means: Group,
    pub(super) press_count: f32,
    /// The mean of [`Timing::scale_jitter`] over the letters.
    pub(super) jitter: f32,
}

impl OwnerStatistics {
    /// From the owner's table.
    pub fn new(baseline: &Baseline, table: &Table) -> Self {
        let (mut group_indices, mut groups) = (vec![0; GROUPS], vec![Group::default()]);
        for (row, index) in group_indices.iter_mut().enumerate() {
            if table::get_row(table, row).iter().any(|cell| cell[0] >= MIN_STORED_COUNT) {
                *index = groups.len() as u16;
                groups.push(Group::read(table, row, baseline.get_mean(row)));
            }
        }
        // A wider group's mean depends on which digraphs were typed. Subtract the known part of that.
        for digraph in 0..DIGRAPHS {
            let row = FIRST_DIGRAPH_GROUP + digraph;
            if group_indices[row] == 0 {
                continue;
            }
            let count = groups[usize::from(group_indices[row])].count;
            for &wider in baseline.get_groups(digraph)[..4].iter().filter(|&&wider| group_indices[wider] != 0)
            {
                groups[usize::from(group_indices[wider])].residual_sum -=
                    count * (baseline.get_mean(row) - baseline.get_mean(wider));
            }
        }
        Self {
            press_count: group_indices[..KINDS]
                .iter()
                .map(|&index| groups[usize::from(index)].press_count)
                .sum(),
            distributions: std::array::from_fn(|index| estimate_distribution(table, index)),
            segment_means: Group::read(table, SEGMENT_MEANS_ROW, f32x8::ZERO),
            jitter: compute_mean_jitter(table),
            group_indices,
            groups,
        }
    }

    /// Whether the table had no presses.
    pub fn is_empty(&self) -> bool {
        self.press_count == 0.0
    }

    /// Masks the timings that cannot be compared with the profile.
    #[inline]
    pub fn mask_missing_timings(&self, timing: Timing) -> Timing {
        let is_comparable = self.get_group(0).count.as_array()[HOLD] >= MIN_HOLD_COUNT
            && timing.scale_jitter() <= self.jitter + MAX_EXCESS_JITTER;
        if is_comparable { timing } else { timing.mask_holds() }
    }

    #[inline]
    pub(super) fn get_group(&self, row: usize) -> &Group {
        &self.groups[usize::from(self.group_indices[row])]
    }

    /// The rank of each timing among the owner's letters, and their density there.
    #[inline]
    pub(super) fn look_up_distribution(&self, values: f32x8) -> [f32x8; 2] {
        let (mut rank, mut density) = ([0.0; 8], [0.0; 8]);
        for (index, distribution) in self.distributions.iter().enumerate() {
            let position = table::get_bin_position(values.as_array()[index]);
            let bin = (position as u8).min(BINS as u8 - 2);
            let (lower, upper) = (distribution[usize::from(bin)], distribution[usize::from(bin) + 1]);
            let fraction = position - f32::from(bin);
            rank[index] = lower[0] + (upper[0] - lower[0]) * fraction;
            density[index] = lower[1] + (upper[1] - lower[1]) * fraction;
        }
        [rank.into(), density.into()]
    }
}

fn estimate_distribution(table: &Table, timing_index: usize) -> [[f32; 2]; BINS] {
    let get_count =
        |bin: usize| match table::get_row(table, FIRST_BIN_ROW + bin.min(BINS - 1))[timing_index][0] {
            count if count < MIN_STORED_COUNT => 0.5,
            count => count,
        };
    let smoothed: [f32; BINS] = std::array::from_fn(|bin| {
        get_count(bin.saturating_sub(1)) + 3.0 * get_count(bin) + get_count(bin + 1)
    });
    let (total, mut cumulative) = (smoothed.iter().sum::<f32>(), 0.0);
    smoothed.map(|count| {
        let share = count / total;
        cumulative += share;
        [(cumulative - share / 2.0) * 4.0 - 2.0, 5.0 * share / (share + 0.06) - 3.0]
    })
}

fn compute_mean_jitter(table: &Table) -> f32 {
    let cells = (0..BINS).map(|bin| table::get_row(table, FIRST_BIN_ROW + bin)[GAP]);
    let stored_cells = cells.filter(|cell| cell[0] >= MIN_STORED_COUNT);
    let (count, sum) = stored_cells.fold((1.0, 0.0), |(count, sum), cell| (count + cell[0], sum + cell[1]));
    sum / count
}
