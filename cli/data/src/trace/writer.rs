//! Rows to CSV.

use std::fmt::Write as _;
use std::io::Write;

use anyhow::Result;
use stillyou::trace::Row;

use super::COLUMNS;

/// Writes the header, then a line for each [`Row`], event or step.
pub fn write_rows<'a>(output: impl Write, rows: impl IntoIterator<Item = impl Into<Row<'a>>>) -> Result<()> {
    let mut writer = csv::Writer::from_writer(output);
    writer.write_record(COLUMNS)?;
    let mut numbers: [String; 3] = Default::default();
    for Row { time_ms, event, code, key, x, y } in rows.into_iter().map(Into::into) {
        numbers.iter_mut().for_each(String::clear);
        let [time_text, x_text, y_text] = &mut numbers;
        write_number(time_text, Some(time_ms))?;
        write_number(x_text, x)?;
        write_number(y_text, y)?;
        writer.write_record([time_text.as_str(), &event, &code, &key, x_text, y_text])?;
    }
    Ok(writer.flush()?)
}

fn write_number(
    text: &mut String,
    number: Option<impl Into<f64> + Copy + std::fmt::Display>,
) -> std::fmt::Result {
    let Some(number) = number else { return Ok(()) };
    // Most values are whole numbers, and an integer is several times faster to format.
    let integer = number.into() as i64;
    if integer as f64 == number.into() { write!(text, "{integer}") } else { write!(text, "{number}") }
}
