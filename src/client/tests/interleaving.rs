//! Any order of typing, tabs, page loads, authentications and lost messages keeps the client's invariants.

use super::*;
use crate::testing::create_seeded_config;
use proptest::{collection::vec, prelude::*, sample::select};

#[derive(Clone, Debug)]
enum Action {
    Type(Person, usize),
    Wait(f64),
    Navigate { is_saved: bool },
    FocusTab(usize),
    Authenticate,
    RestartSession,
    LoseMessages(Vec<Option<NetworkFault>>),
}

fn generate_actions() -> impl Strategy<Value = Vec<Action>> {
    let fault = select(vec![None, Some(NetworkFault::LostRequest), Some(NetworkFault::LostResponse)]);
    let action = prop_oneof![
        6 => (5..300usize).prop_map(|count| Action::Type(Owner, count)),
        2 => (5..150usize).prop_map(|count| Action::Type(Stranger, count)),
        3 => select(vec![0.1, 3.0, 40.0, 400.0]).prop_map(Action::Wait),
        4 => any::<bool>().prop_map(|is_saved| Action::Navigate { is_saved }),
        3 => (0..3usize).prop_map(Action::FocusTab),
        2 => Just(Action::Authenticate),
        1 => Just(Action::RestartSession),
        4 => vec(fault, 1..12).prop_map(Action::LoseMessages),
    ];
    vec(action, 5..30)
}

#[test]
fn no_interleaving_loses_an_alarm_learns_twice_or_recognizes_a_stranger() {
    let enrolled = enroll_owner();
    let enrolled_count = enrolled.get_variants()[0].get_sample_count(Modality::Keys);
    proptest!(ProptestConfig { cases: 64, ..create_seeded_config() }, |(actions in generate_actions())| {
        let mut browser = sign_in(Some(enrolled.clone()));
        let (mut learnable_count, mut has_open_alarm) = (0, false);
        let mut authenticated_ms = browser.get_time_ms();
        for action in actions {
            let was_alarmed = browser.run(|client| client.alarm.is_unsent());
            let is_typing = matches!(action, Action::Type(..));
            match action {
                Action::Type(person, count) => {
                    // An intrusion that is too short to count as contrary is learned with its segment. After a
                    // sign-in, so is one that the owner's input in that segment far outweighs.
                    let is_signed_in = browser.get_time_ms() - authenticated_ms <= 600e3;
                    let is_short_intrusion = count < if is_signed_in { 100 } else { 40 };
                    browser.type_presses(person, count);
                    // Each capital letter adds a press of Shift.
                    learnable_count += if person == Owner || is_short_intrusion { count + 4 } else { 0 };
                    let is_stranger_recognized = person == Stranger && count > 40 && browser.get_state().status == Status::Owner;
                    prop_assert!(!is_stranger_recognized);
                }
                Action::Wait(seconds) => browser.wait_seconds(seconds),
                Action::Navigate { is_saved: true } => browser.navigate(),
                Action::Navigate { is_saved: false } => browser.navigate_without_saving(),
                Action::FocusTab(index) if index < browser.get_tab_count() => browser.focus_tab(index),
                Action::FocusTab(_) => browser.open_tab(),
                Action::Authenticate => {
                    browser.wait_seconds(2.0);
                    browser.authenticate();
                    (has_open_alarm, authenticated_ms) = (false, browser.get_time_ms());
                }
                Action::RestartSession => browser.backend.restart_session(),
                Action::LoseMessages(faults) => browser.faults = faults.into(),
            }
            let is_alarmed = browser.run(|client| client.alarm.is_unsent());
            has_open_alarm |= (is_alarmed && !was_alarmed && is_typing) || browser.backend.is_latched;
        }
        browser.faults.clear();
        browser.navigate();
        browser.wait_seconds(MINUTE_S);
        prop_assert!(browser.backend.is_latched || !has_open_alarm, "an alarm was lost");
        prop_assert_eq!(browser.get_state().status == Status::Intruder, browser.backend.is_latched);

        for profile in [browser.get_stored_profile(), browser.get_profile()] {
            let learned_count = profile.get_variants()[0].get_sample_count(Modality::Keys) - enrolled_count;
            // A segment can begin or end with a block or two of the other person's.
            prop_assert!((0.0..=learnable_count as f32 + 12.0).contains(&learned_count), "{learned_count} of {learnable_count}");
            prop_assert_eq!(profile.get_variants().len(), 1);
        }
    });
}
