//! SapiMouse and Balabit: a directory for each person, and a file for each session.

use std::path::Path;

use anyhow::{Context, Result, bail};
use stillyou::Point;
use stillyou_data::dataset::get_file_name;
use stillyou_data::trace::{MAX_PIXELS, MAX_TIME_MS};

use super::source::{Conversion, create_mouse_row, get_stem, parse_flag, visit_records};

/// The file beside Balabit's `test_files` that marks the impostors' sessions.
pub const LABELS_FILE_NAME: &str = "public_labels.csv";
/// The coordinate that the logger writes for a pointer outside the screen.
const OFF_SCREEN: f32 = 65535.0;

/// Reads one session. `session_2020_05_14_3min.csv` becomes `3min-2020_05_14`.
pub fn read_sapimouse(path: &Path) -> Result<Conversion> {
    let session = get_session_name(path);
    let name = session.rsplit_once('_').map_or(session.clone(), |(day, length)| format!("{length}-{day}"));
    read_session(path, name, 1.0)
}

/// Reads one session. Its name starts with `enroll`, `owner`, `impostor` or `unlabelled`.
pub fn read_balabit(path: &Path) -> Result<Conversion> {
    let role = find_role(&std::path::absolute(path)?)?;
    read_session(path, format!("{role}-{}", get_session_name(path)), 1000.0)
}

/// The name of the file at `path`, without `session_` and without its extension.
pub fn get_session_name(path: &Path) -> String {
    get_stem(path).trim_start_matches("session_").into()
}

fn find_role(path: &Path) -> Result<&'static str> {
    let split_directory = path.ancestors().nth(2).unwrap_or(path);
    if get_file_name(split_directory) == "training_files" {
        return Ok("enroll");
    }
    let (labels_path, stem) = (split_directory.with_file_name(LABELS_FILE_NAME), get_stem(path));
    let mut role = "unlabelled";
    if labels_path.is_file() {
        visit_records(&labels_path, ["filename", "is_illegal"], |[file_name, is_illegal]| {
            if file_name.matches_text(&stem) || file_name.matches_text(&get_file_name(path)) {
                role = if parse_flag(is_illegal)? { "impostor" } else { "owner" };
            }
            Ok(())
        })
        .with_context(|| labels_path.display().to_string())?;
    }
    Ok(role)
}

fn read_session(path: &Path, name: String, ms_per_unit: f64) -> Result<Conversion> {
    let (mut conversion, mut rows) = (Conversion::default(), Vec::new());
    visit_records(path, ["client timestamp", "button", "state", "x", "y"], |[time, button, state, x, y]| {
        let time_ms = time.parse_number(MAX_TIME_MS / ms_per_unit)? * ms_per_unit;
        if button.matches_text("Scroll") {
            rows.push(create_mouse_row(time_ms, "wheel", state.get_text(), None));
            return Ok(());
        }
        let (event, code) = if state.matches_text("Move") || state.matches_text("Drag") {
            ("mousemove", "")
        } else if state.matches_text("Pressed") {
            ("mousedown", button.get_text())
        } else if state.matches_text("Released") {
            ("mouseup", button.get_text())
        } else {
            bail!("state is {:?}, not Move, Drag, Pressed or Released", state.get_text())
        };
        let (x, y) = (x.parse_number(MAX_PIXELS)? as f32, y.parse_number(MAX_PIXELS)? as f32);
        if x == OFF_SCREEN || y == OFF_SCREEN {
            conversion.skip_record("with the pointer off the screen");
        } else {
            rows.push(create_mouse_row(time_ms, event, code, Some(Point { x, y })));
        }
        Ok(())
    })?;
    conversion.traces.push((name, rows));
    Ok(conversion)
}
