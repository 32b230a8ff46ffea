//! Parallel jobs with progress reporting.

use std::io::IsTerminal;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

/// Maps `items` in parallel and keeps their order. A terminal shows a progress bar; otherwise one line is
/// printed at the end.
pub fn map_parallel<T: Sync, R: Send>(
    label: &str,
    items: &[T],
    job: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    run_with_bar(label, items.len(), |bar| items.par_iter().map(&job).inspect(|_| bar.inc(1)).collect())
}

/// Runs `job`, which advances the progress bar itself.
pub fn run_with_bar<R>(
    label: &str,
    step_count: usize,
    job: impl FnOnce(&ProgressBar) -> Result<R>,
) -> Result<R> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}, {eta} left")?;
    let bar = ProgressBar::new(step_count as u64).with_style(style).with_message(label.to_owned());
    let result = job(&bar);
    bar.finish_and_clear();
    if result.is_ok() && !std::io::stderr().is_terminal() {
        eprintln!("{label}: {} done in {:.1} s", bar.position(), bar.elapsed().as_secs_f32());
    }
    result
}
