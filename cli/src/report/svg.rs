//! Plots as SVG. The page's style sheet recolours the text and the grid for light and dark.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::{Axis, Series};

const SIZE: (u32, u32) = (520, 340);
const SHADE_COUNT: f64 = 10.0;
const GRID: RGBColor = RGBColor(0xdd, 0xdd, 0xdd);
/// Each has sufficient contrast on the light and the dark background.
const PALETTE: [u32; 13] = [
    0x2f7de1, 0xe8710a, 0x12a37f, 0xc2459b, 0x8a63d2, 0xb8960c, 0xdc3d43, 0x1aa7c4, 0x7d8590, 0x6ba32a,
    0xa5684a, 0xf08bb0, 0x5560c8,
];

/// The color of the series at `series_index`, as `0xRRGGBB`.
pub fn get_color(series_index: usize) -> u32 {
    PALETTE[series_index % PALETTE.len()]
}

fn get_rgb_color(series_index: usize) -> RGBColor {
    let [_, red, green, blue] = get_color(series_index).to_be_bytes();
    RGBColor(red, green, blue)
}

fn render_svg(
    size: (u32, u32),
    paint: impl FnOnce(&DrawingArea<SVGBackend, Shift>) -> Result<()>,
) -> Result<String> {
    let mut svg = String::new();
    paint(&SVGBackend::with_string(&mut svg, size).into_drawing_area())?;
    Ok(svg)
}

/// A line for each series. The page draws the legend.
pub fn render_lines(x: &Axis, y: &Axis, series: &[Series]) -> Result<String> {
    let list_points = || series.iter().flat_map(|line| &line.points);
    render_svg(SIZE, |area| {
        let mut chart = ChartBuilder::on(area)
            .margin_top(10)
            .margin_right(18)
            .x_label_area_size(44)
            .y_label_area_size(54)
            .build_cartesian_2d(
                x.fit_scale(list_points().map(|point| point.0)),
                y.fit_scale(list_points().map(|point| point.1)),
            )?;
        chart
            .configure_mesh()
            .x_desc(&x.label)
            .y_desc(&y.label)
            .label_style(("sans-serif", 16))
            .light_line_style(TRANSPARENT)
            .bold_line_style(GRID)
            .axis_style(GRID)
            .draw()?;
        for (index, Series { points, .. }) in series.iter().enumerate().rev() {
            let point_size = if points.len() <= 12 { 3 } else { 0 };
            chart.draw_series(
                LineSeries::new(points.clone(), get_rgb_color(index).filled().stroke_width(2))
                    .point_size(point_size),
            )?;
        }
        Ok(())
    })
}

/// A grid of cells, top row first, shaded from 0 to the greatest value.
pub fn render_heat_map(rows: &[Vec<f64>]) -> Result<String> {
    let max_value = rows.iter().flatten().copied().fold(f64::MIN_POSITIVE, f64::max);
    let column_count = rows.iter().map(Vec::len).max().unwrap_or(0).max(1) as i32;
    let cell_size = (SIZE.0 as i32 / column_count).max(1);
    render_svg(((cell_size * column_count) as u32, cell_size as u32 * rows.len() as u32), |area| {
        for (top, row) in (0..).step_by(cell_size as usize).zip(rows) {
            // One rectangle for each run of a shade keeps the page small.
            let shades: Vec<_> =
                row.iter().map(|value| (value / max_value * SHADE_COUNT).ceil() / SHADE_COUNT).collect();
            let mut left = 0;
            for run in shades.chunk_by(f64::eq) {
                let right = left + cell_size * run.len() as i32;
                area.draw(&Rectangle::new(
                    [(left, top), (right, top + cell_size)],
                    get_rgb_color(0).mix(run[0]).filled(),
                ))?;
                left = right;
            }
        }
        Ok(())
    })
}
