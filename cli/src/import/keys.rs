//! Loggers' names for keys, as the DOM's `code` and `key` on a US layout.

use stillyou_data::trace::Row;

/// Each key's character, plain and with Shift.
#[rustfmt::skip]
const SYMBOLS: [(&str, &str); 21] = [
    ("Digit0", "0)"), ("Digit1", "1!"), ("Digit2", "2@"), ("Digit3", "3#"), ("Digit4", "4$"),
    ("Digit5", "5%"), ("Digit6", "6^"), ("Digit7", "7&"), ("Digit8", "8*"), ("Digit9", "9("),
    ("Minus", "-_"), ("Equal", "=+"), ("BracketLeft", "[{"), ("BracketRight", "]}"), ("Backslash", "\\|"),
    ("Semicolon", ";:"), ("Quote", "'\""), ("Backquote", "`~"), ("Comma", ",<"), ("Period", ".>"), ("Slash", "/?"),
];

/// The DOM's `code` and `key`, and the loggers' names for that key.
const NAMED_KEYS: [(&str, &str, &[&str]); 17] = [
    ("Space", " ", &["space", "spacebar"]),
    ("Enter", "Enter", &["enter", "return"]),
    ("NumpadEnter", "Enter", &["numpadenter"]),
    ("ShiftLeft", "Shift", &["shift", "lshift"]),
    ("ShiftRight", "Shift", &["rshift"]),
    ("ControlLeft", "Control", &["control", "lctrl"]),
    ("ControlRight", "Control", &["rctrl"]),
    ("AltLeft", "Alt", &["alt", "lalt"]),
    ("AltRight", "Alt", &["ralt"]),
    ("MetaLeft", "Meta", &["meta", "lwin", "super"]),
    ("NumpadDecimal", ".", &["num.", "numpaddecimal"]),
    ("NumpadSubtract", "-", &["num-", "numpadsubstract"]),
    ("NumpadAdd", "+", &["num+", "numpadadd"]),
    ("ArrowLeft", "ArrowLeft", &["arrowleft", "left"]),
    ("ArrowRight", "ArrowRight", &["arrowright", "right"]),
    ("ArrowUp", "ArrowUp", &["arrowup", "up"]),
    ("ArrowDown", "ArrowDown", &["arrowdown", "down"]),
];

/// Keys that the loggers name as the DOM does.
const DOM_NAMED_KEYS: &str =
    "Backspace Delete Tab CapsLock Escape Home End Insert PageUp PageDown NumLock ContextMenu";

/// The `code` of a key whose name is not one of a US keyboard.
pub const UNIDENTIFIED: &str = "Unidentified";

/// The row of a key event. `name` is the logger's name for the key.
pub fn create_key_row(time_ms: f64, is_down: bool, name: &str) -> Row<'static> {
    let (code, key) = match name.parse::<char>() {
        Ok(character) => (find_character_code(character), name.into()),
        Err(_) => find_named_key(&name.to_lowercase()),
    };
    Row { key: key.into(), ..Row::new(time_ms, if is_down { "keydown" } else { "keyup" }, code, None) }
}

fn find_character_code(character: char) -> String {
    if character.is_ascii_alphabetic() {
        return format!("Key{}", character.to_ascii_uppercase());
    }
    SYMBOLS.iter().find(|(_, typed)| typed.contains(character)).map_or(UNIDENTIFIED, |(code, _)| code).into()
}

fn find_named_key(name: &str) -> (String, String) {
    let numpad_suffix = name.strip_prefix("numpad").or(name.strip_prefix("num"));
    if let Some(digit) = numpad_suffix.filter(|rest| matches!(rest.as_bytes(), [b'0'..=b'9'])) {
        return (format!("Numpad{digit}"), digit.into());
    }
    let dom_name =
        DOM_NAMED_KEYS.split(' ').find(|known| known.eq_ignore_ascii_case(name)).unwrap_or(UNIDENTIFIED);
    let listed = NAMED_KEYS.iter().find(|(.., names)| names.contains(&name));
    let (code, key) = listed.map_or((dom_name, dom_name), |&(code, key, _)| (code, key));
    (code.into(), key.into())
}
