//! Tables, and their text and JSON forms.

use std::fmt;

use serde_json::{Map, Value};

/// A table. In the JSON each row is an object, and the heading `EER (%)` becomes the key `eer_percent`.
pub struct Table {
    id: String,
    pub(super) caption: String,
    pub(super) headings: Vec<String>,
    pub(super) rows: Vec<Vec<Cell>>,
}

/// One cell of a table.
#[derive(Clone)]
pub enum Cell {
    /// Text.
    Text(String),
    /// A number and how many decimals to show. NaN is a figure that could not be measured.
    Number(f64, usize),
    /// A value and the bounds of its interval, and the number of decimals. The JSON key of the bounds has the
    /// suffix `_interval`.
    Interval([f64; 3], usize),
}

impl Cell {
    /// A fraction from 0 to 1, shown as a percentage.
    pub fn from_fraction(fraction: impl Into<f64>) -> Self {
        Self::Number(100.0 * fraction.into(), 2)
    }

    pub(super) fn is_number(&self) -> bool {
        !matches!(self, Self::Text(_))
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Number(count as f64, 0)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Text(ref text) => formatter.write_str(text),
            Self::Number(value, decimals) if value.is_finite() => write!(formatter, "{value:.decimals$}"),
            Self::Number(f64::INFINITY, _) => formatter.write_str("never"),
            Self::Number(..) => formatter.write_str("–"),
            Self::Interval([value, ..], _) if !value.is_finite() => Self::Number(value, 0).fmt(formatter),
            Self::Interval(numbers, decimals) => {
                let [value, low, high] = numbers.map(|number| Self::Number(number, decimals));
                write!(formatter, "{value} [{low}, {high}]")
            }
        }
    }
}

impl Table {
    /// A table with no rows yet. `id` is its key in the JSON.
    pub fn new(
        id: &str,
        caption: impl Into<String>,
        headings: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let headings = headings.into_iter().map(Into::into).collect();
        Self { id: id.into(), caption: caption.into(), headings, rows: Vec::new() }
    }

    /// Adds rows, each with a cell for every heading.
    pub fn with_rows(mut self, rows: impl IntoIterator<Item = impl Into<Vec<Cell>>>) -> Self {
        self.rows.extend(rows.into_iter().map(Into::into));
        debug_assert!(self.rows.iter().all(|row| row.len() == self.headings.len()), "{} is ragged", self.id);
        self
    }

    pub(super) fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].is_number())
    }

    /// Its id, and an object for each row.
    pub fn to_json(&self) -> (String, Value) {
        let to_json_number = |value, decimals| {
            Cell::Number(value, decimals).to_string().parse().map_or(Value::Null, Value::Number)
        };
        let to_object = |row: &Vec<Cell>| {
            let mut object = Map::new();
            for (key, cell) in self.headings.iter().map(|heading| to_json_key(heading)).zip(row) {
                match *cell {
                    Cell::Text(ref text) => object.extend([(key, text.as_str().into())]),
                    Cell::Number(value, decimals) => object.extend([(key, to_json_number(value, decimals))]),
                    Cell::Interval(numbers, decimals) => {
                        let [value, low, high] = numbers.map(|value| to_json_number(value, decimals));
                        object.extend([(key.clone(), value), (key + "_interval", [low, high].into())]);
                    }
                }
            }
            object
        };
        (self.id.clone(), self.rows.iter().map(to_object).collect())
    }
}

fn to_json_key(heading: &str) -> String {
    let heading = heading.to_lowercase().replace('%', " percent").replace([',', '\''], "");
    heading
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::to_string).collect());
        let lines: Vec<Vec<String>> = [self.headings.clone()].into_iter().chain(rows).collect();
        writeln!(formatter, "{}", self.caption)?;
        for line in &lines {
            let padded = line.iter().enumerate().map(|(column, text)| {
                let width = lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
                if self.is_numeric(column) { format!("  {text:>width$}") } else { format!("  {text:width$}") }
            });
            writeln!(formatter, "{}", padded.collect::<String>().trim_end())?;
        }
        Ok(())
    }
}
