//! Mouse reports to curves and paths, as Fridman defines them: unresampled runs of moves.

use crate::gesture::{Gesture, Sink};
use crate::{Event, Input, Modality, Point};

/// Three consecutive positions, as the device reported them.
pub type Curve = [Point; 3];

/// Three or more moves with no other event between them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Path {
    /// The distance travelled, in pixels.
    pub length: f32,
    /// From its first point to its last.
    pub chord: Point,
    /// From its first report to its last.
    pub duration_ms: f32,
    /// Whether a button went down at its end.
    pub ends_in_click: bool,
}

#[derive(Default)]
pub(super) struct PathParser {
    path: Path,
    move_count: u32,
    start: (f64, Point),
    latest: Curve,
}

impl PathParser {
    pub fn push_event(&mut self, Event { time_ms, input }: Event, sink: Sink) {
        let Input::Move(position) = input else {
            self.path.ends_in_click = matches!(input, Input::ButtonDown(..));
            return self.flush_input(sink);
        };
        if self.move_count == 0 {
            self.start = (time_ms, position);
        } else {
            self.path.length += (position - self.latest[2]).get_length();
            self.path.chord = position - self.start.1;
            self.path.duration_ms = (time_ms - self.start.0) as f32;
        }
        self.move_count = self.move_count.saturating_add(1);
        self.latest = [self.latest[1], self.latest[2], position];
        if self.move_count >= 3 {
            sink(&Gesture::Derived(Modality::Mouse, &self.latest));
        }
    }

    pub fn flush_input(&mut self, sink: Sink) {
        if self.move_count >= 3 {
            sink(&Gesture::Derived(Modality::Mouse, &self.path));
        }
        (self.move_count, self.path) = (0, Path::default());
    }
}
