//! The split of each person's input into enrollment and probes.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use stillyou::Event;
use stillyou_data::dataset::{IMPOSTOR_PREFIX, Person, get_file_name};
use stillyou_data::trace;

use super::slicing;

type Traces = Vec<Vec<Event>>;

/// One person's input, by its role in the experiments. Enrollment and probes never overlap.
pub struct Subject {
    /// The name of their directory.
    pub name: String,
    /// The traces that their profile is enrolled on.
    pub enrollment: Vec<Vec<Event>>,
    /// Their later input, not yet cut into windows.
    pub probes: Vec<Vec<Event>>,
    /// Labelled impostors' traces. If there are none, the other people's probes are used.
    pub intruders: Vec<Vec<Event>>,
}

impl Subject {
    /// Every trace, of any role.
    pub fn list_traces(&self) -> impl Iterator<Item = &Vec<Event>> {
        self.enrollment.iter().chain(&self.probes).chain(&self.intruders)
    }
}

/// Selects traces by the prefix of their file name, and optionally cuts them at a key press.
#[derive(Clone)]
pub struct TraceSelector {
    prefix: String,
    press: Option<usize>,
}

impl FromStr for TraceSelector {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (prefix, press) =
            text.split_once(':').map_or((text, None), |(prefix, press)| (prefix, Some(press)));
        let press = press.map(str::parse).transpose().context("expected NAME or NAME:PRESSES")?;
        Ok(Self { prefix: prefix.into(), press })
    }
}

/// The options that split people's traces.
#[derive(Clone, Default, clap::Args)]
pub struct SplitPlan {
    /// Enroll on the traces whose names begin with NAME, or on their first PRESSES key presses
    #[arg(long, value_name = "NAME[:PRESSES]", requires = "probe")]
    enroll: Vec<TraceSelector>,
    /// Test on the traces whose names begin with NAME, or on what follows their first PRESSES key presses
    #[arg(long, value_name = "NAME[:PRESSES]", requires = "enroll")]
    probe: Vec<TraceSelector>,
}

/// What `--enroll` and `--probe` default to, where traces bear the names that `import` gives.
const CONVENTIONS: [(&[&str], &str); 4] = [
    (&["enroll-"], "owner-"),
    (&["essay:1000"], "essay:1100"),
    (&["copying:500", "answers:500"], "answers:520"),
    (&["3min"], "1min"),
];
const OWNER_PREFIX: &str = "owner-";

impl SplitPlan {
    /// This plan, or if it is empty, the convention that most of these people follow.
    pub fn resolve_convention(&self, people: &[Person]) -> Result<Self> {
        if !self.enroll.is_empty() {
            return Ok(self.clone());
        }
        for (enroll, probe) in CONVENTIONS {
            let enroll = enroll.iter().map(|selector| selector.parse()).collect::<Result<_>>()?;
            let plan = Self { enroll, probe: vec![probe.parse()?] };
            let has_trace = |person: &Person, selector: &TraceSelector| {
                find_traces_by_prefix(person, &selector.prefix).next().is_some()
            };
            let follows_plan = |person: &&Person| {
                plan.enroll.iter().chain(&plan.probe).all(|selector| has_trace(person, selector))
            };
            if people.iter().filter(follows_plan).count() * 2 > people.len() {
                return Ok(plan);
            }
        }
        Ok(Self::default())
    }

    /// A one-sentence description for the report.
    pub fn format_description(&self) -> String {
        if self.enroll.is_empty() {
            return "Each person enrolls on the first 60% of their own traces, in name order, or of their only \
                    trace, and is tested on the rest."
                .into();
        }
        let format_selectors = |selectors: &[TraceSelector], preposition: &str| {
            let format_selector = |TraceSelector { prefix, press }: &TraceSelector| match press {
                Some(press) => format!("“{prefix}…” {preposition} key press {press}"),
                None => format!("“{prefix}…”"),
            };
            selectors.iter().map(format_selector).collect::<Vec<_>>().join(" and ")
        };
        format!(
            "Each person enrolls on {}, and is tested on {}.",
            format_selectors(&self.enroll, "up to"),
            format_selectors(&self.probe, "from")
        )
    }

    /// Reads and splits a person's traces. `None` if either the enrollment or the probes are empty.
    pub fn load_subject(&self, person: &Person) -> Result<Option<Subject>> {
        let (mut enrollment, mut probes) =
            if self.enroll.is_empty() { split_by_proportion(person)? } else { self.split_by_name(person)? };
        let mut intruders: Vec<_> =
            find_traces_by_prefix(person, IMPOSTOR_PREFIX).map(trace::read_events).collect::<Result<_>>()?;
        for traces in [&mut enrollment, &mut probes, &mut intruders] {
            traces.retain(|events| !events.is_empty());
            traces.iter_mut().for_each(Vec::shrink_to_fit);
        }
        let is_usable = !enrollment.is_empty() && !probes.is_empty();
        Ok(is_usable.then(|| Subject { name: person.name.clone(), enrollment, probes, intruders }))
    }

    fn split_by_name(&self, person: &Person) -> Result<(Traces, Traces)> {
        let (mut enrollment, mut probes) = (Vec::new(), Vec::new());
        for TraceSelector { prefix, press } in &self.enroll {
            for path in find_traces_by_prefix(person, prefix) {
                let events = trace::read_events(path)?;
                enrollment.push(
                    press.map(|end| slicing::slice_by_presses(&events, 0..end).to_vec()).unwrap_or(events),
                );
            }
        }
        for TraceSelector { prefix, press } in &self.probe {
            for path in find_traces_by_prefix(person, prefix) {
                for enrolled in
                    self.enroll.iter().filter(|selector| get_file_name(path).starts_with(&selector.prefix))
                {
                    let Some((end, start)) = enrolled.press.zip(*press) else {
                        bail!("{} would both enroll and test; give each a number of presses", path.display())
                    };
                    ensure!(
                        end <= start,
                        "{}: presses {start} to {end} would both enroll and test",
                        path.display()
                    );
                }
                let events = trace::read_events(path)?;
                probes.push(
                    press
                        .map(|start| slicing::slice_by_presses(&events, start..usize::MAX).to_vec())
                        .unwrap_or(events),
                );
            }
        }
        Ok((enrollment, probes))
    }
}

fn find_traces_by_prefix<'a>(person: &'a Person, prefix: &str) -> impl Iterator<Item = &'a std::path::Path> {
    person.traces.iter().map(AsRef::as_ref).filter(move |path| get_file_name(path).starts_with(prefix))
}

/// The first 60% of a person's own traces, or of their only one, and the rest.
fn split_by_proportion(person: &Person) -> Result<(Traces, Traces)> {
    let prefix = if find_traces_by_prefix(person, OWNER_PREFIX).next().is_some() { OWNER_PREFIX } else { "" };
    let owner_paths = find_traces_by_prefix(person, prefix)
        .filter(|path| !get_file_name(path).starts_with(IMPOSTOR_PREFIX));
    let mut traces: Traces = owner_paths.map(trace::read_events).collect::<Result<_>>()?;
    let probes = match traces.as_mut_slice() {
        [only] => vec![only.split_off(only.len() * 3 / 5)],
        _ => traces.split_off(traces.len() * 3 / 5),
    };
    Ok((traces, probes))
}
