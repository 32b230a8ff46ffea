//! Decides whether a hand moves the pointer, by accumulating evidence over movements.

use super::trajectory::{Report, hash_steps, measure_roughness, measure_speed_variation};
use crate::{Event, Input, Point};
use std::collections::VecDeque;

/// A longer gap between reports ends a movement.
const REST_MS: f64 = 300.0;
/// A movement is cut at this duration or report count, so that one that never ends is classified too.
const MAX_DURATION_MS: f64 = 3_000.0;
const MAX_REPORT_COUNT: usize = 2_048;
/// The number of movements with which a new one is compared.
const HISTORY_LENGTH: usize = 256;

/// The score from which the pointer is automated, and its limit. One typical stroke of a hand subtracts about 4.
const THRESHOLD: f32 = 2.5;
const MAX_SCORE: f32 = 5.0;
/// The evidence of a movement that is too short to measure.
const SHORT_MOVEMENT_EVIDENCE: f32 = -0.5;
/// The evidence of a movement that starts at the same interval as the one before it, as a jiggler's does.
const PERIODIC_EVIDENCE: f32 = 1.0;
/// The values below which a path is evidence for automation. Few paths of the training users are.
const ROUGHNESS: f32 = 0.0021;
const SPEED_VARIATION: f32 = 0.08;
/// A button that goes down this far from where the pointer rested, after at most two reports, was teleported.
const TELEPORT_PX: f32 = 100.0;

#[derive(Default)]
pub(super) struct PointerClassifier {
    reports: Vec<Report>,
    /// When the current movement started, and how long after the one before it.
    start_ms: f64,
    interval_ms: f64,
    is_periodic: bool,
    /// Where the previous movement ended.
    rest_position: Option<Point>,
    /// The [`hash_steps`] of earlier movements.
    history: VecDeque<u32>,
    score: f32,
}

impl PointerClassifier {
    /// Takes an event. Returns whether it ends an automated movement that is too short to be a stroke.
    pub fn push_event(&mut self, Event { time_ms, input }: Event) -> bool {
        match input {
            Input::Move(position) => return self.handle_move(time_ms, position),
            Input::ButtonDown(_, position) => {
                let is_teleport = self.reports.len() <= 2
                    && position
                        .zip(self.rest_position)
                        .is_some_and(|(to, from)| (to - from).get_length() > TELEPORT_PX);
                self.finish_movement();
                if is_teleport {
                    self.add_evidence(THRESHOLD);
                }
                self.rest_position = position.or(self.rest_position);
            }
            Input::ButtonUp(..) => self.finish_movement(),
            _ => {}
        }
        false
    }

    /// Classifies the current movement. The pointer's position is unknown afterwards.
    pub fn flush_input(&mut self) {
        self.finish_movement();
        self.rest_position = None;
    }

    /// Whether the latest finished movement, and so its stroke and click, is automated.
    pub fn is_automated(&self) -> bool {
        self.score >= THRESHOLD
    }

    fn handle_move(&mut self, time_ms: f64, position: Point) -> bool {
        // Systems repeat the position of a resting pointer, some at a fixed interval.
        if self.reports.last().map(|last| last.position).or(self.rest_position) == Some(position) {
            return false;
        }
        let elapsed_ms = time_ms - self.start_ms;
        let mut ends_short_movement = false;
        if let Some(last) = self.reports.last() {
            let has_rested = elapsed_ms - f64::from(last.elapsed_ms) > REST_MS;
            if !has_rested && elapsed_ms < MAX_DURATION_MS && self.reports.len() < MAX_REPORT_COUNT {
                let distance_px = last.distance_px + (position - last.position).get_length();
                self.reports.push(Report { elapsed_ms: elapsed_ms as f32, position, distance_px });
                return false;
            }
            ends_short_movement = last.elapsed_ms < super::SAMPLE_MS;
            self.finish_movement();
        }
        self.is_periodic = (elapsed_ms - self.interval_ms).abs() < 0.01 * elapsed_ms;
        (self.start_ms, self.interval_ms) = (time_ms, elapsed_ms);
        self.reports.push(Report { elapsed_ms: 0.0, position, distance_px: 0.0 });
        ends_short_movement && self.is_automated()
    }

    fn finish_movement(&mut self) {
        let Some(&last) = self.reports.last() else { return };
        let evidence = match self.is_repetition(&last) {
            true => MAX_SCORE,
            false => self.weigh_path(&last),
        };
        self.add_evidence(evidence);
        self.rest_position = Some(last.position);
        self.reports.clear();
    }

    /// Whether the movement has exactly the steps of an earlier one. A short one can have them by chance.
    fn is_repetition(&mut self, last: &Report) -> bool {
        if self.reports.len() < 8 || last.distance_px < 60.0 {
            return false;
        }
        let hash = hash_steps(&self.reports);
        let is_known = self.history.contains(&hash);
        self.history.truncate(HISTORY_LENGTH - 1);
        self.history.push_front(hash);
        is_known
    }

    fn weigh_path(&self, last: &Report) -> f32 {
        let weigh = |reference: f32, value: f32| 3.0 * libm::logf(reference / value);
        let smoothness = (self.reports.len() >= 5 && last.distance_px >= 80.0)
            .then(|| weigh(ROUGHNESS, measure_roughness(&self.reports)));
        let steadiness = (self.reports.len() >= 12 && last.elapsed_ms >= 500.0)
            .then(|| weigh(SPEED_VARIATION, measure_speed_variation(&self.reports, last)));
        match (smoothness, steadiness) {
            (Some(smoothness), Some(steadiness)) if steadiness > 0.0 => smoothness.max(steadiness),
            (Some(evidence), _) | (None, Some(evidence)) => evidence,
            (None, None) if self.is_periodic => PERIODIC_EVIDENCE,
            (None, None) => SHORT_MOVEMENT_EVIDENCE,
        }
    }

    fn add_evidence(&mut self, evidence: f32) {
        self.score = (self.score + evidence).clamp(0.0, MAX_SCORE);
    }
}
