//! The inputs that all experiments share.

use anyhow::Result;
use stillyou::{Engine, Enrollment, Event, Method, Models, Profile, Verdict};
use stillyou_data::{dataset::Person, scenario};

use super::plan::Subject;
use super::slicing;
use crate::monitor::AlarmRate;
use crate::progress;

/// The number of other people who take over from each person.
const STRANGER_COUNT: usize = 5;
const TYPING_WINDOW_S: u32 = 30;
const MOUSE_WINDOW_S: u32 = 15;

/// The people, the models and the settings of one run.
pub struct EvaluationContext {
    /// The population model, and the language pack if a method needs it.
    pub models: Models,
    /// The methods to measure.
    pub methods: Vec<Method>,
    /// The data set's people, in name order.
    pub people: Vec<Subject>,
    /// The directory of each person, including any who is not in `people`.
    pub directories: Vec<Person>,
    /// Mouse users to pair with them, if `--mouse` gave any.
    pub mouse_users: Vec<Subject>,
    /// The description of how their traces were split.
    pub plan: String,
    /// The length of a scored window; 0 for whole traces.
    pub window_s: u32,
    /// The target rate of false alarms.
    pub alarms: AlarmRate,
}

impl EvaluationContext {
    /// Runs `job` in parallel for each person, with their index in [`EvaluationContext::people`].
    pub fn map_people<R: Send>(
        &self,
        label: &str,
        job: impl Fn(usize, &Subject) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let people: Vec<_> = self.people.iter().enumerate().collect();
        progress::map_parallel(label, &people, |&(person_index, person)| job(person_index, person))
    }

    /// All other people with their indices, cyclically from the one after `person_index`.
    pub fn list_other_people(&self, person_index: usize) -> impl Iterator<Item = (usize, &Subject)> {
        self.people.iter().enumerate().cycle().skip(person_index + 1).take(self.people.len() - 1)
    }

    /// The person after `person_index`, cyclically.
    pub fn get_next_person(&self, person_index: usize) -> &Subject {
        &self.people[(person_index + 1) % self.people.len()]
    }

    /// The intruders' input for the person at `person_index`: labelled impostors, or else the next few people's
    /// probes.
    pub fn list_stranger_traces(&self, person_index: usize) -> Vec<&[Event]> {
        match self.people[person_index].intruders.as_slice() {
            [] => self
                .list_other_people(person_index)
                .take(STRANGER_COUNT)
                .map(|(_, other)| other.probes[0].as_slice())
                .collect(),
            labelled => labelled.iter().map(Vec::as_slice).collect(),
        }
    }

    /// Whether most people's first probe is a few paragraphs of typing.
    pub fn has_free_typing(&self) -> bool {
        is_majority(&self.people, |person| slicing::find_press_indices(&person.probes[0]).len() >= 300)
    }

    /// Whether most people have traces for more than one day.
    pub fn has_several_days(&self) -> bool {
        is_majority(&self.directories, |person| scenario::count_days(person) > 1)
    }

    /// The windows to score: of typing where a trace has any, or else of mouse use.
    pub fn find_windows<'a>(&self, events: &'a [Event]) -> Vec<&'a [Event]> {
        if self.window_s == 0 {
            return vec![events];
        }
        let typing = slicing::find_typing_windows(events, self.window_s);
        if typing.is_empty() { slicing::find_mouse_windows(events, self.window_s) } else { typing }
    }

    /// A profile, as `stillyou enroll` makes it.
    pub fn enroll_profile<'a>(
        &self,
        method: Method,
        traces: impl IntoIterator<Item = &'a Vec<Event>>,
    ) -> Result<Profile> {
        create_stored_profile(Enrollment::new(&self.models, &[method])?, traces)
    }

    /// An engine from a cold start, as `stillyou monitor` runs it.
    pub fn create_engine(&self, method: Method, profile: &Profile) -> Result<Engine> {
        Ok(Engine::new(&self.models, profile.clone(), self.alarms.create_options(method))?)
    }

    /// The indices of the events that trigger `verdict`. The engine runs lazily.
    pub fn find_verdict_indices<'a>(
        &self,
        method: Method,
        profile: &Profile,
        events: &'a [Event],
        verdict: Verdict,
    ) -> Result<impl Iterator<Item = usize> + use<'a>> {
        let mut engine = self.create_engine(method, profile)?;
        Ok((0..events.len()).filter(move |&index| {
            engine.push_event(events[index]).is_some_and(|decision| decision.verdict == verdict)
        }))
    }
}

/// Enrolls on `traces` and round-trips the profile through its stored format, which drops rare cells.
pub fn create_stored_profile<'a>(
    mut enrollment: Enrollment,
    traces: impl IntoIterator<Item = &'a Vec<Event>>,
) -> Result<Profile> {
    for events in traces {
        events.iter().for_each(|&event| enrollment.push_event(event));
        enrollment.end_trace();
    }
    Ok(Profile::from_bytes(&enrollment.finish().to_bytes())?)
}

/// The default window length for these people's probes, in seconds.
pub fn choose_window_s(people: &[Subject]) -> u32 {
    let has_windows = |find_windows: fn(&[Event], u32) -> Vec<&[Event]>, seconds| {
        is_majority(people, |person| {
            person.intruders.is_empty()
                && person.probes.iter().any(|probe| !find_windows(probe, seconds).is_empty())
        })
    };
    if has_windows(slicing::find_typing_windows, TYPING_WINDOW_S) {
        TYPING_WINDOW_S
    } else if has_windows(slicing::find_mouse_windows, MOUSE_WINDOW_S) {
        MOUSE_WINDOW_S
    } else {
        0
    }
}

fn is_majority<T>(people: &[T], predicate: impl Fn(&T) -> bool) -> bool {
    people.iter().filter(|person| predicate(person)).count() * 2 > people.len()
}
