//! `stillyou monitor`: a trace through the engine, as a browser would see it.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::{Number, json};
use stillyou::{Decision, Engine, Method, Options, Profile, Scorer};
use stillyou_data::trace;

use crate::{files, models};

/// Follow a trace as the browser would, and print a JSON line for each decision
///
/// After an intruder line the evidence starts afresh, so each such line is one alarm. The profile's file is
/// never changed.
#[derive(clap::Args)]
pub struct Args {
    /// The owner's profile
    #[arg(long, short)]
    profile: PathBuf,
    /// The recording to follow; a pipe such as /dev/stdin is followed as it comes
    trace: PathBuf,
    /// The sensors and the fusion rule
    #[arg(long, default_value = "default", value_parser = models::create_method_parser())]
    method: Method,
    /// Score against the profile as it is, and learn nothing more along the way
    #[arg(long)]
    no_learning: bool,
    /// Treat the trace as a day that the profile has not seen, as a browser with no stored state does
    #[arg(long)]
    new_day: bool,
    #[command(flatten)]
    alarms: AlarmRate,
    #[command(flatten)]
    models: models::Args,
}

/// The option that sets the alarm threshold.
#[derive(Clone, Copy, clap::Args)]
pub struct AlarmRate {
    /// How often an active owner may be taken for an intruder; fewer means slower detection
    #[arg(long, value_name = "RATE", default_value_t = Options::default().false_alarms_per_hour, value_parser = parse_rate)]
    false_alarms_per_hour: f32,
}

impl AlarmRate {
    /// The browser's default options, with this rate and `method`.
    pub fn create_options(self, method: Method) -> Options {
        Options { method, false_alarms_per_hour: self.false_alarms_per_hour, ..Options::default() }
    }
}

fn parse_rate(text: &str) -> Result<f32> {
    let rate: f32 = text.parse()?;
    ensure!(rate > 0.0 && rate <= 60.0, "expected a number above 0, and at most 60");
    Ok(rate)
}

/// Prints each decision as it is made.
pub fn run_command(args: &Args) -> Result<()> {
    let models = args.models.load_models(&[args.method])?;
    let profile = files::load_file(&args.profile, Profile::from_bytes)?;
    // Reject a profile that is not enrolled for the method: the engine would enroll whoever is typing.
    Scorer::new(&models, args.method)?
        .prepare_owner(&profile)
        .with_context(|| args.profile.display().to_string())?;
    let options = Options { learning: !args.no_learning, ..args.alarms.create_options(args.method) };
    let mut engine =
        Engine::new(&models, profile.clone(), options).with_context(|| args.profile.display().to_string())?;
    if args.new_day {
        // Without stored counts, the engine starts a new day from the profile.
        engine.restore_counts(profile, &[], 0.0);
    }
    let mut output = stdout().lock();
    for event in trace::stream_events(&args.trace)? {
        if let Some(Decision { time_ms, verdict, reason, suspicion, presses, strokes, automated }) =
            engine.push_event(event?)
        {
            let line = json!({
                "time_ms": to_json_number(time_ms),
                "verdict": verdict.get_name(),
                "reason": reason.get_name(),
                "suspicion": to_json_number(suspicion),
                "presses": presses,
                "strokes": strokes,
                "automated": automated,
            });
            writeln!(output, "{line}")?;
        }
    }
    Ok(())
}

/// Converts to the shortest JSON form: `5120`, not `5120.0`; `0.1`, not `0.10000000149011612`.
pub fn to_json_number(number: impl ToString) -> Option<Number> {
    number.to_string().parse().ok()
}
