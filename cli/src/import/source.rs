//! What the readers of the publishers' files share.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, read_to_string};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use stillyou::Point;
use stillyou_data::dataset::get_file_name;
use stillyou_data::table::{Field, Header, Limits, Table, decode_text};
use stillyou_data::trace::{MAX_EVENTS, Row};

/// The maximum size of a JSON source file, after inflation. One of KMT's takes about 1 MB.
const MAX_JSON_BYTES: usize = 256 << 20;
/// A KLiCKe record holds any text that was pasted, with its line breaks.
const LIMITS: Limits = Limits { max_bytes: 1 << 20, allows_line_breaks: true };

/// The content of one source file.
#[derive(Default)]
pub struct Conversion {
    /// The name and the rows of each trace.
    pub traces: Vec<(String, Vec<Row<'static>>)>,
    /// The number of records that were left out, by reason.
    pub skipped_counts: BTreeMap<&'static str, usize>,
}

impl Conversion {
    /// Counts a record that is left out. `reason` completes "left out N records".
    pub fn skip_record(&mut self, reason: &'static str) {
        *self.skipped_counts.entry(reason).or_default() += 1;
    }
}

/// The name of the file at `path`, without its extension and without `.gz`.
pub fn get_stem(path: &Path) -> String {
    let name = get_file_name(path);
    let name = Path::new(name.strip_suffix(".gz").unwrap_or(&name));
    name.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The first `max_bytes` of the decoded text of a file.
pub fn read_prefix(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let mut prefix = Vec::new();
    decode_text(File::open(path)?)?.take(max_bytes).read_to_end(&mut prefix)?;
    Ok(prefix)
}

/// The whole decoded text of a JSON file.
pub fn read_json_text(path: &Path) -> Result<String> {
    let text = read_to_string(decode_text(File::open(path)?)?.take(MAX_JSON_BYTES as u64 + 1))?;
    ensure!(text.len() <= MAX_JSON_BYTES, "larger than {} MiB", MAX_JSON_BYTES >> 20);
    Ok(text)
}

/// Opens a CSV file at the first line for which `is_header` is true.
pub fn open_table(path: &Path, is_header: impl Fn(&Header) -> bool) -> Result<Option<Table<'static>>> {
    Table::open(File::open(path)?, LIMITS, is_header)
}

/// Calls `visit` with the `columns` of each record of a CSV file. Errors name the line.
pub fn visit_records<const N: usize>(
    path: &Path,
    columns: [&'static str; N],
    mut visit: impl FnMut([Field; N]) -> Result<()>,
) -> Result<()> {
    let table = open_table(path, |header| header.has_columns(&columns))?;
    let table = table.with_context(|| format!("no header with the columns {}", columns.join(", ")))?;
    let (mut rows, mut record_count) = (table.select_columns(columns)?, 0);
    while rows.read_row(&mut visit)?.is_some() {
        record_count += 1;
        ensure!(record_count <= MAX_EVENTS, "more than {MAX_EVENTS} records");
    }
    Ok(())
}

/// Parses a field that is 0 or 1.
pub fn parse_flag(field: Field) -> Result<bool> {
    let value = field.parse_number(1.0).ok().filter(|value| [0.0, 1.0].contains(value));
    Ok(value.with_context(|| format!("{} is {:?}, not 0 or 1", field.column, field.get_text()))? == 1.0)
}

/// The row of a mouse event. `code` is the logger's name for the button or for the wheel's direction.
pub fn create_mouse_row(
    time_ms: f64,
    event: &'static str,
    code: &str,
    position: Option<Point>,
) -> Row<'static> {
    let known_code = ["", "Left", "Middle", "Right", "Up", "Down"]
        .into_iter()
        .find(|name| name.eq_ignore_ascii_case(code));
    match known_code {
        Some(known_code) => Row::new(time_ms, event, known_code, position),
        None if code.chars().all(char::is_alphanumeric) => {
            Row::new(time_ms, event, code.to_owned(), position)
        }
        // Other text could be a formula to a spreadsheet that opens the trace.
        None => Row::new(time_ms, event, "Other", position),
    }
}
