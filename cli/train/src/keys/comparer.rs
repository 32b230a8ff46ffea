//! Trains the key comparer on owners' and intruders' windows.

use super::channel::{Channel, Recording};
use super::episode::{AugmentationRates, TypistPool};
use super::press_network::{PressBatch, PressNetwork};
use crate::rng::SeededRng;
use crate::tensor::{compute_logistic_loss, create_matrix, sum_row_groups};
use crate::weights::{Quantization, Schedule, Weights};
use anyhow::Result;
use candle_core::Tensor;
use indicatif::ProgressBar;
use stillyou::sensor::keys::baseline::Baseline;
use stillyou::sensor::keys::comparer::{
    self as engine, HEAD, INPUTS, OwnerStatistics, POOLED, Prediction, SUMMARY_INPUTS,
};
use stillyou::{Numbers, Population, Table};

const PRESSES_PER_STEP: usize = 4_608;
/// Each window is also scored in parts, at two levels, each this many times shorter than the one above.
const SPLIT_FACTOR: usize = 4;
/// How far a score must be on the correct side of 0. Calibration removes its effect on the scale.
const MARGIN: f32 = 1.0;
/// The number of extra presses before a window, in which the parser's estimate of a channel settles.
const WARM_UP_LENGTH: usize = 32;

pub struct Comparer {
    pub weights: Weights,
    press_network: PressNetwork,
    head: Tensor,
    summary: Tensor,
    output: Tensor,
}

/// Windows of one length, each with the owner that it is scored against.
#[derive(Default)]
pub struct Batch {
    owners: Vec<OwnerStatistics>,
    /// For each window: its index in `owners`, and whether that owner typed it.
    windows: Vec<(usize, bool)>,
    presses: PressBatch,
}

impl Batch {
    /// Enrolls the owner of the windows that are added next, in segments of `segment_length` presses.
    pub fn enroll_owner(&mut self, baseline: &Baseline, enrollment: &[Recording], segment_length: usize) {
        let (mut table, mut press_count) = (Table::new(engine::SHAPE), 0);
        for recording in enrollment {
            recording.visit_timings(|timing| {
                engine::count_press(baseline, &timing, &mut table);
                press_count += 1;
                if press_count == segment_length {
                    engine::close_segment(&mut table);
                    press_count = 0;
                }
            });
        }
        engine::close_segment(&mut table);
        self.owners.push(OwnerStatistics::new(baseline, &table));
    }

    /// Adds the last `length` presses of `recording` as a window, repeating them if they are fewer.
    pub fn add_window(&mut self, baseline: &Baseline, recording: &Recording, length: usize, is_owner: bool) {
        let owner_index = self.owners.len() - 1;
        let (owner, mut timings) = (&self.owners[owner_index], Vec::with_capacity(length + WARM_UP_LENGTH));
        recording.visit_timings(|timing| timings.push(owner.mask_missing_timings(timing)));
        for timing in timings[timings.len().saturating_sub(length)..].iter().cycle().take(length) {
            let (prediction, digraph_inputs) = Prediction::new(baseline, owner, timing);
            self.presses
                .push_press(timing, &[&prediction.compute_press_inputs(owner, timing), &digraph_inputs]);
        }
        if !timings.is_empty() {
            self.windows.push((owner_index, is_owner));
        }
    }
}

impl Comparer {
    /// A network with random weights.
    pub fn new(seed: u64) -> Result<Self> {
        let mut weights = Weights::new(engine::NAME, seed);
        let press_network = PressNetwork::new(&mut weights, [INPUTS, POOLED], 0.1, 0.05)?;
        let head = weights.add_layer("head", POOLED, HEAD)?;
        let summary = weights.add_matrix("summary", [SUMMARY_INPUTS, HEAD], 0.1)?;
        let output = weights.add_matrix("output", [2, HEAD], 0.05)?;
        weights.set_quantization(
            &["input", "hidden", "head", "summary"],
            Quantization { relative_step: 0.42, max_units: 7 },
        );
        weights.set_quantization(&["keys", "gates"], Quantization { relative_step: 0.6, max_units: 7 });
        Ok(Self { weights, press_network, head, summary, output })
    }

    /// Continues from the weights in `population`.
    pub fn import_weights(&self, population: &Population) -> Result<()> {
        let mut population = population.clone();
        population.set(engine::NAME, "input", Numbers::Exact(engine::load_input_weights(&population)?));
        self.weights.import_parts(&population)
    }

