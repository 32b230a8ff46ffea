//! The `stillyou` command: the browser's engine, run on recorded traces.

mod enroll;
mod eval;
mod files;
mod import;
mod inspect;
mod language;
mod models;
mod monitor;
mod progress;
mod replay;
mod report;
mod rng;
mod score;
mod simulate;
mod thresholds;
mod train;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// Tells whether the person at the keyboard is still the one who signed in, from recorded traces
///
/// A trace is CSV, plain or gzipped, with the header time_ms,event,code,key,x,y. A data set is a directory
/// with one subdirectory of traces for each person. RAYON_NUM_THREADS limits the number of threads.
#[derive(Parser)]
#[command(name = "stillyou", version, max_term_width = 110)]
enum Command {
    Enroll(enroll::Args),
    Score(score::Args),
    Monitor(monitor::Args),
    Replay(replay::Args),
    Eval(eval::Args),
    Train(train::Args),
    Import(import::Args),
    Inspect(inspect::Args),
    Simulate(simulate::Args),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Enroll(args) => enroll::run_command(&args),
        Command::Score(args) => score::run_command(&args),
        Command::Monitor(args) => monitor::run_command(&args),
        Command::Replay(args) => replay::run_command(&args),
        Command::Eval(args) => eval::run_command(&args),
        Command::Train(args) => train::run_command(&args),
        Command::Import(args) => import::run_command(&args),
        Command::Inspect(args) => inspect::run_command(&args),
        Command::Simulate(args) => simulate::run_command(&args),
    };
    match result {
        Err(error) if !is_broken_pipe(&error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Whether the consumer of standard output, such as `head`, closed the pipe. That is not a failure.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref().map(csv::Error::kind) {
        Some(csv::ErrorKind::Io(cause)) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
