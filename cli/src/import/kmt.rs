//! KMT: a JSON file for each card, with its form filled in by the owner and by impostors.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;
use stillyou::Point;
use stillyou_data::trace::{MAX_PIXELS, MAX_TIME_MS, Row};

use super::keys::create_key_row;
use super::source::{Conversion, create_mouse_row, read_json_text};

/// A file of this layout has one of these near its start, whatever the order of its keys.
pub const IDENTIFYING_KEYS: [&str; 3] = ["\"Card Number\"", "\"true_data\"", "\"false_data\""];
/// The logger's y axis points up, from the bottom of a screen of this height.
const SCREEN_HEIGHT: f64 = 1080.0;

#[derive(Deserialize)]
struct Card {
    true_data: BTreeMap<String, Entry>,
    false_data: BTreeMap<String, Entry>,
}

#[derive(Deserialize)]
struct Entry {
    key_events: Vec<Record>,
    mouse_events: Vec<Record>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Record {
    event: String,
    epoch: Value,
    key: Option<String>,
    coordinates: Option<[f64; 2]>,
}

impl Record {
    fn parse_time_ms(&self) -> Result<f64> {
        let seconds = self.epoch.as_f64().or_else(|| self.epoch.as_str()?.trim().parse().ok());
        let time_ms = seconds.map(|seconds| seconds * 1000.0).filter(|time_ms| time_ms.abs() <= MAX_TIME_MS);
        time_ms.with_context(|| format!("Epoch is {}, not a number of seconds", self.epoch))
    }

    fn to_key_row(&self) -> Result<Row<'static>> {
        let is_down = match self.event.as_str() {
            "pressed" => true,
            "released" => false,
            event => bail!("a key's Event is {event:?}, not pressed or released"),
        };
        Ok(create_key_row(
            self.parse_time_ms()?,
            is_down,
            self.key.as_deref().context("a key event has no Key")?,
        ))
    }

    fn to_mouse_row(&self, event: &'static str, button: &str) -> Result<Row<'static>> {
        let coordinates = self.coordinates.context("a mouse event has no Coordinates")?;
        ensure!(
            coordinates.iter().all(|pixels| pixels.abs() < MAX_PIXELS - SCREEN_HEIGHT),
            "Coordinates is {coordinates:?}, far off the screen"
        );
        let [x, y] = coordinates.map(f64::round_ties_even);
        let position = Point { x: x as f32, y: (SCREEN_HEIGHT - y) as f32 };
        Ok(create_mouse_row(self.parse_time_ms()?, event, button, Some(position)))
    }
}

/// Reads a trace for each entry of the form.
pub fn read_card(path: &Path) -> Result<Conversion> {
    let card: Card = serde_json::from_str(&read_json_text(path)?)?;
    let mut conversion = Conversion::default();
    for (role, entries) in [("owner", card.true_data), ("impostor", card.false_data)] {
        let mut entries = Vec::from_iter(entries);
        // A stable sort by length puts `test_10` after `test_9`.
        entries.sort_by_key(|(key, _)| key.len());
        for (number, (key, entry)) in (1..).zip(entries) {
            let rows =
                convert_entry(&entry, &mut conversion).with_context(|| format!("the {role}'s {key}"))?;
            conversion.traces.push((format!("{role}-{number:02}"), rows));
        }
    }
    Ok(conversion)
}

fn convert_entry(entry: &Entry, conversion: &mut Conversion) -> Result<Vec<Row<'static>>> {
    let mut rows = entry.key_events.iter().map(Record::to_key_row).collect::<Result<Vec<_>>>()?;
    for record in &entry.mouse_events {
        match record.event.split_once(' ') {
            None if record.event == "movement" => rows.push(record.to_mouse_row("mousemove", "")?),
            Some((button @ ("left" | "right"), "press")) => {
                rows.push(record.to_mouse_row("mousedown", button)?)
            }
            Some((button @ ("left" | "right"), "release")) => {
                rows.push(record.to_mouse_row("mouseup", button)?)
            }
            // Each list ends in a summary, which has no time.
            None if record.epoch.is_null() && record.event.is_empty() => {}
            _ => conversion.skip_record("of other mouse events than movements and left or right clicks"),
        }
    }
    Ok(rows)
}
