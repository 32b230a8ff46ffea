//! The key comparer: a small network compares each press with the owner's table of timings.
//!
//! Its outputs are summed over the window, and a second network converts the sums to a log-likelihood ratio.

mod inputs;
mod statistics;
mod table;

pub use inputs::{DIGRAPH_INPUTS, PRESS_INPUTS, Prediction, SUMMARY_INPUTS, compute_summary_inputs};
pub use statistics::OwnerStatistics;
pub use table::{SHAPE, close_segment, count_press};

use super::baseline::{Baseline, DIGRAPHS};
use super::press_network::{HIDDEN, PressNetwork};
use super::timing::{GAP, Timing};
use crate::gesture::Gesture;
use crate::sensor::layer::{Layer, Rows, dot, relu};
use crate::sensor::{Matcher, Sensor};
use crate::{Error, Modality, Population, Shape, Table};
use std::sync::{Arc, OnceLock};
use wide::f32x8;

/// Its name in profiles and in the population model.
pub const NAME: &str = "key-comparer";
/// The number of inputs of the first layer: the press inputs, then the digraph inputs.
pub const INPUTS: usize = PRESS_INPUTS + DIGRAPH_INPUTS;
/// The number of values that each press adds to the window.
pub const POOLED: usize = 32;
/// The width of the layer that reads the sums.
pub const HEAD: usize = 64;

/// The divisor of the sums over `press_count` presses. It shrinks short windows toward no evidence.
pub fn get_pooling_divisor(press_count: f32) -> f32 {
    press_count + 8.0
}

/// The weight of the second output. It saturates, because a session's shift is common to all its presses.
pub fn get_length_gain(press_count: f32) -> f32 {
    4.0 * press_count / (press_count + 96.0)
}

/// Loads the [`INPUTS`] rows of the first layer.
///
/// A model of release 0.1.0 has 92 rows in another order. The inputs that it lacks get weights of 0.
pub fn load_input_weights(population: &Population) -> Result<Vec<f32>, Error> {
    population.get_part(NAME, "input", INPUTS * HIDDEN).or_else(|_| {
        let stored = population.get_part(NAME, "input", 92 * HIDDEN)?;
        let mut weights = vec![0.0; INPUTS * HIDDEN];
        for (source, target, count) in [(0, 0, 25), (60, 25, 20), (90, 45, 2), (25, 50, 35), (80, 85, 10)] {
            weights[target * HIDDEN..][..count * HIDDEN]
                .copy_from_slice(&stored[source * HIDDEN..][..count * HIDDEN]);
        }
        Ok(weights)
    })
}

struct KeyComparer {
    baseline: Baseline,
    digraph_input: Layer<DIGRAPH_INPUTS, HIDDEN>,
    press_network: PressNetwork<PRESS_INPUTS, POOLED>,
    head: Layer<POOLED, HEAD>,
    summary: Layer<SUMMARY_INPUTS, HEAD>,
    output: Rows<HEAD>,
}

pub(crate) fn build(name: &'static str, population: &Population) -> Result<Arc<dyn Sensor>, Error> {
    let input_weights = load_input_weights(population)?;
    let (press_weights, digraph_weights) = input_weights.split_at(PRESS_INPUTS * HIDDEN);
    Ok(Arc::new(KeyComparer {
        baseline: Baseline::load(population)?,
        digraph_input: Layer::from_rows(digraph_weights),
        press_network: PressNetwork::load(population, name, press_weights)?,
        head: Layer::load(population, name, "head")?,
        summary: Layer::load(population, name, "summary")?,
        output: Rows::load(population, name, "output", 2)?,
    }))
}

impl Sensor for KeyComparer {
    fn get_shape(&self) -> Shape {
        SHAPE
    }

    fn count_gesture(&self, gesture: &Gesture, table: &mut Table) {
        if let Gesture::Press(press) = gesture
            && let Some(timing) = Timing::from_press(press)
        {
            count_press(&self.baseline, &timing, table);
        }
    }

    fn close_segment(&self, table: &mut Table) {
        close_segment(table);
    }

    fn create_matcher(self: Arc<Self>, owner: &Table) -> Box<dyn Matcher> {
        Box::new(TimingMatcher {
            owner: OwnerStatistics::new(&self.baseline, owner),
            digraph_cache: (0..DIGRAPHS).map(|_| OnceLock::new()).collect(),
            comparer: self,
        })
    }

    fn get_personal_window(&self) -> Option<Shape> {
        Some(Shape::new(Modality::Keys, 1, 1 + POOLED))
    }
}

struct TimingMatcher {
    comparer: Arc<KeyComparer>,
    owner: OwnerStatistics,
    /// Filled on demand, so that a matcher is cheap to create.
    digraph_cache: Vec<OnceLock<Box<DigraphState>>>,
}

/// The part of the computation that is common to all presses with one digraph and one set of known timings.
struct DigraphState {
    known: f32x8,
    prediction: Prediction,
    first_bias: [f32; HIDDEN],
}

impl TimingMatcher {
    #[inline(never)]
    fn compute_digraph_state(&self, timing: &Timing) -> Box<DigraphState> {
        let (prediction, inputs) = Prediction::new(&self.comparer.baseline, &self.owner, timing);
        let mut first_bias = self.comparer.press_network.get_key_bias(timing);
        self.comparer.digraph_input.add_to(&mut first_bias, &inputs);
        Box::new(DigraphState { known: timing.known, prediction, first_bias })
    }
}

impl Matcher for TimingMatcher {
    fn observe_press(&self, timing: &Timing, window: &mut Table) {
        let timing = &self.owner.mask_missing_timings(*timing);
        // A press after a pause is untypical of its digraph, and must not occupy the cache entry.
        let is_cacheable = timing.known.as_array()[GAP] > 0.0;
        let entry = is_cacheable.then(|| &self.digraph_cache[timing.get_digraph()]);
        let state = match entry.map(|entry| entry.get_or_init(|| self.compute_digraph_state(timing))) {
            Some(cached) if cached.known == timing.known => cached,
            _ => &self.compute_digraph_state(timing),
        };
        let inputs = state.prediction.compute_press_inputs(&self.owner, timing);
        window.record_sample(
            0,
            &self.comparer.press_network.compute_outputs(timing, &state.first_bias, &inputs),
        );
    }

    fn score_window(&self, window: &Table) -> Option<f32> {
        let (&press_count, sums) = window.get_cell(0).split_first()?;
        if press_count == 0.0 || self.owner.is_empty() {
            return None;
        }
        let (comparer, divisor) = (&*self.comparer, get_pooling_divisor(press_count));
        let mut head = [0.0; HEAD];
        comparer.head.add_to(&mut head, &std::array::from_fn(|index| sums[index] / divisor));
        comparer.summary.add_to(&mut head, &compute_summary_inputs(&self.owner, press_count));
        relu(&mut head);
        let [constant, growing] = [0, 1].map(|row| dot(&head, comparer.output.get_row(row)));
        Some(constant + growing * get_length_gain(press_count))
    }
}
