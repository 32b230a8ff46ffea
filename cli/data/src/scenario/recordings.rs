//! Groups a person's traces into days.

use std::path::{Path, PathBuf};

use anyhow::Result;
use stillyou::Event;

use crate::activity::{MAX_ACTIVE_GAP_MS, TRACE_GAP_MS, compute_active_ms};
use crate::dataset::{IMPOSTOR_PREFIX, Person, get_file_name};
use crate::trace;

/// The maximum number of a person's days.
pub const MAX_DAY_COUNT: usize = 5;
/// The maximum active time of a day.
pub const DAY_ACTIVE_MS: f64 = 15.0 * 60_000.0;
/// The maximum number of intruders for each owner.
pub const INTRUDER_COUNT: usize = 4;
/// The maximum active time of an intruder.
pub const INTRUSION_ACTIVE_MS: f64 = 10.0 * 60_000.0;

/// One person's input. No day and no impostor is empty.
pub struct Recordings {
    /// The events of each day, in the order of the traces' names.
    pub days: Vec<Vec<Event>>,
    /// The events of labelled impostors, if the person has `impostor-*` traces.
    pub impostors: Vec<Vec<Event>>,
}

impl Recordings {
    /// Reads only as much of each trace as the scenarios use.
    pub fn new(person: &Person) -> Result<Self> {
        let impostor_paths: Vec<_> =
            person.traces.iter().filter(|path| has_prefix(path, IMPOSTOR_PREFIX)).collect();
        let impostor_groups = impostor_paths.chunks(impostor_paths.len().div_ceil(INTRUDER_COUNT).max(1));
        Ok(Self {
            days: read_sessions(group_by_day(person).iter().map(Vec::as_slice), DAY_ACTIVE_MS)?,
            impostors: read_sessions(impostor_groups, INTRUSION_ACTIVE_MS)?,
        })
    }
}

/// The number of days that `person` has traces for. No trace is read.
pub fn count_days(person: &Person) -> usize {
    group_by_day(person).len()
}

/// The intruders of the owner at `owner_index`: their labelled impostors, or else the next people's last days.
pub fn list_intruders(people: &[Recordings], owner_index: usize) -> Vec<&[Event]> {
    if let impostors @ [_, ..] = people[owner_index].impostors.as_slice() {
        return impostors.iter().map(Vec::as_slice).collect();
    }
    let others = people[owner_index + 1..].iter().chain(&people[..owner_index]);
    let last_days = others.filter_map(|other| other.days.last()).take(INTRUDER_COUNT);
    last_days.map(|events| &events[..count_events_within(events, INTRUSION_ACTIVE_MS)]).collect()
}

/// Each of the person's own traces is a day, except that `day2-1` and `day2-2` are the same day.
fn group_by_day(person: &Person) -> Vec<Vec<&PathBuf>> {
    let parse_day =
        |path: &Path| get_file_name(path).strip_prefix("day")?.split_once('-')?.0.parse::<u32>().ok();
    let is_foreign = |path: &Path| has_prefix(path, IMPOSTOR_PREFIX) || has_prefix(path, "unlabelled-");
    let mut paths: Vec<_> = person.traces.iter().filter(|path| !is_foreign(path)).collect();
    paths.sort_by_key(|path| parse_day(path));
    let days =
        paths.chunk_by(|first, second| parse_day(first).is_some() && parse_day(first) == parse_day(second));
    days.take(MAX_DAY_COUNT).map(<[_]>::to_vec).collect()
}

fn has_prefix(path: &Path, prefix: &str) -> bool {
    get_file_name(path).starts_with(prefix)
}

fn read_sessions<'a>(
    groups: impl Iterator<Item = &'a [&'a PathBuf]>,
    max_active_ms: f64,
) -> Result<Vec<Vec<Event>>> {
    let mut sessions = groups.map(|paths| read_session(paths, max_active_ms)).collect::<Result<Vec<_>>>()?;
    sessions.retain(|events| !events.is_empty());
    Ok(sessions)
}

/// Concatenates the traces at `paths`, up to `max_active_ms`.
fn read_session(paths: &[&PathBuf], max_active_ms: f64) -> Result<Vec<Event>> {
    let (mut events, mut active_ms) = (Vec::<Event>::new(), 0.0);
    for path in paths {
        let mut offset_ms = None;
        for event in trace::stream_events(path)? {
            let (event, previous_ms) = (event?, events.last().map(|last| last.time_ms));
            let start_ms = previous_ms.map_or(0.0, |previous_ms| previous_ms + TRACE_GAP_MS);
            let time_ms = event.time_ms + *offset_ms.get_or_insert(start_ms - event.time_ms);
            active_ms += (time_ms - previous_ms.unwrap_or(time_ms)).min(MAX_ACTIVE_GAP_MS);
            if active_ms > max_active_ms || events.len() == trace::MAX_EVENTS {
                return Ok(events);
            }
            events.push(Event { time_ms, ..event });
        }
    }
    Ok(events)
}

fn count_events_within(events: &[Event], max_active_ms: f64) -> usize {
    let mut active_ms = 0.0;
    let last_index = events.windows(2).position(|pair| {
        active_ms += compute_active_ms(pair);
        active_ms > max_active_ms
    });
    last_index.map_or(events.len(), |index| index + 1)
}

#[test]
fn numbered_days_are_grouped_and_other_traces_are_a_day_each() {
    let group_names = |names: &str| {
        let person = Person { name: String::new(), traces: names.split(' ').map(PathBuf::from).collect() };
        let join_names = |paths: &Vec<&PathBuf>| {
            paths.iter().map(|path| get_file_name(path)).collect::<Vec<_>>().join("+")
        };
        group_by_day(&person).iter().map(join_names).collect::<Vec<_>>()
    };
    assert_eq!(group_names("day1-1 day1-2 day10-1 day2-1"), ["day1-1+day1-2", "day2-1", "day10-1"]);
    assert_eq!(
        group_names("enroll-1 impostor-1 owner-1 owner-2 unlabelled-1"),
        ["enroll-1", "owner-1", "owner-2"]
    );
    assert_eq!(group_names("1 2 3 4 5 6").len(), MAX_DAY_COUNT);
}
