//! Inserts proofs, page loads and breaks into recorded input.

use stillyou::Event;
use stillyou::trace::{Control, Step};

use crate::activity::MAX_ACTIVE_GAP_MS;

/// The active time between two proofs.
pub const PAGE_ACTIVE_MS: f64 = 20_000.0;
/// The owner takes a break after this many proofs.
pub const PAGES_PER_BREAK: usize = 8;
/// The duration of a break.
pub const BREAK_MS: f64 = 120_000.0;
/// A page ends at a gap of at least this, in which a key or a button is unlikely to be held.
const MIN_PAGE_END_GAP_MS: f64 = 300.0;
/// A page without such a gap ends after this much more active time.
const MAX_PAGE_OVERRUN_MS: f64 = 5_000.0;
/// The time between input and a proof, and between a proof and the page load.
const CONTROL_DELAY_MS: f64 = 200.0;
/// The time between a page load and the next input.
const PAGE_LOAD_MS: f64 = 500.0;

/// What to insert besides proofs.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub has_page_loads: bool,
    pub has_breaks: bool,
}

/// `events` from just after `start_ms`, with a proof after each page. The recording's own pauses are kept.
pub fn build_timeline(events: &[Event], start_ms: f64, schedule: Schedule) -> Vec<Step> {
    let mut steps = Vec::with_capacity(events.len() + events.len() / 16);
    let mut offset_ms = start_ms + PAGE_LOAD_MS - events.first().map_or(0.0, |first| first.time_ms);
    let (mut page_ms, mut page_count) = (0.0, 0usize);
    for (index, &event) in events.iter().enumerate() {
        let time_ms = event.time_ms + offset_ms;
        steps.push(Step::Event(Event { time_ms, ..event }));
        let gap_ms = events.get(index + 1).map(|next| next.time_ms - event.time_ms);
        let is_page_end = gap_ms.is_none_or(|gap_ms| {
            page_ms >= PAGE_ACTIVE_MS + if gap_ms < MIN_PAGE_END_GAP_MS { MAX_PAGE_OVERRUN_MS } else { 0.0 }
        });
        if !is_page_end {
            page_ms += gap_ms.unwrap_or(0.0).min(MAX_ACTIVE_GAP_MS);
            continue;
        }
        steps.push(Step::Control { time_ms: time_ms + CONTROL_DELAY_MS, control: Control::Proof });
        if schedule.has_page_loads {
            steps.push(Step::Control {
                time_ms: time_ms + 2.0 * CONTROL_DELAY_MS,
                control: Control::Navigate,
            });
        }
        (page_ms, page_count) = (0.0, page_count + 1);
        let takes_break = schedule.has_breaks && page_count.is_multiple_of(PAGES_PER_BREAK);
        offset_ms += 2.0 * CONTROL_DELAY_MS + PAGE_LOAD_MS + if takes_break { BREAK_MS } else { 0.0 };
    }
    steps
}

#[cfg(test)]
mod tests {
    use stillyou::Input;

    use super::*;

    /// The timeline of an event every `gap_ms` for `duration_ms`.
    fn build_regular_timeline(gap_ms: u32, duration_ms: u32, schedule: Schedule) -> Vec<Step> {
        let times_ms = (0..=duration_ms).step_by(gap_ms as usize);
        let events = times_ms.map(|time_ms| Event { time_ms: f64::from(time_ms) + 7e6, input: Input::Wheel });
        let steps = build_timeline(&Vec::from_iter(events), 1000.0, schedule);
        assert!(steps.is_sorted_by_key(|step| step.get_time_ms()));
        steps
    }

    fn list_control_times(steps: &[Step], expected: Control) -> Vec<f64> {
        let matching =
            steps.iter().filter(|step| matches!(step, Step::Control { control, .. } if *control == expected));
        matching.map(|step| step.get_time_ms()).collect()
    }

    #[test]
    fn a_proof_and_a_page_load_follow_every_20_active_seconds_and_the_last_event() {
        let steps =
            build_regular_timeline(1000, 45_000, Schedule { has_page_loads: true, has_breaks: false });
        assert_eq!(list_control_times(&steps, Control::Proof), [21_700.0, 43_600.0, 48_500.0]);
        assert_eq!(list_control_times(&steps, Control::Navigate), [21_900.0, 43_800.0, 48_700.0]);
        assert_eq!(steps.iter().filter_map(|step| step.to_event()).count(), 46);
    }

    #[test]
    fn continuous_input_delays_the_proof_by_five_seconds() {
        let steps = build_regular_timeline(10, 30_000, Schedule { has_page_loads: false, has_breaks: false });
        assert_eq!(list_control_times(&steps, Control::Proof)[0], 26_700.0);
        assert!(list_control_times(&steps, Control::Navigate).is_empty());
    }

    #[test]
    fn a_break_follows_every_eighth_proof() {
        let steps =
            build_regular_timeline(1000, 400_000, Schedule { has_page_loads: false, has_breaks: true });
        let times_ms = list_control_times(&steps, Control::Proof);
        let break_indices =
            (1..times_ms.len()).filter(|&index| times_ms[index] - times_ms[index - 1] > BREAK_MS);
        assert_eq!(Vec::from_iter(break_indices), [8, 16]);
    }
}
