//! Heat maps of each person's pointer positions.

use stillyou::Point;

use crate::eval::{Subject, slicing};
use crate::report::{Plot, Section};

/// The paper's grid size and number of maps.
const GRID_SIZE: usize = 50;
const MAP_COUNT: usize = 14;

/// Maps of the first people who move the mouse, if any do.
pub fn create_section<'a>(people: impl Iterator<Item = &'a Subject>) -> Option<Section> {
    let maps =
        people.filter_map(|person| Some((&person.name, compute_grid(person)?))).take(MAP_COUNT).enumerate();
    let mut plots =
        maps.map(|(index, (name, rows))| Plot::from_grid(&format!("map_{index}"), name, rows)).peekable();
    plots.peek()?;
    let section = Section::new("fridman_heat_maps", "Fridman: mouse heat maps").with_text(
        "Each map spans the places that one person reached. The shade is the logarithm of a cell's visits.",
    );
    Some(plots.fold(section, Section::with_plot))
}

fn compute_grid(person: &Subject) -> Option<Vec<Vec<f64>>> {
    let events = person.enrollment.iter().chain(&person.probes).flatten();
    let positions: Vec<_> = events.filter_map(slicing::get_move_position).collect();
    let create_quantizer = |get_coordinate: fn(&Point) -> f32| {
        let mut sorted: Vec<_> = positions.iter().map(get_coordinate).collect();
        sorted.sort_by(f32::total_cmp);
        // Some loggers report an out-of-range position while the pointer is off the screen.
        let outlier_count = sorted.len() / 1000;
        let (min_value, max_value) = (*sorted.get(outlier_count)?, sorted[sorted.len() - 1 - outlier_count]);
        Some(move |position| {
            (((get_coordinate(position) - min_value) / (max_value - min_value) * GRID_SIZE as f32) as usize)
                .min(GRID_SIZE - 1)
        })
    };
    let (column, row) = (create_quantizer(|position| position.x)?, create_quantizer(|position| position.y)?);
    let mut visits = vec![[0.0f64; GRID_SIZE]; GRID_SIZE];
    positions.iter().for_each(|position| visits[row(position)][column(position)] += 1.0);
    Some(visits.iter().map(|row| row.map(|count| (10.0 * count.ln_1p()).round() / 10.0).into()).collect())
}
