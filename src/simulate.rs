//! Simulated typists, for demonstrations and tests. No accuracy figure comes from them.

use crate::sensor::keys::baseline::{Baseline, FIRST_DIGRAPH_GROUP};
use crate::sensor::keys::timing::{CLASSES, NO_KEY, classify_key, unscale_timing};
use crate::{Code, Error, Event, Input, Population};
use fastrand::Rng;

/// The part of the population model that holds the [`Variation`] of holds, then of gaps.
pub const PART: (&str, &str) = ("timing", "variation");

/// How much a timing varies, as standard deviations on its fixed scale: between people, and for one person
/// between keys, between digraphs and from press to press.
pub type Variation = [f32; 4];

/// The timings that a typist is made of: the hold, and the gap from one press to the next.
pub const SIMULATED_TIMINGS: [usize; 2] = [0, 2];

/// A simulated person, whose mean timings are drawn from the population's statistics.
pub struct Typist {
    /// The mean hold and gap for each digraph.
    digraph_means: Vec<[f32; 2]>,
    press_deviations: [f32; 2],
    rng: Rng,
}

fn draw_normal(rng: &mut Rng) -> f32 {
    (0..12).map(|_| rng.f32()).sum::<f32>() - 6.0
}

impl Typist {
    /// The typist for `seed`.
    pub fn draw(population: &Population, seed: u64) -> Result<Self, Error> {
        let (baseline, variation) = (Baseline::load(population)?, population.get_part(PART.0, PART.1, 8)?);
        let variation: &[Variation] = variation.as_chunks().0;
        let mut rng = Rng::with_seed(seed);
        let mut digraph_means = vec![[0.0; 2]; CLASSES * CLASSES];
        for (index, [person_deviation, key_deviation, digraph_deviation, _]) in variation.iter().enumerate() {
            let person_offset = person_deviation * draw_normal(&mut rng).clamp(-1.5, 1.5);
            let key_offsets: [f32; CLASSES] = std::array::from_fn(|_| key_deviation * draw_normal(&mut rng));
            for (digraph, means) in digraph_means.iter_mut().enumerate() {
                let population_mean =
                    baseline.get_mean(FIRST_DIGRAPH_GROUP + digraph).to_array()[SIMULATED_TIMINGS[index]];
                // The hold depends mostly on the key, and the gap on the pair of keys.
                let digraph_offset =
                    digraph_deviation * draw_normal(&mut rng) * if index == 0 { 0.5 } else { 1.0 };
                means[index] =
                    population_mean + person_offset + key_offsets[digraph % CLASSES] + digraph_offset;
            }
        }
        Ok(Self { digraph_means, press_deviations: [variation[0][3], variation[1][3]], rng })
    }

    /// The same typist in the session with this `seed`.
    pub fn with_session(mut self, seed: u64) -> Self {
        self.rng = Rng::with_seed(self.rng.u64(..) ^ seed);
        self
    }

    /// Types on a US keyboard, from `start_ms`, in whole milliseconds. Characters without a key are skipped.
    pub fn type_text(&mut self, text: &str, start_ms: f64) -> Vec<Event> {
        let (mut events, mut time_ms, mut previous_class) = (Vec::new(), start_ms, NO_KEY);
        let mut released_ms = [f64::NEG_INFINITY; Code::COUNT];
        for (code, character, shifted) in text.chars().filter_map(find_key) {
            let shift = shifted.then_some((Code::SHIFT_LEFT, None));
            for (code, character) in shift.into_iter().chain([(code, Some(character))]) {
                let [hold_ms, gap_ms] = self.draw_timings(previous_class, classify_key(code));
                time_ms = (time_ms + if previous_class == NO_KEY { 0.0 } else { gap_ms })
                    .max(released_ms[code.get_index()] + 30.0);
                events.push(Event { time_ms, input: Input::KeyDown { code, character } });
                if !code.is_shift() {
                    for code in [code].into_iter().chain(shift.map(|(code, _)| code)) {
                        released_ms[code.get_index()] = time_ms + hold_ms;
                        events.push(Event { time_ms: time_ms + hold_ms, input: Input::KeyUp(code) });
                    }
                }
                previous_class = classify_key(code);
            }
        }
        events.sort_by(|a, b| a.time_ms.total_cmp(&b.time_ms));
        events
    }

    fn draw_timings(&mut self, previous_class: usize, key: usize) -> [f64; 2] {
        let means = self.digraph_means[previous_class * CLASSES + key];
        // Real gaps have a floor and a long tail of hesitations.
        let skewed = (libm::expf(0.6 * draw_normal(&mut self.rng)) - 1.2) / 0.8;
        let values = [
            means[0] + self.press_deviations[0] * draw_normal(&mut self.rng),
            means[1] + self.press_deviations[1] * skewed,
        ];
        [0, 1].map(|index| {
            f64::from(unscale_timing(SIMULATED_TIMINGS[index], values[index]).clamp(20.0, 1_400.0).round())
        })
    }
}

/// The key for a character, and whether it takes Shift.
fn find_key(character: char) -> Option<(Code, char, bool)> {
    const NAMED: [(&str, &str); 9] = [
        ("Space", " "),
        ("Enter", "\n"),
        ("Period", ".>"),
        ("Comma", ",<"),
        ("Quote", "'\""),
        ("Semicolon", ";:"),
        ("Slash", "/?"),
        ("Minus", "-_"),
        ("Digit1", "1!"),
    ];
    let named =
        NAMED.iter().find_map(|(name, both)| both.find(character).map(|at| (name.to_string(), at == 1)));
    let (name, shifted) = match character {
        'a'..='z' | 'A'..='Z' => (format!("Key{character}"), character.is_ascii_uppercase()),
        '0'..='9' => (format!("Digit{character}"), false),
        _ => named?,
    };
    Some((Code::from_name(&name)?, character, shifted))
}
