//! Page loads, tabs, outages, sessions and deletion.

use super::*;

#[test]
fn a_repeat_page_load_makes_one_request_and_keeps_owner() {
    let mut browser = open_enrolled();
    assert!(browser.type_presses(Owner, 200));
    browser.backend.received.clear();
    browser.navigate();
    assert_eq!(browser.backend.received, [Route::Session]);
    assert!(browser.run(|client| client.can_prove()));
    assert_eq!(browser.get_state().status, Status::Owner);
}

#[test]
fn a_reload_or_a_new_tab_after_every_word_sheds_no_suspicion() {
    for load_page in [Browser::navigate, Browser::navigate_without_saving, Browser::open_tab] {
        let mut browser = open_enrolled();
        for word in TEXT.split_inclusive(' ').cycle().take(80) {
            assert!(!browser.type_text(Stranger, word));
            load_page(&mut browser);
        }
        assert!(browser.backend.is_latched);
    }
}

#[test]
fn clearing_web_storage_sheds_no_suspicion() {
    let mut browser = open_enrolled();
    let sensor_index = browser.run(|client| client.add_sensor("badge", 0.05, 0.1)).unwrap();
    browser.run(|client| client.handle_vote(sensor_index, false));
    browser.wait_seconds(3.0);
    let suspicion = browser.get_state().suspicion;
    (browser.storage, browser.is_storage_full) = (Default::default(), true);
    browser.navigate();
    assert!(suspicion > 0.0 && browser.get_state().suspicion >= suspicion);
}

#[test]
fn a_session_with_no_authentication_is_monitored_and_keeps_the_latch() {
    let mut browser = open_enrolled();
    browser.backend.restart_session();
    browser.navigate();
    assert!(browser.type_presses(Owner, 200));
    browser.type_presses(Stranger, 200);
    browser.backend.restart_session();
    browser.navigate();
    assert!(!browser.type_presses(Owner, 200));
    assert_eq!(browser.get_state().status, Status::Intruder);
}

#[test]
fn an_alarm_in_an_outage_outlasts_the_page_and_reaches_every_tab() {
    let mut browser = open_enrolled();
    browser.open_tab();
    browser.faults = vec![Some(NetworkFault::LostRequest); 1_000].into();
    browser.type_presses(Stranger, 200);
    browser.navigate();
    browser.focus_tab(0);
    assert_eq!((browser.get_state().status, browser.backend.is_latched), (Status::Intruder, false));
    browser.faults.clear();
    browser.wait_seconds(MINUTE_S);
    assert!(browser.backend.is_latched);
}

#[test]
fn an_operators_unlock_re_arms_the_alarm() {
    let mut browser = open_enrolled();
    browser.type_presses(Stranger, 200);
    assert!(std::mem::take(&mut browser.backend.is_latched));
    assert!(browser.type_presses(Owner, 300));
    browser.authenticate();
    assert!(!browser.get_state().can_answer);
    browser.type_presses(Stranger, 200);
    assert!(browser.backend.is_latched);
}

#[test]
fn a_second_tab_does_not_undo_a_deletion() {
    let mut browser = sign_in(None);
    browser.type_presses(Owner, 400);
    browser.open_tab();
    browser.run(|client| client.queue_request(Route::Delete));
    browser.focus_tab(0);
    browser.type_presses(Owner, 400);
    browser.wait_seconds(MINUTE_S);
    assert_eq!(browser.get_state().reason, Reason::Stopped);
    assert_eq!(
        (&browser.backend.profile, &browser.record, &browser.storage),
        (&None, &None, &Default::default())
    );
}

#[test]
fn a_deletion_is_sent_although_the_watch_stops_at_once() {
    let mut browser = open_enrolled();
    browser.run(|client| {
        client.queue_request(Route::Delete);
        client.stop();
    });
    assert_eq!((&browser.backend.profile, &browser.record), (&None, &None));
}

#[test]
fn a_request_that_was_not_sent_has_no_response() {
    let mut browser = open_enrolled();
    let commands = browser.run(|client| {
        client.queue_request(Route::Delete);
        let mut commands = Vec::new();
        while let Some(command) = client.poll_command() {
            client.handle_response(Response::default());
            commands.push(command);
        }
        commands
    });
    assert!(matches!(commands[..], [Command::Send(_), Command::Complete { has_response: false }]));
}

#[test]
fn a_change_of_method_keeps_the_suspicion() {
    let language = crate::Language::from_bytes(include_bytes!("../../../models/language.bin")).unwrap();
    let models = crate::Models { language: Some(language), ..MODELS.clone() };
    let mut browser = Browser::new(EngineFactory::new(models, Options::default()), 1e9);
    browser.backend.profile = Some(enroll_owner().to_bytes());
    browser.authenticate();
    let sensor_index = browser.run(|client| client.add_sensor("badge", 0.05, 0.1)).unwrap();
    browser.run(|client| client.handle_vote(sensor_index, false));
    let ratios = [crate::Method::Default, crate::Method::Locklear, crate::Method::Default].map(|method| {
        browser.run(|client| client.set_method(method)).unwrap();
        browser.get_state().suspicion / browser.get_state().limit
    });
    assert!(ratios[0] > 0.1 && ratios.iter().all(|ratio| (ratio - ratios[0]).abs() < 1e-4), "{ratios:?}");
}
