//! The named weights of one sensor's network: their training loop, quantization, import and export.

use crate::{muon::Muon, rng::SeededRng, tensor::create_matrix};
use anyhow::{Result, ensure};
use candle_core::{Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use indicatif::ProgressBar;
use stillyou::{Numbers, Population};

/// The share of the steps in which the learning rate rises from 0.
const WARM_UP_SHARE: f64 = 0.04;

/// The weights of one sensor's network.
pub struct Weights {
    sensor: &'static str,
    rng: SeededRng,
    parts: Vec<Part>,
}

struct Part {
    name: &'static str,
    var: Var,
    /// Muon updates the layers, and Adam all other parts.
    is_layer: bool,
    /// Without one, the part is stored at 8 bits a weight.
    quantization: Option<Quantization>,
}

/// How coarsely a part is stored.
#[derive(Clone, Copy)]
pub struct Quantization {
    /// The step, as a multiple of the part's root mean square.
    pub relative_step: f32,
    /// Weights are clipped to this many steps. Limits of 1, 2 and 7 pack five, three and two weights in a byte.
    pub max_units: i8,
}

/// The length and the hyperparameters of a training run.
pub struct Schedule {
    pub step_count: usize,
    pub peak_adam_rate: f64,
    pub peak_muon_rate: f64,
    pub weight_decay: f64,
    /// The share of the steps, at the end, that are quantization-aware.
    pub quantized_share: f64,
}

impl Weights {
    pub fn new(sensor: &'static str, seed: u64) -> Self {
        Self { sensor, rng: SeededRng::new(seed, sensor, 0), parts: Vec::new() }
    }

    /// Adds a matrix with normally distributed weights.
    pub fn add_matrix(&mut self, name: &'static str, shape: [usize; 2], deviation: f32) -> Result<Tensor> {
        let values = (0..shape[0] * shape[1]).map(|_| self.rng.draw_normal(deviation)).collect();
        self.add_part(name, &create_matrix(values, shape[1])?)
    }

    /// Adds a linear layer, initialized to preserve the variance of its inputs.
    pub fn add_layer(
        &mut self,
        name: &'static str,
        input_count: usize,
        output_count: usize,
    ) -> Result<Tensor> {
        let layer = self.add_matrix(name, [input_count, output_count], (1.0 / input_count as f32).sqrt())?;
        self.parts.last_mut().into_iter().for_each(|part| part.is_layer = true);
        Ok(layer)
    }

    /// Adds a row of `length` times `value`.
    pub fn add_row(&mut self, name: &'static str, length: usize, value: f32) -> Result<Tensor> {
        self.add_part(name, &create_matrix(vec![value; length], length)?)
    }

    fn add_part(&mut self, name: &'static str, values: &Tensor) -> Result<Tensor> {
        let var = Var::from_tensor(values)?;
        self.parts.push(Part { name, var: var.clone(), is_layer: false, quantization: None });
        Ok(var.into_inner())
    }

    /// Sets the quantization of the parts called `names`.
    pub fn set_quantization(&mut self, names: &[&str], quantization: Quantization) {
        for part in self.parts.iter_mut().filter(|part| names.contains(&part.name)) {
            part.quantization = Some(quantization);
        }
    }

    /// Replaces every part with its values in `population`.
    pub fn import_parts(&self, population: &Population) -> Result<()> {
        let import = |part: &Part| {
            part.set_values(population.get_part(self.sensor, part.name, part.var.elem_count())?)
        };
        self.parts.iter().try_for_each(import)
    }

    /// Quantizes every part, in the network too, and stores it in `population`.
    pub fn export_parts(&self, population: &mut Population) -> Result<()> {
        for part in &self.parts {
            population.set(self.sensor, part.name, part.quantize_in_place()?.0);
        }
        Ok(())
    }

    /// Minimizes `compute_loss`, which gets the index of the step. The learning rate warms up, then decays to 0.
    pub fn minimize_loss(
        &self,
        schedule: &Schedule,
        bar: &ProgressBar,
        mut compute_loss: impl FnMut(usize) -> Result<Tensor>,
    ) -> Result<()> {
        let (layers, others): (Vec<&Part>, _) = self.parts.iter().partition(|part| part.is_layer);
        let mut muons = layers.iter().map(|part| Muon::new(&part.var)).collect::<Result<Vec<_>>>()?;
        let params =
            ParamsAdamW { beta2: 0.99, weight_decay: schedule.weight_decay, ..ParamsAdamW::default() };
        let mut adam = AdamW::new(others.iter().map(|part| part.var.clone()).collect(), params)?;
        for step in 0..schedule.step_count {
            let progress = (step as f64 + 0.5) / schedule.step_count as f64;
            let rate_factor = (progress / WARM_UP_SHARE).min((1.0 - progress) / (1.0 - WARM_UP_SHARE));
            adam.set_learning_rate(schedule.peak_adam_rate * rate_factor);

            // A straight-through estimator: the gradient at the quantized weights updates the exact ones.
            let mut exact_values = Vec::new();
            if progress > 1.0 - schedule.quantized_share {
                for part in &self.parts {
                    exact_values.push(part.quantize_in_place()?.1);
                }
            }
            let loss = compute_loss(step)?;
            ensure!(
                loss.to_scalar::<f32>()?.is_finite(),
                "training the {} diverged; try another seed",
                self.sensor
            );
            let gradients = loss.backward()?;
            self.parts.iter().zip(exact_values).try_for_each(|(part, values)| part.set_values(values))?;

            adam.step(&gradients)?;
            let decay = adam.learning_rate() * schedule.weight_decay;
            for muon in &mut muons {
                muon.apply_step(&gradients, schedule.peak_muon_rate * rate_factor, decay)?;
            }
            bar.inc(1);
        }
        Ok(())
    }
}

impl Part {
    fn set_values(&self, values: Vec<f32>) -> Result<()> {
        Ok(self.var.set(&create_matrix(values, self.var.dim(1)?)?)?)
    }

    /// Returns the quantized weights, and the exact ones that they replace.
    fn quantize_in_place(&self) -> Result<(Numbers, Vec<f32>)> {
        let values = self.var.flatten_all()?.to_vec1::<f32>()?;
        let numbers = match self.quantization {
            Some(Quantization { relative_step, max_units }) => {
                let mean_square = values.iter().map(|value| value * value).sum::<f32>() / values.len() as f32;
                let (step, limit) =
                    (mean_square.sqrt() * relative_step + f32::MIN_POSITIVE, f32::from(max_units));
                let quantize =
                    |value: &f32| ((value / step).clamp(-limit, limit) + 0.5_f32.copysign(*value)) as i8;
                Numbers::Rounded { step, units: values.iter().map(quantize).collect() }
            }
            None => Numbers::round_values(&values, 0.0),
        };
        self.set_values(numbers.to_vec())?;
        Ok((numbers, values))
    }
}
