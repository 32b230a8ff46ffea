//! Draws an owner's enrollment, and windows by the owner and by intruders to score against it.

use super::channel::{Channel, Recording};
use super::copying::{DigitSubstitution, Passage};
use super::neighbors::find_neighbors;
use super::sequence::{Key, KeySequence, Typist, draw_slice};
use super::variation::SessionVariation;
use crate::rng::SeededRng;
use std::ops::Range;
use stillyou::gesture::KeyTiming;
use stillyou::sensor::keys::baseline::Baseline;

/// The minimum number of presses between the enrollment and a window.
const SEPARATION: usize = 50;
/// With larger shifts from day to day, the comparer separates people less well within a day.
const MAX_SHIFT_MAGNITUDE: f32 = 1.5;

/// Typists, and for each the indices of the most similar others.
pub struct TypistPool<'a> {
    pub typists: &'a [Typist],
    neighbors: Vec<Vec<usize>>,
}

/// The probability of each augmentation.
#[derive(Clone, Copy)]
pub struct AugmentationRates {
    /// An owner's window is from another day.
    pub day_shift: f32,
    /// The enrollment is partly or wholly a copied text.
    pub copying: f32,
    /// Everybody types the same short text, often with numbers in it.
    pub form: f32,
    /// The intruder has the owner's level of holds, as on the same keyboard.
    pub same_keyboard: f32,
    /// Owner and intruder share offsets of single keys, which make both unlike the population.
    pub keyboard_offsets: f32,
    /// The intruder has the owner's speed, and usually a similar style.
    pub same_speed: f32,
    /// The intruder is a script.
    pub script: f32,
    /// The enrollment, the windows or both pass through a degraded [`Channel`].
    pub degraded_channel: f32,
}

/// One enrolled owner.
pub struct TrainingEpisode<'a> {
    pool: &'a TypistPool<'a>,
    owner_index: usize,
    rates: AugmentationRates,
    variation: SessionVariation,
    /// The owner's presses that remain for windows.
    remaining_keys: &'a [Key],
    form: Option<Form>,
    /// Owner and intruders share it, so that it says nothing about who types.
    pub window_channel: Channel,
    /// One recording for each session.
    pub enrollment: Vec<Recording>,
}

/// The text that everybody types in an episode at a form.
struct Form(Passage, DigitSubstitution);

impl Form {
    fn fill_in(&self, keys: &[Key], press_count: usize, rng: &mut SeededRng) -> KeySequence {
        self.1.apply(self.0.synthesize_copy(draw_slice(keys, 1_500, rng), press_count, rng), rng)
    }
}

impl<'a> TypistPool<'a> {
    pub fn new(typists: &'a [Typist], baseline: &Baseline) -> Self {
        Self { neighbors: find_neighbors(typists, baseline), typists }
    }

    /// Enrolls an owner on up to `enrollment_length` presses, and keeps at least `window_length` for windows.
    pub fn draw_episode(
        &'a self,
        owner_index: usize,
        [enrollment_length, window_length]: [usize; 2],
        rates: AugmentationRates,
        rng: &mut SeededRng,
    ) -> TrainingEpisode<'a> {
        let keys = &self.typists[owner_index].sequence.0[..];
        let max_length = keys.len() - window_length - SEPARATION;
        let length = enrollment_length.min(max_length);
        let end = length + rng.draw_index(max_length - length + 1);
        // `source_keys` is the enrollment and all that lies on its far side from the windows.
        let (enrolled_keys, source_keys, remaining_keys) = if rng.draw_bool(0.7) {
            (&keys[end - length..end], &keys[..end], &keys[end + SEPARATION..])
        } else {
            let (before, after) = keys.split_at(keys.len() - end);
            (&after[..length], after, &before[..before.len() - SEPARATION])
        };
        let mut variation = SessionVariation::IDENTITY.draw_clock(rng);
        if rng.draw_bool(rates.keyboard_offsets) {
            variation = variation.draw_keyboard(0.16, rng);
        }
        let form = rng
            .draw_bool(rates.form)
            .then(|| Form(self.draw_passage(40.0..150.0, rng), DigitSubstitution::draw(-0.3..0.8, rng)));
        let sessions = if let Some(form) = &form {
            vec![variation.apply(&form.fill_in(source_keys, rng.draw_log_uniform(200.0..600.0), rng).0, rng)]
        } else if rng.draw_bool(rates.copying) {
            let copy_length = length / *rng.draw_item(&[1, 2]);
            let copy = self.draw_passage(70.0..250.0, rng).synthesize_copy(source_keys, copy_length, rng);
            let copy_variation = variation.draw_day_shift(1.2, rng).draw_copy_task(rng);
            vec![variation.apply(&enrolled_keys[copy_length..], rng), copy_variation.apply(&copy.0, rng)]
        } else {
            let (first, second) = enrolled_keys.split_at(rng.draw_index(length));
            vec![variation.apply(first, rng), variation.apply(second, rng)]
        };

