//! The papers' experiments, and the training of the language pack.

use crate::eval::create_dataset;

const DAYS: [(&str, usize, usize); 2] = [("monday", 0, 1500), ("tuesday", 0, 1200)];

#[test]
fn each_papers_experiments_are_in_the_report() {
    let report = create_dataset("data", 4, &DAYS).run_eval("data --only fridman,locklear");
    for (section, ids) in [
        ("fridman_fusion", "time_to_decision sensor_far sensor_frr contribution spoofing takeover"),
        ("fridman_stylometry", "accuracy availability attribution"),
        ("fridman_background", "eer"),
        ("locklear_fusion", "eer weights"),
        ("locklear_availability", "people relative_by_type relative_by_pause"),
        ("locklear_bursts", "eer shares fisher"),
    ] {
        ids.split(' ').for_each(|id| assert!(!report[section][id].is_null(), "{section} lacks {id}"));
    }
    assert_eq!(report["locklear_bursts"]["fisher"].as_array().unwrap().len(), 123);
    assert!(report["locklear_fusion"]["eer"][7]["60_s_percent"].as_f64().unwrap() < 35.0);

    let spoofing = report["fridman_fusion"]["spoofing"]["series"][0]["points"].as_array().unwrap();
    let [unspoofed, spoofed] = [0, spoofing.len() - 1].map(|count| spoofing[count][1].as_f64().unwrap());
    assert!(unspoofed < 50.0 && spoofed > 50.0, "{unspoofed} {spoofed}");
}

#[test]
fn pack_training_is_deterministic_and_supports_both_methods() {
    let sandbox = create_dataset("data", 6, &DAYS);
    sandbox.run_command("train data --language-out first.bin");
    sandbox.run_command("train data --language-out second.bin");
    assert!(sandbox.read_bytes("first.bin") == sandbox.read_bytes("second.bin"));
    for method in ["fridman", "locklear"] {
        let options = format!("--method {method} --language first.bin");
        sandbox.run_command(&format!("enroll data/0/monday.csv --out profile {options}"));
        assert!(sandbox.run_score(&format!("--profile profile data/0/tuesday.csv {options}"))[0] > Some(0.0));
    }
    create_dataset("few", 2, &DAYS).assert_fails("train few --language-out pack.bin", "needs 4 people");
}
