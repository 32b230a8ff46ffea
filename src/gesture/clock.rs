//! Validates events, keeps their time monotonic, and detects a clock too coarse to time a press.

use crate::{Event, Input, Point};

/// Privacy modes round time to 100 ms, which is a multiple of this step.
const COARSE_STEP_MS: f64 = 50.0;
/// On a 60 Hz clock a third of all gaps are multiples of the step, so this many releases in a row are required.
const MIN_ALIGNED_COUNT: u32 = 12;
const MAX_COORDINATE: f32 = 1e6;

#[derive(Default)]
pub(super) struct Clock {
    latest_ms: Option<f64>,
    /// The time of the latest event of a key or a button.
    latest_switch_ms: f64,
    /// The number of releases since a gap between such events was not a multiple of [`COARSE_STEP_MS`].
    aligned_count: u32,
}

impl Clock {
    /// Returns `None` if the time or a coordinate is out of range. Clamps a time that is before the latest.
    pub fn sanitize_event(&mut self, mut event: Event) -> Option<Event> {
        let is_in_range = |Point { x, y }| x.abs() < MAX_COORDINATE && y.abs() < MAX_COORDINATE;
        if !event.input.get_position().is_none_or(is_in_range) || !event.time_ms.is_finite() {
            return None;
        }
        event.time_ms = self.latest_ms.map_or(event.time_ms, |latest_ms| latest_ms.max(event.time_ms));
        self.latest_ms = Some(event.time_ms);
        match event.input {
            Input::KeyUp(_) | Input::ButtonUp(..) => self.observe_switch(event.time_ms, true),
            // Auto-repeat has a fixed rate, so a `keydown` can refute a coarse clock but not confirm one.
            Input::KeyDown { .. } | Input::ButtonDown(..) => self.observe_switch(event.time_ms, false),
            _ => {}
        }
        Some(event)
    }

    fn observe_switch(&mut self, time_ms: f64, is_release: bool) {
        let gap_ms = time_ms - std::mem::replace(&mut self.latest_switch_ms, time_ms);
        let remainder_ms = gap_ms - (gap_ms / COARSE_STEP_MS).round_ties_even() * COARSE_STEP_MS;
        self.aligned_count = match remainder_ms.abs() < 0.25 {
            true => self.aligned_count.saturating_add(is_release.into()),
            false => 0,
        };
    }

    pub fn is_coarse(&self) -> bool {
        self.aligned_count >= MIN_ALIGNED_COUNT
    }
}
