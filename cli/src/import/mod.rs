//! `stillyou import`: public data sets, from their publishers' layouts to traces.

mod bbmas;
mod keys;
mod klicke;
mod kmt;
mod layout;
mod mouse;
mod source;

use std::collections::HashMap;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use stillyou_data::trace::Row;
use walkdir::WalkDir;

use crate::{files, progress};
use layout::Layout;

/// From this many rows, times that are all whole seconds were rounded, not measured.
const MIN_ROWS_TO_DETECT_ROUNDING: usize = 10;

/// Convert a public data set's files to a directory of people's traces
///
/// Each file's layout is detected from its header. Every file and record that is left out is reported.
#[derive(clap::Args)]
pub struct Args {
    /// Files of KLiCKe, BB-MAS, SapiMouse, Balabit or KMT, or directories of an unpacked download
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Where to write PERSON/TRACE.csv.gz
    #[arg(long, short, value_name = "DIRECTORY")]
    out: PathBuf,
    /// Import only this data set's files
    #[arg(long)]
    layout: Option<Layout>,
    /// Leave out people with fewer key presses than this
    #[arg(long, default_value_t = 0, value_name = "PRESSES")]
    min_presses: usize,
    /// Put about this percentage of the people under test/, chosen by name, and the rest under train/
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u32).range(1..100))]
    hold_out: Option<u32>,
}

/// A file to import.
struct Source {
    path: PathBuf,
    layout: Layout,
    person: String,
}

/// What was written for one [`Source`].
struct Outcome {
    trace_count: usize,
    warnings: Vec<String>,
}

/// Writes the traces, reports what was left out, and prints the totals.
pub fn run_command(args: &Args) -> Result<()> {
    let sources = find_sources(args)?;
    ensure!(!sources.is_empty(), "found no file to import");
    check_conflicts(&sources)?;
    let outcomes = progress::map_parallel("Importing", &sources, |source| {
        import_source(args, source).with_context(|| source.path.display().to_string())
    })?;
    for (source, outcome) in sources.iter().zip(&outcomes) {
        outcome.warnings.iter().for_each(|warning| print_warning(&source.path, warning));
    }
    let trace_count: usize = outcomes.iter().map(|outcome| outcome.trace_count).sum();
    let file_count = outcomes.iter().filter(|outcome| outcome.trace_count > 0).count();
    ensure!(trace_count > 0, "nothing to write: no file holds enough events");
    Ok(writeln!(stdout(), "{trace_count} traces from {file_count} files in {}", args.out.display())?)
}

fn print_warning(path: &Path, message: &str) {
    eprintln!("warning: {}: {message}", path.display());
}

/// An unusable file is an error if it is named on the command line, and a warning if it is in a directory.
fn find_sources(args: &Args) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for root in &args.sources {
        let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        let visible_entries = entries.filter_entry(|entry| {
            let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
            if is_hidden {
                print_warning(entry.path(), "left out: hidden");
            }
            !is_hidden
        });
        for entry in visible_entries {
            // Its message already ends with its cause, which would be printed twice.
            let entry = entry.map_err(|error| anyhow!("{error}"))?;
            if entry.file_type().is_dir() || entry.file_name() == mouse::LABELS_FILE_NAME {
                continue;
            }
            match create_source(entry.path(), args.layout) {
                Ok(source) => sources.push(source),
                Err(error) if entry.depth() > 0 => {
                    print_warning(entry.path(), &format!("left out: {error:#}"))
                }
                Err(error) => return Err(error.context(entry.path().display().to_string())),
            }
        }
    }
    Ok(sources)
}

fn create_source(path: &Path, expected_layout: Option<Layout>) -> Result<Source> {
    ensure!(path.is_file(), "not a regular file");
    let layout = Layout::detect_layout(path)?;
    if let Some(expected) = expected_layout {
        ensure!(layout == expected, "in the layout of {layout}, not of {expected}");
    }
    let person = layout.get_person_name(&std::path::absolute(path)?);
    ensure!(
        !person.is_empty() && !person.starts_with('.'),
        "its path gives {person:?} as the name of the person"
    );
    Ok(Source { path: path.into(), layout, person })
}

/// Fails if one source would overwrite the traces of another.
fn check_conflicts(sources: &[Source]) -> Result<()> {
    let mut paths_by_output = HashMap::new();
    for Source { path, layout, person } in sources {
        let session =
            matches!(layout, Layout::Balabit | Layout::Sapimouse).then(|| mouse::get_session_name(path));
        if let Some(other) = paths_by_output.insert((person, session), path) {
            bail!("{} and {} would make the same trace; import them apart", other.display(), path.display());
        }
    }
    Ok(())
}

fn import_source(args: &Args, source: &Source) -> Result<Outcome> {
    let mut conversion = source.layout.convert_file(&source.path)?;
    conversion.traces.retain(|(_, rows)| !rows.is_empty());
    let list_rows = || conversion.traces.iter().flat_map(|(_, rows)| rows);
    ensure!(
        list_rows().count() < MIN_ROWS_TO_DETECT_ROUNDING
            || list_rows().any(|row| row.time_ms % 1000.0 != 0.0),
        "every time is a whole second, so the milliseconds were lost; import the publisher's own file"
    );
    let press_count = list_rows().filter(|row| row.event == "keyup").count();
    let unknown_key_count = list_rows().filter(|row| row.code == keys::UNIDENTIFIED).count();
    let leave_out =
        |reason: &str| Ok(Outcome { trace_count: 0, warnings: vec![format!("left out: {reason}")] });
    if conversion.traces.is_empty() {
        return leave_out("it holds no events");
    } else if press_count < args.min_presses {
        return leave_out(&format!("{press_count} key presses, and --min-presses is {}", args.min_presses));
    }

    let is_held_out = |percent| crc32fast::hash(source.person.as_bytes()) % 100 < percent;
    let split = args.hold_out.map_or("", |percent| if is_held_out(percent) { "test" } else { "train" });
    let (directory, trace_count) = (args.out.join(split).join(&source.person), conversion.traces.len());
    for (name, rows) in conversion.traces {
        files::save_trace(&directory.join(format!("{name}.csv.gz")), normalize_times(rows))?;
    }
    let warnings = conversion.skipped_counts.iter().map(|(reason, count)| {
        format!("left out {count} {} {reason}", if *count == 1 { "record" } else { "records" })
    });
    let key_warning = (unknown_key_count > 0).then(|| {
        format!(
            "{unknown_key_count} key events name no known key, and were written as {}",
            keys::UNIDENTIFIED
        )
    });
    Ok(Outcome { trace_count, warnings: warnings.chain(key_warning).collect() })
}

/// Sorts `rows` by time, and converts the times to whole milliseconds from the first row.
fn normalize_times(mut rows: Vec<Row<'static>>) -> impl Iterator<Item = Row<'static>> {
    rows.sort_by(|a, b| a.time_ms.total_cmp(&b.time_ms));
    let start_ms = rows[0].time_ms;
    rows.into_iter().map(move |row| Row { time_ms: (row.time_ms - start_ms).round_ties_even(), ..row })
}
