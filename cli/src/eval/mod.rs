//! `stillyou eval`: experiments on a data set, and their report.

mod context;
mod days;
mod experiment;
pub mod fridman;
pub mod locklear;
mod plan;
mod recognition;
mod scores;
mod sensors;
pub mod slicing;
pub mod stats;
mod stress;
mod takeover;
mod trials;
mod verification;

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;
use stillyou::Method;
use stillyou_data::dataset::{self, Person};

use crate::monitor::AlarmRate;
use crate::report::Report;
use crate::{files, models, progress};
use context::EvaluationContext;
use experiment::Experiment;
use plan::SplitPlan;
pub use plan::Subject;

/// The maximum number of events in memory from one data set, which take about 1.2 GB. An essay has about 7,000.
const MAX_EVENTS: usize = 50_000_000;

/// Measure the methods on a data set, and write a report
///
/// Writes report.html and report.json, and prints the main figures. Traces named enroll-*, owner-* and
/// impostor-* have those roles. Otherwise each person enrolls on the first 60% of their input.
#[derive(clap::Args)]
pub struct Args {
    /// A directory with one subdirectory of traces for each person
    dataset: PathBuf,
    /// A directory for report.html and report.json, or NAME.html to write that and NAME.json
    #[arg(long, short, value_name = "PATH", default_value = ".")]
    out: PathBuf,
    /// Run only these experiments [default: all that the data allows]
    #[arg(long, value_name = "EXPERIMENT", value_delimiter = ',')]
    only: Vec<Experiment>,
    /// Measure only these methods [default: all]
    #[arg(long, value_delimiter = ',', value_parser = models::create_method_parser())]
    method: Vec<Method>,
    /// Use only the first COUNT people, in name order
    #[arg(long, value_name = "COUNT", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    people: Option<usize>,
    /// The length of a scored window; 0 scores whole traces [default: 30 for typing, 15 for the mouse, 0 where
    /// impostors are labelled]
    #[arg(long, value_name = "SECONDS")]
    window: Option<u32>,
    /// Mouse users to pair with the typists, for the experiments that need both
    #[arg(long, value_name = "DATASET")]
    mouse: Option<PathBuf>,
    #[command(flatten)]
    plan: SplitPlan,
    #[command(flatten)]
    alarms: AlarmRate,
    #[command(flatten)]
    models: models::Args,
}

/// Runs the experiments, writes the report and prints its main tables.
pub fn run_command(args: &Args) -> Result<()> {
    let context = create_context(args)?;
    let experiments = select_experiments(&args.only, &context)?;
    let is_html_path = args.out.extension().is_some_and(|extension| extension == "html");
    let html_path = if is_html_path { args.out.clone() } else { args.out.join("report.html") };
    let json_path = html_path.with_extension("json");
    // Fail on an unwritable directory before the experiments run.
    let output_directory = html_path.with_file_name("");
    std::fs::create_dir_all(&output_directory)
        .with_context(|| format!("cannot write in {}", output_directory.display()))?;
    let mut sections = Vec::new();
    for experiment in experiments {
        sections.extend(experiment.run_experiment(&context)?);
    }
    let report =
        Report { dataset: format_title(&args.dataset)?, person_count: context.people.len(), sections };
    files::save_file(&json_path, format!("{:#}\n", report.to_json()?).as_bytes())?;
    files::save_file(&html_path, report.to_html()?.as_bytes())?;
    eprintln!("Wrote {} and {}", html_path.display(), json_path.display());
    Ok(report.list_main_tables().try_for_each(|(title, table)| writeln!(stdout(), "# {title}\n{table}"))?)
}

/// The experiments in `only`, or if it is empty, all whose requirements are met.
fn select_experiments(only: &[Experiment], context: &EvaluationContext) -> Result<Vec<Experiment>> {
    let mut selected = Vec::new();
    for &experiment in
        Experiment::value_variants().iter().filter(|candidate| only.is_empty() || only.contains(candidate))
    {
        match experiment.find_unmet_requirement(context) {
            Some(requirement) => {
                ensure!(only.is_empty(), "the {} experiment {requirement}", experiment.get_name())
            }
            None => selected.push(experiment),
        }
    }
    Ok(selected)
}

fn create_context(args: &Args) -> Result<EvaluationContext> {
    let mut methods = Method::ALL.to_vec();
    methods.retain(|method| args.method.is_empty() || args.method.contains(method));
    let models = args.models.load_models(&methods)?;
    let mut people = dataset::list_people(&args.dataset)?;
    people.truncate(args.people.unwrap_or(usize::MAX));
    let plan = args.plan.resolve_convention(&people)?;
    let subjects = read_subjects(&people, &plan)?;
    let mouse_users = match &args.mouse {
        Some(dataset) => load_subjects(dataset, usize::MAX)?,
        None => Vec::new(),
    };
    let window_s = args.window.unwrap_or_else(|| context::choose_window_s(&subjects));
    Ok(EvaluationContext {
        models,
        methods,
        people: subjects,
        directories: people,
        mouse_users,
        plan: plan.format_description(),
        window_s,
        alarms: args.alarms,
    })
}

/// At most `max_count` people of a data set, with their traces split by its naming convention.
pub fn load_subjects(dataset: &Path, max_count: usize) -> Result<Vec<Subject>> {
    let mut people = dataset::list_people(dataset)?;
    people.truncate(max_count);
    read_subjects(&people, &SplitPlan::default().resolve_convention(&people)?)
}

fn read_subjects(people: &[Person], plan: &SplitPlan) -> Result<Vec<Subject>> {
    let total = AtomicUsize::new(0);
    let subjects = progress::map_parallel("Reading", people, |person| {
        let subject = plan.load_subject(person)?;
        let event_count = subject.iter().flat_map(Subject::list_traces).map(Vec::len).sum();
        let loaded_count = total.fetch_add(event_count, Ordering::Relaxed) + event_count;
        ensure!(
            loaded_count <= MAX_EVENTS,
            "more than {MAX_EVENTS} events in all; take fewer people with --people"
        );
        Ok(subject)
    })?;
    for (person, _) in people.iter().zip(&subjects).filter(|(_, subject)| subject.is_none()) {
        eprintln!("warning: left out {}, who has nothing to enroll on or nothing to test on", person.name);
    }
    let subjects: Vec<_> = subjects.into_iter().flatten().collect();
    ensure!(
        subjects.len() > 1 || subjects.iter().any(|subject| !subject.intruders.is_empty()),
        "too few people: it takes two, or one with impostor-* traces. {}",
        plan.format_description()
    );
    Ok(subjects)
}

/// The directory's name, prefixed by its parent's if it only names a split.
fn format_title(directory: &Path) -> Result<String> {
    let directory = directory.canonicalize()?;
    let name = dataset::get_file_name(&directory);
    Ok(match directory.parent() {
        Some(parent) if ["train", "dev", "test"].contains(&name.as_str()) => {
            format!("{}/{name}", dataset::get_file_name(parent))
        }
        _ => name,
    })
}
