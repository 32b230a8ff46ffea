//! Decodes a stored profile for `inspectProfile`. The shapes are those in `js/src/diagnostics-types.ts`.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::convert::to_js;
use crate::{Profile, Table, Variant};

/// The format version follows the four bytes of the magic number.
const VERSION_OFFSET: usize = 4;

#[derive(Serialize)]
struct ProfileContents<'a> {
    version: u8,
    variants: Vec<VariantContents<'a>>,
}

#[derive(Serialize)]
struct VariantContents<'a> {
    id: u32,
    tables: Vec<TableContents<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TableContents<'a> {
    sensor: &'a str,
    modality: &'static str,
    sample_count: f32,
    cell_count: usize,
    cells: Vec<CellContents<'a>>,
}

#[derive(Serialize)]
struct CellContents<'a> {
    index: usize,
    count: f32,
    sums: &'a [f32],
}

/// The confirmed variants of the profile in `bytes`, with every cell that it stores.
#[wasm_bindgen(js_name = inspectProfile)]
pub fn inspect_profile(bytes: &[u8]) -> Result<JsValue, JsError> {
    let profile = Profile::from_bytes(bytes)?;
    let variants = profile.get_variants().iter().map(inspect_variant).collect();
    Ok(to_js(&ProfileContents { version: bytes[VERSION_OFFSET], variants }))
}

fn inspect_variant(variant: &Variant) -> VariantContents<'_> {
    let tables = variant.iter_tables().map(|(sensor, table)| inspect_table(sensor, table)).collect();
    VariantContents { id: variant.id.0, tables }
}

fn inspect_table<'a>(sensor: &'a str, table: &'a Table) -> TableContents<'a> {
    let shape = table.get_shape();
    let cells = (0..shape.cells).filter_map(|index| {
        let (&count, sums) = table.get_cell(index).split_first()?;
        (count > 0.0).then_some(CellContents { index, count, sums })
    });
    TableContents {
        sensor,
        modality: shape.modality.get_name(),
        sample_count: table.sample_count,
        cell_count: shape.cells,
        cells: cells.collect(),
    }
}
