//! The supported data sets: how their files are recognized, and whose input each file holds.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use stillyou_data::dataset::get_file_name;
use stillyou_data::table::Header;

use super::source::{Conversion, get_stem, open_table, read_prefix};
use super::{bbmas, klicke, kmt, mouse};

/// A public data set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Layout {
    /// KLiCKe: essays
    Klicke,
    /// BB-MAS: typing at a desktop
    Bbmas,
    /// SapiMouse: short mouse sessions
    Sapimouse,
    /// Balabit: mouse sessions over remote desktop, with labelled impostors
    Balabit,
    /// KMT: a card form, with keys and mouse
    Kmt,
}

/// The columns that identify each CSV layout. Balabit's include SapiMouse's, so they come first.
const IDENTIFYING_COLUMNS: [(Layout, &[&str]); 4] = [
    (Layout::Klicke, &["DownEvent", "DownTime"]),
    (Layout::Bbmas, &["EID", "key", "direction"]),
    (Layout::Balabit, &["record timestamp", "client timestamp", "state"]),
    (Layout::Sapimouse, &["client timestamp", "state"]),
];

impl Layout {
    /// Detects the layout of a file from its first lines. The error says why it has none.
    pub fn detect_layout(path: &Path) -> Result<Self> {
        let prefix = String::from_utf8_lossy_owned(read_prefix(path, 4096)?);
        if prefix.trim_start().starts_with('{')
            && kmt::IDENTIFYING_KEYS.iter().any(|key| prefix.contains(key))
        {
            return Ok(Self::Kmt);
        }
        let find_layout = |header: &Header| {
            IDENTIFYING_COLUMNS
                .iter()
                .find(|(_, columns)| header.has_columns(columns))
                .map(|&(layout, _)| layout)
        };
        let table = open_table(path, |header| find_layout(header).is_some())?;
        let layout = table.and_then(|table| find_layout(&table.header)).with_context(|| {
            let names: Vec<_> = Self::value_variants().iter().map(Self::to_string).collect();
            format!("not in the layout of {}", names.join(" or "))
        })?;
        let is_touch = ["HandPhone", "HandTablet"].iter().any(|device| get_file_name(path).contains(device));
        ensure!(
            !(layout == Self::Bbmas && is_touch),
            "typed on a touch screen, which stillyou does not score"
        );
        Ok(layout)
    }

    /// Reads a file of this layout.
    pub fn convert_file(self, path: &Path) -> Result<Conversion> {
        match self {
            Self::Klicke => klicke::read_essay(path),
            Self::Bbmas => bbmas::read_session(path),
            Self::Sapimouse => mouse::read_sapimouse(path),
            Self::Balabit => mouse::read_balabit(path),
            Self::Kmt => kmt::read_card(path),
        }
    }

    /// The name of the person whose input is in the file at `path`, which must be absolute.
    pub fn get_person_name(self, path: &Path) -> String {
        let (stem, directory) = (get_stem(path), path.parent().map(get_file_name).unwrap_or_default());
        let format_user = |name: &str, width: usize| {
            let number =
                name.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse::<u32>().ok());
            number.map_or_else(|| name.to_owned(), |number| format!("user{number:0width$}"))
        };
        match self {
            Self::Klicke => stem,
            Self::Bbmas => format_user(&stem, 1),
            Self::Kmt => format_user(&stem, 2),
            Self::Sapimouse => format_user(&directory, 3),
            Self::Balabit => directory,
        }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}
