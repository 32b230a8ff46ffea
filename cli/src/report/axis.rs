//! Axes that fit their data and end on round numbers.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use serde::Serialize;

/// One axis of a plot.
#[derive(Serialize)]
pub struct Axis {
    pub(super) label: String,
    /// On a logarithmic axis, the lower bound to which smaller values are clamped.
    #[serde(skip)]
    lower_bound: Option<f64>,
}

impl Axis {
    /// A linear axis that includes 0.
    pub fn new_linear(label: &str) -> Self {
        Self { label: label.into(), lower_bound: None }
    }

    /// A logarithmic axis, for values down to `lower_bound`.
    pub fn new_log(label: &str, lower_bound: f64) -> Self {
        Self { label: label.into(), lower_bound: Some(lower_bound) }
    }

    pub(super) fn fit_scale(&self, values: impl Iterator<Item = f64>) -> Scale {
        let (min_value, max_value) = values
            .fold((0.0, 0.0), |(min_value, max_value), value| (value.min(min_value), value.max(max_value)));
        let ticks = match self.lower_bound {
            Some(lower_bound) => {
                let first_power = lower_bound.log10().floor() as i32;
                (first_power..=(max_value.log10().ceil() as i32).max(first_power + 1))
                    .map(|power| 10f64.powi(power))
                    .collect()
            }
            None => {
                let max_value = if max_value > min_value { max_value } else { min_value + 1.0 };
                let raw_step = (max_value - min_value) / 7.0;
                let unit = 10f64.powf(raw_step.log10().floor());
                let step = unit
                    * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * unit >= raw_step).unwrap_or(10.0);
                ((min_value / step).floor() as i32..=(max_value / step).ceil() as i32)
                    .map(|tick| f64::from(tick) * step)
                    .collect()
            }
        };
        Scale { ticks, is_log: self.lower_bound.is_some() }
    }
}

/// The ticks of an axis, fitted to its values.
pub(super) struct Scale {
    ticks: Vec<f64>,
    is_log: bool,
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let Range { start, end } = self.range();
        let [start, end, value] = [start, end, value.max(start)]
            .map(|coordinate| if self.is_log { coordinate.ln() } else { coordinate });
        from + (f64::from(to - from) * (value - start) / (end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.clone()
    }

    fn range(&self) -> Range<f64> {
        self.ticks[0]..self.ticks[self.ticks.len() - 1]
    }
}

impl ValueFormatter<f64> for Scale {
    fn format(value: &f64) -> String {
        // `f32` rounds away errors such as 0.30000000000000004.
        (*value as f32).to_string()
    }
}
