//! A simulated typist, with devices and channels between the hand and the page.

use crate::gesture::{Gesture, Parser, Press};
use crate::{Code, Event, Input, Modality, Population, Typist};
use fastrand::Rng;

const TEXT: &str =
    "the ferry was late again this morning so we walked along the harbour and talked about the garden ";

/// A press as its code, its time and its hold.
type Timing = (Code, f64, f64);

fn simulate_typing(seed: u64, repetition_count: usize) -> Vec<Timing> {
    let population = Population::from_bytes(include_bytes!("../../../models/population.bin")).unwrap();
    let events = Typist::draw(&population, seed).unwrap().type_text(&TEXT.repeat(repetition_count), 0.0);
    let get_timing = |(index, down): (usize, &Event)| {
        let Input::KeyDown { code, .. } = down.input else { return None };
        let up = events[index..].iter().find(|event| event.input == Input::KeyUp(code))?;
        Some((code, down.time_ms, up.time_ms - down.time_ms))
    };
    events.iter().enumerate().filter_map(get_timing).collect()
}

/// The first `length` keys of `TEXT`, with each delay uniform within `spread` of its mean.
fn run_script(length: usize, gap_ms: f64, hold_ms: f64, spread: f64) -> Vec<Timing> {
    let mut rng = Rng::with_seed(1);
    let mut draw = |mean_ms: f64| (mean_ms * (1.0 + spread * (2.0 * rng.f64() - 1.0))).round();
    let mut time_ms = 0.0;
    let retime = |(code, ..): Timing| {
        time_ms += draw(gap_ms);
        (code, time_ms, draw(hold_ms))
    };
    simulate_typing(0, 1).into_iter().take(length).map(retime).collect()
}

/// Concatenates `parts`, with a pause between them.
fn join_parts(parts: &[&[Timing]]) -> Vec<Timing> {
    let mut joined: Vec<Timing> = Vec::new();
    for part in parts {
        let offset_ms = joined.last().map_or(0.0, |last| last.1 + 911.0) - part[0].1;
        joined.extend(part.iter().map(|&(code, down_ms, hold_ms)| (code, down_ms + offset_ms, hold_ms)));
    }
    joined
}

fn to_events(timings: &[Timing]) -> Vec<Event> {
    let expand = |&(code, time_ms, hold_ms): &Timing| {
        let down = Event { time_ms, input: Input::KeyDown { code, character: None } };
        [down, Event { time_ms: time_ms + hold_ms, input: Input::KeyUp(code) }]
    };
    let mut events: Vec<_> = timings.iter().flat_map(expand).collect();
    events.sort_by(|a, b| a.time_ms.total_cmp(&b.time_ms));
    events
}

/// Each press in order, with `None` for an automated one.
fn parse_with(parser: &mut Parser, events: &[Event]) -> Vec<Option<Press>> {
    let mut presses = Vec::new();
    let mut collect = |gesture: &Gesture| match *gesture {
        Gesture::Press(press) => presses.push(Some(*press)),
        Gesture::Automated(Modality::Keys) => presses.push(None),
        _ => {}
    };
    events.iter().for_each(|&event| parser.push_event(event, &mut collect));
    parser.flush_input(&mut collect);
    presses
}

fn parse_timings(timings: &[Timing]) -> Vec<Option<Press>> {
    parse_with(&mut Parser::default(), &to_events(timings))
}

/// Asserts that exactly the presses of `automated` are classified so, between two parts that a hand typed.
fn assert_detected(before: &[Timing], automated: &[Timing], label: &str) {
    let after = &simulate_typing(2, 1)[..20];
    let presses = parse_timings(&join_parts(&[before, automated, after]));
    let expected =
        [vec![false; before.len()], vec![true; automated.len()], vec![false; after.len()]].concat();
    assert_eq!(presses.iter().map(Option::is_none).collect::<Vec<_>>(), expected, "{label}");
    assert_eq!(presses[before.len() + automated.len()].unwrap().previous, [None; 2], "{label}");
}

#[test]
fn every_press_of_a_script_is_automated_and_no_other() {
    for (label, length, gap_ms, hold_ms, spread) in [
        ("accent replacement", 2, 1.0, 0.0, 0.0),
        ("word replacement", 4, 15.0, 5.0, 0.5),
        ("scanner", 13, 8.0, 4.0, 0.0),
        ("expander", 90, 2.0, 1.0, 0.0),
        ("auto-type", 32, 25.0, 1.0, 0.3),
        ("delays that look like a coarse clock", 60, 100.0, 50.0, 0.0),
        ("noisy macro", 20, 80.0, 30.0, 0.5),
        ("slow macro", 40, 150.0, 70.0, 0.25),
        ("very slow macro", 20, 500.0, 90.0, 0.02),
    ] {
        assert_detected(&simulate_typing(1, 1)[..30], &run_script(length, gap_ms, hold_ms, spread), label);
    }
}

