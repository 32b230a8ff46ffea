//! Who may teach the profile, and what survives page loads.

use super::*;
use crate::Code;
use crate::sensor::keys::{baseline, comparer, timing};

/// Raises an alarm with the typing of `person`, and answers it with a step-up.
fn step_up_after_alarm(browser: &mut Browser, person: Person) {
    browser.type_presses(person, 400);
    assert!(browser.backend.is_latched);
    browser.authenticate();
}

/// Types after a step-up and again after a pause, and returns whether that earned `owner`.
fn create_candidate(browser: &mut Browser) -> bool {
    let was_owner = browser.type_presses(Stranger, 900);
    browser.wait_seconds(MINUTE_S);
    was_owner | browser.type_presses(Stranger, 300)
}

#[test]
fn a_stranger_does_not_enroll_the_modality_that_the_owner_has_not_used() {
    let mut browser = sign_in(None);
    assert!(browser.type_presses(Owner, 700));
    browser.wait_seconds(2.0 * MINUTE_S);
    assert!(!browser.move_pointer(300));
    assert_eq!((browser.get_state().mouse_progress, browser.get_sample_count(Modality::Mouse)), (0.0, 0.0));

    let mut browser = sign_in(None);
    browser.move_pointer(100);
    browser.wait_seconds(2.0 * MINUTE_S);
    assert!(!browser.type_presses(Stranger, 900));
    let state = browser.get_state();
    assert_eq!((state.mouse_progress, state.keys_progress), (1.0, 0.0));
}

#[test]
fn an_unfinished_enrollment_does_not_admit_a_stranger_by_the_other_modality() {
    let mut browser = sign_in(None);
    browser.move_pointer(40);
    browser.wait_seconds(2.0 * MINUTE_S);
    assert!(!browser.type_presses(Stranger, 900));
    assert_eq!((browser.get_state().status, browser.get_state().keys_progress), (Status::Learning, 0.0));
}

#[test]
fn pointing_as_the_owner_leaves_enrolls_nothing() {
    let mut browser = open_enrolled();
    assert!(browser.type_presses(Owner, 200));
    browser.wait_seconds(2.0);
    browser.move_pointer(100);
    browser.wait_seconds(MINUTE_S);
    assert_eq!(browser.get_sample_count(Modality::Mouse), 0.0);
}

#[test]
fn the_second_modality_enrolls_while_the_first_recognizes_the_owner() {
    let mut browser = open_enrolled();
    for _ in 0..6 {
        assert!(browser.type_presses(Owner, 200));
        let start_ms = browser.get_time_ms() + 500.0;
        let events = click_targets(HAND, start_ms as u64, start_ms);
        browser.push_events(events.into_iter().take_while(|event| event.time_ms < start_ms + 18e3).collect());
    }
    assert!(browser.get_stored_profile().get_variants()[0].is_enrolled(Modality::Mouse));
}

#[test]
fn a_provisional_segment_is_merged_if_it_matches_the_enrollment_and_dropped_if_not() {
    let [owner_count, stranger_count] = [Owner, Stranger].map(|person| {
        let mut browser = sign_in(None);
        browser.wait_seconds(2.0 * HOUR_S);
        browser.type_presses(person, 400);
        browser.wait_seconds(MINUTE_S);
        assert_eq!(browser.get_state().progress, 0.0, "an empty profile enrolls for an hour");
        browser.navigate();
        browser.authenticate();
        browser.type_presses(Owner, 280);
        browser.get_sample_count(Modality::Keys)
    });
    assert!(owner_count > 420.0 && stranger_count < 280.0, "{owner_count} {stranger_count}");
}

#[test]
fn authentications_within_12_hours_do_not_confirm_a_candidate() {
    for is_storage_full in [false, true] {
        let mut browser = open_enrolled();
        browser.is_storage_full = is_storage_full;
        step_up_after_alarm(&mut browser, Stranger);
        assert!(!create_candidate(&mut browser));
        for _ in 0..3 {
            browser.wait_seconds(3.0 * HOUR_S);
            browser.authenticate();
            browser.navigate();
            assert!(!browser.type_presses(Stranger, 500));
        }
        assert_eq!(
            (browser.get_state().reason, browser.get_profile().get_variants().len()),
            (Reason::Candidate, 1)
        );
    }
}

#[test]
fn an_authentication_on_the_next_day_confirms_a_candidate() {
    let mut browser = open_enrolled();
    step_up_after_alarm(&mut browser, Stranger);
    create_candidate(&mut browser);
    browser.wait_seconds(20.0 * HOUR_S);
    browser.navigate();
    assert!(!browser.type_presses(Stranger, 500), "without an authentication");

    browser.authenticate();
    assert!(browser.type_presses(Stranger, 900));
    assert_eq!(browser.get_stored_profile().get_variants().len(), 2);
    browser.wait_seconds(MINUTE_S);
    assert!(browser.type_presses(Owner, 300));
    browser.type_presses(OtherStranger, 400);
    assert!(browser.backend.is_latched);
}

