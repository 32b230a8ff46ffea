//! Physical keys, as the DOM's `code` names them.

/// A physical key. Timing goes by it, so the keyboard's layout does not matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Code(u8);

/// The finger that a touch typist would use, from left to right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names are self-explanatory")]
pub enum Finger {
    LeftLittle,
    LeftRing,
    LeftMiddle,
    LeftIndex,
    RightIndex,
    RightMiddle,
    RightRing,
    RightLittle,
    Thumb,
}

/// Stored profiles depend on this order: add at the end.
#[rustfmt::skip]
const NAMES: [&str; Code::COUNT] = [
    "KeyA", "KeyB", "KeyC", "KeyD", "KeyE", "KeyF", "KeyG", "KeyH", "KeyI", "KeyJ", "KeyK", "KeyL", "KeyM",
    "KeyN", "KeyO", "KeyP", "KeyQ", "KeyR", "KeyS", "KeyT", "KeyU", "KeyV", "KeyW", "KeyX", "KeyY", "KeyZ",
    "Digit0", "Digit1", "Digit2", "Digit3", "Digit4", "Digit5", "Digit6", "Digit7", "Digit8", "Digit9",
    "Numpad0", "Numpad1", "Numpad2", "Numpad3", "Numpad4", "Numpad5", "Numpad6", "Numpad7", "Numpad8", "Numpad9",
    "Space", "Backspace", "Period", "Comma", "Quote", "Enter", "CapsLock", "Tab", "Delete", "Escape",
    "ShiftLeft", "ShiftRight", "ControlLeft", "ControlRight", "AltLeft", "AltRight", "MetaLeft", "MetaRight",
    "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End", "PageUp", "PageDown",
    "Minus", "Equal", "BracketLeft", "BracketRight", "Backslash", "Semicolon", "Backquote", "Slash",
    "NumpadEnter", "NumpadDecimal", "NumpadAdd", "NumpadSubtract", "NumpadMultiply", "NumpadDivide",
    "Insert", "ContextMenu", "Other",
];

impl Code {
    /// The number of distinct codes.
    pub const COUNT: usize = 89;
    /// The space bar.
    pub const SPACE: Self = Self(46);
    /// Backspace.
    pub const BACKSPACE: Self = Self(47);
    /// Caps Lock.
    pub const CAPS_LOCK: Self = Self(52);
    /// The left Shift.
    pub const SHIFT_LEFT: Self = Self(56);
    /// Every key that has no index of its own, such as F1.
    pub const OTHER: Self = Self(Self::COUNT as u8 - 1);

    /// The key with this DOM `code`, in any letter case. There is none where the browser could not tell.
    pub fn from_name(name: &str) -> Option<Self> {
        if let [b'K', b'e', b'y', letter @ b'A'..=b'Z'] = name.as_bytes() {
            return Some(Self(letter - b'A'));
        }
        if name.is_empty() || name.eq_ignore_ascii_case("Unidentified") {
            return None;
        }
        let known = NAMES.iter().rposition(|known| known.eq_ignore_ascii_case(name));
        Some(known.map_or(Self::OTHER, |index| Self(index as u8)))
    }

    /// Every key, in the order of [`Code::get_index`].
    pub fn iter_all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The DOM's name for it.
    pub fn get_name(self) -> &'static str {
        NAMES[self.get_index()]
    }

    /// A number below [`Code::COUNT`] that never changes. The letters come first, from A to Z.
    #[inline]
    pub fn get_index(self) -> usize {
        self.0.into()
    }

    /// Whether it is one of the 26 letter keys.
    #[inline]
    pub fn is_letter(self) -> bool {
        self.0 < 26
    }

    /// Whether it is a digit, on the top row or the number pad.
    #[inline]
    pub fn is_digit(self) -> bool {
        (26..46).contains(&self.0)
    }

    /// Whether it is a digit on the number pad.
    #[inline]
    pub fn is_on_number_pad(self) -> bool {
        (36..46).contains(&self.0)
    }

    /// Whether it is a Shift.
    #[inline]
    pub fn is_shift(self) -> bool {
        (56..58).contains(&self.0)
    }

    /// Whether it is Shift, Control, Alt or Meta.
    #[inline]
    pub fn is_modifier(self) -> bool {
        (56..64).contains(&self.0)
    }

    /// Whether it is Meta (Command, on a Mac).
    #[inline]
    pub fn is_meta(self) -> bool {
        (62..64).contains(&self.0)
    }

    /// Whether it moves the caret or the page: an arrow, Home, End, Page Up or Page Down.
    #[inline]
    pub fn is_navigation(self) -> bool {
        (64..72).contains(&self.0)
    }

    /// The finger that a touch typist would use, for the letters and the space bar.
    #[inline]
    pub fn get_finger(self) -> Option<Finger> {
        if !self.is_letter() {
            return (self == Self::SPACE).then_some(Finger::Thumb);
        }
        Some(match b'A' + self.0 {
            b'Q' | b'A' | b'Z' => Finger::LeftLittle,
            b'W' | b'S' | b'X' => Finger::LeftRing,
            b'E' | b'D' | b'C' => Finger::LeftMiddle,
            b'R' | b'F' | b'V' | b'T' | b'G' | b'B' => Finger::LeftIndex,
            b'I' | b'K' => Finger::RightMiddle,
            b'O' | b'L' => Finger::RightRing,
            b'P' => Finger::RightLittle,
            _ => Finger::RightIndex,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn join_names(predicate: fn(Code) -> bool) -> String {
        Code::iter_all().filter(|&code| predicate(code)).map(Code::get_name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_name_finds_its_key_in_any_letter_case() {
        for code in Code::iter_all() {
            assert_eq!(Code::from_name(code.get_name()), Some(code));
            assert_eq!(Code::from_name(&code.get_name().to_lowercase()), Some(code));
        }
        assert_eq!(Code::from_name("F5"), Some(Code::OTHER));
        assert_eq!(Code::from_name("Unidentified"), None);
    }

    #[test]
    fn each_predicate_selects_its_keys() {
        assert_eq!(
            [Code::SPACE, Code::BACKSPACE, Code::CAPS_LOCK, Code::SHIFT_LEFT].map(Code::get_name),
            ["Space", "Backspace", "CapsLock", "ShiftLeft"]
        );
        assert_eq!(join_names(Code::is_shift), "ShiftLeft ShiftRight");
        assert_eq!(join_names(Code::is_meta), "MetaLeft MetaRight");
        assert!(
            join_names(Code::is_modifier).starts_with("ShiftLeft")
                && join_names(Code::is_modifier).ends_with("MetaRight")
        );
        assert_eq!(
            join_names(Code::is_navigation),
            "ArrowLeft ArrowRight ArrowUp ArrowDown Home End PageUp PageDown"
        );
        assert_eq!(
            join_names(Code::is_on_number_pad),
            join_names(Code::is_digit).split_once("Digit9 ").unwrap().1
        );
        assert!(
            join_names(Code::is_digit).starts_with("Digit0")
                && join_names(Code::is_digit).ends_with("Numpad9")
        );
    }
}
