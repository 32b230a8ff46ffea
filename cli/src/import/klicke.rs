//! KLiCKe: a file for each essay, and a record for each press with its release.

use std::path::Path;

use anyhow::Result;
use stillyou_data::table::Field;
use stillyou_data::trace::{MAX_TIME_MS, Row};

use super::keys::create_key_row;
use super::source::{Conversion, create_mouse_row, visit_records};

/// Reads the one trace, `essay`.
pub fn read_essay(path: &Path) -> Result<Conversion> {
    let (mut conversion, mut rows) = (Conversion::default(), Vec::<Row>::new());
    let mut previous_name = None::<String>;
    visit_records(path, ["DownEvent", "DownTime", "UpTime"], |[name, down_time, up_time]| {
        let Some((down_ms, up_ms)) = parse_time(down_time)?.zip(parse_time(up_time)?) else {
            conversion.skip_record("without a time");
            return Ok(());
        };
        let name = name.get_text();
        let name = name.strip_prefix('\\').filter(|escaped| escaped.chars().count() == 1).unwrap_or(name);
        let is_repeat = previous_name.replace(name.into()).is_some_and(|previous| previous == name);
        if let Some((button, suffix)) = name.split_at_checked(name.len().saturating_sub("click".len()))
            && suffix.eq_ignore_ascii_case("click")
        {
            rows.push(create_mouse_row(down_ms, "mousedown", button, None));
            rows.push(create_mouse_row(up_ms, "mouseup", button, None));
        } else if !(is_repeat && up_ms == down_ms) {
            // The logger ends a press at each auto-repeat, where a browser sends no `keyup`.
            rows.pop_if(|release| is_repeat && release.time_ms == down_ms);
            rows.extend([create_key_row(down_ms, true, name), create_key_row(up_ms, false, name)]);
        }
        Ok(())
    })?;
    conversion.traces.push(("essay".into(), rows));
    Ok(conversion)
}

/// `None` for a missing value, which the publisher writes as `NA`.
fn parse_time(field: Field) -> Result<Option<f64>> {
    let is_missing = field.get_text().is_empty() || field.matches_text("NA");
    (!is_missing).then(|| field.parse_number(MAX_TIME_MS)).transpose()
}
