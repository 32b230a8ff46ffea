//! The key encoder: a network maps each press to a vector, and people are compared by their mean vectors.
//!
//! Its inputs do not depend on the owner, so its errors differ from the comparer's. Its table is valid only
//! for the weights that filled it, and is learned again under new ones.

use super::baseline::Baseline;
use super::press_network::{HIDDEN, PressNetwork};
use super::timing::{CONTEXT, TIMINGS, Timing};
use crate::gesture::{Gesture, Press, Tempo};
use crate::sensor::layer::{Layer, Rows, dot, normalize, relu};
use crate::sensor::{Matcher, Sensor};
use crate::{Error, Modality, Population, Shape, Table};
use std::{cell::RefCell, sync::Arc};

/// Its name in profiles and in the population model.
pub const NAME: &str = "key-encoder";
/// The number of features of a press.
pub const INPUTS: usize = 2 * TIMINGS + 3 + CONTEXT;
/// The number of values that each press adds to a table.
pub const POOLED: usize = 128;
/// The width of the residual block that refines the embedding.
pub const RESIDUAL: usize = 128;
/// The length of the embedding of a person.
pub const EMBEDDING: usize = 64;
/// With fewer encoded presses in the profile, the sensor abstains.
const MIN_OWNER_PRESS_COUNT: f32 = 60.0;
/// Under more jitter, the embeddings of different people converge.
const MAX_JITTER_MS: f32 = 12.0;

/// The edition of the weights, and the press that they were applied to.
type CacheKey = Option<(u32, Press)>;

thread_local! {
    /// The outputs of the latest evaluation. A press is counted in the learning segment and
    /// then in the window of each variant, and the network runs only for the first of those.
    static LATEST: RefCell<(CacheKey, [f32; POOLED])> = const { RefCell::new((None, [0.0; POOLED])) };
}

/// Whether a press is encoded. An embedding would describe a degraded channel instead of the person, so the
/// comparer alone scores such input.
pub fn is_encodable(timing: &Timing) -> bool {
    timing.has_any_hold() && timing.jitter_ms <= MAX_JITTER_MS
}

/// The network's inputs for a press.
pub fn compute_inputs(baseline: &Baseline, timing: &Timing) -> [f32; INPUTS] {
    let (values, [has_hold, has_previous_hold, ..]) = (timing.values.to_array(), timing.known.to_array());
    let mut inputs = [0.0; INPUTS];
    inputs[..TIMINGS].copy_from_slice(&values[..TIMINGS]);
    inputs[TIMINGS..2 * TIMINGS].copy_from_slice(&baseline.compute_residual(timing).as_array()[..TIMINGS]);
    let saturate = |ms: f32, half_ms: f32| 4.0 * ms / (ms.abs() + half_ms);
    inputs[2 * TIMINGS..INPUTS - CONTEXT].copy_from_slice(&[
        (values[0] - values[1]) * has_hold * has_previous_hold * 1.5,
        saturate(timing.tempo.hold_ms - Tempo::USUAL.hold_ms, 60.0),
        saturate(timing.tempo.gap_ms - Tempo::USUAL.gap_ms, 110.0),
    ]);
    inputs[INPUTS - CONTEXT..].copy_from_slice(&timing.context);
    inputs
}

struct KeyEncoder {
    baseline: Baseline,
    edition: u32,
    press_network: PressNetwork<INPUTS, POOLED>,
    offset: Rows<POOLED>,
    projection: Layer<POOLED, EMBEDDING>,
    residual_input: Layer<EMBEDDING, RESIDUAL>,
    residual_output: Layer<RESIDUAL, EMBEDDING>,
}

pub(crate) fn build(name: &'static str, population: &Population) -> Result<Arc<dyn Sensor>, Error> {
    let input_weights = population.get_part(name, "input", INPUTS * HIDDEN)?;
    Ok(Arc::new(KeyEncoder {
        baseline: Baseline::load(population)?,
        edition: input_weights
            .iter()
            .fold(0, |hash: u32, weight| hash.wrapping_mul(31).wrapping_add(weight.to_bits())),
        press_network: PressNetwork::load(population, name, &input_weights)?,
        offset: Rows::load(population, name, "centre", 1)?,
        projection: Layer::load(population, name, "project")?,
        residual_input: Layer::load(population, name, "bend")?,
        residual_output: Layer::load(population, name, "unbend")?,
    }))
}

impl KeyEncoder {
    /// The unit vector for `table`, if at least `min_count` presses, and half of all its presses, were encoded.
    fn compute_embedding(&self, table: &Table, min_count: f32) -> Option<[f32; EMBEDDING]> {
        let (&press_count, sums) = table.get_cell(0).split_first()?;
        if press_count < min_count.max(table.sample_count / 2.0) {
            return None;
        }
        let mean = std::array::from_fn(|index| sums[index] / press_count + self.offset.get_row(0)[index]);
        let (mut embedding, mut residual) = ([0.0; EMBEDDING], [0.0; RESIDUAL]);
        self.projection.add_to(&mut embedding, &mean);
        self.residual_input.add_to(&mut residual, &embedding);
        relu(&mut residual);
        self.residual_output.add_to(&mut embedding, &residual);
        normalize(&mut embedding);
        Some(embedding)
    }
}

impl Sensor for KeyEncoder {
    fn get_shape(&self) -> Shape {
        Shape { edition: self.edition, ..Shape::new(Modality::Keys, 1, 1 + POOLED) }
    }

    fn count_gesture(&self, gesture: &Gesture, table: &mut Table) {
        let Gesture::Press(press) = gesture else { return };
        let Some(timing) = Timing::from_press(press).filter(is_encodable) else { return };
        let cache_key = Some((self.edition, **press));
        LATEST.with_borrow_mut(|(latest_key, outputs)| {
            if std::mem::replace(latest_key, cache_key) != cache_key {
                let (network, inputs) = (&self.press_network, compute_inputs(&self.baseline, &timing));
                *outputs = network.compute_outputs(&timing, &network.get_key_bias(&timing), &inputs);
            }
            table.record_sample(0, outputs);
        });
    }

    fn create_matcher(self: Arc<Self>, owner: &Table) -> Box<dyn Matcher> {
        let owner_embedding = self.compute_embedding(owner, MIN_OWNER_PRESS_COUNT);
        Box::new(EmbeddingMatcher { encoder: self, owner_embedding })
    }
}

struct EmbeddingMatcher {
    encoder: Arc<KeyEncoder>,
    owner_embedding: Option<[f32; EMBEDDING]>,
}

impl Matcher for EmbeddingMatcher {
    /// The cosine between the two embeddings, which fusion converts to a likelihood ratio.
    fn score_window(&self, window: &Table) -> Option<f32> {
        Some(dot(self.owner_embedding.as_ref()?, &self.encoder.compute_embedding(window, 1.0)?))
    }
}
