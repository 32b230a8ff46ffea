//! Files of every released format version must remain readable. `scripts/make-fixtures.sh` generated them.

use std::path::Path;

use stillyou_data::dataset::{get_file_name, list_entries};

use crate::sandbox::{METHODS, Sandbox};

/// Each version's name, and a sandbox that holds its files.
fn load_versions() -> Vec<(String, Sandbox)> {
    let directories = list_entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")).unwrap();
    assert!(!directories.is_empty());
    let copy_to_sandbox = |directory: &Path| {
        let sandbox = Sandbox::new();
        for file in list_entries(directory).unwrap() {
            sandbox.write_file(&get_file_name(&file), std::fs::read(&file).unwrap());
        }
        sandbox
    };
    directories.iter().map(|directory| (get_file_name(directory), copy_to_sandbox(directory))).collect()
}

fn ranks_owner_first(sandbox: &Sandbox, options: &str) -> bool {
    let scores = sandbox.run_score(&format!("owner.csv stranger.csv {options}"));
    scores[0].unwrap() > scores[1].unwrap()
}

#[test]
fn released_profiles_rank_the_owner_first_with_the_current_models() {
    for (version, sandbox) in load_versions() {
        for method in METHODS {
            let options = format!("--profile {method}.profile --method {method}");
            assert!(ranks_owner_first(&sandbox, &options), "{version} {method}");
        }
    }
}

#[test]
fn a_released_model_scores_a_profile_that_was_enrolled_with_another() {
    for (version, sandbox) in load_versions() {
        let options = "--profile default.profile --population population.bin";
        assert!(ranks_owner_first(&sandbox, options), "{version}");
        assert_ne!(
            sandbox.run_score(&format!("owner.csv {options}")),
            sandbox.run_score("owner.csv --profile default.profile")
        );
    }
}

/// The expected scores are those of release 0.1.0. Integer arithmetic and the parser account for the tolerance.
#[test]
fn the_first_released_model_gives_its_original_scores() {
    let (_, sandbox) = &load_versions()[0];
    let scores =
        sandbox.run_score("owner.csv stranger.csv --profile default.profile --population population.bin");
    for (actual, expected) in scores.into_iter().zip([10.404, -33.074]) {
        assert!((actual.unwrap() - expected).abs() < 0.2, "{actual:?}, not {expected}");
    }
}
