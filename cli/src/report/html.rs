//! The report as one page.

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::plot::Kind;
use super::{Block, Cell, Plot, Report, Section, Table, svg};

/// The whole HTML document.
pub fn render_page(report: &Report) -> Result<String> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (report.dataset) " · stillyou" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header {
                    p.brand { "stillyou " (env!("CARGO_PKG_VERSION")) " · evaluation" }
                    h1 { (report.dataset) }
                    p { (report.person_count) " people" }
                }
                nav { @for Section { id, title, .. } in &report.sections { a href={ "#" (id) } { (title) } } }
                main { @for section in &report.sections { (render_section(section)?) } }
            }
        }
    };
    Ok(page.into_string())
}

fn render_section(section: &Section) -> Result<Markup> {
    Ok(html! {
        section id=(section.id) {
            h2 { (section.title) }
            @for block in &section.blocks {
                @match block {
                    Block::Text(text) => p { (text) },
                    Block::Table(item) => (render_table(item)),
                    Block::Plot(item) => (render_figure(item)?),
                }
            }
        }
    })
}

fn render_table(table: &Table) -> Markup {
    html! {
        div.table tabindex="0" {
            table {
                caption { (table.caption) }
                thead { tr {
                    @for (column, heading) in table.headings.iter().enumerate() {
                        th.number[table.is_numeric(column)] scope="col" { (heading) }
                    }
                } }
                tbody { @for row in &table.rows { tr {
                    @for (column, cell) in row.iter().enumerate() {
                        td.number[table.is_numeric(column)] { (render_cell(cell)) }
                    }
                } } }
            }
        }
    }
}

fn render_cell(cell: &Cell) -> Markup {
    let text = cell.to_string();
    match text.split_once(' ').filter(|_| cell.is_number()) {
        Some((value, interval)) => html! { b { (value) } " " small { (interval) } },
        None => html! { (text) },
    }
}

fn render_figure(plot: &Plot) -> Result<Markup> {
    Ok(html! {
        figure.small[matches!(plot.kind, Kind::HeatMap { .. })] {
            figcaption { (plot.caption) }
            @match &plot.kind {
                Kind::Lines { x, y, series } => {
                    div role="img" aria-label=(plot.caption) { (PreEscaped(svg::render_lines(x, y, series)?)) }
                    ul.legend { @for (index, line) in series.iter().enumerate() {
                        li style=(format!("--mark:#{:06x}", svg::get_color(index))) { (line.name) }
                    } }
                },
                Kind::HeatMap { rows } => {
                    div role="img" aria-label=(plot.caption) { (PreEscaped(svg::render_heat_map(rows)?)) }
                },
                Kind::Bars { bars } => (render_bars(bars)),
            }
        }
    })
}

/// Renders bars as HTML, since only the browser knows the width of their labels.
fn render_bars(bars: &[(String, f64)]) -> Markup {
    let list_values = || bars.iter().map(|bar| bar.1).filter(|value| value.is_finite());
    let min_value = list_values().fold(0.0, f64::min);
    let percent_per_unit = 100.0 / (list_values().fold(0.0, f64::max) - min_value).max(f64::EPSILON);
    let format_style = |value: f64| {
        format!(
            "margin-left:{:.1}%;width:{:.1}%",
            (value.min(0.0) - min_value) * percent_per_unit,
            value.abs() * percent_per_unit
        )
    };
    html! {
        div.bars { @for &(ref label, value) in bars {
            span { (label) }
            span { @if value.is_finite() { i.negative[value < 0.0] style=(format_style(value)) {} } }
            span.number { (Cell::Number(value, 2)) }
        } }
    }
}
