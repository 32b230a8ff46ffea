//! A data set is a directory with one subdirectory of traces for each person.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use stillyou::Event;

use crate::trace;

/// The start of the name of a trace that is not the person's own input, but an impostor's.
pub const IMPOSTOR_PREFIX: &str = "impostor-";

/// One person's directory.
#[derive(Clone, Debug)]
pub struct Person {
    /// The name of the directory.
    pub name: String,
    /// Its `.csv`, `.tsv` and `.gz` files, in name order.
    pub traces: Vec<PathBuf>,
}

impl Person {
    /// The events of each trace.
    pub fn read_traces(&self) -> Result<Vec<Vec<Event>>> {
        self.traces.iter().map(|path| trace::read_events(path)).collect()
    }
}

/// The people of a data set, in name order. No trace is read yet.
pub fn list_people(directory: &Path) -> Result<Vec<Person>> {
    let mut people = Vec::new();
    for person in list_entries(directory)?.into_iter().filter(|path| path.is_dir()) {
        let traces: Vec<_> = list_entries(&person)?.into_iter().filter(|path| is_trace(path)).collect();
        if !traces.is_empty() {
            people.push(Person { name: get_file_name(&person), traces });
        }
    }
    ensure!(
        !people.is_empty(),
        "{}: no people; a data set has a directory for each person, with their .csv or .csv.gz traces directly in it",
        directory.display()
    );
    Ok(people)
}

/// The entries of `directory`, in name order, without hidden files.
pub fn list_entries(directory: &Path) -> Result<Vec<PathBuf>> {
    let read_entries =
        || directory.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>();
    let mut paths = read_entries().with_context(|| directory.display().to_string())?;
    paths.retain(|path| !get_file_name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

/// The final component of `path`.
pub fn get_file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_trace(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["csv", "tsv", "gz"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    })
}
