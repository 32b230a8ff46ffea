//! A trace is one recording: CSV in time order, plain or gzipped, with the DOM's own names.
//!
//! ```
//! let text = "time_ms,event,code,key,x,y\n0,keydown,KeyT,T,,\n85,keyup,KeyT,T,,\n";
//! let events = stillyou_data::trace::Reader::new(text.as_bytes())?.into_events().collect::<Result<Vec<_>, _>>()?;
//! assert_eq!(events[1].time_ms, 85.0);
//! # anyhow::Ok(())
//! ```

mod reader;
mod writer;

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use stillyou::Event;

pub use reader::Reader;
pub use stillyou::trace::{Control, Row, Step};
pub use writer::write_rows;

const COLUMNS: [&str; 6] = ["time_ms", "event", "code", "key", "x", "y"];

/// The maximum length of a line. A row takes about 30 bytes.
pub const MAX_LINE_BYTES: usize = 4096;
/// The maximum magnitude of a time. Up to it, an `f64` resolves a fraction of a millisecond.
pub const MAX_TIME_MS: f64 = 1e14;
/// The maximum magnitude of a coordinate.
pub const MAX_PIXELS: f64 = 1e6;
/// The maximum number of rows in a trace that is held in memory: two days of continuous mouse movement.
pub const MAX_EVENTS: usize = 20_000_000;

/// Iterates over the events and control rows of a file in constant memory. Errors name the file and the line.
pub fn stream_steps(path: &Path) -> Result<impl Iterator<Item = Result<Step>>> {
    let format_path = || path.display().to_string();
    let reader = Reader::new(File::open(path).with_context(format_path)?).with_context(format_path)?;
    Ok(reader.map(move |step| step.with_context(format_path)))
}

/// As [`stream_steps`], without the control rows.
pub fn stream_events(path: &Path) -> Result<impl Iterator<Item = Result<Event>>> {
    Ok(stream_steps(path)?.filter_map(|step| step.map(Step::to_event).transpose()))
}

/// Reads all events and control rows of a file.
pub fn read_steps(path: &Path) -> Result<Vec<Step>> {
    consume_steps(path, |steps| steps.collect())
}

/// Reads all events of a file.
pub fn read_events(path: &Path) -> Result<Vec<Event>> {
    consume_steps(path, |steps| steps.filter_map(Step::to_event).collect())
}

/// Passes the steps of a file to `consume`, which must exhaust them, as they are read.
///
/// Fails on an invalid row or past [`MAX_EVENTS`].
pub fn consume_steps<T>(path: &Path, consume: impl FnOnce(&mut dyn Iterator<Item = Step>) -> T) -> Result<T> {
    let (mut steps, mut status) = (stream_steps(path)?, Ok(()));
    let valid_steps = steps.by_ref().map_while(|step| step.map_err(|error| status = Err(error)).ok());
    let result = consume(&mut valid_steps.take(MAX_EVENTS));
    status?;
    ensure!(steps.next().is_none(), "{}: more than {MAX_EVENTS} events; split it", path.display());
    Ok(result)
}
