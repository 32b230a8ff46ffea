//! One person's model: tables of counts, by sensor.

mod pending;
mod stored;

pub(crate) use pending::{PendingCounts, ProfileState};

use crate::{Error, Modality, Table};
use serde::{Deserialize, Serialize};

/// A cell with a lower count could identify something typed once, so it is never in a stored profile.
pub const MIN_STORED_COUNT: f32 = 3.0;

const MAX_VARIANT_COUNT: usize = 3;
/// The most devices whose upload sequence numbers a profile keeps.
const MAX_DEVICE_COUNT: usize = 32;

/// What is known of one person. It grows by addition.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    /// The first is the primary one; the rest are confirmed candidates.
    variants: Vec<Variant>,
    /// A candidate from format version 1, with the device that it waits for. That device moves it to its own storage.
    candidate: Option<(u32, Variant)>,
    /// Each device with the sequence number of its last upload, from the least recent.
    upload_sequences: Vec<(u32, u32)>,
}

/// Identifies a variant for its lifetime, on every device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct VariantId(pub u32);

impl VariantId {
    /// The variant that enrollment creates.
    pub const PRIMARY: Self = Self(0);
}

/// One way that a person types and points, as on one keyboard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    /// The default is [`VariantId::PRIMARY`].
    pub id: VariantId,
    tables: Vec<(String, Table)>,
}

impl Profile {
    /// Reads a profile of at most 256 KiB, in any released format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        stored::read_profile(bytes)
    }

    /// The profile as it is stored, without its rare cells.
    pub fn to_bytes(&self) -> Vec<u8> {
        stored::write_profile(self)
    }

    /// The confirmed variants, from the primary one.
    pub fn get_variants(&self) -> &[Variant] {
        &self.variants
    }

    /// The candidate that a profile of format version 1 held, if any.
    pub fn get_candidate(&self) -> Option<&Variant> {
        self.candidate.as_ref().map(|(_, variant)| variant)
    }

    pub(crate) fn get_variant(&self, id: VariantId) -> Option<&Variant> {
        self.variants.iter().find(|variant| variant.id == id)
    }

    /// Adds `counts` to the variant with the same id.
    ///
    /// If there is none, counts that can enroll a modality create it, in place of the oldest confirmed candidate if
    /// the profile is full. Fewer belong to a variant that another device has replaced, and are dropped.
    pub(crate) fn add_counts(&mut self, counts: &Variant) {
        if self.variants.is_empty() {
            self.variants.push(Variant::default());
        }
        if let Some(variant) = self.variants.iter_mut().find(|variant| variant.id == counts.id) {
            variant.learn_all(counts);
        } else if Modality::ALL.into_iter().any(|modality| counts.is_enrolled(modality)) {
            if self.variants.len() == MAX_VARIANT_COUNT {
                self.variants.remove(1);
            }
            self.variants.push(counts.clone());
        }
    }

    fn get_upload_sequence(&self, device: u32) -> u32 {
        self.upload_sequences.iter().find(|entry| entry.0 == device).map_or(0, |entry| entry.1)
    }

    fn set_upload_sequence(&mut self, device: u32, sequence: u32) {
        self.upload_sequences.retain(|entry| entry.0 != device);
        if self.upload_sequences.len() >= MAX_DEVICE_COUNT {
            self.upload_sequences.remove(0);
        }
        self.upload_sequences.push((device, sequence));
    }
}

impl Variant {
    /// A variant with no tables.
    pub fn new(id: VariantId) -> Self {
        Self { id, tables: Vec::new() }
    }

    /// Every table, with the name of its sensor.
    pub fn iter_tables(&self) -> impl Iterator<Item = (&str, &Table)> {
        self.tables.iter().map(|(name, table)| (name.as_str(), table))
    }

    /// The table of one sensor.
    pub fn get_table(&self, sensor: &str) -> Option<&Table> {
        self.iter_tables().find_map(|(name, table)| (name == sensor).then_some(table))
    }

    /// The largest sample count among its tables of `modality`.
    pub fn get_sample_count(&self, modality: Modality) -> f32 {
        let tables = self.tables.iter().filter(|(_, table)| table.get_shape().modality == modality);
        tables.fold(0.0, |count, (_, table)| count.max(table.sample_count))
    }

    /// Whether it has enough samples of `modality` for a verdict.
    pub fn is_enrolled(&self, modality: Modality) -> bool {
        self.get_sample_count(modality) >= modality.get_min_sample_count()
    }

    /// Adds `counts` to a sensor's table, scaling the table down once it is full. One of another shape is replaced.
    pub fn learn_table(&mut self, sensor: &str, counts: &Table) {
        match self.tables.iter_mut().find(|(name, _)| name == sensor) {
            Some((_, table)) if table.get_shape() == counts.get_shape() => {
                let capacity = table.get_shape().modality.get_max_sample_count() - counts.sample_count;
                if table.sample_count > capacity {
                    table.scale_counts(capacity.max(0.0) / table.sample_count.max(1.0));
                }
                table.add(counts);
            }
            Some((_, table)) => *table = counts.clone(),
            None => self.tables.push((sensor.into(), counts.clone())),
        }
    }

    /// Adds every table of `counts`.
    pub(crate) fn learn_all(&mut self, counts: &Self) {
        counts.iter_tables().for_each(|(sensor, table)| self.learn_table(sensor, table));
    }

    /// Moves the tables of `modality` to a variant with the same id.
    pub(crate) fn take_modality(&mut self, modality: Modality) -> Self {
        let tables =
            self.tables.extract_if(.., |(_, table)| table.get_shape().modality == modality).collect();
        Self { id: self.id, tables }
    }
}
