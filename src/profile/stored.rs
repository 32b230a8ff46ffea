//! A profile as bytes: sparse, and no more precise than its counts justify.

use super::{MAX_VARIANT_COUNT, MIN_STORED_COUNT, Profile, Variant, VariantId};
use crate::{Error, Shape, Table, format::Format};
use serde::{Deserialize, Serialize};

const FORMAT: Format = Format { what: "profile", magic: *b"SYPR", version: 2, max_bytes: 256 << 10 };

/// The most numbers that a profile may unpack to: 4 MiB, several times a full one.
const MAX_NUMBERS: usize = 1 << 20;
const COUNT_STEPS: f32 = 4.0;

/// The whole body of version 1. Version 2 appends the variants' ids and the devices' upload sequence numbers.
#[derive(Serialize, Deserialize)]
struct StoredProfile {
    variants: Vec<Vec<StoredTable>>,
    candidate: Option<(u32, Vec<StoredTable>)>,
}

#[derive(Serialize, Deserialize)]
struct StoredTable {
    sensor: String,
    shape: Shape,
    sample_count: u32,
    /// For each stored cell: how many were skipped before it, its count, its sums.
    cells: Vec<i32>,
}

/// A sum's own error grows with the root of its count, so its step may too.
fn get_sum_step(count: f32) -> f32 {
    count.sqrt() / 128.0
}

pub(super) fn write_profile(profile: &Profile) -> Vec<u8> {
    let pack_variant =
        |variant: &Variant| variant.iter_tables().map(|(sensor, table)| pack_table(sensor, table)).collect();
    let stored = StoredProfile {
        variants: profile.variants.iter().map(pack_variant).collect(),
        candidate: profile.candidate.as_ref().map(|(device, variant)| (*device, pack_variant(variant))),
    };
    let ids: Vec<u32> = profile.variants.iter().map(|variant| variant.id.0).collect();
    FORMAT.write(&(stored, ids, &profile.upload_sequences))
}

fn pack_table(sensor: &str, table: &Table) -> StoredTable {
    let (mut cells, mut skipped) = (Vec::new(), 0);
    for cell in table.get_values().chunks_exact(table.get_shape().width) {
        if cell[0] < MIN_STORED_COUNT {
            skipped += 1;
            continue;
        }
        let count_units = (cell[0] * COUNT_STEPS).round();
        let count = count_units / COUNT_STEPS;
        let units_per_sum = count / cell[0] / get_sum_step(count);
        cells.extend([std::mem::take(&mut skipped), count_units as i32]);
        cells.extend(cell[1..].iter().map(|sum| (sum * units_per_sum).round() as i32));
    }
    StoredTable {
        sensor: sensor.into(),
        shape: table.get_shape(),
        sample_count: table.sample_count.round() as u32,
        cells,
    }
}

pub(super) fn read_profile(bytes: &[u8]) -> Result<Profile, Error> {
    let (stored, ids, upload_sequences): (StoredProfile, Vec<u32>, _) = match bytes.get(4) {
        Some(1) => (
            Format { version: 1, ..FORMAT }.read(bytes)?,
            (0..MAX_VARIANT_COUNT as u32).collect(),
            Vec::new(),
        ),
        _ => FORMAT.read(bytes)?,
    };
    if stored.variants.len() > MAX_VARIANT_COUNT.min(ids.len()) || ids.first().is_some_and(|&id| id != 0) {
        return Err(FORMAT.corrupt());
    }
    let mut capacity = MAX_NUMBERS;
    let mut unpack_variant = |id: u32, stored: Vec<StoredTable>| {
        let mut variant = Variant::new(VariantId(id));
        for table in stored {
            let number_count = table.shape.cells.max(1).saturating_mul(table.shape.width);
            capacity = capacity.checked_sub(number_count).ok_or(Error::TooLarge(FORMAT.what))?;
            let unpacked = unpack_table(&table).ok_or(FORMAT.corrupt())?;
            variant.tables.push((table.sensor, unpacked));
        }
        Ok(variant)
    };
    let mut profile = Profile { upload_sequences, ..Profile::default() };
    for (id, tables) in ids.into_iter().zip(stored.variants) {
        profile.variants.push(unpack_variant(id, tables)?);
    }
    if let Some((device, tables)) = stored.candidate {
        profile.candidate = Some((device, unpack_variant(0, tables)?));
    }
    Ok(profile)
}

