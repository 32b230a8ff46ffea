//! The population's histograms, with which Fridman's sensors compare the owner's.

use stillyou::papers::fridman::histogram::{BINS, METRICS};
use stillyou::papers::gesture::{PauseRule, create_parser};
use stillyou::{Event, Modality, Numbers, Population};

/// Fits one modality's histograms. Each person weighs the same, however long their recording.
pub fn fit_histograms(
    modality: Modality,
    people: impl Iterator<Item = Vec<Event>>,
    population: &mut Population,
) {
    let metrics: Vec<_> = METRICS.iter().filter(|metric| metric.modality == modality).collect();
    // No bin may be impossible.
    let mut shares = vec![[0.01; BINS]; metrics.len()];
    for events in people {
        let mut counts = vec![[0.0; BINS]; metrics.len()];
        create_parser(PauseRule::default()).read(events, &mut |gesture| {
            for (metric, counts) in metrics.iter().zip(&mut counts) {
                metric.find_bin(gesture).into_iter().for_each(|bin| counts[bin] += 1.0);
            }
        });
        for (shares, counts) in shares.iter_mut().zip(counts) {
            let total = counts.iter().sum::<f32>().max(10.0);
            shares.iter_mut().zip(counts).for_each(|(share, count)| *share += count / total);
        }
    }
    for (metric, shares) in metrics.iter().zip(shares) {
        let total: f32 = shares.iter().sum();
        population.set(metric.name, "background", Numbers::Exact(shares.map(|share| share / total).to_vec()));
    }
}
