//! Slicing and joining traces, by key presses and by time.

use std::ops::Range;

use stillyou::papers::gesture::{Passage, PauseRule, create_parser};
use stillyou::{Event, Input, Point};
pub use stillyou_data::activity::{TRACE_GAP_MS, compute_active_ms, find_press_indices};

/// The maximum number of windows from one trace, so that a long one does not outweigh the rest.
const MAX_WINDOWS: usize = 8;
/// The minimum number of mouse movements in a window.
const MIN_MOVE_COUNT: usize = 50;

/// The pointer position, if `event` is a mouse movement.
pub fn get_move_position(event: &Event) -> Option<Point> {
    if let Input::Move(position) = event.input { Some(position) } else { None }
}

/// The events from one key press up to another, by their zero-based numbers. A trace without typing is
/// returned whole.
pub fn slice_by_presses(events: &[Event], press_range: Range<usize>) -> &[Event] {
    slice_by_indices(events, &find_press_indices(events), press_range)
}

/// Consecutive slices of `press_count` key presses. Those past the end of `events` are empty.
pub fn split_by_presses(events: &[Event], press_count: usize) -> impl Iterator<Item = &[Event]> {
    let press_indices = find_press_indices(events);
    (0..).map(move |index| {
        slice_by_indices(events, &press_indices, index * press_count..(index + 1) * press_count)
    })
}

fn slice_by_indices<'a>(
    events: &'a [Event],
    press_indices: &[usize],
    press_range: Range<usize>,
) -> &'a [Event] {
    let get_event_index = |number| press_indices.get(number).copied().unwrap_or(events.len());
    if press_indices.is_empty() && press_range.contains(&0) {
        events
    } else {
        &events[get_event_index(press_range.start)..get_event_index(press_range.end)]
    }
}

/// Windows that start on a letter and hold two letters for every three seconds.
pub fn find_typing_windows(events: &[Event], seconds: u32) -> Vec<&[Event]> {
    let mut letters = find_press_indices(events);
    letters.retain(|&index| matches!(events[index].input, Input::KeyDown { code, .. } if code.is_letter()));
    find_windows(events, seconds, &letters, seconds as usize * 2 / 3)
}

/// Windows that start on a mouse movement and hold enough of them.
pub fn find_mouse_windows(events: &[Event], seconds: u32) -> Vec<&[Event]> {
    let moves: Vec<_> =
        (0..events.len()).filter(|&index| get_move_position(&events[index]).is_some()).collect();
    find_windows(events, seconds, &moves, MIN_MOVE_COUNT)
}

/// Evenly spaced, disjoint windows, each with at least `min_count` of the events at `counted_indices`.
fn find_windows<'a>(
    events: &'a [Event],
    seconds: u32,
    mut counted_indices: &[usize],
    min_count: usize,
) -> Vec<&'a [Event]> {
    let mut windows = Vec::new();
    while let Some(&start) = counted_indices.first() {
        let end_ms = events[start].time_ms + f64::from(seconds.max(1)) * 1000.0;
        let end = events.partition_point(|event| event.time_ms < end_ms);
        if end == events.len() {
            break;
        }
        let inside_count = counted_indices.partition_point(|&index| index < end);
        if inside_count >= min_count {
            windows.push(&events[start..end]);
        }
        counted_indices = &counted_indices[inside_count..];
    }
    let kept_count = windows.len().min(MAX_WINDOWS);
    (0..kept_count).map(|index| windows[index * windows.len() / kept_count]).collect()
}

/// The passages that were typed.
pub fn parse_passages(events: &[Event]) -> Vec<Passage> {
    let mut passages = Vec::new();
    create_parser(PauseRule::default()).read(events.iter().copied(), &mut |gesture| {
        if let Some(passage) = gesture.get_derived::<Passage>() {
            passages.push(passage.clone());
        }
    });
    passages
}

