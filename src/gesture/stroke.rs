//! Mouse reports to strokes and clicks, resampled to be independent of the device's report rate.

use super::channel::HoldFilter;
use super::{Gesture, Sink};
use crate::{Button, Event, Input, Point};

/// The time between a stroke's samples.
pub const SAMPLE_MS: f32 = 20.0;

const STEP_MS: f64 = SAMPLE_MS as f64;
/// No device reports this rarely while it moves, so the pointer stood still for most of such a gap.
const MAX_REPORT_GAP_MS: f64 = 140.0;
/// A rest this long ends a stroke.
const REST_MS: f64 = 300.0;
const MIN_SAMPLE_COUNT: usize = 6;
/// A stroke that goes on for longer is cut here.
const SPLIT_SAMPLE_COUNT: usize = 200;
/// No hand is this fast: the pointer changed screens, or came back into the window.
const JUMP_PX_PER_MS: f32 = 40.0;
const JUMP_FROM_REST_PX: f32 = 60.0;
/// A click during which the pointer travels further than this is a drag.
const DRAG_PX: f32 = 20.0;

/// One movement of the pointer, from rest to rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stroke {
    /// Where the pointer was, every [`SAMPLE_MS`], lightly smoothed.
    pub samples: Vec<Point>,
    /// How long the pointer had been still.
    pub pause_ms: Option<f32>,
    /// How long after a click with a hold time it began. It is negative if the button was still down.
    pub since_click_ms: Option<f32>,
    /// What ended it.
    pub ending: Ending,
}

impl Stroke {
    /// No stroke has more samples.
    pub const MAX_SAMPLE_COUNT: usize = 224;
}

/// What ends a stroke.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ending {
    /// The pointer came to rest.
    #[default]
    Rest,
    /// A button went down, this many milliseconds after the last movement.
    Press(f32),
    /// The button that dragged it came up.
    Drop,
}

/// A press and release of one button.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Click {
    /// The button.
    pub button: Button,
    /// How long it was down, unless the device generated that time, as a touchpad does for a tap.
    pub hold_ms: Option<f32>,
    /// How far the pointer went meanwhile, in pixels.
    pub travel_px: f32,
    /// For the second half of a double click, the time since the first came up.
    pub double_gap_ms: Option<f32>,
    /// The hold of the click before.
    pub previous_hold_ms: Option<f32>,
}

impl Click {
    /// Whether it dragged something.
    pub fn is_drag(&self) -> bool {
        self.travel_px > DRAG_PX && self.hold_ms.is_some_and(|hold_ms| hold_ms > 200.0)
    }
}

#[derive(Clone, Copy)]
struct Report {
    time_ms: f64,
    at: Point,
}

#[derive(Default)]
pub(super) struct Strokes {
    stroke: Stroke,
    start_ms: f64,
    /// The last report that has been resampled.
    sampled: Option<Report>,
    /// The newest report, held back because another with the same time would supersede it.
    newest: Option<Report>,
    pressed: Option<(Button, Report)>,
    /// The release and hold of the last click.
    last_click: Option<(Report, Option<f32>)>,
    /// The release time of the last click, until a stroke follows it.
    pending_release_ms: Option<f64>,
}

impl Strokes {
    pub fn push_event(&mut self, Event { time_ms, input }: Event, hold_filter: &mut HoldFilter, sink: Sink) {
        match input {
            Input::Move(at) => {
                if self.newest.is_some_and(|newest| newest.time_ms < time_ms) {
                    self.resample_newest(sink);
                }
                self.newest = Some(Report { time_ms, at });
            }
            Input::ButtonDown(button, at) => {
                self.resample_newest(sink);
                let still_ms = self.sampled.map_or(0.0, |report| time_ms - report.time_ms);
                self.finish_stroke(Ending::Press(still_ms as f32), sink);
                self.pressed = Some((button, self.create_report(time_ms, at)));
            }
            Input::ButtonUp(button, at) => {
                self.resample_newest(sink);
                if let Some((_, down)) = self.pressed.take().filter(|(pressed, _)| *pressed == button) {
                    self.emit_click(button, down, self.create_report(time_ms, at), hold_filter, sink);
                }
            }
            _ => {}
        }
    }

    pub fn flush_input(&mut self, sink: Sink) {
        self.resample_newest(sink);
        self.finish_stroke(Ending::Rest, sink);
        (self.sampled, self.pressed, self.last_click, self.pending_release_ms) = (None, None, None, None);
    }

