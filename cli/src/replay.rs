//! `stillyou replay`: a trace through the page's whole client, across page loads and days.

use std::io::{BufWriter, Write, stdout};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use stillyou::Method;
use stillyou::client::simulation::{Replay, ReplayEvent};
use stillyou_data::trace;

use crate::models;
use crate::monitor::{AlarmRate, to_json_number};

/// Run a trace through the page's client, from empty storage and an empty backend
///
/// The rows authenticate, navigate and proof act as the app would. Each proof and each alarm prints a JSON line.
/// An alarm latches until the next authentication.
#[derive(clap::Args)]
pub struct Args {
    /// The recording, with its control rows
    trace: PathBuf,
    /// Answer each alarm with an authentication at once, up to this time of the trace
    #[arg(long, value_name = "MS", allow_negative_numbers = true)]
    answer_alarms_until: Option<f64>,
    /// The sensors and the fusion rule
    #[arg(long, default_value = "default", value_parser = models::create_method_parser())]
    method: Method,
    #[command(flatten)]
    alarms: AlarmRate,
    #[command(flatten)]
    models: models::Args,
}

/// Prints each proof and each alarm.
pub fn run_command(args: &Args) -> Result<()> {
    let mut replay =
        Replay::new(&args.models.load_models(&[args.method])?, args.alarms.create_options(args.method))?;
    replay.answer_alarms_until_ms = args.answer_alarms_until.unwrap_or(f64::MIN);
    let mut output = BufWriter::new(stdout().lock());
    for step in trace::stream_steps(&args.trace)? {
        for event in replay.push_step(step?) {
            let line = match event {
                ReplayEvent::Alarm { time_ms } => {
                    json!({ "time_ms": to_json_number(time_ms), "event": "alarm" })
                }
                ReplayEvent::Proof { time_ms, verdict, reason, recognized_age_ms } => json!({
                    "time_ms": to_json_number(time_ms),
                    "event": "proof",
                    "verdict": verdict,
                    "reason": reason,
                    "recognized_age_ms": recognized_age_ms.and_then(to_json_number),
                }),
            };
            writeln!(output, "{line}")?;
        }
    }
    Ok(output.flush()?)
}
