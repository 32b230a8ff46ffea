//! `stillyou enroll`.

use crate::sandbox::{HEADER, METHODS, Sandbox};

#[test]
fn only_a_profile_with_few_samples_gets_a_warning() {
    let sandbox = Sandbox::new();
    let capture_warning = |presses: u32| {
        sandbox.run_command(&format!("simulate --presses {presses} --out trace.csv.gz"));
        sandbox.capture_stderr("enroll trace.csv.gz --out owner.profile")
    };
    assert!(capture_warning(50).contains("a first verdict takes"));
    assert!(capture_warning(400).contains("slower and less sure"));
    assert_eq!(capture_warning(1500), "");
}

#[test]
fn traces_without_input_are_rejected_and_the_stored_profile_is_kept() {
    let sandbox = Sandbox::with_typists();
    sandbox.run_command("enroll first.csv --out owner.profile");
    let expected = sandbox.read_bytes("owner.profile");
    for rows in ["", "0,authenticate,,,,\n", "0,blur,,,,\n5,unsupported,,,,\n"] {
        sandbox.write_file("empty.csv", [HEADER, rows].concat());
        sandbox.assert_fails("enroll empty.csv --out owner.profile", "empty.csv: no key or mouse input");
        sandbox.assert_fails("enroll empty.csv --out new.profile", "new.profile was not written");
    }
    sandbox.write_file("wheel.csv", format!("{HEADER}0,wheel,Down,,,\n"));
    sandbox.assert_fails("enroll wheel.csv --out owner.profile", "not replaced with an empty profile");
    assert_eq!(sandbox.read_bytes("owner.profile"), expected);
    assert!(!sandbox.get_path("new.profile").exists());

    let warning = sandbox.capture_stderr("enroll first.csv empty.csv --out owner.profile");
    assert_eq!(warning, "warning: empty.csv holds no key or mouse input\n");
}

#[test]
fn input_without_samples_makes_a_new_profile_that_gives_no_evidence() {
    let sandbox = Sandbox::with_typists();
    sandbox.write_file("wheel.csv", format!("{HEADER}0,wheel,Down,,,\n"));
    for method in METHODS {
        let warning =
            sandbox.capture_stderr(&format!("enroll wheel.csv --out {method}.profile --method {method}"));
        assert!(warning.contains("thin"), "{warning}");
        let scores = sandbox.run_score(&format!("--profile {method}.profile later.csv --method {method}"));
        assert_eq!(scores, [None], "{method}");
    }
}

#[test]
fn a_malformed_trace_leaves_the_stored_profile_as_it_was() {
    let sandbox = Sandbox::with_typists();
    sandbox.run_command("enroll first.csv --out owner.profile");
    let before = sandbox.read_bytes("owner.profile");
    sandbox.write_file("bad.csv", format!("{HEADER}9,keydown,KeyA,a,,\n3,keyup,KeyA,a,,\n"));
    sandbox
        .assert_fails("enroll later.csv bad.csv --out owner.profile", "bad.csv: line 3: time_ms goes back");
    sandbox.assert_fails("enroll missing.csv --out owner.profile", "missing.csv");
    assert_eq!(sandbox.read_bytes("owner.profile"), before);
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_a_profile() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::with_typists();
    sandbox.run_command("enroll first.csv --out new/directory/owner.profile");
    assert_eq!(
        sandbox.get_path("new/directory/owner.profile").metadata().unwrap().permissions().mode() & 0o077,
        0
    );
}

#[test]
fn a_trace_is_never_overwritten() {
    let sandbox = Sandbox::with_typists();
    let before = sandbox.read_bytes("first.csv");
    sandbox.assert_fails("enroll --out first.csv later.csv", "first.csv is a trace");
    assert_eq!(sandbox.read_bytes("first.csv"), before);
}

#[test]
fn a_profile_serves_the_methods_that_it_was_enrolled_for() {
    let sandbox = Sandbox::with_typists();
    sandbox.run_command(
        "enroll first.csv --out all.profile --method default --method fridman --method locklear",
    );
    for method in METHODS {
        sandbox.run_command(&format!("enroll first.csv --out {method}.profile --method {method}"));
        let scores = sandbox.run_score(&format!(
            "--profile all.profile --profile {method}.profile later.csv --method {method}"
        ));
        assert!(scores[0].is_some() && scores[0] == scores[1], "{method}: {scores:?}");
    }
    for command in ["score", "monitor"] {
        let line = format!("{command} --profile default.profile later.csv --method locklear");
        sandbox.assert_fails(&line, "default.profile: the profile was not enrolled for the locklear method");
    }
}
