//! `stillyou enroll`: traces to a profile.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use stillyou::{Enrollment, Input, Method, Modality, Scorer};
use stillyou_data::trace;

use crate::{files, models};

/// The multiple of the minimum sample count from which a profile gets no warning.
const RECOMMENDED_SAMPLE_FACTOR: f32 = 3.0;

/// Make a profile from one person's traces
#[derive(clap::Args)]
pub struct Args {
    /// Recordings of the owner
    #[arg(required = true, value_name = "TRACE")]
    traces: Vec<PathBuf>,
    /// Where to write the profile
    #[arg(long, short, value_name = "PROFILE")]
    out: PathBuf,
    /// The method that the profile is for; repeat it for a profile that serves several
    #[arg(long, default_value = "default", value_parser = models::create_method_parser())]
    method: Vec<Method>,
    #[command(flatten)]
    models: models::Args,
}

/// Writes the profile, and warns if it has few samples. An existing file is kept if there is nothing to enroll on.
pub fn run_command(args: &Args) -> Result<()> {
    // An omitted argument, as in `--out *.csv`, would overwrite a recording.
    let out_is_trace = args.out.is_file() && trace::stream_events(&args.out).is_ok();
    ensure!(!out_is_trace, "{} is a trace; --out names the profile to write", args.out.display());
    let models = args.models.load_models(&args.method)?;
    let mut enrollment = Enrollment::new(&models, &args.method)?;
    let mut empty_paths = Vec::new();
    for path in &args.traces {
        if !enroll_trace(&mut enrollment, path)? {
            empty_paths.push(path.display().to_string());
        }
    }
    ensure!(
        empty_paths.len() < args.traces.len(),
        "{}: no key or mouse input to enroll on; {} was not written",
        empty_paths.join(", "),
        args.out.display()
    );
    let profile = enrollment.finish();
    let mut sample_counts = Vec::new();
    for &method in &args.method {
        let scorer = Scorer::new(&models, method)?;
        sample_counts.push(Modality::ALL.map(|modality| scorer.get_sample_count(&profile, modality)));
    }
    ensure!(
        sample_counts.as_flattened().iter().any(|&count| count > 0.0) || !args.out.is_file(),
        "the traces hold no usable key press or mouse stroke; {} was not replaced with an empty profile",
        args.out.display()
    );
    files::save_profile(&args.out, &profile)?;
    for path in empty_paths {
        eprintln!("warning: {path} holds no key or mouse input");
    }
    args.method.iter().zip(sample_counts).for_each(|(&method, counts)| warn_if_thin(method, counts));
    Ok(())
}

/// Adds the trace at `path` to `enrollment`. Returns whether it has any key or mouse input.
fn enroll_trace(enrollment: &mut Enrollment, path: &Path) -> Result<bool> {
    let mut has_input = false;
    for event in trace::stream_events(path)? {
        let event = event?;
        has_input |= !matches!(event.input, Input::Interruption | Input::Unsupported);
        enrollment.push_event(event);
    }
    enrollment.end_trace();
    Ok(has_input)
}

fn warn_if_thin(method: Method, [presses, strokes]: [f32; 2]) {
    let [min_presses, min_strokes] = Modality::ALL.map(Modality::get_min_sample_count);
    let sample_factor = (presses / min_presses).max(strokes / min_strokes);
    let summary = format!(
        "the {} profile is thin, with {presses:.0} key presses and {strokes:.0} mouse strokes",
        method.get_name()
    );
    if sample_factor < 1.0 {
        eprintln!("warning: {summary}; a first verdict takes {min_presses} presses or {min_strokes} strokes");
    } else if sample_factor < RECOMMENDED_SAMPLE_FACTOR {
        let [presses, strokes] =
            [min_presses * RECOMMENDED_SAMPLE_FACTOR, min_strokes * RECOMMENDED_SAMPLE_FACTOR];
        eprintln!(
            "warning: {summary}; verdicts are slower and less sure under {presses} presses or {strokes} strokes"
        );
    }
}
