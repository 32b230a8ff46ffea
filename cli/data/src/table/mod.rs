//! Delimited text as programs, people and spreadsheets save it. Traces and import sources are both read here.
//!
//! The header determines the separator and the order of the columns. Title lines above it, empty rows, repeated
//! headers, padding and extra columns are ignored.

mod field;
mod lines;
mod record;

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};

pub use field::Field;
use lines::LineReader;
pub use lines::decode_text;
use record::Record;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The last line on which the header may be.
const MAX_HEADER_LINE: u64 = 20;

/// The limits on one record.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The maximum length, in bytes.
    pub max_bytes: usize,
    /// Whether a quoted field may span lines. If not, a stray quotation mark is reported on its own line.
    pub allows_line_breaks: bool,
}

/// The column names of a table. `Time (ms)` and `time_ms` are the same name.
pub struct Header(Vec<String>);

impl Header {
    /// Whether it has a column for each of `names`.
    pub fn has_columns(&self, names: &[&str]) -> bool {
        names.iter().all(|name| self.0.iter().any(|column| is_same_name(column, name)))
    }

    fn find_column(&self, name: &str) -> Result<usize> {
        let mut indices = (0..self.0.len()).filter(|&index| is_same_name(&self.0[index], name));
        let Some(index) = indices.next() else { bail!("the header has no column {name:?}") };
        ensure!(indices.next().is_none(), "the header names {name:?} twice");
        Ok(index)
    }
}

/// A table that has been read as far as its header.
pub struct Table<'a> {
    lines: LineReader<'a>,
    record: Record,
    limits: Limits,
    /// The column names.
    pub header: Header,
}

impl<'a> Table<'a> {
    /// Reads up to the first line for which `is_header` is true. `None` if there is none in the first 20 lines.
    pub fn open(
        source: impl Read + 'a,
        limits: Limits,
        is_header: impl Fn(&Header) -> bool,
    ) -> Result<Option<Self>> {
        let mut lines = LineReader::new(source, limits.max_bytes)?;
        for line_number in 1..=MAX_HEADER_LINE {
            let Some(line) = lines.read_line().with_context(|| format_line(line_number))? else { break };
            for separator in SEPARATORS {
                let mut record = Record::new(separator);
                let is_complete = record.split_line(line);
                let header = Header(record.list_fields(0).map(String::from).collect());
                if is_complete && is_header(&header) {
                    return Ok(Some(Self { lines, record, limits, header }));
                }
            }
        }
        Ok(None)
    }

    /// A reader of the columns with these `names`. Each must occur exactly once in the header.
    pub fn select_columns<const N: usize>(self, names: [&'static str; N]) -> Result<RowReader<'a, N>> {
        let mut indices = [0; N];
        for (index, name) in indices.iter_mut().zip(names) {
            *index = self.header.find_column(name).with_context(|| format_line(self.lines.line_number))?;
        }
        // Spreadsheets separate fields with semicolons where commas mark decimals and points mark thousands.
        let grouping_mark = Some(if self.record.separator == b';' { '.' } else { ',' });
        Ok(RowReader { table: self, names, indices, grouping_mark })
    }

    /// Reads the next record into `self.record`. Returns false at the end of the input.
    fn read_record(&mut self) -> Result<bool> {
        let Some(line) = self.lines.read_line()? else { return Ok(false) };
        let mut is_complete = self.record.split_line(line);
        while !is_complete {
            let may_continue =
                self.limits.allows_line_breaks && self.record.count_bytes() <= self.limits.max_bytes;
            let line = if may_continue { self.lines.read_line()? } else { None };
            let line = line.context("a quotation mark is not closed; write the \" key as \"\"\"\"")?;
            is_complete = self.record.append_quoted_line(line);
        }
        Ok(true)
    }
}

/// Reads `N` columns of a table, in constant memory.
pub struct RowReader<'a, const N: usize> {
    table: Table<'a>,
    names: [&'static str; N],
    indices: [usize; N],
    grouping_mark: Option<char>,
}

impl<const N: usize> RowReader<'_, N> {
    /// Passes the next row to `parse_row`. `None` at the end of the input. Errors name the row's first line.
    pub fn read_row<T>(&mut self, parse_row: impl FnOnce([Field; N]) -> Result<T>) -> Result<Option<T>> {
        loop {
            let line_number = self.table.lines.line_number + 1;
            let format_location = || format_line(line_number);
            if !self.table.read_record().with_context(format_location)? {
                return Ok(None);
            }
            if self.grouping_mark == Some('.') && self.get_fields().into_iter().any(Field::has_decimal_point)
            {
                self.grouping_mark = None;
            }
            let fields = self.get_fields();
            let is_empty = fields.iter().all(|field| field.get_text().is_empty());
            if !is_empty && !fields.iter().all(|field| is_same_name(field.padded_text, field.column)) {
                let row = self.check_width().and_then(|()| parse_row(fields));
                return row.map(Some).with_context(format_location);
            }
        }
    }

    fn get_fields(&self) -> [Field<'_>; N] {
        let record = &self.table.record;
        std::array::from_fn(|position| Field {
            column: self.names[position],
            padded_text: record.get_field(self.indices[position]),
            grouping_mark: self.grouping_mark,
        })
    }

    fn check_width(&self) -> Result<()> {
        let column_count = self.table.header.0.len();
        ensure!(
            self.table.record.list_fields(column_count).all(|field| field.trim().is_empty()),
            "more fields than the header's {column_count}; put quotation marks round a field that holds the separator"
        );
        Ok(())
    }
}

fn is_same_name(first: &str, second: &str) -> bool {
    fn normalize_name(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase())
    }
    normalize_name(first).eq(normalize_name(second))
}

fn format_line(line_number: u64) -> String {
    format!("line {line_number}")
}