#[test]
fn a_candidate_does_not_weaken_the_alarm_against_others() {
    let mut browser = open_enrolled();
    step_up_after_alarm(&mut browser, Stranger);
    create_candidate(&mut browser);
    browser.wait_seconds(MINUTE_S);
    browser.type_presses(OtherStranger, 80);
    assert!(browser.backend.is_latched);
}

#[test]
fn a_candidate_expires_after_72_hours() {
    let mut browser = open_enrolled();
    step_up_after_alarm(&mut browser, Stranger);
    create_candidate(&mut browser);
    browser.wait_seconds(73.0 * HOUR_S);
    browser.authenticate();
    assert!(!browser.type_presses(Stranger, 300) && browser.backend.is_latched);
}

#[test]
fn yes_waives_the_12_hours_only_for_the_typing_that_raised_the_alarm() {
    for (alarm_person, expected) in [(Stranger, true), (OtherStranger, false)] {
        let mut browser = open_enrolled();
        step_up_after_alarm(&mut browser, alarm_person);
        browser.navigate();
        assert!(browser.get_state().can_answer);
        browser.run(|client| client.queue_request(Route::Answer { was_me: true }));
        assert!(!browser.get_state().can_answer);
        assert_eq!(create_candidate(&mut browser), expected, "{alarm_person:?}");
    }
}

#[test]
fn no_drops_the_candidate_and_re_arms_the_alarm() {
    let mut browser = open_enrolled();
    step_up_after_alarm(&mut browser, Stranger);
    create_candidate(&mut browser);
    step_up_after_alarm(&mut browser, OtherStranger);
    browser.run(|client| client.queue_request(Route::Answer { was_me: false }));
    browser.navigate();
    browser.type_presses(Stranger, 200);
    assert!(browser.backend.is_latched);
}

#[test]
fn no_reload_or_tab_extends_the_period_after_a_step_up() {
    for is_storage_full in [false, true] {
        let mut browser = open_enrolled();
        browser.is_storage_full = is_storage_full;
        step_up_after_alarm(&mut browser, Stranger);
        for load_page in [Browser::navigate, Browser::open_tab, Browser::navigate] {
            browser.wait_seconds(12.0);
            load_page(&mut browser);
        }
        assert!(!browser.get_state().can_answer);
        browser.type_presses(Stranger, 200);
        assert!(browser.backend.is_latched);
    }
}

#[test]
fn the_alarm_is_re_armed_once_the_owner_is_recognized_after_a_step_up() {
    let mut browser = open_enrolled();
    step_up_after_alarm(&mut browser, Stranger);
    assert!(browser.type_presses(Owner, 200));
    browser.type_presses(Stranger, 200);
    assert!(browser.backend.is_latched);
}

/// The count of a letter pair in a profile.
fn get_pair_count(profile: &Profile, pair: &str) -> f32 {
    let get_class = |letter: char| timing::classify_key(Code::from_name(&format!("Key{letter}")).unwrap());
    let digraph = pair.chars().fold(0, |index, letter| index * timing::CLASSES + get_class(letter));
    let table = profile.get_variants()[0].get_table(comparer::NAME).unwrap();
    table.get_cell((baseline::FIRST_DIGRAPH_GROUP + digraph) * timing::TIMINGS)[0]
}

#[test]
fn a_letter_pair_that_is_typed_once_a_page_is_learned() {
    let mut browser = sign_in(None);
    for _ in 0..12 {
        browser.type_text(Owner, "a long journey home by the evening train ");
        browser.navigate();
    }
    browser.wait_seconds(MINUTE_S);
    assert!(get_pair_count(&browser.get_profile(), "JO") >= 6.0);
    assert!(get_pair_count(&browser.get_stored_profile(), "JO") >= 5.0);
}

#[test]
fn neither_uploads_nor_web_storage_show_a_phrase_that_was_typed_once() {
    let mut browser = sign_in(None);
    // The profile has these pairs already, so its own threshold does not hide them.
    browser.type_text(Owner, &format!("{TEXT} zq xj kv ").repeat(6));
    browser.wait_seconds(MINUTE_S);
    browser.type_presses(Owner, 300);
    let (before, pending_before) = (browser.get_stored_profile(), browser.get_profile());

    browser.authenticate();
    browser.type_text(Owner, &format!("{TEXT} zq xj kv {}", TEXT.repeat(4)));
    browser.wait_seconds(MINUTE_S);
    let (after, pending) = (browser.get_stored_profile(), browser.get_profile());
    assert!(get_pair_count(&after, "TH") > get_pair_count(&before, "TH"));
    let get_counts = |profile: &Profile| ["ZQ", "XJ", "KV"].map(|pair| get_pair_count(profile, pair));
    assert_eq!(get_counts(&after), get_counts(&before));
    assert!(get_counts(&pending) > get_counts(&pending_before), "the device has learned the phrase");
    assert!(browser.storage.iter().flatten().all(|value| value.len() < 400), "Web Storage holds no table");
}
