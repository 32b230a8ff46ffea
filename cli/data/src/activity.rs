//! How much input a trace holds, in key presses and in active time.

use stillyou::{Event, Input};

/// The pause between traces that are concatenated into one session.
pub const TRACE_GAP_MS: f64 = 3000.0;
/// A longer pause counts as this much active time.
pub const MAX_ACTIVE_GAP_MS: f64 = 30_000.0;

/// The index of each key press, excluding auto-repeats.
pub fn find_press_indices(events: &[Event]) -> Vec<usize> {
    let mut held = None;
    let mut is_press = |event: &Event| {
        // An unidentified key gives the same input on its way down and up.
        let (key, is_down) = match event.input {
            Input::KeyDown { code, .. } => (Some(code), true),
            Input::KeyUp(code) => (Some(code), false),
            Input::Unsupported => (None, held != Some(None)),
            _ => return false,
        };
        if !is_down {
            held.take_if(|held| *held == key);
        }
        is_down && held.replace(key) != Some(key)
    };
    (0..events.len()).filter(|&index| is_press(&events[index])).collect()
}

/// The duration of `events`, in which a pause counts for at most [`MAX_ACTIVE_GAP_MS`].
pub fn compute_active_ms(events: &[Event]) -> f64 {
    events
        .array_windows()
        .map(|[earlier, later]| (later.time_ms - earlier.time_ms).min(MAX_ACTIVE_GAP_MS))
        .sum()
}
