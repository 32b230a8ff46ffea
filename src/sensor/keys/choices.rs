//! Key choices: where there are two ways to type the same thing, which one a person takes.
//!
//! The training data tells neither the two Shifts apart nor when they come up, so nothing here is fitted. Each
//! choice is a Bernoulli variable with a beta prior, and the evidence is that model's log-likelihood ratio.

use crate::gesture::{Gesture, Press};
use crate::sensor::{Matcher, Sensor};
use crate::{Code, Error, Finger, MIN_STORED_COUNT, Modality, Population, Shape, Table};
use std::sync::Arc;

/// Its name in profiles and in the population model.
pub const NAME: &str = "key-choices";

// A cell for each choice counts how often it came up, and how often it went the way named.
/// The right Shift, for a letter of the left hand and then for one of the right.
const RIGHT_SHIFT: usize = 0;
/// Shift comes up before its letter does.
const SHIFT_FIRST: usize = 2;
/// A digit is typed on the number pad.
const NUMBER_PAD: usize = 3;
/// The parameter of each choice's symmetric beta prior. Under 1, most people always choose the same way.
const PRIORS: [f32; 4] = [0.3, 0.3, 1.0, 0.3];

/// The counts of a profile and of a window are scaled down to these, because choices are not independent.
const MAX_OWNER_COUNT: f32 = 24.0;
const MAX_WINDOW_COUNT: f32 = 8.0;
/// An owner may have a hand busy or another keyboard, and many strangers share the commonest habits.
const MIN_EVIDENCE: f32 = -3.5;
const MAX_EVIDENCE: f32 = 1.0;

struct KeyChoices;

pub(crate) fn build(_: &'static str, _: &Population) -> Result<Arc<dyn Sensor>, Error> {
    Ok(Arc::new(KeyChoices))
}

impl Sensor for KeyChoices {
    fn get_shape(&self) -> Shape {
        Shape::new(Modality::Keys, PRIORS.len(), 2)
    }

    fn count_gesture(&self, gesture: &Gesture, table: &mut Table) {
        if let Gesture::Press(press) = gesture {
            visit_choices(press, &mut |choice, outcome| {
                table.record_sample(choice, &[f32::from(u8::from(outcome))])
            });
        }
    }

    fn create_matcher(self: Arc<Self>, owner: &Table) -> Box<dyn Matcher> {
        Box::new(ChoiceMatcher(owner.clone()))
    }
}

/// Calls `record` with the index and outcome of each choice that `press` made.
fn visit_choices(press: &Press, record: &mut dyn FnMut(usize, bool)) {
    if press.code.is_digit() {
        record(NUMBER_PAD, press.code.is_on_number_pad());
    }
    let shift = press.previous[0].filter(|before| before.code.is_shift());
    let Some((shift, shift_hold_ms)) = shift.and_then(|shift| Some((shift, shift.hold_ms?))) else { return };
    let overlap_ms = shift_hold_ms - (press.down_ms - shift.down_ms) as f32;
    if press.code.is_letter() && overlap_ms > 0.0 {
        let is_right_hand = press.code.get_finger() >= Some(Finger::RightIndex);
        record(RIGHT_SHIFT + usize::from(is_right_hand), shift.code != Code::SHIFT_LEFT);
        if let Some(hold_ms) = press.hold_ms {
            record(SHIFT_FIRST, overlap_ms < hold_ms);
        }
    }
}

struct ChoiceMatcher(Table);

impl Matcher for ChoiceMatcher {
    fn score_window(&self, window: &Table) -> Option<f32> {
        let mut ratio = None;
        for (choice, prior) in PRIORS.into_iter().enumerate() {
            let (known, observed) = (self.0.get_cell(choice), window.get_cell(choice));
            if known[0] >= MIN_STORED_COUNT && observed[0] > 0.0 {
                let (known, observed) = (
                    get_outcome_counts(known, MAX_OWNER_COUNT),
                    get_outcome_counts(observed, MAX_WINDOW_COUNT),
                );
                *ratio.get_or_insert(1.0) *=
                    compute_likelihood(observed, [known[0] + prior, known[1] + prior])
                        / compute_likelihood(observed, [prior; 2]);
            }
        }
        ratio.map(|ratio| libm::logf(ratio).clamp(MIN_EVIDENCE, MAX_EVIDENCE))
    }
}

/// How often a choice went each way, scaled down to a total of at most `max_count`.
fn get_outcome_counts(cell: &[f32], max_count: f32) -> [f32; 2] {
    let (share, count) = ((cell[1] / cell[0]).clamp(0.0, 1.0), cell[0].min(max_count));
    [share * count, (1.0 - share) * count]
}

/// The probability of a sequence with the `observed` counts, under a beta distribution with `pseudo_counts`.
fn compute_likelihood(observed: [f32; 2], mut pseudo_counts: [f32; 2]) -> f32 {
    let mut likelihood = 1.0;
    for outcome in 0..2 {
        for _ in 0..(observed[outcome] + 0.5) as u8 {
            likelihood *= pseudo_counts[outcome] / (pseudo_counts[0] + pseudo_counts[1]);
            pseudo_counts[outcome] += 1.0;
        }
    }
    likelihood
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gesture::KeyTiming;

    /// Some capital letters A, held for 80 ms from 100 ms after the Shift went down.
    fn count_capitals(count: usize, shift: &str, shift_hold_ms: Option<f32>) -> Table {
        let key =
            |name, down_ms, hold_ms| KeyTiming { code: Code::from_name(name).unwrap(), down_ms, hold_ms };
        let shift = Press::from_previous(None, key(shift, 0.0, shift_hold_ms), None);
        let letter = Press::from_previous(Some(&shift), key("KeyA", 100.0, Some(80.0)), Some('A'));
        let mut table = Table::new(KeyChoices.get_shape());
        (0..count).for_each(|_| KeyChoices.count_gesture(&Gesture::Press(&letter), &mut table));
        table
    }

    #[test]
    fn the_other_shift_is_evidence_against_the_owner() {
        let owner = ChoiceMatcher(count_capitals(10, "ShiftRight", Some(150.0)));
        let evidence = owner.score_window(&count_capitals(1, "ShiftLeft", Some(150.0))).unwrap();
        let expected = (0.3_f32 / 10.6 / 0.5).ln() + (11.0_f32 / 12.0 / 0.5).ln();
        assert!((evidence - expected).abs() < 1e-5, "{evidence}");
    }

    #[test]
    fn evidence_is_bounded_for_any_number_of_count_capitals() {
        let owner = ChoiceMatcher(count_capitals(1_000, "ShiftRight", Some(150.0)));
        assert_eq!(owner.score_window(&count_capitals(1_000, "ShiftRight", Some(150.0))), Some(MAX_EVIDENCE));
        assert_eq!(owner.score_window(&count_capitals(1_000, "ShiftLeft", Some(250.0))), Some(MIN_EVIDENCE));
    }

    #[test]
    fn it_abstains_without_a_shift_hold_or_enough_owner_samples() {
        let held = |count| count_capitals(count, "ShiftLeft", Some(150.0));
        assert_eq!(ChoiceMatcher(held(10)).score_window(&count_capitals(5, "ShiftLeft", None)), None);
        assert_eq!(ChoiceMatcher(held(10)).score_window(&count_capitals(5, "ShiftLeft", Some(50.0))), None);
        assert_eq!(ChoiceMatcher(held(2)).score_window(&held(5)), None);
    }
}
