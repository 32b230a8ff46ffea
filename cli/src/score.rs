//! `stillyou score`: every trace against every profile.

use std::io::stdout;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use stillyou::{Method, Profile, Scorer};
use stillyou_data::trace::{self, Step};

use crate::{files, models};

/// The number of traces in memory at once. A profile stays in the CPU cache while it scores a whole batch.
const BATCH_SIZE: usize = 128;

/// Score each trace, as one window, against each profile
///
/// Prints CSV: profile,trace,score. Higher is more like the owner, and 0 is the method's threshold. The score
/// is empty where there is no evidence.
#[derive(clap::Args)]
pub struct Args {
    /// A profile from `stillyou enroll`; repeat it for more
    #[arg(long = "profile", short, required = true, value_name = "PROFILE")]
    profiles: Vec<PathBuf>,
    /// The windows to score
    #[arg(required = true, value_name = "TRACE")]
    traces: Vec<PathBuf>,
    /// The sensors and the fusion rule
    #[arg(long, default_value = "default", value_parser = models::create_method_parser())]
    method: Method,
    #[command(flatten)]
    models: models::Args,
}

/// Prints a row for every pair, or nothing if any file is invalid.
pub fn run_command(args: &Args) -> Result<()> {
    let models = args.models.load_models(&[args.method])?;
    let scorer = Scorer::new(&models, args.method)?;
    let owners = map_paths(&args.profiles, |path| {
        scorer
            .prepare_owner(&files::load_file(path, Profile::from_bytes)?)
            .with_context(|| path.display().to_string())
    })?;
    let mut scores = vec![Vec::new(); owners.len()];
    for batch in args.traces.chunks(BATCH_SIZE) {
        let windows = map_paths(batch, |path| {
            trace::consume_steps(path, |steps| scorer.prepare_window(steps.filter_map(Step::to_event)))
        })?;
        scores.par_iter_mut().zip(&owners).for_each(|(scores, owner)| {
            scores.par_extend(windows.par_iter().map(|window| scorer.compute_score(owner, window)));
        });
    }

    let [profile_fields, trace_fields] = [&args.profiles, &args.traces]
        .map(|paths| paths.iter().map(|path| to_path_field(path)).collect::<Vec<_>>());
    let mut writer = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(stdout().lock());
    writer.write_record(["profile", "trace", "score"])?;
    for (profile_field, scores) in profile_fields.iter().zip(&scores) {
        for (trace_field, score) in trace_fields.iter().zip(scores) {
            writer.write_field(profile_field)?;
            writer.write_field(trace_field)?;
            writer.serialize(score)?;
        }
    }
    Ok(writer.flush()?)
}

/// `path` as given, or after `./` if a spreadsheet would evaluate it as a formula. Both name the same file.
fn to_path_field(path: &Path) -> Vec<u8> {
    let bytes = path.as_os_str().as_encoded_bytes();
    let is_formula = bytes.first().is_some_and(|byte| b"=+-@".contains(byte) || byte.is_ascii_whitespace());
    [if is_formula { b"./".as_slice() } else { b"" }, bytes].concat()
}

/// Maps `paths` in parallel. The error is that of the first path that fails, whatever the thread count.
fn map_paths<T: Send>(paths: &[PathBuf], job: impl Fn(&Path) -> Result<T> + Sync) -> Result<Vec<T>> {
    paths.par_iter().map(|path| job(path)).collect::<Vec<_>>().into_iter().collect()
}
