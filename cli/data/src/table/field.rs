//! One field, and the numbers that programs and spreadsheets write in it.

use anyhow::{Result, anyhow, ensure};

/// The value of one column in one row.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// The name of the column.
    pub column: &'static str,
    /// The value, with any padding.
    pub padded_text: &'a str,
    /// The character that may separate thousands in this file, if any.
    pub(super) grouping_mark: Option<char>,
}

impl<'a> Field<'a> {
    /// The value, without padding.
    #[inline]
    pub fn get_text(self) -> &'a str {
        match self.padded_text.as_bytes() {
            [] | [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => self.padded_text,
            _ => self.padded_text.trim(),
        }
    }

    /// Whether the value equals `expected` in any letter case.
    pub fn matches_text(self, expected: &str) -> bool {
        self.get_text().eq_ignore_ascii_case(expected)
    }

    /// Parses a number of at most `max_magnitude`. One that is ambiguous or was rounded is an error.
    #[inline]
    pub fn parse_number(self, max_magnitude: f64) -> Result<f64> {
        match self.padded_text.parse::<i32>().map(f64::from) {
            Ok(value) if value.abs() <= max_magnitude => Ok(value),
            _ => self.parse_decimal(max_magnitude),
        }
    }

    /// Whether the value is a number in which a point can only mark decimals.
    pub(super) fn has_decimal_point(self) -> bool {
        let text = self.get_text();
        text.contains('.') && !could_be_digit_groups(text, '.') && text.parse::<f64>().is_ok()
    }

    fn parse_decimal(self, max_magnitude: f64) -> Result<f64> {
        let (column, text) = (self.column, self.get_text());
        ensure!(
            !self.grouping_mark.is_some_and(|mark| could_be_digit_groups(text, mark)),
            "{column} is {text:?}, where the separator may mark decimals or thousands; \
             save the file with commas between fields, decimal points and no thousands separator"
        );
        let value = text.parse::<f64>().or_else(|_| text.replacen(',', ".", 1).parse());
        let value = value.map_err(|_| anyhow!("{column} is {text:?}, not a plain number such as 1040.5"))?;
        ensure!(value.abs() <= max_magnitude, "{column} is {text:?}, not a number within ±{max_magnitude:e}");
        ensure!(
            value.abs() < 1e6 || !is_rounded(text),
            "{column} is {text:?}, which has lost its last digits; save the column as whole numbers"
        );
        Ok(value)
    }
}

fn could_be_digit_groups(text: &str, mark: char) -> bool {
    text.trim_start_matches('-').split_once(mark).is_some_and(|(whole, fraction)| {
        fraction.len() == 3
            && fraction.bytes().all(|byte| byte.is_ascii_digit())
            && whole.len() <= 3
            && whole != "0"
    })
}

/// A spreadsheet saves an epoch time as `1.79889E+12`, and every row then has the same time.
fn is_rounded(text: &str) -> bool {
    text.split_once(['e', 'E']).is_some_and(|(digits, exponent)| {
        let decimal_count = digits.split_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len());
        exponent.parse().is_ok_and(|exponent: usize| exponent > decimal_count + 3)
    })
}
