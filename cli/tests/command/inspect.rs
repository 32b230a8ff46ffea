//! `stillyou run_inspect`.

use serde_json::{Value, json};

use crate::sandbox::{HEADER, Sandbox};

fn run_inspect(sandbox: &Sandbox, file: &str) -> Value {
    sandbox.run_command(&format!("inspect --json {file}")).parse().unwrap()
}

#[test]
fn a_trace_is_summarized() {
    let sandbox = Sandbox::new();
    let keys = "0,keydown,KeyH,h,,\n81,keyup,KeyH,h,,\n203,keydown,KeyI,i,,\n284,keyup,KeyI,i,,\n";
    sandbox
        .write_file("hi.csv", [HEADER, keys, "1405,mousedown,Left,,5,5\n1500,mouseup,Left,,5,5\n"].concat());
    let summary = run_inspect(&sandbox, "hi.csv");
    assert_eq!(
        summary["events"],
        json!([{ "count": 6, "unsupported": 0, "length_s": 1.5, "active_s": 1.5 }])
    );
    assert_eq!(
        summary["keys"],
        json!([{ "presses": 2, "with_a_hold": 2, "median_hold_ms": 81.0, "median_interval_ms": 203.0 }])
    );
    assert_eq!(summary["mouse"][0]["median_click_ms"], 95.0);
}

#[test]
fn the_type_of_a_stored_file_is_detected_from_its_content() {
    let sandbox = Sandbox::with_typists();
    sandbox.run_command("enroll first.csv --out a");
    sandbox.write_file("b", include_bytes!("../../../models/population.bin"));
    sandbox.write_file("c", include_bytes!("../../../models/language.bin"));
    let kinds = ["a", "b", "c"].map(|file| run_inspect(&sandbox, file)["kind"].clone());
    assert_eq!(kinds, ["profile", "population model", "language pack"]);
    assert_eq!(run_inspect(&sandbox, "a")["sensors"][0]["state"], "ready");

    sandbox.write_file("cut", &sandbox.read_bytes("a")[..100]);
    sandbox.assert_fails("inspect cut", "the profile is truncated or corrupt");
    sandbox.write_file("letter.txt", "Dear Sir,");
    sandbox.assert_fails("inspect letter.txt", "not a trace");
    sandbox.assert_fails("inspect .", "not a file");
}