        let [first_channel, second_channel, window_channel] = draw_channels(rates.degraded_channel, rng);
        let enrollment = sessions.into_iter().zip([first_channel, second_channel]);
        TrainingEpisode {
            enrollment: enrollment
                .map(|(sequence, channel)| Recording::new(sequence, &channel, rng))
                .collect(),
            pool: self,
            owner_index,
            rates,
            variation,
            remaining_keys,
            form,
            window_channel,
        }
    }

    fn draw_passage(&self, lengths: Range<f32>, rng: &mut SeededRng) -> Passage {
        Passage::new(draw_slice(&rng.draw_item(self.typists).sequence.0, rng.draw_log_uniform(lengths), rng))
    }
}

/// The channels of the two enrollment sessions and of the windows.
fn draw_channels(degraded_rate: f32, rng: &mut SeededRng) -> [Channel; 3] {
    if !rng.draw_bool(degraded_rate) {
        return [Channel::Clean; 3];
    }
    let (clean, degraded) = (Channel::Clean, Channel::draw_degraded(rng));
    match rng.draw_index(20) {
        0..8 => [degraded; 3],
        8..15 => [clean, clean, degraded],
        15..17 => [degraded, degraded, clean],
        17..19 => [clean, degraded, degraded],
        _ => [clean, degraded, clean],
    }
}

impl TrainingEpisode<'_> {
    pub fn draw_owner_window(&self, length: usize, rng: &mut SeededRng) -> Recording {
        let variation = self.draw_later_session(rng).draw_day_shift(self.draw_shift_magnitude(rng), rng);
        self.draw_window(self.remaining_keys, length, variation, rng)
    }

    pub fn draw_intruder_window(&self, length: usize, rng: &mut SeededRng) -> Recording {
        let (typists, mut variation) = (self.pool.typists, self.draw_later_session(rng));
        let has_same_speed = rng.draw_bool(self.rates.same_speed);
        let intruder_index = if has_same_speed && rng.draw_bool(0.6) {
            *rng.draw_item(&self.pool.neighbors[self.owner_index])
        } else {
            rng.draw_other_index(typists.len(), self.owner_index)
        };
        let (owner, intruder) = (&typists[self.owner_index], &typists[intruder_index]);
        if rng.draw_bool(self.rates.script) {
            let script = synthesize_script(draw_slice(&intruder.sequence.0, length, rng), owner, rng);
            return Recording::new(script, &self.window_channel, rng);
        }
        if rng.draw_bool(self.rates.same_keyboard) {
            // The keyboard determines much of the level of the holds, but not all of it.
            variation.hold_factor = (owner.hold_ms / intruder.hold_ms).powf(rng.draw_uniform(0.5..1.0))
                * rng.draw_log_normal(0.05);
        }
        if has_same_speed {
            variation.gap_factor = (owner.gap_ms / intruder.gap_ms).powf(rng.draw_uniform(0.5..1.0));
        }
        // As for the owner. Otherwise the noise itself would be evidence for the owner.
        variation.key_deviation = variation.draw_day_shift(self.draw_shift_magnitude(rng), rng).key_deviation;
        self.draw_window(&intruder.sequence.0, length, variation, rng)
    }

    fn draw_window(
        &self,
        keys: &[Key],
        length: usize,
        variation: SessionVariation,
        rng: &mut SeededRng,
    ) -> Recording {
        let sequence = match &self.form {
            Some(form) => variation.apply(&form.fill_in(keys, length, rng).0, rng),
            None => variation.apply(draw_slice(keys, length, rng), rng),
        };
        Recording::new(sequence, &self.window_channel, rng)
    }

    fn draw_shift_magnitude(&self, rng: &mut SeededRng) -> f32 {
        SessionVariation::draw_shift_magnitude(self.rates.day_shift, MAX_SHIFT_MAGNITUDE, rng)
    }

    /// Usually the enrollment's clock, and sometimes another browser's.
    fn draw_later_session(&self, rng: &mut SeededRng) -> SessionVariation {
        if rng.draw_bool(0.15) { self.variation.draw_clock(rng) } else { self.variation }
    }
}

/// Types `keys` with constant or uniformly random delays, at about the speed of `owner`.
fn synthesize_script(keys: &[Key], owner: &Typist, rng: &mut SeededRng) -> KeySequence {
    let [hold_ms, gap_ms] =
        [owner.hold_ms * rng.draw_log_normal(0.15), owner.gap_ms * rng.draw_log_normal(0.25)];
    let [hold_range, gap_range] =
        [0.7, 1.0].map(|max_range| if rng.draw_bool(0.25) { 0.0 } else { rng.draw_uniform(0.0..max_range) });
    let mut down_ms = 0.0;
    let typed = keys.iter().map(|&(key, character)| {
        down_ms += f64::from(gap_ms * (1.0 + gap_range * rng.draw_uniform(-1.0..1.0)));
        let hold_ms = Some(hold_ms * (1.0 + hold_range * rng.draw_uniform(-1.0..1.0)));
        (KeyTiming { code: key.code, down_ms, hold_ms }, character)
    });
    KeySequence(typed.collect())
}
