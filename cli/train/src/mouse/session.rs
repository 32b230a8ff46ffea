//! People's mouse recordings, divided into sessions.

use std::ops::Range;
use stillyou::gesture::Parser;
use stillyou::{Event, Input};

/// A person with fewer strokes is not used for the mouse model.
pub const MIN_STROKE_COUNT: usize = 100;
/// A recording with fewer strokes is joined to the next.
const MIN_SESSION_STROKE_COUNT: usize = 30;
/// No more of a recording's mouse events are used: about half an hour of movement.
const MAX_EVENT_COUNT: usize = 100_000;
/// No more of a person's sessions are used.
const MAX_SESSION_COUNT: usize = 8;
/// The gap that is put between joined recordings.
const RECORDING_GAP_MS: f64 = 60_000.0;

/// One person's pointing.
pub struct Pointer {
    /// The index of their data set. People of one site are taken to work at similar tasks.
    pub site: usize,
    /// At least two.
    pub sessions: Vec<Session>,
}

/// The mouse events of one sitting.
pub struct Session {
    pub events: Vec<Event>,
    /// For each stroke, the index of the event that completed it.
    stroke_ends: Vec<usize>,
}

impl Pointer {
    /// `None` if `traces` have under [`MIN_STROKE_COUNT`] strokes. A single session is split in two.
    pub fn from_traces(traces: &[Vec<Event>]) -> Option<Self> {
        let (mut sessions, mut pending) = (Vec::new(), Vec::new());
        for trace in traces {
            let is_mouse = |event: &&Event| {
                matches!(event.input, Input::Move(_) | Input::ButtonDown(..) | Input::ButtonUp(..))
            };
            append_events(&mut pending, trace.iter().filter(is_mouse).take(MAX_EVENT_COUNT));
            let session = Session::new(pending);
            pending = Vec::new();
            if session.count_strokes() < MIN_SESSION_STROKE_COUNT {
                pending = session.events;
            } else if sessions.len() < MAX_SESSION_COUNT {
                sessions.push(session);
            }
        }
        let mut pointer = Self { site: 0, sessions };
        if pointer.count_strokes() < MIN_STROKE_COUNT {
            return None;
        }
        if let [session] = &pointer.sessions[..] {
            let (first, second) = session.events.split_at(session.stroke_ends[session.count_strokes() / 2]);
            pointer.sessions = vec![Session::new(first.to_vec()), Session::new(second.to_vec())];
        }
        Some(pointer)
    }

    pub fn count_strokes(&self) -> usize {
        self.sessions.iter().map(Session::count_strokes).sum()
    }

    /// The events of all sessions, on one clock.
    pub fn join_sessions(&self) -> Vec<Event> {
        let mut events = Vec::new();
        self.sessions.iter().for_each(|session| append_events(&mut events, &session.events));
        events
    }
}

impl Session {
    fn new(events: Vec<Event>) -> Self {
        let (mut parser, mut stroke_ends) = (Parser::default(), Vec::new());
        for (index, &event) in events.iter().enumerate() {
            parser.push_event(event, &mut |gesture| stroke_ends.extend(gesture.is_sample().then_some(index)));
        }
        Self { events, stroke_ends }
    }

    pub fn count_strokes(&self) -> usize {
        self.stroke_ends.len()
    }

    /// The events of the strokes at the indices `strokes`.
    pub fn get_events(&self, strokes: Range<usize>) -> &[Event] {
        // The event that completes a stroke by ending a rest is the second of the next stroke.
        let start =
            strokes.start.checked_sub(1).map_or(0, |previous| self.stroke_ends[previous].saturating_sub(1));
        &self.events[start..=self.stroke_ends[strokes.end - 1]]
    }
}

/// Appends `recording` to `events`, shifted in time to follow them.
pub fn append_events<'a>(events: &mut Vec<Event>, recording: impl IntoIterator<Item = &'a Event>) {
    let start_ms = events.last().map_or(0.0, |last| last.time_ms + RECORDING_GAP_MS);
    let mut shift_ms = None;
    events.extend(recording.into_iter().map(|event| Event {
        time_ms: event.time_ms + *shift_ms.get_or_insert(start_ms - event.time_ms),
        ..*event
    }));
}