/// The same events, with the first at `start_ms`.
pub fn shift_to_start(events: &[Event], start_ms: f64) -> impl Iterator<Item = Event> {
    events.iter().map(move |event| Event { time_ms: event.time_ms - events[0].time_ms + start_ms, ..*event })
}

/// `first`, followed by `second` after `pause_ms`.
pub fn join_with_pause(first: &[Event], pause_ms: f64, second: &[Event]) -> Vec<Event> {
    let mut combined = first.to_vec();
    append_after_pause(&mut combined, pause_ms, second);
    combined
}

/// The traces in sequence, with [`TRACE_GAP_MS`] between them.
pub fn concatenate_traces<'a>(traces: impl IntoIterator<Item = &'a Vec<Event>>) -> Vec<Event> {
    concatenate_with_pause(traces.into_iter().map(Vec::as_slice), TRACE_GAP_MS)
}

/// The `parts` in sequence from time 0, with `pause_ms` between them.
pub fn concatenate_with_pause<'a>(parts: impl Iterator<Item = &'a [Event]>, pause_ms: f64) -> Vec<Event> {
    let mut combined = Vec::new();
    parts.for_each(|events| append_after_pause(&mut combined, pause_ms, events));
    combined
}

fn append_after_pause(combined: &mut Vec<Event>, pause_ms: f64, events: &[Event]) {
    combined.extend(shift_to_start(events, combined.last().map_or(0.0, |last| last.time_ms + pause_ms)));
}

/// Two event sequences as one, in time order.
pub fn merge_by_time(
    first: impl IntoIterator<Item = Event>,
    second: impl IntoIterator<Item = Event>,
) -> Vec<Event> {
    let mut combined: Vec<_> = first.into_iter().chain(second).collect();
    combined.sort_by(|a, b| a.time_ms.total_cmp(&b.time_ms));
    combined
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A letter every `gap_ms`, each held for a millisecond.
    fn create_typing(count: u32, gap_ms: f64) -> Vec<Event> {
        let press =
            |down_ms| [(down_ms, Input::key_down("KeyA", "a")), (down_ms + 1.0, Input::key_up("KeyA"))];
        (0..count)
            .flat_map(|index| press(f64::from(index) * gap_ms))
            .map(|(time_ms, input)| Event { time_ms, input })
            .collect()
    }

    #[test]
    fn a_held_key_is_one_press() {
        let (down, up) = (Input::key_down("KeyA", "a"), Input::key_up("KeyA"));
        let inputs = [down, down, down, up, down, Input::Unsupported, Input::Unsupported];
        assert_eq!(find_press_indices(&inputs.map(|input| Event { time_ms: 0.0, input })), [0, 4, 5]);
    }

    #[test]
    fn a_trace_without_typing_is_whole_on_one_side_of_a_cut_only() {
        let events = [Event { time_ms: 0.0, input: Input::Wheel }];
        assert_eq!([0..0, 0..5, 5..9].map(|numbers| slice_by_presses(&events, numbers).len()), [0, 1, 0]);
    }

    #[test]
    fn windows_are_complete_disjoint_and_evenly_spaced() {
        let list_starts = |events: &[Event]| {
            find_typing_windows(events, 30)
                .iter()
                .map(|window| window[0].time_ms / 1000.0)
                .collect::<Vec<_>>()
        };
        assert_eq!(list_starts(&create_typing(80, 1000.0)), [0.0, 30.0]);
        assert_eq!(
            list_starts(&create_typing(490, 1000.0)),
            [0.0, 60.0, 120.0, 180.0, 240.0, 300.0, 360.0, 420.0]
        );
        assert!(list_starts(&create_typing(80, 2000.0)).is_empty());
    }

    #[test]
    fn a_long_pause_is_not_active_time() {
        assert_eq!(
            compute_active_ms(&join_with_pause(&create_typing(1, 0.0), 600_000.0, &create_typing(1, 0.0))),
            30_002.0
        );
    }
}
