//! Summary tables for a trace. They contain none of the typed text.

use std::path::Path;

use anyhow::Result;
use stillyou::Input;
use stillyou::gesture::{Gesture, Parser};
use stillyou_data::trace;

use crate::eval::{slicing, stats::compute_quantile};
use crate::report::{Cell, Table};

/// Counts and median timings of the events, the keys and the mouse.
pub fn describe_trace(path: &Path) -> Result<Vec<Table>> {
    let events = trace::read_events(path)?;
    let (mut holds_ms, mut presses_ms, mut stroke_count, mut clicks_ms) =
        (Vec::new(), Vec::new(), 0, Vec::new());
    let mut click_count = 0;
    let mut parser = Parser::default();
    let mut record_gesture = |gesture: &Gesture| match gesture {
        Gesture::Press(press) => {
            presses_ms.push(press.down_ms);
            holds_ms.extend(press.hold_ms.map(f64::from));
        }
        Gesture::Stroke(_) => stroke_count += 1,
        Gesture::Click(click) => {
            click_count += 1;
            clicks_ms.extend(click.hold_ms.map(f64::from));
        }
        _ => {}
    };
    events.iter().for_each(|&event| parser.push_event(event, &mut record_gesture));
    parser.flush_input(&mut record_gesture);
    if parser.has_coarse_clock() {
        eprintln!("warning: this trace's clock is too coarse for its timing to be evidence");
    }

    let moves = events.iter().filter(|event| matches!(event.input, Input::Move(_)));
    let moves_ms: Vec<_> = moves.map(|event| event.time_ms).collect();
    let list_gaps = |times_ms: &[f64]| times_ms.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>();
    let create_median_cell = |values: Vec<f64>| Cell::Number(compute_quantile(values, 0.5), 1);
    let length_ms = events.last().map_or(0.0, |last| last.time_ms - events[0].time_ms);
    let unsupported_count = events.iter().filter(|event| event.input == Input::Unsupported).count();
    Ok(vec![
        Table::new("events", "Events", ["Count", "Unsupported", "Length (s)", "Active (s)"]).with_rows([[
            events.len().into(),
            unsupported_count.into(),
            Cell::Number(length_ms / 1000.0, 1),
            Cell::Number(slicing::compute_active_ms(&events) / 1000.0, 1),
        ]]),
        Table::new("keys", "Keys", ["Presses", "With a hold", "Median hold (ms)", "Median interval (ms)"])
            .with_rows([[
                presses_ms.len().into(),
                holds_ms.len().into(),
                create_median_cell(holds_ms),
                create_median_cell(list_gaps(&presses_ms)),
            ]]),
        Table::new(
            "mouse",
            "Mouse",
            ["Reports", "Strokes", "Clicks", "Median report gap (ms)", "Median click (ms)"],
        )
        .with_rows([[
            moves_ms.len().into(),
            Cell::from(stroke_count),
            Cell::from(click_count),
            create_median_cell(list_gaps(&moves_ms)),
            create_median_cell(clicks_ms),
        ]]),
    ])
}
