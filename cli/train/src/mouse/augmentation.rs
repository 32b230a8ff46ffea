//! The same pointing as another device would have reported it.

use crate::rng::SeededRng;
use stillyou::{Event, Input, Point};

/// The properties of a pointing device and screen, which an intruder shares with the owner.
#[derive(Clone, Copy)]
pub struct Device {
    /// The factor on distances, from pointer speed, screen size and zoom.
    pub gain: f32,
    /// The time between reports. 0 keeps the recorded ones.
    pub period_ms: f32,
    /// The resolution of event times.
    pub clock_ms: f32,
    /// Whether each button comes up at once, as with tap-to-click.
    pub is_tapping: bool,
}

impl Device {
    /// The device that made the recording.
    pub const ORIGINAL: Self = Self { gain: 1.0, period_ms: 0.0, clock_ms: 1.0, is_tapping: false };

    /// A local mouse at any report rate, or, if `is_remote`, a remote desktop, which reports far less often.
    pub fn draw_random(is_remote: bool, rng: &mut SeededRng) -> Self {
        let period_ms = if is_remote {
            rng.draw_uniform(90.0..125.0)
        } else {
            *rng.draw_item(&[0.0, 4.0, 8.0, 16.667, 16.667, 33.3])
        };
        let clock_ms = *rng.draw_item(&[1.0, 1.0, 8.0, 15.625]);
        Self { gain: rng.draw_log_normal(0.3), period_ms, clock_ms, is_tapping: false }
    }

    /// What this device reports for the movement in `events`.
    pub fn report_events(&self, events: &[Event]) -> Vec<Event> {
        let resampled = match self.period_ms {
            0.0 => events.to_vec(),
            period_ms => resample_reports(events, period_ms.into()),
        };
        let scale_point = |at: Point| Point { x: (at.x * self.gain).round(), y: (at.y * self.gain).round() };
        let (clock_ms, mut reported) = (f64::from(self.clock_ms), Vec::new());
        for event in resampled {
            let time_ms = (event.time_ms / clock_ms).round() * clock_ms;
            let mut report = |input| reported.push(Event { time_ms, input });
            match event.input {
                Input::Move(at) => report(Input::Move(scale_point(at))),
                Input::ButtonDown(button, at) => {
                    report(Input::ButtonDown(button, at.map(scale_point)));
                    if self.is_tapping {
                        report(Input::ButtonUp(button, at.map(scale_point)));
                    }
                }
                Input::ButtonUp(..) if self.is_tapping => {}
                Input::ButtonUp(button, at) => report(Input::ButtonUp(button, at.map(scale_point))),
                other => report(other),
            }
        }
        reported.dedup_by(|a, b| matches!(a.input, Input::Move(_)) && a.input == b.input);
        reported
    }
}

/// Reports the position every `period_ms`, and before each button event.
fn resample_reports(events: &[Event], period_ms: f64) -> Vec<Event> {
    /// After a longer gap the pointer was at rest, and started to move just before the report.
    const MAX_REPORT_GAP_MS: f64 = 30.0;
    let (mut reported, mut latest, mut tick_ms) = (Vec::new(), None::<(f64, Point)>, 0.0);
    for &event in events {
        let to = if let Input::Move(to) = event.input { Some(to) } else { latest.map(|(_, at)| at) };
        if let Some(((from_ms, from), to)) = latest.zip(to) {
            let from_ms = if event.time_ms - from_ms > MAX_REPORT_GAP_MS {
                event.time_ms - MAX_REPORT_GAP_MS / 2.0
            } else {
                from_ms
            };
            while tick_ms < event.time_ms {
                let fraction = ((tick_ms - from_ms) / (event.time_ms - from_ms)).clamp(0.0, 1.0);
                reported.push(Event {
                    time_ms: tick_ms,
                    input: Input::Move(from.interpolate_toward(to, fraction as f32)),
                });
                // Skips the ticks at which the pointer is at rest.
                tick_ms += period_ms * ((from_ms - tick_ms) / period_ms).floor().max(1.0);
            }
        }
        match event.input {
            Input::Move(at) => latest = Some((event.time_ms, at)),
            _ => reported
                .extend(to.map(|at| Event { input: Input::Move(at), ..event }).into_iter().chain([event])),
        }
    }
    reported
}
