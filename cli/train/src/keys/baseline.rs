//! Fits the population's mean timings, and the variance components about them.

use super::sequence::Typist;
use anyhow::Result;
use stillyou::sensor::keys::baseline::{
    Baseline, DIGRAPHS, FIRST_DIGRAPH_GROUP, GROUPS, MEANS_PART, NAME, OFFSETS_PART,
};
use stillyou::sensor::keys::timing::{CLASSES, TIMINGS};
use stillyou::simulate::{PART, SIMULATED_TIMINGS, Variation};
use stillyou::{Numbers, Population};

/// The number of pseudo-observations that shrink a group's mean toward its prior.
const PRIOR_COUNT: f32 = 60.0;
/// A digraph with a smaller share of all presses gets no offsets, which keeps the model small.
const MIN_DIGRAPH_SHARE: f32 = 2e-4;
/// The variance components are stable well before this many typists.
const VARIATION_TYPIST_COUNT: usize = 500;
const MEAN_STEP: f32 = 0.05;
const OFFSET_STEP: f32 = 0.1;

#[derive(Clone, Copy, Default)]
struct WeightedSum {
    count: f32,
    total: f32,
}

impl WeightedSum {
    fn add(&mut self, weight: f32, value: f32) {
        (self.count, self.total) = (self.count + weight, self.total + weight * value);
    }

    fn estimate_mean(self, prior_mean: f32, prior_count: f32) -> f32 {
        (self.total + prior_mean * prior_count) / (self.count + prior_count)
    }
}

/// Fits both, and stores them in `population`.
pub fn fit_baseline(typists: &[Typist], population: &mut Population) -> Result<Baseline> {
    let grouping = Baseline::new(Vec::new());
    let (mut sums, mut press_count) = (vec![[WeightedSum::default(); TIMINGS]; GROUPS], 0_usize);
    for timing in typists.iter().flat_map(|typist| typist.sequence.iter_timings()) {
        press_count += 1;
        for group in grouping.get_groups(timing.get_digraph()) {
            for (index, sum) in sums[group].iter_mut().enumerate() {
                sum.add(timing.known.as_array()[index], timing.values.as_array()[index]);
            }
        }
    }
    let (wide_sums, digraph_sums) = sums.as_flattened().split_at(FIRST_DIGRAPH_GROUP * TIMINGS);
    let estimate_mean = |(index, sum): (usize, &WeightedSum)| {
        sum.estimate_mean(sums[0][index % TIMINGS].estimate_mean(0.0, 1.0), PRIOR_COUNT)
    };
    let means = Numbers::round_values(
        &wide_sums.iter().enumerate().map(estimate_mean).collect::<Vec<_>>(),
        MEAN_STEP,
    );
    let priors = Baseline::new(means.to_vec());
    let estimate_offset = |(index, sum): (usize, &WeightedSum)| {
        let prior_mean = priors.get_prior_mean(index / TIMINGS, index % TIMINGS);
        let is_common = sum.count >= MIN_DIGRAPH_SHARE * press_count as f32;
        if is_common { sum.estimate_mean(prior_mean, PRIOR_COUNT) - prior_mean } else { 0.0 }
    };
    let offsets: Vec<f32> = digraph_sums.iter().enumerate().map(estimate_offset).collect();
    population.set(NAME, MEANS_PART, means);
    population.set(NAME, OFFSETS_PART, Numbers::round_values(&offsets, OFFSET_STEP));

    let baseline = Baseline::load(population)?;
    let variations =
        SIMULATED_TIMINGS.map(|timing_index| estimate_variation(typists, &baseline, timing_index));
    population.set(PART.0, PART.1, Numbers::Exact(variations.concat()));
    Ok(baseline)
}

/// Splits a timing's variance by what two presses share: the person, the key, the digraph, or everything.
fn estimate_variation(typists: &[Typist], baseline: &Baseline, timing_index: usize) -> Variation {
    let mut products = [WeightedSum::default(); 4];
    for typist in typists.iter().take(VARIATION_TYPIST_COUNT) {
        let mut typist_products = [WeightedSum::default(); 4];
        let mut latest_residuals = vec![None; 1 + CLASSES + DIGRAPHS];
        let letters = typist.sequence.iter_timings().filter(|timing| timing.keys[0] < 26);
        for timing in letters.filter(|timing| timing.known.as_array()[timing_index] > 0.0) {
            let residual = baseline.compute_residual(&timing).as_array()[timing_index];
            for (level, slot) in
                [0, 1 + timing.keys[0], 1 + CLASSES + timing.get_digraph()].into_iter().enumerate()
            {
                if let Some(earlier_residual) = latest_residuals[slot].replace(residual) {
                    typist_products[level].add(1.0, earlier_residual * residual);
                }
            }
            typist_products[3].add(1.0, residual * residual);
        }
        products
            .iter_mut()
            .zip(typist_products)
            .for_each(|(all, own)| all.add(1.0, own.estimate_mean(0.0, 1.0)));
    }
    let covariances = products.map(|sum| sum.estimate_mean(0.0, 0.0));
    std::array::from_fn(|level| {
        (covariances[level] - if level == 0 { 0.0 } else { covariances[level - 1] }).max(0.0).sqrt()
    })
}
