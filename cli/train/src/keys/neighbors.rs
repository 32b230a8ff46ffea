//! Finds typists of similar style, whatever their speeds and keyboards. They are the hard negatives in training.

use super::sequence::Typist;
use ndarray::{Array1, Array2, Axis};
use stillyou::sensor::keys::baseline::Baseline;
use stillyou::sensor::keys::press_network::KEY_ROWS;
use stillyou::sensor::keys::timing::TIMINGS;

const NEIGHBOR_COUNT: usize = 60;
/// The number of pseudo-observations that shrink a key's offset toward 0.
const PRIOR_COUNT: f32 = 15.0;
/// The weight of each timing's overall level, relative to the offsets of single keys.
const LEVEL_WEIGHT: f32 = 0.6;
/// The number of typists whose similarities to all others are in memory at once.
const CHUNK_SIZE: usize = 256;

/// For each typist, the indices of the others with the most similar styles.
pub fn find_neighbors(typists: &[Typist], baseline: &Baseline) -> Vec<Vec<usize>> {
    let mut styles = Array2::zeros((typists.len(), (KEY_ROWS + 1) * TIMINGS));
    for (mut row, typist) in styles.rows_mut().into_iter().zip(typists) {
        row.assign(&compute_style(typist, baseline));
    }
    let mut neighbors = Vec::new();
    for chunk in styles.axis_chunks_iter(Axis(0), CHUNK_SIZE) {
        for similarities in chunk.dot(&styles.t()).rows() {
            let mut others: Vec<usize> =
                (0..typists.len()).filter(|&other| other != neighbors.len()).collect();
            others.sort_unstable_by(|&a, &b| similarities[b].total_cmp(&similarities[a]));
            neighbors.push(others[..NEIGHBOR_COUNT.min(others.len())].to_vec());
        }
    }
    neighbors
}

/// A unit vector of each key's offset from the typist's own level, and of that level's from the population's.
fn compute_style(typist: &Typist, baseline: &Baseline) -> Array1<f32> {
    let [mut counts, mut sums] = [(); 2].map(|()| Array2::<f32>::zeros((KEY_ROWS, TIMINGS)));
    for timing in typist.sequence.iter_timings() {
        let (known, residual) = (timing.known.to_array(), baseline.compute_residual(&timing).to_array());
        for row in timing.get_key_rows() {
            for index in 0..TIMINGS {
                counts[[row, index]] += known[index];
                sums[[row, index]] += residual[index];
            }
        }
    }
    let level = sums.sum_axis(Axis(0)) / (counts.sum_axis(Axis(0)) + 1.0);
    // Rare keys get less weight, as they do in a window.
    let offsets = (sums - &counts * &level) / (&counts + PRIOR_COUNT)
        * (&counts / 300.0).mapv(|frequency| frequency.min(1.0).sqrt());
    let style: Array1<f32> = offsets.into_iter().chain(level * LEVEL_WEIGHT).collect();
    &style / (style.dot(&style).sqrt() + 1e-6)
}
