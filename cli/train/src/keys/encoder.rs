//! Trains the key encoder to identify the typist of a window among all the training people.

use super::channel::Recording;
use super::copying::DigitSubstitution;
use super::press_network::{PressBatch, PressNetwork};
use super::sequence::{KeySequence, Typist, draw_slice};
use super::variation::SessionVariation;
use crate::rng::SeededRng;
use crate::tensor::normalize_rows;
use crate::weights::{Quantization, Schedule, Weights};
use anyhow::Result;
use candle_core::{Device, Tensor};
use indicatif::ProgressBar;
use ndarray::{Array1, Array2, ArrayView1};
use stillyou::sensor::keys::baseline::Baseline;
use stillyou::sensor::keys::encoder::{self as engine, EMBEDDING, INPUTS, POOLED, RESIDUAL};

const PRESSES_PER_STEP: usize = 5_120;
/// The length of the window that a prototype starts from.
const PROTOTYPE_LENGTH: usize = 512;
/// A prototype is the moving average of about this many presses.
const PROTOTYPE_MEMORY: f32 = 700.0;

pub struct Encoder {
    pub weights: Weights,
    press_network: PressNetwork,
    offset: Tensor,
    projection: Tensor,
    residual_input: Tensor,
    residual_output: Tensor,
}

impl Encoder {
    /// A network with random weights.
    pub fn new(seed: u64) -> Result<Self> {
        let mut weights = Weights::new(engine::NAME, seed);
        let press_network = PressNetwork::new(&mut weights, [INPUTS, POOLED], 0.25, 0.5)?;
        let offset = weights.add_row("centre", POOLED, -0.2)?;
        let projection = weights.add_layer("project", POOLED, EMBEDDING)?;
        let residual_input = weights.add_layer("bend", EMBEDDING, RESIDUAL)?;
        let residual_output = weights.add_layer("unbend", RESIDUAL, EMBEDDING)?;
        weights.set_quantization(&["input"], Quantization { relative_step: 0.42, max_units: 7 });
        weights.set_quantization(
            &["keys", "hidden", "gates", "project"],
            Quantization { relative_step: 1.0, max_units: 2 },
        );
        weights.set_quantization(&["bend", "unbend"], Quantization { relative_step: 1.4, max_units: 1 });
        Ok(Self { weights, press_network, offset, projection, residual_input, residual_output })
    }

    /// The unit vector of each window, from `length` of its presses, which are repeated if they are fewer.
    pub fn compute_embeddings(
        &self,
        baseline: &Baseline,
        windows: &[Recording],
        length: usize,
    ) -> Result<Tensor> {
        let (mut presses, mut timings) = (PressBatch::default(), Vec::new());
        for window in windows {
            timings.clear();
            window.visit_timings(|timing| timings.push(timing));
            if timings.iter().any(engine::is_encodable) {
                timings.retain(engine::is_encodable);
            }
            for timing in timings.iter().cycle().take(length) {
                presses.push_press(timing, &[&engine::compute_inputs(baseline, timing)]);
            }
        }
        let means = (self.press_network.compute_sums(presses, length)? / length as f64)?;
        let projected = means.broadcast_add(&self.offset)?.matmul(&self.projection)?;
        normalize_rows(
            &(projected.matmul(&self.residual_input)?.relu()?.matmul(&self.residual_output)? + projected)?,
        )
    }