fn unpack_table(stored: &StoredTable) -> Option<Table> {
    let Shape { cells, width, .. } = stored.shape;
    if width == 0 || !stored.cells.len().is_multiple_of(width + 1) {
        return None;
    }
    let (mut table, mut next) = (Table::new(stored.shape), 0usize);
    table.sample_count = stored.sample_count as f32;
    for units in stored.cells.chunks_exact(width + 1) {
        let index = next.saturating_add(units[0].try_into().ok()?);
        let count = units[1] as f32 / COUNT_STEPS;
        if index >= cells || count < MIN_STORED_COUNT {
            return None;
        }
        let cell = table.get_cell_mut(index);
        cell[0] = count;
        cell[1..]
            .iter_mut()
            .zip(&units[2..])
            .for_each(|(sum, &unit)| *sum = unit as f32 * get_sum_step(count));
        next = index + 1;
    }
    Some(table)
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::{Modality, testing::create_seeded_config};
    use proptest::{collection::vec, prelude::*};

    #[test]
    fn version_1_opens_with_every_variant_and_its_candidate_moves_to_its_device() {
        let pack_counts = |count: usize| {
            let mut table = Table::new(Shape::new(Modality::Keys, 1, 1));
            (0..count).for_each(|_| table.record_sample(0, &[]));
            vec![pack_table("test", &table)]
        };
        let stored = StoredProfile {
            variants: [3, 4, 5].map(pack_counts).into(),
            candidate: Some((7, pack_counts(6))),
        };
        let profile = read_profile(&Format { version: 1, ..FORMAT }.write(&stored)).unwrap();
        let describe = |variant: &Variant| (variant.id.0, variant.get_table("test").unwrap().get_cell(0)[0]);
        assert_eq!(profile.variants.iter().map(describe).collect::<Vec<_>>(), [(0, 3.0), (1, 4.0), (2, 5.0)]);
        assert_eq!(read_profile(&write_profile(&profile)).as_ref(), Ok(&profile));

        for (device, is_own) in [(7, true), (8, false)] {
            let mut state = crate::profile::ProfileState::new(profile.clone(), device);
            assert_eq!(state.get_stored_candidate().map(describe), is_own.then_some((0, 6.0)));
            assert_eq!(read_profile(&state.create_upload()).unwrap().get_candidate().is_none(), is_own);
        }
    }

    proptest! {
        #![proptest_config(create_seeded_config())]

        #[test]
        fn common_cells_keep_their_means_and_rare_ones_stay_behind(values in vec((0..20usize, -3f32..3.0), 0..200)) {
            let mut table = Table::new(Shape::new(Modality::Keys, 20, 2));
            values.iter().for_each(|&(cell, value)| table.record_sample(cell, &[value]));
            let mut profile = Profile::default();
            profile.variants.push(Variant { tables: vec![("test".into(), table.clone())], ..Variant::default() });

            let reopened = read_profile(&write_profile(&profile)).unwrap();
            prop_assert_eq!(write_profile(&reopened), write_profile(&profile));
            for index in 0..20 {
                let (before, after) = (table.get_cell(index), reopened.variants[0].get_table("test").unwrap().get_cell(index));
                if before[0] < 3.0 {
                    prop_assert_eq!(after, [0.0, 0.0]);
                } else {
                    prop_assert_eq!(after[0], before[0]);
                    prop_assert!((after[1] - before[1]).abs() / before[0] < 0.003);
                }
            }
        }

        #[test]
        fn a_well_framed_file_never_unpacks_past_the_limit(
            cells in prop_oneof![0..9usize, any::<usize>()],
            width in prop_oneof![0..4usize, any::<usize>()],
            units in vec(-2..20i32, 0..12),
        ) {
            let shape = Shape::new(Modality::Keys, cells, width);
            let table = StoredTable { sensor: "test".into(), shape, sample_count: 0, cells: units };
            if let Ok(profile) = read_profile(&Format { version: 1, ..FORMAT }.write(&StoredProfile { variants: vec![vec![table]], candidate: None })) {
                prop_assert!(profile.variants[0].get_table("test").unwrap().get_values().len() <= MAX_NUMBERS);
            }
        }
    }
}
