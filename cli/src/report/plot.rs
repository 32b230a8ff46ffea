//! The data of a plot.

use serde::Serialize;

use super::Axis;

/// A figure with a caption. Its numbers go into the JSON under `id`.
pub struct Plot {
    pub(super) id: String,
    pub(super) caption: String,
    pub(super) kind: Kind,
}

#[derive(Serialize)]
#[serde(tag = "plot", rename_all = "snake_case")]
pub(super) enum Kind {
    Lines { x: Axis, y: Axis, series: Vec<Series> },
    Bars { bars: Vec<(String, f64)> },
    HeatMap { rows: Vec<Vec<f64>> },
}

/// One line of a plot.
#[derive(Serialize)]
pub struct Series {
    pub(super) name: String,
    pub(super) points: Vec<(f64, f64)>,
}

impl Series {
    /// A line through these points, leaving out any that could not be measured.
    pub fn new(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self {
            name: name.into(),
            points: points.into_iter().filter(|(x, y)| x.is_finite() && y.is_finite()).collect(),
        }
    }
}

impl Plot {
    /// Lines, with a legend. The axes fit the points.
    pub fn from_series(
        id: &str,
        caption: impl Into<String>,
        x: Axis,
        y: Axis,
        series: impl IntoIterator<Item = Series>,
    ) -> Self {
        Self::new(id, caption, Kind::Lines { x, y, series: series.into_iter().collect() })
    }

    /// A bar for each label. Values may be negative; the caption gives their unit.
    pub fn from_bars(
        id: &str,
        caption: impl Into<String>,
        bars: impl IntoIterator<Item = (impl Into<String>, f64)>,
    ) -> Self {
        Self::new(
            id,
            caption,
            Kind::Bars { bars: bars.into_iter().map(|(label, value)| (label.into(), value)).collect() },
        )
    }

    /// A grid, top row first, shaded from 0 to its greatest value.
    pub fn from_grid(id: &str, caption: impl Into<String>, rows: Vec<Vec<f64>>) -> Self {
        Self::new(id, caption, Kind::HeatMap { rows })
    }

    fn new(id: &str, caption: impl Into<String>, kind: Kind) -> Self {
        Self { id: id.into(), caption: caption.into(), kind }
    }
}
