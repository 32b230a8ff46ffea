//! The report of the experiments. The same sections are rendered as JSON and as HTML.

mod axis;
mod html;
mod plot;
mod svg;
mod table;

use anyhow::Result;
use serde_json::{Map, Value};

pub use axis::Axis;
pub use plot::{Plot, Series};
pub use table::{Cell, Table};

/// The results of one run.
pub struct Report {
    /// The data set's name.
    pub dataset: String,
    /// How many people were measured.
    pub person_count: usize,
    /// The sections, in display order.
    pub sections: Vec<Section>,
}

/// A heading and its blocks.
pub struct Section {
    id: String,
    title: String,
    blocks: Vec<Block>,
}

enum Block {
    Text(String),
    Table(Table),
    Plot(Plot),
}

impl Section {
    /// An empty section. `id` is its key in the JSON and its anchor in the page.
    pub fn new(id: &str, title: &str) -> Self {
        Self { id: id.into(), title: title.into(), blocks: Vec::new() }
    }

    /// Adds a paragraph of plain text.
    pub fn with_text(self, text: impl Into<String>) -> Self {
        self.with_block(Block::Text(text.into()))
    }

    /// Adds a table.
    pub fn with_table(self, table: Table) -> Self {
        self.with_block(Block::Table(table))
    }

    /// Adds a plot. Consecutive plots are laid out side by side.
    pub fn with_plot(self, plot: Plot) -> Self {
        self.with_block(Block::Plot(plot))
    }

    fn with_block(mut self, block: Block) -> Self {
        self.blocks.push(block);
        self
    }

    fn to_json(&self) -> Result<Value> {
        let mut section = Map::from_iter([("title".into(), self.title.as_str().into())]);
        let mut notes = Vec::new();
        for block in &self.blocks {
            match block {
                Block::Text(text) => notes.push(text.as_str()),
                Block::Table(table) => section.extend([table.to_json()]),
                Block::Plot(plot) => section.extend([(plot.id.clone(), serde_json::to_value(&plot.kind)?)]),
            }
        }
        section.insert("notes".into(), notes.into());
        Ok(section.into())
    }
}

impl Report {
    /// Every table and the numbers behind every plot, by their ids.
    pub fn to_json(&self) -> Result<Value> {
        let mut report = Map::from_iter([
            ("version".into(), env!("CARGO_PKG_VERSION").into()),
            ("dataset".into(), self.dataset.as_str().into()),
            ("people".into(), self.person_count.into()),
        ]);
        for section in &self.sections {
            report.insert(section.id.clone(), section.to_json()?);
        }
        Ok(report.into())
    }

    /// One page that needs no script and no other file.
    pub fn to_html(&self) -> Result<String> {
        html::render_page(self)
    }

    /// The title and first table of each section that has one, for a terminal.
    pub fn list_main_tables(&self) -> impl Iterator<Item = (&str, &Table)> {
        self.sections.iter().filter_map(|section| {
            section.blocks.iter().find_map(|block| match block {
                Block::Table(table) => Some((section.title.as_str(), table)),
                _ => None,
            })
        })
    }
}
