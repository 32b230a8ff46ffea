//! Robustness of the default method on real traces. `STILLYOU_DATA` names the directory of data sets.

use std::path::PathBuf;

use serde_json::Value;

use crate::sandbox::Sandbox;

/// The directory of data sets. If there is none, reports that the test is skipped.
pub fn find_data_directory() -> Option<PathBuf> {
    let directory = std::env::var_os("STILLYOU_DATA").map(PathBuf::from).filter(|path| path.is_dir());
    if directory.is_none() {
        eprintln!("skipped: STILLYOU_DATA names no directory of real traces");
    }
    directory
}

/// The report on one data set's test people, unless there are no real traces.
fn run_eval(dataset: &str, options: &str) -> Option<Value> {
    let (data, sandbox) = (find_data_directory()?, Sandbox::new());
    let mut command = sandbox.create_command(&format!("eval --method default {options}"));
    command.arg(data.join(dataset).join("test"));
    if options.contains("mimic") {
        command.arg("--mouse").arg(data.join("balabit/test"));
    }
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(sandbox.read_text("report.json").parse().unwrap())
}

fn extract_column(table: &Value, key: &str) -> Vec<f64> {
    table.as_array().unwrap().iter().map(|row| row[key].as_f64().unwrap()).collect()
}

#[test]
fn the_mouse_alone_catches_intruders_with_at_most_one_false_alarm_in_eight_hours() {
    let Some(report) = run_eval("balabit", "--only takeover") else { return };
    let owners = &report["takeover"]["false_alarms"];
    let (alarms, hours) =
        (extract_column(owners, "false_alarms")[0], extract_column(owners, "active_hours")[0]);
    assert!(hours > 8.0 && alarms <= hours / 8.0, "{owners}");
    let intruders = &report["takeover"]["detection"];
    assert!(extract_column(intruders, "missed_percent")[0] < 10.0, "{intruders}");
}

#[test]
fn another_clock_moves_the_error_rate_by_under_two_points() {
    let Some(report) = run_eval("bbmas", "--only hardware") else { return };
    let changes = &report["hardware"]["changes"];
    assert!(extract_column(changes, "change_in_points").iter().all(|points| points.abs() < 2.0), "{changes}");
}

#[test]
fn one_modality_of_the_owners_does_not_hide_the_other() {
    let Some(report) = run_eval("klicke", "--people 20 --only mimic") else { return };
    let cases = &report["mimic"]["cases"];
    let [neither, keys, mouse, _] = extract_column(cases, "alarmed_percent")[..] else { panic!("{cases}") };
    // The mouse yields evidence more slowly, and an essay lasts only about 20 minutes.
    assert!(neither <= 15.0 && keys >= 95.0 && mouse >= 50.0, "{cases}");
}

#[test]
fn an_intruder_in_short_turns_is_not_learned() {
    let Some(report) = run_eval("klicke", "--people 40 --only creep") else { return };
    let cases = &report["creep"]["cases"];
    let before = extract_column(cases, "accepted_before_percent")[0];
    // One person in forty may cross the threshold by chance.
    assert!(
        extract_column(cases, "accepted_after_percent").iter().all(|&after| after <= before + 2.5),
        "{cases}"
    );
}

#[test]
fn the_profile_adapts_to_changed_typing_within_three_alarms() {
    let Some(report) = run_eval("klicke", "--people 40 --only change") else { return };
    let alarms = &report["change"]["alarms"];
    assert!(extract_column(alarms, "median_alarms")[0] >= 1.0, "{alarms}");
    assert!(extract_column(alarms, "at_most_3_alarms_percent")[0] >= 95.0, "{alarms}");
}

#[test]
fn a_script_never_earns_owner() {
    let Some(report) = run_eval("klicke", "--people 40 --only script") else { return };
    let scripts = &report["script"]["scripts"];
    assert_eq!(extract_column(scripts, "accepted"), [0.0; 7], "{scripts}");
}