#[test]
fn a_scanner_s_shift_keys_and_late_enter_are_automated() {
    let add_shift =
        |(code, down_ms, hold_ms)| [(Code::SHIFT_LEFT, down_ms - 4.0, 12.0), (code, down_ms, hold_ms)];
    let mut scan: Vec<_> = run_script(10, 20.0, 4.0, 0.0).into_iter().flat_map(add_shift).collect();
    scan.push((Code::from_name("Enter").unwrap(), 500.0, 4.0));
    assert_detected(&simulate_typing(1, 1)[..30], &scan, "scanner");
}

#[test]
fn a_recording_is_automated_from_its_second_playback() {
    let recording = &simulate_typing(1, 1)[..40];
    assert_detected(recording, recording, "recording");
}

#[test]
fn hands_pass_on_fine_and_coarse_clocks() {
    for step_ms in [1.0, 15.625] {
        let quantize = |event: Event| Event { time_ms: (event.time_ms / step_ms).floor() * step_ms, ..event };
        let parse_typist = |seed| {
            let events: Vec<_> = to_events(&simulate_typing(seed, 4)).into_iter().map(quantize).collect();
            parse_with(&mut Parser::default(), &events)
        };
        let presses: Vec<_> = (0..20).flat_map(parse_typist).collect();
        let automated_count = presses.iter().filter(|press| press.is_none()).count();
        assert!(automated_count * 200 < presses.len(), "{automated_count} of {}", presses.len());
    }
}

#[test]
fn a_hand_s_presses_are_emitted_a_few_presses_later_or_after_a_timeout() {
    let events = to_events(&simulate_typing(1, 4));
    let (mut parser, mut buffered_count, mut buffered_counts) = (Parser::default(), 0, Vec::new());
    for &event in &events {
        buffered_count += usize::from(matches!(event.input, Input::KeyDown { .. }));
        parser.push_event(event, &mut |_| buffered_count -= 1);
        buffered_counts.push(buffered_count);
    }
    buffered_counts.sort_unstable();
    assert!(buffered_counts[events.len() / 2] <= 6 && buffered_counts[events.len() - 1] <= 32);
    parser.advance_time(events[events.len() - 1].time_ms + 1_001.0, &mut |_| buffered_count -= 1);
    assert_eq!(buffered_count, 0);
}

#[test]
fn generated_holds_are_masked_and_gaps_are_kept() {
    for hold_ms in [0.0, 1.0, 15.0, 28.0] {
        let timings: Vec<_> =
            simulate_typing(1, 2).iter().map(|&(code, ms, _)| (code, ms, hold_ms)).collect();
        let presses = parse_timings(&timings);
        assert!(presses.iter().flatten().filter(|press| press.hold_ms.is_some()).count() <= 1);
        let has_only_gap = |press: &&Press| press.hold_ms.is_none() && press.previous[0].is_some();
        let count = presses.iter().flatten().filter(has_only_gap).count();
        assert!(count * 10 > timings.len() * 9, "{count} of {} with holds of {hold_ms} ms", timings.len());
    }
}

#[test]
fn keys_that_tap_hold_firmware_delays_have_no_timing() {
    let is_delayed = |code: Code| ["KeyA", "KeyS", "KeyD", "KeyF", "Space"].contains(&code.get_name());
    let delay = |(code, down_ms, hold_ms)| match is_delayed(code) {
        true => (code, down_ms + hold_ms, 1.0),
        false => (code, down_ms, hold_ms),
    };
    let timings: Vec<_> = simulate_typing(1, 2).into_iter().map(delay).collect();
    let presses: Vec<_> = parse_timings(&timings).into_iter().flatten().collect();
    for press in &presses {
        assert!(press.previous.iter().flatten().all(|previous| !is_delayed(previous.code)));
        assert!(!is_delayed(press.code) || press.hold_ms.is_none() && press.previous == [None; 2]);
    }
    assert!(presses.iter().filter(|press| press.hold_ms.is_some()).count() > timings.len() / 2);
}

#[test]
fn jitter_is_estimated_and_restored_on_the_next_page() {
    let clean = to_events(&simulate_typing(1, 2));
    let (mut rng, mut arrival_ms) = (Rng::with_seed(1), 0.0);
    let delay = |event: &Event| {
        arrival_ms = f64::max(arrival_ms, event.time_ms - 60.0 * libm::log(1.0 - rng.f64()));
        Event { time_ms: arrival_ms, ..*event }
    };
    let delayed: Vec<_> = clean.iter().map(delay).collect();
    let estimate =
        |parser: &mut Parser, events| parse_with(parser, events).pop().flatten().unwrap().jitter_ms;
    assert_eq!(estimate(&mut Parser::default(), &clean), 0.0);

    let (mut first_page, mut second_page) = <(Parser, Parser)>::default();
    assert!((30.0..90.0).contains(&estimate(&mut first_page, &delayed)));
    let stored = postcard::to_vec(&first_page.get_channel_state()).unwrap();
    second_page.set_channel_state(postcard::from_bytes(&stored).unwrap());
    assert!(estimate(&mut second_page, &delayed[..2]) > 30.0);
}
