//! `stillyou eval`, on generated typists.

use stillyou_data::rates::compute_equal_error_rate;

use crate::sandbox::{METHODS, Sandbox};

/// A data set of `count` people. Each entry of `traces` is a name, an offset from the person's seed, and a
/// press count.
pub fn create_dataset(directory: &str, count: usize, traces: &[(&str, usize, usize)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for person in 0..count {
        for (session, (name, offset, presses)) in traces.iter().enumerate() {
            let seed = person + offset;
            let out = format!("{directory}/{person}/{name}.csv");
            sandbox.run_command(&format!(
                "simulate --seed {seed} --session {session} --presses {presses} --out {out}"
            ));
        }
    }
    sandbox
}

#[test]
fn any_data_set_gives_a_complete_self_contained_report() {
    let sandbox = create_dataset("R&D", 4, &[("monday", 0, 1200), ("tuesday", 0, 900)]);
    let report = sandbox.run_eval("R&D");
    let rows = report["verification"]["methods"].as_array().unwrap();
    assert_eq!(rows.iter().map(|row| row["method"].as_str().unwrap()).collect::<Vec<_>>(), METHODS);
    assert!(rows.iter().all(|row| row["people"] == 4 && row["eer_percent"].as_f64().unwrap() < 50.0));

    let page = sandbox.read_text("report.html");
    for section in
        ["verification", "takeover", "recognition", "sensors", "hardware", "creep", "change", "script"]
    {
        assert!(
            report[section].is_object() && page.contains(&format!("<section id=\"{section}\">")),
            "{section}"
        );
    }
    assert!(page.contains("<h1>R&amp;D</h1>") && page.contains("<svg"));
    assert!(["<script", "<link", "src=", "url(", "NaN"].iter().all(|forbidden| !page.contains(forbidden)));
}

#[test]
fn the_days_experiment_reports_owners_and_intruders_together() {
    let sandbox = create_dataset("data", 3, &[("day1-1", 0, 900), ("day1-2", 0, 600), ("day2-1", 0, 900)]);
    let days = &sandbox.run_eval("data --only days")["days"];
    let get_number = |row: &serde_json::Value, key: &str| row[key].as_f64().unwrap();
    let scenarios = days["scenarios"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(scenarios.iter().map(|row| &row["scenario"])),
        ["single-page", "multi-page", "remembered"]
    );
    for (row, sample) in scenarios.iter().zip(days["samples"].as_array().unwrap()) {
        assert!(get_number(row, "owners_proofs_passed_percent") > 50.0, "{row}");
        assert!(get_number(row, "intruders_proofs_passed_percent") < 25.0, "{row}");
        assert!(get_number(row, "takeovers_missed_percent") < 50.0, "{row}");
        assert!(get_number(row, "median_presses_to_the_alarm") > 0.0, "{row}");
        assert_eq!([&sample["people"], &sample["days"], &sample["takeovers"]], [3, 3, 6]);
    }
    for rows in days["recognized_within"].as_array().unwrap().chunks(4) {
        assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["limit_min"])), [0, 1, 5, 15]);
        let rates = Vec::from_iter(rows.iter().map(|row| get_number(row, "immediate_proofs_passed_percent")));
        assert!(rates.is_sorted() && rates[0] == 0.0, "{rates:?}");
    }
    assert!(sandbox.read_text("report.html").contains("<section id=\"days\">"));
}

#[test]
fn the_error_rate_equals_that_of_enroll_and_score() {
    // Small profiles and short probes, so that the error rate is above 0.
    let sandbox = create_dataset(
        "data",
        6,
        &[
            ("enroll-1", 0, 260),
            ("owner-1", 0, 8),
            ("owner-2", 0, 8),
            ("impostor-1", 1, 8),
            ("impostor-2", 2, 8),
        ],
    );
    let (mut genuine, mut impostor) = (Vec::new(), Vec::new());
    for person in 0..6 {
        sandbox.run_command(&format!("enroll data/{person}/enroll-1.csv --out profile"));
        for (role, scores) in [("owner", &mut genuine), ("impostor", &mut impostor)] {
            let traces = format!("data/{person}/{role}-1.csv data/{person}/{role}-2.csv");
            scores.extend(
                sandbox
                    .run_score(&format!("--profile profile {traces}"))
                    .iter()
                    .map(|score| score.unwrap_or(0.0)),
            );
        }
    }
    let expected = 100.0 * compute_equal_error_rate(&genuine, &impostor);
    let row = &sandbox.run_eval("data --only verification --method default")["verification"]["methods"][0];
    assert!(
        expected > 0.0 && (row["eer_percent"].as_f64().unwrap() - expected).abs() < 0.01,
        "{row} {expected}"
    );
    assert_eq!([&row["genuine_trials"], &row["impostor_trials"]], [12, 12]);
}

#[test]
fn the_figures_do_not_depend_on_the_number_of_cores() {
    let sandbox = create_dataset("data", 3, &[("only", 0, 1500)]);
    let [one, three] = ["1", "3"].map(|cores| {
        let mut command =
            sandbox.create_command("eval data --method default --only verification,takeover --out run.html");
        assert!(command.env("RAYON_NUM_THREADS", cores).output().unwrap().status.success());
        sandbox.read_text("run.json")
    });
    assert_eq!(one, three);
}

#[test]
fn an_invalid_split_or_window_is_rejected() {
    let sandbox = create_dataset("data", 2, &[("day", 0, 600)]);
    sandbox.assert_fails("eval data --enroll day --probe day", "would both enroll and test");
    sandbox.assert_fails(
        "eval data --enroll day:300 --probe day:200",
        "presses 200 to 300 would both enroll and test",
    );
    sandbox.assert_fails("eval data --people 1", "too few people");
    sandbox.assert_fails("eval data/0", "no people");
    sandbox.assert_fails("eval data --window 600", "try a shorter --window");
    sandbox.assert_fails("eval data --only mimic", "the mimic experiment needs");
    sandbox.assert_fails("eval data --only days", "needs traces of two or more days");
    assert!(!sandbox.get_path("report.json").exists());
}
