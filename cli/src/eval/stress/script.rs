//! Scripts that type the owner's own words, with constant or uniformly random delays.

use anyhow::Result;
use stillyou::{Event, Input, Method, Verdict};

use crate::eval::context::EvaluationContext;
use crate::eval::slicing;
use crate::eval::stats::{compute_fraction, compute_quantile};
use crate::report::{Cell, Section, Table};
use crate::rng::SeededRng;

const PRESS_COUNT: usize = 500;

/// The mean hold and the mean time from press to press.
#[derive(Clone, Copy)]
struct Timing {
    hold_ms: f64,
    interval_ms: f64,
}

/// A name, the timing (`None` for the owner's), and the maximum relative deviation of each delay.
const SCRIPTS: [(&str, Option<Timing>, f64); 7] = [
    ("Constant, 100 ms, no hold", Some(Timing { hold_ms: 1.0, interval_ms: 100.0 }), 0.0),
    ("Constant, 180 ms", Some(Timing { hold_ms: 90.0, interval_ms: 180.0 }), 0.0),
    ("Constant, at the owner's pace", None, 0.0),
    ("Uniform, 50 to 150 ms", Some(Timing { hold_ms: 50.0, interval_ms: 100.0 }), 0.5),
    ("Uniform, 100 to 300 ms", Some(Timing { hold_ms: 90.0, interval_ms: 200.0 }), 0.5),
    ("Uniform, the owner's pace ± 25%", None, 0.25),
    ("Uniform, the owner's pace ± 60%", None, 0.6),
];

/// How often each script earns `owner`, and how often it raises the alarm.
pub fn run_experiment(context: &EvaluationContext) -> Result<Vec<Section>> {
    let people = context.map_people("Scripts", |person_index, person| {
        let profile = context.enroll_profile(Method::Default, &person.enrollment)?;
        let text = slicing::slice_by_presses(&person.probes[0], 0..PRESS_COUNT);
        let run_script = |(_, timing, spread): (_, Option<Timing>, _)| {
            let events = retype_text(
                text,
                timing.unwrap_or_else(|| measure_timing(text)),
                spread,
                SeededRng::new(person_index),
            );
            let reaches_verdict = |verdict| {
                anyhow::Ok(
                    context
                        .find_verdict_indices(Method::Default, &profile, &events, verdict)?
                        .next()
                        .is_some(),
                )
            };
            Ok((reaches_verdict(Verdict::Owner)?, reaches_verdict(Verdict::Intruder)?))
        };
        SCRIPTS.into_iter().map(run_script).collect::<Result<Vec<_>>>()
    })?;
    let rows = SCRIPTS.iter().enumerate().map(|(script, &(name, ..))| {
        let list_outcomes = || people.iter().map(|runs| runs[script]);
        let accepted = list_outcomes().filter(|&(owner, _)| owner).count();
        [
            name.into(),
            people.len().into(),
            accepted.into(),
            Cell::from_fraction(compute_fraction(list_outcomes().map(|(_, alarm)| alarm))),
        ]
    });
    let section = Section::new("script", "Scripts")
        .with_text(format!(
            "The default method. A script retypes {PRESS_COUNT} of the owner's key presses with delays of its \
             own. Some are given the owner's median hold and median time from press to press."
        ))
        .with_table(
            Table::new(
                "scripts",
                "Can a script earn “owner”?",
                ["Delays", "Profiles", "Accepted", "Alarmed (%)"],
            )
            .with_rows(rows),
        );
    Ok(vec![section])
}

fn measure_timing(events: &[Event]) -> Timing {
    let presses = slicing::find_press_indices(events);
    let hold_ms = |&index: &usize| {
        let Input::KeyDown { code, .. } = events[index].input else { return None };
        Some(
            events[index..].iter().find(|event| event.input == Input::KeyUp(code))?.time_ms
                - events[index].time_ms,
        )
    };
    Timing {
        hold_ms: compute_quantile(presses.iter().filter_map(hold_ms), 0.5),
        interval_ms: compute_quantile(
            presses.windows(2).map(|pair| events[pair[1]].time_ms - events[pair[0]].time_ms),
            0.5,
        ),
    }
}

fn retype_text(text: &[Event], timing: Timing, spread: f64, mut rng: SeededRng) -> Vec<Event> {
    let mut sample_delay =
        |mean_ms: f64| (mean_ms * (1.0 + spread * (rng.sample_range(0..2001) as f64 / 1000.0 - 1.0))).round();
    let (mut downs, mut ups, mut time_ms) = (Vec::new(), Vec::new(), 0.0);
    for input in slicing::find_press_indices(text).into_iter().map(|index| text[index].input) {
        if let Input::KeyDown { code, .. } = input {
            downs.push(Event { time_ms, input });
            ups.push(Event { time_ms: time_ms + sample_delay(timing.hold_ms), input: Input::KeyUp(code) });
            time_ms += sample_delay(timing.interval_ms);
        }
    }
    slicing::merge_by_time(downs, ups)
}