    pub fn fit_weights(
        &self,
        typists: &[Typist],
        baseline: &Baseline,
        step_count: usize,
        seed: u64,
        bar: &ProgressBar,
    ) -> Result<()> {
        let (mut prototypes, rng) =
            (Prototypes::new(typists.len()), &mut SeededRng::new(seed, "prototypes", 0));
        for (index, typist) in typists.iter().enumerate() {
            let window = KeySequence(draw_slice(&typist.sequence.0, PROTOTYPE_LENGTH, rng).to_vec());
            let embedding = self
                .compute_embeddings(baseline, &[Recording::Presses(window)], PROTOTYPE_LENGTH)?
                .flatten_all()?;
            prototypes.update(index, &embedding.to_vec1()?, 1.0);
        }
        let schedule = Schedule {
            step_count,
            peak_adam_rate: 0.015,
            peak_muon_rate: 0.00084,
            weight_decay: 0.025,
            quantized_share: 0.6,
        };
        self.weights.minimize_loss(&schedule, bar, |step| {
            let rng = &mut SeededRng::new(seed, "encoder step", step);
            let length = *rng.draw_item(&[32, 40, 64, 80, 128]);
            let labels: Vec<usize> =
                (0..PRESSES_PER_STEP / length).map(|_| rng.draw_index(typists.len())).collect();
            let windows: Vec<_> = labels
                .iter()
                .map(|&label| Recording::Presses(draw_window(&typists[label], length, rng)))
                .collect();
            let embeddings = self.compute_embeddings(baseline, &windows, length)?;

            let values =
                Array2::from_shape_vec((labels.len(), EMBEDDING), embeddings.flatten_all()?.to_vec1()?)?;
            let gradient = prototypes.compute_gradient(&values, &labels);
            for (embedding, &label) in values.rows().into_iter().zip(&labels) {
                prototypes.update(label, &embedding.to_vec(), length as f32 / PROTOTYPE_MEMORY);
            }
            // This surrogate has the gradient of the softmax loss, without its large tensors in the graph.
            Ok((embeddings * Tensor::from_iter(gradient, &Device::Cpu)?.reshape(values.dim())?)?.sum_all()?)
        })
    }
}

/// A unit vector for each person: the moving average of their embeddings, as a profile would hold it.
struct Prototypes(Array2<f32>);

impl Prototypes {
    /// The factor on cosines before the softmax.
    const SCALE: f32 = 18.0;
    /// How much the cosine of the correct person must exceed the others.
    const MARGIN: f32 = 0.1;
    /// A person whose logit is this far below the largest has a negligible probability.
    const MIN_LOGIT: f32 = -7.0;

    fn new(person_count: usize) -> Self {
        Self(Array2::zeros((person_count, EMBEDDING)))
    }

    fn update(&mut self, person: usize, embedding: &[f32], weight: f32) {
        let mut prototype = self.0.row_mut(person);
        prototype *= 1.0 - weight;
        prototype.scaled_add(weight, &ArrayView1::from(embedding));
        prototype /= (prototype.dot(&prototype) + 1e-6).sqrt();
    }

    /// The gradient of the mean additive-margin softmax loss with respect to `embeddings`.
    fn compute_gradient(&self, embeddings: &Array2<f32>, labels: &[usize]) -> Array2<f32> {
        let (mut cosines, mut gradient) = (embeddings.dot(&self.0.t()), Array2::zeros(embeddings.dim()));
        for ((mut cosines, mut gradient), &label) in
            cosines.rows_mut().into_iter().zip(gradient.rows_mut()).zip(labels)
        {
            cosines[label] -= Self::MARGIN;
            let max_cosine = cosines.fold(-2.0, |max, &cosine| if cosine > max { cosine } else { max });
            let (mut expected_prototype, mut total) = (Array1::zeros(EMBEDDING), 0.0);
            for (person, cosine) in cosines.iter().enumerate() {
                let logit = Self::SCALE * (cosine - max_cosine);
                if logit > Self::MIN_LOGIT {
                    expected_prototype.scaled_add(logit.exp(), &self.0.row(person));
                    total += logit.exp();
                }
            }
            gradient.assign(
                &((expected_prototype / total - self.0.row(label)) * (Self::SCALE / labels.len() as f32)),
            );
        }
        gradient
    }
}

/// Some of a person's typing on a random clock, keyboard and day, sometimes as a copy task or with numbers.
fn draw_window(typist: &Typist, length: usize, rng: &mut SeededRng) -> KeySequence {
    let magnitude = SessionVariation::draw_shift_magnitude(0.6, 2.45, rng);
    let mut variation = SessionVariation::IDENTITY.draw_clock(rng).draw_day_shift(magnitude, rng);
    variation.hold_factor *= rng.draw_log_normal(0.03);
    if rng.draw_bool(0.3) {
        variation = variation.draw_keyboard(0.12, rng);
    }
    if rng.draw_bool(0.15) {
        variation = variation.draw_copy_task(rng);
    }
    let keys = draw_slice(&typist.sequence.0, length, rng);
    if rng.draw_bool(0.06) {
        return variation
            .apply(&DigitSubstitution::draw(0.1..0.8, rng).apply(KeySequence(keys.to_vec()), rng).0, rng);
    }
    variation.apply(keys, rng)
}
