//! Decides which presses a hand made. A press is buffered for as long as it could be the start of an automated run.

use super::cadence::{Cadence, CadenceClass, MAX_WINDOW_LENGTH};
use super::channel::KeyChannel;
use super::pairing::RawPress;
use super::repetition::{KeyHistory, MIN_REPEATED_COUNT};

/// How many long gaps a run can have, as when the script is preempted or waits before a final Enter.
const MAX_STALL_COUNT: u8 = 3;
/// A longer gap ends a run, and releases the buffered presses.
const MAX_GAP_MS: f64 = 1_000.0;

/// Receives each press in order: `None` stands for an automated one.
pub(super) type Output<'o> = &'o mut dyn FnMut(Option<RawPress>);

#[derive(Default)]
pub(super) struct KeyClassifier {
    buffer: Vec<RawPress>,
    /// The window that identified the current automated run.
    automated_run: Option<Cadence>,
    stall_count: u8,
    history: KeyHistory,
    /// How many of the latest presses repeat earlier ones.
    repeated_count: usize,
    /// The time of the latest press, and of the latest that is not a modifier's.
    latest_down_ms: f64,
    latest_key_ms: f64,
}

impl KeyClassifier {
    /// Takes the next press.
    pub fn push_press(&mut self, press: RawPress, channel: &KeyChannel, output: Output) {
        let key = press.key;
        self.advance_time(key.down_ms, output);
        self.release_presses((self.buffer.len() + 1).saturating_sub(MAX_WINDOW_LENGTH), output);
        self.buffer.push(press);
        self.repeated_count = self.history.add_press(&key);
        self.latest_down_ms = key.down_ms;
        // A modifier's timing depends on the key that it modifies, so it is classified with that key.
        if key.code.is_modifier() {
            return;
        }

        let gap_ms = key.down_ms - std::mem::replace(&mut self.latest_key_ms, key.down_ms);
        if let Some(run) = self.automated_run.filter(|run| !run.matches_gap(gap_ms)) {
            self.stall_count += 1;
            let is_stall = run.is_resumed_by(&key) && !channel.holds.replaces_all_holds();
            self.automated_run.take_if(|_| !is_stall || self.stall_count > MAX_STALL_COUNT);
        }
        let run_start = if self.automated_run.is_some() { 0 } else { self.find_run_start(channel) };
        let repetition_start = self.buffer.len().saturating_sub(self.repeated_count);
        self.release_presses(run_start.min(repetition_start), output);
        if self.automated_run.is_some() || self.repeated_count == MIN_REPEATED_COUNT {
            self.buffer.drain(..).for_each(|_| output(None));
        }
    }

    /// Releases the buffered presses, given that no further press went down before `time_ms`.
    pub fn advance_time(&mut self, time_ms: f64, output: Output) {
        // A recording has the pauses of the person who was recorded.
        let timeout_ms = if self.repeated_count > 2 { 5.0 * MAX_GAP_MS } else { MAX_GAP_MS };
        if time_ms - self.latest_down_ms > timeout_ms {
            self.flush_input(output);
        }
    }

    /// Whether the latest press was part of a run that is too fast or too regular for a hand.
    pub fn is_in_automated_run(&self) -> bool {
        self.automated_run.is_some()
    }

    /// Releases the buffered presses.
    pub fn flush_input(&mut self, output: Output) {
        self.release_presses(self.buffer.len(), output);
        self.automated_run = None;
    }

    fn release_presses(&mut self, count: usize, output: Output) {
        self.buffer.drain(..count).for_each(|press| output(Some(press)));
    }

    /// Returns the index in `buffer` of the earliest press that is or may be automated. If it is, sets
    /// `automated_run`.
    fn find_run_start(&mut self, channel: &KeyChannel) -> usize {
        let mut start = self.buffer.len() - 1;
        let mut window = Cadence::new(self.buffer[start].key);
        let mut next_down_ms = self.latest_down_ms;
        for (index, RawPress { key, .. }) in self.buffer[..start].iter().enumerate().rev() {
            if key.code.is_modifier() {
                start -= usize::from(start == index + 1);
                continue;
            }
            let gap_ms = std::mem::replace(&mut next_down_ms, key.down_ms) - key.down_ms;
            let class = match self.automated_run {
                // The shortest automated window is extended over the presses from the same source.
                Some(run) if run.matches_gap(gap_ms) => CadenceClass::Undecided,
                Some(_) => break,
                None => {
                    window.prepend(*key);
                    window.classify(channel)
                }
            };
            if class == CadenceClass::Automated {
                (self.automated_run, self.stall_count) = (Some(window), 0);
            }
            if class != CadenceClass::Manual {
                start = index;
            }
        }
        start
    }
}
