//! The engine's input: one report from a keyboard or a mouse.

use crate::Code;

/// One input, and when it happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// Milliseconds from any origin. The engine knows no other clock.
    pub time_ms: f64,
    /// What happened.
    pub input: Input,
}

/// The kinds of input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// A key went down, or repeated.
    KeyDown {
        /// The physical key.
        code: Code,
        /// The character that it typed, if any. Only the language sensors look at it.
        character: Option<char>,
    },
    /// A key came up.
    KeyUp(Code),
    /// The pointer moved.
    Move(Point),
    /// A mouse button went down, at a position if that is known.
    ButtonDown(Button, Option<Point>),
    /// A mouse button came up, at a position if that is known.
    ButtonUp(Button, Option<Point>),
    /// The wheel turned.
    Wheel,
    /// Input can no longer be observed, as when the window loses focus. Nothing is timed across it.
    Interruption,
    /// Input that has no meaningful timing: a touch keyboard, an input method, a finger or a pen. Presses
    /// whose keys are still down are discarded.
    Unsupported,
}

impl Input {
    /// A `keydown` from the DOM's `code` and `key`.
    ///
    /// ```
    /// use stillyou::Input;
    /// assert!(matches!(Input::key_down("KeyT", "T"), Input::KeyDown { character: Some('T'), .. }));
    /// assert_eq!(Input::key_down("", "Unidentified"), Input::Unsupported);
    /// ```
    pub fn key_down(code: &str, key: &str) -> Self {
        let mut characters = key.chars();
        let character = characters.next().filter(|_| characters.next().is_none());
        Code::from_name(code).map_or(Self::Unsupported, |code| Self::KeyDown { code, character })
    }

    /// A `keyup` from the DOM's `code`.
    pub fn key_up(code: &str) -> Self {
        Code::from_name(code).map_or(Self::Unsupported, Self::KeyUp)
    }

    /// The position of the pointer, if this input has one.
    pub fn get_position(self) -> Option<Point> {
        match self {
            Self::Move(position) => Some(position),
            Self::ButtonDown(_, position) | Self::ButtonUp(_, position) => position,
            _ => None,
        }
    }
}

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// The main button.
    Left,
    /// The wheel's button.
    Middle,
    /// The context menu's button.
    Right,
    /// Any other, such as back or forward.
    Other,
}

/// A position on the screen, in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// From the left.
    pub x: f32,
    /// From the top.
    pub y: f32,
}

impl Point {
    /// The distance from the origin.
    pub fn get_length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The dot product.
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// The signed area that the two span.
    pub fn cross(self, other: Self) -> f32 {
        self.x * other.y - self.y * other.x
    }

    /// The signed angle from this direction to another, in radians.
    pub fn get_angle_to(self, other: Self) -> f32 {
        libm::atan2f(self.cross(other), self.dot(other))
    }

    /// The position `share` of the way to `other`.
    pub fn interpolate_toward(self, other: Self, share: f32) -> Self {
        Self { x: self.x + (other.x - self.x) * share, y: self.y + (other.y - self.y) * share }
    }
}

impl std::ops::Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}
