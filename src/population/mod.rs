//! The population model: named matrices of weights, backgrounds and calibration.

mod range_coder;

use crate::{Error, format::Format};
use range_coder::{MAX_SYMBOL_COUNT, create_decoder, encode_symbols};
use serde::{Deserialize, Serialize};

const FORMAT: Format = Format { what: "population model", magic: *b"SYPO", version: 1, max_bytes: 4 << 20 };

/// The parameters that all users share. Each sensor loads its parts by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Population {
    parts: Vec<(String, Numbers)>,
}

/// The numbers in one part of the population model, row by row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Numbers {
    /// Whole multiples of a step, a byte each.
    Rounded {
        /// What one unit stands for.
        step: f32,
        /// The multiples.
        units: Vec<i8>,
    },
    /// At full precision.
    Exact(Vec<f32>),
    /// The same as [`Numbers::Rounded`], range-coded. The symbols 0, 1, 2, 3, 4 stand for 0, -1, 1, -2, 2 units.
    Packed {
        /// The value of one unit.
        step: f32,
        /// The number of values.
        length: usize,
        /// The largest of the symbols.
        max_symbol: u8,
        /// The coded symbols.
        #[serde(with = "crate::format::byte_string")]
        bytes: Vec<u8>,
    },
}

/// The units of a [`Numbers::Packed`], and arbitrary ones past its length.
#[inline(always)]
fn iter_units(bytes: &[u8], max_symbol: u8) -> impl Iterator<Item = i8> {
    let symbols = std::iter::repeat_with(create_decoder(bytes, max_symbol));
    symbols.map(|symbol| (symbol >> 1) as i8 ^ -((symbol & 1) as i8))
}

impl Numbers {
    /// Rounds `values` to multiples of `step`, or of a larger step where that would overflow a byte.
    pub fn round_values(values: &[f32], step: f32) -> Self {
        let step =
            values.iter().fold(step.max(f32::MIN_POSITIVE), |step, value| step.max(value.abs() / 127.0));
        Self::Rounded { step, units: values.iter().map(|value| (value / step).round() as i8).collect() }
    }

    /// The same values as [`Numbers::Packed`] if they are rounded and not too many, and otherwise unchanged.
    fn pack(self) -> Self {
        match &self {
            Self::Rounded { step, units } if units.len() <= MAX_SYMBOL_COUNT => {
                let symbols: Vec<u8> = units.iter().map(|unit| ((unit << 1) ^ (unit >> 7)) as u8).collect();
                let max_symbol = symbols.iter().copied().fold(0, u8::max);
                let bytes = encode_symbols(&symbols, max_symbol);
                Self::Packed { step: *step, length: units.len(), max_symbol, bytes }
            }
            _ => self,
        }
    }

    /// The values.
    pub fn to_vec(&self) -> Vec<f32> {
        match self {
            Self::Rounded { step, units } => units.iter().map(|&unit| f32::from(unit) * step).collect(),
            Self::Exact(values) => values.clone(),
            Self::Packed { step, length, max_symbol, bytes } => {
                let mut values = vec![0.0; *length];
                for (value, unit) in values.iter_mut().zip(iter_units(bytes, *max_symbol)) {
                    *value = f32::from(unit) * step;
                }
                values
            }
        }
    }

    /// The mean size of a value in the file.
    pub fn get_bits_per_value(&self) -> f32 {
        match self {
            Self::Rounded { .. } => 8.0,
            Self::Exact(_) => 32.0,
            Self::Packed { length, bytes, .. } => 8.0 * bytes.len() as f32 / (*length).max(1) as f32,
        }
    }

    fn is_valid(&self) -> bool {
        let is_bounded = |value: &f32| value.abs() < 1e6;
        match self {
            Self::Rounded { step, .. } => is_bounded(step),
            Self::Exact(values) => values.iter().all(is_bounded),
            Self::Packed { step, length, .. } => is_bounded(step) && *length <= MAX_SYMBOL_COUNT,
        }
    }
}

