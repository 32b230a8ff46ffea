//! BB-MAS: a file for each person's desktop session, with three consecutive tasks.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jiff::civil::DateTime;
use stillyou_data::table::Field;
use stillyou_data::trace::{MAX_TIME_MS, Row};

use super::keys::create_key_row;
use super::source::{Conversion, parse_flag, visit_records};

/// The period of the logger's clock.
const TICK_MS: f64 = 15.6;
/// The logger lags where over a quarter of this many consecutive gaps are no multiple of [`TICK_MS`].
const LAG_WINDOW_SIZE: usize = 120;

/// Reads a trace for each task, or one named `session` if the tasks cannot be separated.
pub fn read_session(path: &Path) -> Result<Conversion> {
    let (mut conversion, mut rows) = (Conversion::default(), Vec::new());
    visit_records(path, ["key", "direction", "time"], |[key, direction, time]| {
        match key.get_text() {
            "" => conversion.skip_record("without a key"),
            name => rows.push(create_key_row(parse_time_ms(time)?, !parse_flag(direction)?, name)),
        }
        Ok(())
    })?;
    conversion.traces = match find_lag(&rows) {
        Some(lag) => {
            let (answers, shopping) = (rows.split_off(lag.end), rows.split_off(lag.start));
            vec![("copying".into(), rows), ("shopping".into(), shopping), ("answers".into(), answers)]
        }
        None => vec![("session".into(), rows)],
    };
    Ok(conversion)
}

/// Copies of the data set give either milliseconds since 1970 or a date and time.
fn parse_time_ms(field: Field) -> Result<f64> {
    let text = field.get_text();
    if !text.contains(':') {
        let time_ms = field.parse_number(MAX_TIME_MS)?;
        ensure!(time_ms.fract() == 0.0, "time is {text:?}, not a whole number of milliseconds");
        return Ok(time_ms);
    }
    let time: DateTime =
        text.parse().with_context(|| format!("time is {text:?}, not in the form 2017-04-14 18:09:59.950"))?;
    Ok(time.duration_since(DateTime::default()).as_millis() as f64)
}

/// The row indices of the second task. No field marks the tasks, but the logger lags throughout that one.
fn find_lag(rows: &[Row]) -> Option<Range<usize>> {
    let is_off_tick =
        |gap_ms: f64| gap_ms < 250.0 && (gap_ms - (gap_ms / TICK_MS).round() * TICK_MS).abs() > 2.5;
    let off_tick: Vec<_> =
        rows.array_windows().map(|[earlier, later]| is_off_tick(later.time_ms - earlier.time_ms)).collect();
    let is_lagging = |&index: &usize| {
        off_tick[index..].iter().take(LAG_WINDOW_SIZE).filter(|&&is_off| is_off).count() > LAG_WINDOW_SIZE / 4
    };
    let (first, last) = ((0..off_tick.len()).find(is_lagging)?, (0..off_tick.len()).rfind(is_lagging)?);
    Some(first..rows.len().min(last + LAG_WINDOW_SIZE))
}
