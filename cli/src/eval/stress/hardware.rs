//! The same probes, as another browser, mouse or zoom level would have reported them.

use anyhow::Result;
use stillyou::{Event, Input, Method, Point, Verdict};

use crate::eval::context::EvaluationContext;
use crate::eval::slicing;
use crate::eval::trials::{self, MAX_COMPARISON_IMPOSTORS};
use crate::report::{Cell, Section, Table};

#[derive(Clone, Copy)]
enum Change {
    None,
    ClockMs(f64),
    ReportsPerSecond(f64),
    Zoom(f32),
}

const CLOCK_CHANGES: [Change; 3] = [Change::None, Change::ClockMs(8.0), Change::ClockMs(1000.0 / 60.0)];
const MOUSE_CHANGES: [Change; 5] = [
    Change::ReportsPerSecond(30.0),
    Change::ReportsPerSecond(60.0),
    Change::ReportsPerSecond(250.0),
    Change::Zoom(0.67),
    Change::Zoom(1.5),
];
/// A longer gap between reports ends a movement. A remote desktop reports every 125 ms.
const MAX_MOVEMENT_GAP_MS: f64 = 150.0;

/// The error rate and the false alarms under each change of hardware.
pub fn run_experiment(context: &EvaluationContext) -> Result<Vec<Section>> {
    let has_mouse = context
        .people
        .iter()
        .flat_map(|person| &person.probes)
        .flatten()
        .any(|event| slicing::get_move_position(event).is_some());
    let mut rows = Vec::new();
    let mut baseline_eer = None;
    for change in CLOCK_CHANGES.into_iter().chain(MOUSE_CHANGES.into_iter().filter(|_| has_mouse)) {
        let name = change.get_name();
        let people = trials::run_trials(
            context,
            &name,
            Method::Default,
            MAX_COMPARISON_IMPOSTORS,
            |events| change.transform_events(events),
            trials::score_window,
        )?;
        let eer = trials::rank_trials(&people, |&score| score).compute_equal_error_rate();
        let alarms = context.map_people(&format!("{name}, alarms"), |_, person| {
            let profile = context.enroll_profile(Method::Default, &person.enrollment)?;
            let owner_events = change.transform_events(&slicing::concatenate_traces(&person.probes));
            Ok(context
                .find_verdict_indices(Method::Default, &profile, &owner_events, Verdict::Intruder)?
                .count())
        })?;
        let eer_change = eer - *baseline_eer.get_or_insert(eer);
        rows.push([
            name.into(),
            Cell::from_fraction(eer),
            Cell::from_fraction(eer_change),
            alarms.iter().sum::<usize>().into(),
        ]);
    }
    let headings = ["Probes", "EER (%)", "Change in points", "False alarms"];
    let section = Section::new("hardware", "Other hardware")
        .with_text(format!(
            "The default method, with profiles as recorded, and probes as another clock, mouse or zoom would \
             report them. Each profile meets at most {MAX_COMPARISON_IMPOSTORS} other people."
        ))
        .with_table(Table::new("changes", "Probes replayed on other hardware", headings).with_rows(rows));
    Ok(vec![section])
}

impl Change {
    fn get_name(self) -> String {
        match self {
            Self::None => "As recorded".into(),
            Self::ClockMs(tick_ms) => format!("Clock of {tick_ms:.1} ms"),
            Self::ReportsPerSecond(rate) => format!("Mouse at {rate} Hz"),
            Self::Zoom(zoom) => format!("Zoom of {:.0}%", zoom * 100.0),
        }
    }

    fn transform_events(self, events: &[Event]) -> Vec<Event> {
        match self {
            Self::None => events.to_vec(),
            Self::ClockMs(tick_ms) => events
                .iter()
                .map(|event| Event { time_ms: (event.time_ms / tick_ms).floor() * tick_ms, ..*event })
                .collect(),
            Self::ReportsPerSecond(rate) => resample_moves(events, 1000.0 / rate),
            Self::Zoom(zoom) => {
                events.iter().map(|event| Event { input: apply_zoom(event.input, zoom), ..*event }).collect()
            }
        }
    }
}

fn scale_to_pixels(Point { x, y }: Point, zoom: f32) -> Point {
    Point { x: (x / zoom).round(), y: (y / zoom).round() }
}

fn apply_zoom(input: Input, zoom: f32) -> Input {
    let scale_position = |position| scale_to_pixels(position, zoom);
    match input {
        Input::Move(position) => Input::Move(scale_position(position)),
        Input::ButtonDown(button, position) => Input::ButtonDown(button, position.map(scale_position)),
        Input::ButtonUp(button, position) => Input::ButtonUp(button, position.map(scale_position)),
        other => other,
    }
}

/// A mouse that is polled every `period_ms`, and reports only when it has moved.
fn resample_moves(events: &[Event], period_ms: f64) -> Vec<Event> {
    let path: Vec<_> =
        events.iter().filter_map(|event| Some((event.time_ms, slicing::get_move_position(event)?))).collect();
    let mut reports = Vec::new();
    for movement in path.chunk_by(|before, after| after.0 - before.0 <= MAX_MOVEMENT_GAP_MS) {
        let [first, last] = [movement[0], movement[movement.len() - 1]]
            .map(|(time_ms, _)| (time_ms / period_ms).ceil() as i64);
        for time_ms in (first..=last).map(|poll| poll as f64 * period_ms) {
            let next = movement.partition_point(|report| report.0 <= time_ms);
            let (from_ms, from) = movement[next.saturating_sub(1)];
            let next_report = movement.get(next).filter(|_| next > 0);
            let position = next_report.map_or(from, |&(to_ms, to)| {
                from.interpolate_toward(to, ((time_ms - from_ms) / (to_ms - from_ms)) as f32)
            });
            reports.push(Event { time_ms, input: Input::Move(scale_to_pixels(position, 1.0)) });
        }
    }
    reports.dedup_by_key(|report| report.input);
    slicing::merge_by_time(
        reports,
        events.iter().copied().filter(|event| slicing::get_move_position(event).is_none()),
    )
}

#[test]
fn resampling_interpolates_a_movement_and_adds_no_reports_in_a_gap() {
    let report = |(time_ms, x)| Event { time_ms, input: Input::Move(Point { x, y: 0.0 }) };
    let recorded = [(0.0, 0.0), (20.0, 40.0), (1000.0, 90.0)].map(report);
    assert_eq!(
        resample_moves(&recorded, 10.0),
        [(0.0, 0.0), (10.0, 20.0), (20.0, 40.0), (1000.0, 90.0)].map(report)
    );
    assert_eq!(resample_moves(&recorded, 50.0), [(0.0, 0.0), (50.0, 40.0), (1000.0, 90.0)].map(report));
}