impl Population {
    /// Reads a model of at most 4 MiB.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let parts: Vec<(String, Numbers)> = FORMAT.read(bytes)?;
        if parts.iter().all(|(_, numbers)| numbers.is_valid()) {
            Ok(Self { parts })
        } else {
            Err(FORMAT.corrupt())
        }
    }

    /// The model as it is stored, with its rounded numbers packed.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.write(&Vec::from_iter(self.iter_parts().map(|(name, numbers)| (name, numbers.clone().pack()))))
    }

    /// Decodes the packed parts once, for a program that builds its sensors many times.
    pub fn unpack(mut self) -> Self {
        for (_, numbers) in &mut self.parts {
            if let Numbers::Packed { step, length, max_symbol, ref bytes } = *numbers {
                let units = iter_units(bytes, max_symbol).take(length).collect();
                *numbers = Numbers::Rounded { step, units };
            }
        }
        self
    }

    /// Every part, with its name.
    pub fn iter_parts(&self) -> impl Iterator<Item = (&str, &Numbers)> {
        self.parts.iter().map(|(name, numbers)| (name.as_str(), numbers))
    }

    /// The part called `owner.part`, which must hold `length` numbers.
    pub fn get_part(&self, owner: &str, part: &str, length: usize) -> Result<Vec<f32>, Error> {
        let name = [owner, ".", part].concat();
        let found = self.iter_parts().find(|(known, _)| *known == name).map(|(_, numbers)| numbers.to_vec());
        found.filter(|values| values.len() == length).ok_or(Error::MissingPart(name))
    }

    /// Adds or replaces the part called `owner.part`.
    pub fn set(&mut self, owner: &str, part: &str, numbers: Numbers) {
        self.remove(owner, part);
        self.parts.push(([owner, ".", part].concat(), numbers));
    }

    /// Removes the part called `owner.part`, if there is one.
    pub fn remove(&mut self, owner: &str, part: &str) {
        self.parts.retain(|(name, _)| name.split_once('.') != Some((owner, part)));
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::testing::create_seeded_config;
    use proptest::{collection::vec, prelude::*};

    fn reload(numbers: Numbers) -> Result<Population, Error> {
        let mut population = Population::default();
        population.set("test", "weights", numbers);
        Population::from_bytes(&population.to_bytes())
    }

    #[test]
    fn the_longest_packed_part_is_within_a_percent_of_its_entropy() {
        // Frequencies of 1/2, 1/4 and 1/4 have an entropy of 1.5 bits.
        let units: Vec<i8> = (0..MAX_SYMBOL_COUNT).map(|index| [0, -128, 0, 127][index % 4]).collect();
        let rounded = Numbers::Rounded { step: 1.0, units };
        let packed = rounded.clone().pack();
        assert!((1.5..1.515).contains(&packed.get_bits_per_value()));
        assert!(packed.to_vec() == rounded.to_vec());
    }

    proptest! {
        #![proptest_config(create_seeded_config())]

        #[test]
        fn packing_keeps_every_value(units in (0..=127_i8).prop_flat_map(|max| vec(!max..=max, 0..400))) {
            let rounded = Numbers::Rounded { step: 0.25, units };
            let expected = rounded.to_vec();
            let population = reload(rounded.clone())?;
            prop_assert_eq!(population.get_part("test", "weights", expected.len())?, expected);
            prop_assert_eq!(&population.unpack().parts[0].1, &rounded);
        }

        #[test]
        fn a_packed_part_is_refused_or_has_its_stated_length(
            max_symbol in any::<u8>(),
            length in prop_oneof![0..99_usize, any::<usize>()],
            bytes in vec(prop_oneof![Just(255), any::<u8>()], 0..20),
        ) {
            if let Ok(population) = reload(Numbers::Packed { step: 1.0, length, max_symbol, bytes }) {
                prop_assert!(population.get_part("test", "weights", length).is_ok());
            }
        }
    }
}
