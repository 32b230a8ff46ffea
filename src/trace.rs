//! The rows of a trace, and their mapping to and from events.
//!
//! The command reads and writes rows as CSV, and the diagnostics build as JavaScript objects.
//!
//! ```
//! use stillyou::trace::{Row, Step};
//! use stillyou::{Event, Input};
//!
//! let event = Event { time_ms: 85.0, input: Input::key_up("KeyT") };
//! let row = Row::from(event);
//! assert_eq!((&*row.event, &*row.code), ("keyup", "KeyT"));
//! assert_eq!(row.to_step(), Ok(Step::Event(event)));
//! ```

use std::borrow::Cow;
use std::fmt;

use serde::Serialize;

use crate::{Button, Event, Input, Point};

const BUTTON_NAMES: [(Button, &str); 4] =
    [(Button::Left, "Left"), (Button::Middle, "Middle"), (Button::Right, "Right"), (Button::Other, "Other")];

const CONTROL_NAMES: [(Control, &str); 3] =
    [(Control::Authenticate, "authenticate"), (Control::Navigate, "navigate"), (Control::Proof, "proof")];

/// An action of the app, as opposed to input from a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// The user signs in or completes a step-up.
    Authenticate,
    /// The page unloads, and the next one loads in the same tab.
    Navigate,
    /// The page signs a proof for a sensitive request.
    Proof,
}

/// The meaning of one row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// Input from a keyboard or a mouse.
    Event(Event),
    /// An action of the app.
    Control {
        /// Milliseconds on the same clock as the events.
        time_ms: f64,
        /// The action.
        control: Control,
    },
}

impl Step {
    /// The time of the event or the control.
    pub fn get_time_ms(self) -> f64 {
        match self {
            Self::Event(Event { time_ms, .. }) | Self::Control { time_ms, .. } => time_ms,
        }
    }

    /// The event, or `None` for a control.
    pub fn to_event(self) -> Option<Event> {
        match self {
            Self::Event(event) => Some(event),
            Self::Control { .. } => None,
        }
    }
}

/// The fields of one row. It keeps what an [`Event`] drops, such as the direction of the wheel.
///
/// It serializes as the TypeScript type `TraceEvent`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row<'a> {
    /// Milliseconds from any origin.
    pub time_ms: f64,
    /// The DOM's name for the event, or the name of a [`Control`].
    pub event: Cow<'a, str>,
    /// The physical key, the button or the direction of the wheel.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub code: Cow<'a, str>,
    /// The DOM's `key`.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub key: Cow<'a, str>,
    /// The pointer's distance from the left edge, in pixels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<f32>,
    /// The pointer's distance from the top edge, in pixels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<f32>,
}

/// Why a [`Row`] has no [`Step`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RowError {
    /// The `event` field has this unknown value.
    UnknownEvent(String),
    /// A `mousemove` lacks this coordinate, or a click has only the other one.
    MissingCoordinate(char),
}

impl fmt::Display for RowError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnknownEvent(name) => write!(
                formatter,
                "event is {name:?}, not keydown, keyup, mousemove, mousedown, mouseup, wheel, blur, \
                 unsupported, authenticate, navigate or proof"
            ),
            Self::MissingCoordinate(axis) => write!(formatter, "{axis} is \"\", not a number of pixels"),
        }
    }
}

impl std::error::Error for RowError {}

impl<'a> Row<'a> {
    /// A row with an empty `key`.
    pub fn new(time_ms: f64, event: &'a str, code: impl Into<Cow<'a, str>>, position: Option<Point>) -> Self {
        let (x, y) = position.map(|Point { x, y }| (x, y)).unzip();
        Self { time_ms, event: event.into(), code: code.into(), key: Cow::default(), x, y }
    }

    /// Decodes the row. Event and button names match in any letter case.
    pub fn to_step(&self) -> Result<Step, RowError> {
        let is_event = |name: &str| self.event.eq_ignore_ascii_case(name);
        let get_button = || find_by_name(&BUTTON_NAMES, &self.code).unwrap_or(Button::Other);
        let input = if is_event("mousemove") {
            Input::Move(self.get_position()?.ok_or(RowError::MissingCoordinate('x'))?)
        } else if is_event("keydown") {
            Input::key_down(&self.code, &self.key)
        } else if is_event("keyup") {
            Input::key_up(&self.code)
        } else if is_event("mousedown") {
            Input::ButtonDown(get_button(), self.get_position()?)
        } else if is_event("mouseup") {
            Input::ButtonUp(get_button(), self.get_position()?)
        } else if is_event("wheel") {
            Input::Wheel
        } else if is_event("blur") {
            Input::Interruption
        } else if is_event("unsupported") {
            Input::Unsupported
        } else {
            return find_by_name(&CONTROL_NAMES, &self.event)
                .map(|control| Step::Control { time_ms: self.time_ms, control })
                .ok_or_else(|| RowError::UnknownEvent(self.event.to_string()));
        };
        Ok(Step::Event(Event { time_ms: self.time_ms, input }))
    }

    fn get_position(&self) -> Result<Option<Point>, RowError> {
        match (self.x, self.y) {
            (Some(x), Some(y)) => Ok(Some(Point { x, y })),
            (None, None) => Ok(None),
            (None, Some(_)) => Err(RowError::MissingCoordinate('x')),
            (Some(_), None) => Err(RowError::MissingCoordinate('y')),
        }
    }
}

impl From<Event> for Row<'_> {
    fn from(Event { time_ms, input }: Event) -> Self {
        let create_row = |event, code, position| Self::new(time_ms, event, code, position);
        let get_button_name = |button| get_name(&BUTTON_NAMES, button);
        match input {
            Input::KeyDown { code, character } => Self {
                key: character.map_or(code.get_name().into(), |character| character.to_string().into()),
                ..create_row("keydown", code.get_name(), None)
            },
            Input::KeyUp(code) => create_row("keyup", code.get_name(), None),
            Input::Move(position) => create_row("mousemove", "", Some(position)),
            Input::ButtonDown(button, position) => create_row("mousedown", get_button_name(button), position),
            Input::ButtonUp(button, position) => create_row("mouseup", get_button_name(button), position),
            Input::Wheel => create_row("wheel", "", None),
            Input::Interruption => create_row("blur", "", None),
            Input::Unsupported => create_row("unsupported", "", None),
        }
    }
}

impl From<Step> for Row<'_> {
    fn from(step: Step) -> Self {
        match step {
            Step::Event(event) => event.into(),
            Step::Control { time_ms, control } => {
                Self::new(time_ms, get_name(&CONTROL_NAMES, control), "", None)
            }
        }
    }
}

fn find_by_name<T: Copy>(names: &[(T, &str)], name: &str) -> Option<T> {
    names.iter().find(|(_, candidate)| candidate.eq_ignore_ascii_case(name)).map(|&(value, _)| value)
}

fn get_name<T: PartialEq>(names: &[(T, &'static str)], value: T) -> &'static str {
    names.iter().find(|(candidate, _)| *candidate == value).map_or("", |&(_, name)| name)
}
