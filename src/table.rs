//! Additive counts: the one shape that profiles and windows both take.

use crate::Modality;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};
use wide::bytemuck::{cast_slice, cast_slice_mut};
use wide::f32x4;

/// The most numbers in a deserialized table: 4 MiB.
const MAX_VALUE_COUNT: usize = 1 << 20;

/// The layout and meaning of a table. A stored table of another shape is learned again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// What it is counted from.
    pub modality: Modality,
    /// How many cells it has.
    pub cells: usize,
    /// How many numbers a cell has, its count included.
    pub width: usize,
    /// Changes when the same layout comes to mean something else.
    pub edition: u32,
}

impl Shape {
    /// The first edition of a layout.
    pub const fn new(modality: Modality, cells: usize, width: usize) -> Self {
        Self { modality, cells, width, edition: 0 }
    }
}

/// Cells that each hold a count and then sums. Two tables of one shape add up to the table of both.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    shape: Shape,
    /// How many presses or strokes went into it.
    pub sample_count: f32,
    values: Vec<f32>,
}

impl Table {
    /// An empty table.
    pub fn new(shape: Shape) -> Self {
        Self { shape, sample_count: 0.0, values: vec![0.0; shape.cells * shape.width] }
    }

    /// Its layout.
    pub fn get_shape(&self) -> Shape {
        self.shape
    }

    /// One cell: its count, then its sums.
    #[inline]
    pub fn get_cell(&self, index: usize) -> &[f32] {
        &self.values[index * self.shape.width..][..self.shape.width]
    }

    /// One cell, to change.
    #[inline]
    pub fn get_cell_mut(&mut self, index: usize) -> &mut [f32] {
        &mut self.values[index * self.shape.width..][..self.shape.width]
    }

    /// Counts a cell once, and adds to its sums.
    #[inline]
    pub fn record_sample(&mut self, index: usize, sums: &[f32]) {
        let cell = self.get_cell_mut(index);
        cell[0] += 1.0;
        add(&mut cell[1..], sums);
    }

    /// All cells, one after another.
    pub fn get_values(&self) -> &[f32] {
        &self.values
    }

    /// All cells, to change.
    pub fn get_values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    /// Adds a table of the same shape.
    pub fn add(&mut self, other: &Self) {
        debug_assert_eq!(self.shape, other.shape);
        self.sample_count += other.sample_count;
        add(&mut self.values, &other.values);
    }

    /// Keeps this share of every count and sum, which leaves means as they are.
    pub fn scale_counts(&mut self, share: f32) {
        self.sample_count *= share;
        self.values.iter_mut().for_each(|value| *value *= share);
    }

    /// Empties it.
    pub fn clear(&mut self) {
        self.sample_count = 0.0;
        self.values.fill(0.0);
    }
}

/// The unit in which zeros are left out of a serialized table: four values.
const BLOCK_BYTES: usize = size_of::<u128>();

/// A table at full precision, for the device's own storage. A stored profile has a coarser encoding.
#[derive(Serialize, Deserialize)]
struct SparseTable {
    shape: Shape,
    sample_count: f32,
    /// Each block of the values that is not all zeros, after its index as a `u32`. The last may be short.
    #[serde(with = "crate::format::byte_string")]
    blocks: Vec<u8>,
}

impl SparseTable {
    fn from_table(table: &Table) -> Self {
        let mut blocks = Vec::new();
        let mut add_block = |index: usize, block: &[u8]| {
            blocks.extend_from_slice(&(index as u32).to_le_bytes());
            blocks.extend_from_slice(block);
        };
        let (full_blocks, last_block) = cast_slice(&table.values).as_chunks();
        for (index, block) in full_blocks.iter().enumerate() {
            if u128::from_ne_bytes(*block) != 0 {
                add_block(index, block);
            }
        }
        add_block(full_blocks.len(), last_block);
        Self { shape: table.shape, sample_count: table.sample_count, blocks }
    }

    fn to_table(&self) -> Option<Table> {
        if !(1..=MAX_VALUE_COUNT).contains(&self.shape.cells.saturating_mul(self.shape.width)) {
            return None;
        }
        let mut table = Table { sample_count: self.sample_count, ..Table::new(self.shape) };
        let bytes: &mut [u8] = cast_slice_mut(&mut table.values);
        for entry in self.blocks.chunks(size_of::<u32>() + BLOCK_BYTES) {
            let (index, block) = entry.split_first_chunk()?;
            let start = (u32::from_le_bytes(*index) as usize).saturating_mul(BLOCK_BYTES);
            bytes.get_mut(start..)?.get_mut(..block.len())?.copy_from_slice(block);
        }
        Some(table)
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SparseTable::from_table(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let table = SparseTable::deserialize(deserializer)?.to_table();
        table.ok_or_else(|| D::Error::custom("a table does not fit its shape"))
    }
}

#[inline]
fn add(sums: &mut [f32], more: &[f32]) {
    // A build for size does not vectorize loops.
    let (vectors, more_vectors) = (sums.as_chunks_mut::<4>().0, more.as_chunks::<4>().0);
    let done_count = 4 * vectors.len().min(more_vectors.len());
    for (sum, value) in vectors.iter_mut().zip(more_vectors) {
        *sum = (f32x4::from(*sum) + f32x4::from(*value)).to_array();
    }
    sums[done_count..].iter_mut().zip(&more[done_count..]).for_each(|(sum, value)| *sum += value);
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::{format::decode, testing::create_seeded_config};
    use proptest::{collection::vec, prelude::*};

    proptest! {
        #![proptest_config(create_seeded_config())]

        #[test]
        fn a_serialized_table_is_restored_exactly(values in vec(prop_oneof![5 => Just(0.0), 1 => -9f32..9.0], 1..40)) {
            let table = Table { shape: Shape::new(Modality::Keys, values.len(), 1), sample_count: 2.5, values };
            prop_assert_eq!(decode(&postcard::to_vec(&table).unwrap()), Some(table));
        }

        #[test]
        fn a_block_outside_the_shape_is_refused(cells in 0..12usize, index in prop_oneof![0..4u32, any::<u32>()]) {
            let blocks = [&index.to_le_bytes()[..], &[1; BLOCK_BYTES]].concat();
            let sparse = SparseTable { shape: Shape::new(Modality::Keys, cells, 1), sample_count: 0.0, blocks };
            prop_assert_eq!(sparse.to_table().is_some(), (index as usize) < cells / 4);
        }
    }
}