    /// The sums of the press network's outputs over each `length` consecutive presses. Empties `batch.presses`.
    pub fn compute_sums(&self, batch: &mut Batch, length: usize) -> Result<Tensor> {
        Ok(self.press_network.compute_sums(std::mem::take(&mut batch.presses), length)?)
    }

    /// The log-likelihood ratio for each row of `sums`, which are over `length` presses.
    pub fn compute_scores(&self, batch: &Batch, sums: &Tensor, length: usize) -> Result<Tensor> {
        let (length, part_count) = (length as f32, sums.dim(0)? / batch.windows.len());
        let summaries = batch.windows.iter().map(|&(owner_index, _)| {
            engine::compute_summary_inputs(&batch.owners[owner_index], length).repeat(part_count)
        });
        let summaries = create_matrix(summaries.collect::<Vec<_>>().concat(), SUMMARY_INPUTS)?;
        let means = (sums / f64::from(engine::get_pooling_divisor(length)))?;
        let head = (means.matmul(&self.head)? + summaries.matmul(&self.summary)?)?.relu()?;
        let output = create_matrix(vec![1.0, engine::get_length_gain(length)], 2)?.matmul(&self.output)?;
        Ok(head.matmul(&output.reshape((HEAD, 1))?)?)
    }

    pub fn fit_weights(
        &self,
        typist_pool: &TypistPool,
        baseline: &Baseline,
        step_count: usize,
        seed: u64,
        bar: &ProgressBar,
    ) -> Result<()> {
        let schedule = Schedule {
            step_count,
            peak_adam_rate: 0.003,
            peak_muon_rate: 0.00132,
            weight_decay: 0.01,
            quantized_share: 0.15,
        };
        self.weights.minimize_loss(&schedule, bar, |step| {
            let (mut batch, length) =
                draw_batch(typist_pool, baseline, &mut SeededRng::new(seed, "comparer step", step));
            let mut part_length = length / SPLIT_FACTOR.pow(2);
            let (mut sums, mut losses) = (self.compute_sums(&mut batch, part_length)?, Vec::new());
            for (part_count, loss_weight) in [(SPLIT_FACTOR.pow(2), 0.6), (SPLIT_FACTOR, 1.0), (1, 1.0)] {
                (sums, part_length) =
                    (sum_row_groups(&sums, length / part_count / part_length)?, length / part_count);
                let is_owner: Vec<bool> =
                    batch.windows.iter().flat_map(|&(_, is_owner)| [is_owner].repeat(part_count)).collect();
                let margins =
                    is_owner.iter().map(|&is_owner| if is_owner { MARGIN } else { -MARGIN }).collect();
                let scores = (self.compute_scores(&batch, &sums, part_length)? - create_matrix(margins, 1)?)?;
                losses.push((compute_logistic_loss(&scores, &is_owner)? * loss_weight)?);
            }
            Ok(Tensor::stack(&losses, 0)?.sum_all()?)
        })
    }
}

/// The batch of one training step, and the length of its windows.
fn draw_batch(typist_pool: &TypistPool, baseline: &Baseline, rng: &mut SeededRng) -> (Batch, usize) {
    let rates = AugmentationRates {
        day_shift: 0.4,
        copying: 0.28,
        form: 0.05,
        same_keyboard: 0.6,
        keyboard_offsets: 0.5,
        same_speed: 0.6,
        script: 0.03,
        degraded_channel: 0.12,
    };
    let (length, pair_count) =
        if rng.draw_bool(0.625) { (48, 6) } else { (*rng.draw_item(&[96, 128, 192]), 3) };
    let mut batch = Batch::default();
    for _ in 0..PRESSES_PER_STEP / (2 * pair_count * length) {
        let enrollment_lengths = if rng.draw_bool(0.5) { 700.0..1_400.0 } else { 200.0..4_000.0 };
        let lengths = [rng.draw_log_uniform(enrollment_lengths), length + 200];
        let episode =
            typist_pool.draw_episode(rng.draw_index(typist_pool.typists.len()), lengths, rates, rng);
        batch.enroll_owner(baseline, &episode.enrollment, rng.draw_log_uniform(100.0..300.0));
        for _ in 0..pair_count {
            let warm_up_rate = if episode.window_channel == Channel::Clean { 0.3 } else { 0.5 };
            let drawn_length = length + if rng.draw_bool(warm_up_rate) { WARM_UP_LENGTH } else { 0 };
            batch.add_window(baseline, &episode.draw_owner_window(drawn_length, rng), length, true);
            batch.add_window(baseline, &episode.draw_intruder_window(drawn_length, rng), length, false);
        }
    }
    (batch, length)
}
