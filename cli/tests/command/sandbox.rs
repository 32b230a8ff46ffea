//! A temporary directory in which to run the command.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const HEADER: &str = "time_ms,event,code,key,x,y\n";
pub const METHODS: [&str; 3] = ["default", "fridman", "locklear"];

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Contains `first.csv` and `later.csv` of one simulated typist, and `stranger.csv` of another.
    pub fn with_typists() -> Self {
        let sandbox = Self::new();
        sandbox.run_command("simulate --seed 1 --presses 1500 --out first.csv");
        sandbox.run_command("simulate --seed 1 --session 1 --presses 600 --out later.csv");
        sandbox.run_command("simulate --seed 4 --session 2 --presses 600 --out stranger.csv");
        sandbox
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write_file(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.get_path(name).parent().unwrap()).unwrap();
        fs::write(self.get_path(name), content).unwrap();
    }

    pub fn read_bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.get_path(name)).unwrap()
    }

    pub fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read_bytes(name)).unwrap()
    }

    pub fn create_command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_stillyou"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command
    }

    fn run_with_status(&self, line: &str, exit_code: i32) -> [String; 2] {
        let Output { status, stdout, stderr } = self.create_command(line).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(exit_code), "stillyou {line}\n{stderr}");
        [stdout, stderr]
    }

    /// The standard output of a command that must succeed.
    pub fn run_command(&self, line: &str) -> String {
        let [stdout, _] = self.run_with_status(line, 0);
        stdout
    }

    /// The standard error of a command that must succeed.
    pub fn capture_stderr(&self, line: &str) -> String {
        let [_, stderr] = self.run_with_status(line, 0);
        stderr
    }

    /// Asserts that a command exits with status 1 and that its error contains `cause`.
    pub fn assert_fails(&self, line: &str, cause: &str) {
        let [_, stderr] = self.run_with_status(line, 1);
        assert!(stderr.contains(cause), "stillyou {line}\nexpected {cause:?} in: {stderr}");
    }

    /// The last column of what `score` prints.
    pub fn run_score(&self, arguments: &str) -> Vec<Option<f32>> {
        let rows = self.run_command(&format!("score {arguments}"));
        rows.lines().skip(1).map(|row| row.rsplit(',').next().unwrap().parse().ok()).collect()
    }

    /// The JSON lines that `monitor` prints.
    pub fn run_monitor(&self, arguments: &str) -> Vec<Value> {
        self.run_command(&format!("monitor {arguments}")).lines().map(|line| line.parse().unwrap()).collect()
    }

    /// The JSON report of `eval`.
    pub fn run_eval(&self, arguments: &str) -> Value {
        self.run_command(&format!("eval {arguments}"));
        self.read_text("report.json").parse().unwrap()
    }
}

/// The rows of `trace`, without its header, shifted by `offset_ms`.
pub fn shift_rows(trace: &str, offset_ms: f64) -> String {
    let rows = trace.lines().skip(1).map(|row| row.split_once(',').unwrap());
    rows.map(|(time, rest)| format!("{},{rest}\n", time.parse::<f64>().unwrap() + offset_ms)).collect()
}
