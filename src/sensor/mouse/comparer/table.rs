//! The mouse comparer's table: the first three moments of each feature.

use crate::sensor::mouse::features::{FEATURE_COUNT, MOMENT_COUNT, extract_moments};
use crate::{Modality, Shape, Table, gesture::Gesture};

// Three blocks of one cell a feature. The first counts values, and sums their moments.
/// The same, for the segment in progress.
const OPEN: usize = FEATURE_COUNT;
/// Counts the segments that had the feature, and sums each one's squared sum over its count.
const CLOSED: usize = 2 * FEATURE_COUNT;
/// One more cell counts the owner's own segments, and sums their scores and squared scores.
pub(super) const REVIEWS: usize = 3 * FEATURE_COUNT;

/// The layout of the owner's table.
pub const SHAPE: Shape = Shape::new(Modality::Mouse, REVIEWS + 1, 1 + MOMENT_COUNT);

/// Adds a gesture to a table.
pub fn count_gesture(gesture: &Gesture, table: &mut Table) {
    extract_moments(gesture, &mut |feature, moments| table.record_sample(OPEN + feature, moments));
}

/// Ends a segment in the owner's table.
pub fn close_segment(table: &mut Table) {
    let cells = table.get_values_mut().as_chunks_mut::<{ 1 + MOMENT_COUNT }>().0;
    for feature in 0..FEATURE_COUNT {
        let open = std::mem::take(&mut cells[OPEN + feature]);
        if open[0] > 0.0 {
            for (index, sum) in open.into_iter().enumerate() {
                cells[feature][index] += sum;
                cells[CLOSED + feature][index] += if index == 0 { 1.0 } else { sum * sum / open[0] };
            }
        }
    }
}

/// One moment of one feature, as the finished segments of a table have it.
pub struct MomentStatistics {
    /// The number of values.
    pub count: f32,
    /// Their mean.
    pub mean: f32,
    /// The number of segments that they came in.
    pub segment_count: f32,
    /// The squared distances of those segments' means from `mean`, each times its count.
    pub scatter: f32,
}

/// Reads a moment from the owner's table. Rare cells are left out, as they are in storage.
pub fn get_moment(table: &Table, feature: usize, moment: usize) -> Option<MomentStatistics> {
    let get_stored_cell =
        |index: usize| Some(table.get_cell(index)).filter(|cell| cell[0] >= crate::MIN_STORED_COUNT);
    let all = get_stored_cell(feature)?;
    let (count, sum) = (all[0], all[1 + moment]);
    let (segment_count, scatter) = get_stored_cell(CLOSED + feature)
        .map_or((1.0, 0.0), |closed| (closed[0], (closed[1 + moment] - sum * sum / count).max(0.0)));
    Some(MomentStatistics { count, mean: sum / count, segment_count, scatter })
}

/// Reads a feature's count and the sums of its moments from a window.
pub fn get_window_cell(table: &Table, feature: usize) -> &[f32] {
    table.get_cell(OPEN + feature)
}
