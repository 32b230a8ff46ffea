//! `stillyou replay`.

use serde_json::Value;

use crate::sandbox::{HEADER, Sandbox, shift_rows};

/// Joins `parts`, which are file names or control rows, a second apart, and returns the time at which each starts.
fn write_timeline(sandbox: &Sandbox, parts: &[&str]) -> Vec<f64> {
    let (mut text, mut start_times_ms) = (format!("{HEADER}0,authenticate,,,,\n"), Vec::new());
    for part in parts {
        let start_ms =
            text.lines().last().unwrap().split(',').next().unwrap().parse::<f64>().unwrap() + 1000.0;
        start_times_ms.push(start_ms);
        text += &match part.ends_with(".csv") {
            true => shift_rows(&sandbox.read_text(part), start_ms),
            false => format!("{start_ms},{part},,,,\n"),
        };
    }
    sandbox.write_file("timeline.csv", text);
    start_times_ms
}

/// The verdict of each proof, and `alarm` for each alarm.
fn run_replay(sandbox: &Sandbox, options: &str) -> Vec<String> {
    let output = sandbox.run_command(&format!("replay timeline.csv {options}"));
    let lines = output.lines().map(|line| line.parse::<Value>().unwrap());
    lines.map(|line| line.get("verdict").unwrap_or(&line["event"]).as_str().unwrap().into()).collect()
}

#[test]
fn the_profile_and_the_alarm_survive_page_loads_and_an_authentication_ends_the_alarm() {
    let sandbox = Sandbox::with_typists();
    let parts =
        "proof first.csv navigate later.csv proof stranger.csv proof navigate proof authenticate proof";
    write_timeline(&sandbox, &Vec::from_iter(parts.split(' ')));
    assert_eq!(run_replay(&sandbox, ""), ["learning", "owner", "alarm", "intruder", "intruder", "unknown"]);
}

#[test]
fn an_alarm_is_answered_only_up_to_the_given_time() {
    let sandbox = Sandbox::with_typists();
    let start_times_ms = write_timeline(&sandbox, &["first.csv", "stranger.csv", "proof"]);
    let [before, after] =
        [1, 2].map(|index| run_replay(&sandbox, &format!("--answer-alarms-until {}", start_times_ms[index])));
    assert_eq!(before, ["alarm", "intruder"]);
    assert!(after[0] == "alarm" && after.last().unwrap() != "intruder", "{after:?}");
}

#[test]
fn the_other_commands_ignore_control_rows() {
    let sandbox = Sandbox::with_typists();
    sandbox.run_command("enroll first.csv --out owner.profile");
    write_timeline(&sandbox, &["navigate", "later.csv", "proof"]);
    let scores = sandbox.run_score("--profile owner.profile later.csv timeline.csv");
    assert!(scores[0].is_some() && scores[0] == scores[1], "{scores:?}");
}

#[test]
fn an_invalid_row_is_rejected_with_its_line() {
    let sandbox = Sandbox::new();
    write_timeline(&sandbox, &["reload"]);
    sandbox.assert_fails("replay timeline.csv", "timeline.csv: line 3: event is \"reload\"");
}
