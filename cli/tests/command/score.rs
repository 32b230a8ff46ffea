//! `stillyou score`.

use crate::sandbox::{HEADER, METHODS, Sandbox, shift_rows};

fn create_enrolled_sandbox() -> Sandbox {
    let sandbox = Sandbox::with_typists();
    sandbox.run_command("enroll first.csv --out owner.profile");
    sandbox
}

#[test]
fn every_method_puts_the_owner_above_a_stranger() {
    let sandbox = Sandbox::with_typists();
    for method in METHODS {
        sandbox.run_command(&format!("enroll first.csv --out owner.profile --method {method}"));
        let scores =
            sandbox.run_score(&format!("--profile owner.profile later.csv stranger.csv --method {method}"));
        assert!(scores[0].unwrap() > scores[1].unwrap(), "{method}: {scores:?}");
    }
}

#[test]
fn every_pair_has_a_row_with_its_paths_as_given_and_a_score_of_its_own() {
    let sandbox = create_enrolled_sandbox();
    sandbox.run_command("enroll stranger.csv --out other.profile");
    sandbox.write_file("no,rows.csv", HEADER);
    let score_alone = |profile| sandbox.run_score(&format!("--profile {profile} later.csv"))[0].unwrap();
    let expected = format!(
        "profile,trace,score\n./owner.profile,later.csv,{:?}\n./owner.profile,\"no,rows.csv\",\n\
         other.profile,later.csv,{:?}\nother.profile,\"no,rows.csv\",\n",
        score_alone("owner.profile"),
        score_alone("other.profile"),
    );
    assert_eq!(
        sandbox.run_command("score --profile ./owner.profile --profile other.profile later.csv no,rows.csv"),
        expected
    );
}

#[test]
fn no_path_is_written_as_a_spreadsheet_formula() {
    let sandbox = create_enrolled_sandbox();
    sandbox.write_file("@owner", sandbox.read_bytes("owner.profile"));
    for name in ["=1+1", "+1", "-1", "a=1"] {
        sandbox.write_file(name, HEADER);
    }
    assert_eq!(
        sandbox.run_command("score --profile @owner -- =1+1 +1 -1 a=1"),
        "profile,trace,score\n./@owner,./=1+1,\n./@owner,./+1,\n./@owner,./-1,\n./@owner,a=1,\n"
    );
}

#[test]
fn an_invalid_row_late_in_a_trace_prints_no_scores() {
    let sandbox = create_enrolled_sandbox();
    sandbox.write_file("bad.csv", sandbox.read_text("later.csv") + "0,keyup,KeyA,a,,\n");
    let output = sandbox.create_command("score --profile owner.profile later.csv bad.csv").output().unwrap();
    assert!(output.status.code() == Some(1) && output.stdout.is_empty());
}

#[test]
fn the_clocks_origin_makes_no_difference() {
    let sandbox = Sandbox::with_typists();
    sandbox.write_file(
        "epoch.csv",
        [HEADER, &shift_rows(&sandbox.read_text("later.csv"), 1_798_909_200_000.0)].concat(),
    );
    sandbox.write_file(
        "negative.csv",
        [HEADER, &shift_rows(&sandbox.read_text("later.csv"), -50_000.0)].concat(),
    );
    for method in METHODS {
        sandbox.run_command(&format!("enroll first.csv --out owner.profile --method {method}"));
        let scores = sandbox.run_score(&format!(
            "--profile owner.profile later.csv epoch.csv negative.csv --method {method}"
        ));
        assert_eq!(scores, [scores[0]; 3], "{method}");
    }
}

#[test]
fn a_corrupt_file_or_one_of_another_type_is_rejected_with_its_path_and_cause() {
    let sandbox = create_enrolled_sandbox();
    let valid = sandbox.read_bytes("owner.profile");
    let flip_bit = |index: usize| [&valid[..index], &[valid[index] ^ 0x40], &valid[index + 1..]].concat();
    for (bytes, cause) in [
        (valid[..valid.len() / 2].to_vec(), "the profile is truncated or corrupt"),
        (flip_bit(200), "the profile is truncated or corrupt"),
        (
            [&valid[..4], &[65], &valid[5..]].concat(),
            "the profile has format version 65, from a newer release",
        ),
        (HEADER.into(), "not a stillyou profile"),
        (vec![0; 17 << 20], "not a stillyou profile"),
        ([valid.clone(), vec![0; 17 << 20]].concat(), "the profile is too large"),
    ] {
        sandbox.write_file("bad.profile", bytes);
        for command in ["score", "monitor"] {
            sandbox.assert_fails(
                &format!("{command} --profile bad.profile later.csv"),
                &format!("bad.profile: {cause}"),
            );
        }
    }
    sandbox.assert_fails(
        "score --profile owner.profile later.csv --population owner.profile",
        "not a stillyou population model",
    );
}
