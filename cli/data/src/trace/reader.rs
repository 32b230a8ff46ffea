//! Steps from CSV, one at a time.

use std::io::Read;

use anyhow::{Result, bail, ensure};
use stillyou::trace::{Row, Step};
use stillyou::{Event, Input};

use super::{COLUMNS, MAX_LINE_BYTES, MAX_PIXELS, MAX_TIME_MS};
use crate::table::{Field, Limits, RowReader, Table};

const LIMITS: Limits = Limits { max_bytes: MAX_LINE_BYTES, allows_line_breaks: false };

/// Reads a trace in constant memory. It ends at the first error, which names the line.
pub struct Reader<'a> {
    rows: RowReader<'a, { COLUMNS.len() }>,
    previous_time_ms: f64,
    previous_event: Option<Event>,
    has_failed: bool,
}

impl<'a> Reader<'a> {
    /// Reads as far as the header.
    pub fn new(source: impl Read + 'a) -> Result<Self> {
        let Some(table) = Table::open(source, LIMITS, |header| header.has_columns(&["time_ms", "event"]))?
        else {
            bail!("line 1: not a trace: it lacks the header {}", COLUMNS.join(","))
        };
        let rows = table.select_columns(COLUMNS)?;
        Ok(Self { rows, previous_time_ms: f64::NEG_INFINITY, previous_event: None, has_failed: false })
    }

    /// The events, without the control rows.
    pub fn into_events(self) -> impl Iterator<Item = Result<Event>> {
        self.filter_map(|step| step.map(Step::to_event).transpose())
    }

    fn read_step(&mut self) -> Result<Option<Step>> {
        while let Some(step) = self.rows.read_row(|fields| parse_step(fields, self.previous_time_ms))? {
            self.previous_time_ms = step.get_time_ms();
            // A duplicate row would be read as auto-repeat, or as a release with no press. Equal unsupported
            // inputs are distinct events.
            let is_duplicate = step.to_event().is_some_and(|event| {
                self.previous_event.replace(event) == Some(event) && event.input != Input::Unsupported
            });
            if !is_duplicate {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Step>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        self.read_step().inspect_err(|_| self.has_failed = true).transpose()
    }
}

fn parse_step([time, event, code, key, x, y]: [Field; COLUMNS.len()], previous_time_ms: f64) -> Result<Step> {
    let time_ms = time.parse_number(MAX_TIME_MS)?;
    ensure!(
        time_ms >= previous_time_ms,
        "time_ms goes back from {previous_time_ms} to {time_ms}; sort the rows by time, or split the file here \
         if the clock was reset"
    );
    let key = match key.get_text() {
        // Editors pad fields and trim them, and the space bar's key is itself a space.
        "" if !key.padded_text.is_empty() || code.matches_text("Space") => " ",
        text => text,
    };
    let (x, y) = (parse_coordinate(x)?, parse_coordinate(y)?);
    let row =
        Row { time_ms, event: event.get_text().into(), code: code.get_text().into(), key: key.into(), x, y };
    Ok(row.to_step()?)
}

fn parse_coordinate(field: Field) -> Result<Option<f32>> {
    Ok(if field.get_text().is_empty() { None } else { Some(field.parse_number(MAX_PIXELS)? as f32) })
}