    fn create_report(&self, time_ms: f64, at: Option<Point>) -> Report {
        Report { time_ms, at: at.or(self.sampled.map(|report| report.at)).unwrap_or_default() }
    }

    fn emit_click(
        &mut self,
        button: Button,
        down: Report,
        up: Report,
        hold_filter: &mut HoldFilter,
        sink: Sink,
    ) {
        let hold_ms = hold_filter.filter_hold((up.time_ms - down.time_ms) as f32);
        let click = Click {
            button,
            hold_ms,
            travel_px: (up.at - down.at).get_length(),
            double_gap_ms: self
                .last_click
                .filter(|(before, hold_ms)| hold_ms.is_some() && (down.at - before.at).get_length() < 6.0)
                .map(|(before, _)| (down.time_ms - before.time_ms) as f32)
                .filter(|&gap_ms| gap_ms < 400.0),
            previous_hold_ms: self.last_click.and_then(|(_, hold_ms)| hold_ms),
        };
        if click.is_drag() {
            self.finish_stroke(Ending::Drop, sink);
        } else {
            self.last_click = Some((up, click.hold_ms));
            // Without a hold time, the time of the release is the device's too.
            self.pending_release_ms = hold_ms.and(Some(up.time_ms));
        }
        sink(&Gesture::Click(&click));
    }

    /// Resamples the path up to the newest report.
    fn resample_newest(&mut self, sink: Sink) {
        let Some(to) = self.newest.take() else { return };
        let Some(mut from) = self.sampled else { return self.sampled = Some(to) };
        if to.at == from.at {
            return;
        }
        self.sampled = Some(to);
        let (gap_ms, distance) = (to.time_ms - from.time_ms, (to.at - from.at).get_length());
        let is_jump = match gap_ms > REST_MS {
            true => distance > JUMP_FROM_REST_PX,
            false => distance > JUMP_PX_PER_MS * (gap_ms as f32).max(SAMPLE_MS),
        };
        if is_jump || gap_ms > REST_MS || self.stroke.samples.len() >= SPLIT_SAMPLE_COUNT {
            self.finish_stroke(Ending::Rest, sink);
        }
        if is_jump {
            from.at = to.at;
        }
        if gap_ms > MAX_REPORT_GAP_MS {
            from.time_ms = to.time_ms - STEP_MS;
        }
        if self.stroke.samples.is_empty() {
            self.start_ms = from.time_ms - STEP_MS;
            self.stroke.pause_ms = (gap_ms > MAX_REPORT_GAP_MS).then_some(gap_ms as f32);
        }
        // Iterates over indices, because adding `STEP_MS` to a very large time may not change it.
        let last_index = ((to.time_ms - self.start_ms) / STEP_MS) as usize;
        for index in self.stroke.samples.len()..=last_index.min(Stroke::MAX_SAMPLE_COUNT - 1) {
            let elapsed_ms = self.start_ms + index as f64 * STEP_MS - from.time_ms;
            let fraction = elapsed_ms / (to.time_ms - from.time_ms).max(0.01);
            self.stroke.samples.push(from.at.interpolate_toward(to.at, fraction.clamp(0.0, 1.0) as f32));
        }
    }

    fn finish_stroke(&mut self, ending: Ending, sink: Sink) {
        let samples = &mut self.stroke.samples;
        if let Some(end) = self.sampled.filter(|_| samples.len() + 2 >= MIN_SAMPLE_COUNT) {
            samples.extend([end.at; 2]);
            smooth_samples(samples);
            let since_click_ms = self.pending_release_ms.take().map(|up_ms| self.start_ms + STEP_MS - up_ms);
            self.stroke.since_click_ms = since_click_ms.map(|ms| ms as f32);
            self.stroke.ending = ending;
            sink(&Gesture::Stroke(&self.stroke));
        }
        self.stroke.samples.clear();
    }
}

/// A 1-2-1 filter, which reduces pixel quantization noise. It drops the two ends.
fn smooth_samples(samples: &mut Vec<Point>) {
    for index in 0..samples.len() - 2 {
        samples[index] = samples[index]
            .interpolate_toward(samples[index + 2], 0.5)
            .interpolate_toward(samples[index + 1], 0.5);
    }
    samples.truncate(samples.len() - 2);
}
