//! `stillyou monitor`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::Value;

use crate::sandbox::{HEADER, Sandbox, shift_rows};

/// A sandbox with `create_takeover.csv`, and the time at which the stranger's input starts.
fn create_takeover() -> (Sandbox, f64) {
    let sandbox = Sandbox::with_typists();
    sandbox.run_command("enroll first.csv --out owner.profile");
    let owner_trace = sandbox.read_text("later.csv");
    let start_ms =
        owner_trace.lines().last().unwrap().split(',').next().unwrap().parse::<f64>().unwrap() + 2000.0;
    sandbox
        .write_file("takeover.csv", owner_trace + &shift_rows(&sandbox.read_text("stranger.csv"), start_ms));
    (sandbox, start_ms)
}

fn list_verdict_times(decisions: &[Value], verdict: &str) -> Vec<f64> {
    let matching = decisions.iter().filter(|decision| decision["verdict"] == verdict);
    matching.map(|decision| decision["time_ms"].as_f64().unwrap()).collect()
}

#[test]
fn the_owner_is_recognized_and_the_takeover_raises_the_alarm() {
    let (sandbox, start_ms) = create_takeover();
    let before = sandbox.read_bytes("owner.profile");
    let decisions = sandbox.run_monitor("--profile owner.profile takeover.csv");
    assert!(list_verdict_times(&decisions, "owner")[0] < start_ms);
    assert!(list_verdict_times(&decisions, "intruder")[0] > start_ms);
    assert_eq!(sandbox.read_bytes("owner.profile"), before);
    let trace = sandbox.read_text("takeover.csv");
    assert!(decisions.iter().all(|decision| trace.contains(&format!("\n{},", decision["time_ms"]))));
}

#[test]
fn a_higher_false_alarm_rate_lowers_the_threshold() {
    let (sandbox, _) = create_takeover();
    let count_alarms = |rate| {
        list_verdict_times(
            &sandbox
                .run_monitor(&format!("--profile owner.profile takeover.csv --false-alarms-per-hour {rate}")),
            "intruder",
        )
        .len()
    };
    assert!(count_alarms("30") > count_alarms("0.0001"));
}

#[test]
fn a_clock_that_jumps_ahead_is_a_pause() {
    let (sandbox, _) = create_takeover();
    let owner_trace = sandbox.read_text("later.csv");
    sandbox.write_file(
        "jump.csv",
        [HEADER, &shift_rows(&owner_trace, 0.0), &shift_rows(&owner_trace, 1e12)].concat(),
    );
    let decisions = sandbox.run_monitor("--profile owner.profile jump.csv");
    assert!(list_verdict_times(&decisions, "intruder").is_empty());
    assert_eq!(
        list_verdict_times(&decisions, "unknown").iter().find(|&&time_ms| time_ms >= 1e12),
        Some(&1e12)
    );
    assert!(list_verdict_times(&decisions, "owner").last().unwrap() > &1e12);
}

#[cfg(unix)]
#[test]
fn decisions_stream_before_the_end_of_input_and_a_broken_pipe_is_no_error() {
    let (sandbox, start_ms) = create_takeover();
    let mut command = sandbox.create_command("monitor --profile owner.profile /dev/stdin");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(&sandbox.read_bytes("later.csv")).unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(first.starts_with("{\"time_ms\":"));
    // This write fails if the command has already exited on the broken pipe.
    input.write_all(shift_rows(&sandbox.read_text("stranger.csv"), start_ms).as_bytes()).ok();
    drop(input);
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
