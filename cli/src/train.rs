//! `stillyou train`: people's traces to a population model and a language pack.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use stillyou::{Method, Models, Population};
use stillyou_data::dataset;
use stillyou_train::{Contribution, Corpus, MIN_PERSON_COUNT, Run};

use crate::{files, language, models, progress, thresholds};

/// Fit the population model, the language pack or both to people's traces
///
/// The key networks are fine-tuned from the built-in model, or from --population. If the traces have too little
/// typing or pointing, that side of the model is kept unchanged.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("outputs").required(true).multiple(true))]
pub struct Args {
    /// Directories of people
    #[arg(required_unless_present = "thresholds_from", value_name = "DATASET")]
    datasets: Vec<PathBuf>,
    /// Where to write the population model
    #[arg(long, short, value_name = "FILE", group = "outputs")]
    out: Option<PathBuf>,
    /// People with several days each, to fit the thresholds on in place of those in DATASET. With no DATASET, only
    /// the thresholds are fitted
    #[arg(long, value_name = "DATASET", requires = "out")]
    thresholds_from: Vec<PathBuf>,
    /// Where to write the language pack, which the published methods need
    #[arg(long, value_name = "FILE", group = "outputs", requires = "datasets")]
    language_out: Option<PathBuf>,
    /// A directory with Brill's lexicon and rules, to make the tagger anew from
    #[arg(long, value_name = "DIRECTORY", requires = "language_out")]
    lexicon: Option<PathBuf>,
    /// The same seed and people give the same model
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How long to train, where 1 is as long as for the built-in model
    #[arg(long, default_value_t = 1.0)]
    effort: f32,
    #[command(flatten)]
    models: models::Args,
}

pub fn run_command(args: &Args) -> Result<()> {
    ensure!(args.effort > 0.0 && args.effort <= 100.0, "--effort must be above 0, and at most 100");
    // Report a mistyped directory before the training, not after it.
    for path in args.out.iter().chain(&args.language_out) {
        let directory = std::path::absolute(path)?.with_file_name("");
        ensure!(directory.is_dir() && !path.is_dir(), "cannot write a file at {}", path.display());
    }
    let mut models = args.models.load_models(&Method::ALL)?;
    if let Some(path) = &args.out {
        let directories =
            if args.thresholds_from.is_empty() { &args.datasets } else { &args.thresholds_from };
        let threshold_people = directories.iter().map(|directory| dataset::list_people(directory));
        let threshold_people: Vec<_> =
            threshold_people.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        let (mut population, contributions) = match args.datasets.is_empty() {
            true => (Population::clone(&models.population), Vec::new()),
            false => fit_population(args, &models)?,
        };
        thresholds::fit_thresholds(&threshold_people, !args.thresholds_from.is_empty(), &mut population)?;
        files::save_file(path, &population.to_bytes())?;
        models.population = population.into();
        // A closed standard output must not prevent the language pack from being written.
        if !contributions.is_empty() {
            let _ = print_contributions(&contributions);
        }
    }
    if let Some(path) = &args.language_out {
        files::save_file(
            path,
            &language::train_language_pack(&args.datasets, &models, args.lexicon.as_deref())?.to_bytes(),
        )?;
    }
    Ok(())
}

fn fit_population(args: &Args, models: &Models) -> Result<(Population, Vec<Contribution>)> {
    limit_candle_to_one_thread();
    let mut people = Vec::new();
    for (site, directory) in args.datasets.iter().enumerate() {
        people.extend(dataset::list_people(directory)?.into_iter().map(|person| (site, person)));
    }
    let parts = progress::map_parallel("people read", &people, |(site, person)| {
        person.read_traces().map(|traces| Corpus::from_traces(traces).with_site(*site))
    })?;
    let corpus: Corpus = parts.into_iter().collect();
    for (count, activity) in corpus.count_people().into_iter().zip(["typing", "pointing"]) {
        let kept = if count < MIN_PERSON_COUNT { ", too few: that side of the model is kept" } else { "" };
        eprintln!("{count} people with enough {activity}{kept}");
    }
    progress::run_with_bar("training steps", 0, |bar| {
        stillyou_train::train(corpus, models, &Run { seed: args.seed, effort: args.effort, bar })
    })
}

fn print_contributions(contributions: &[Contribution]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "sensor,used,eer_alone_percent,gain_percent")?;
    contributions.iter().try_for_each(|Contribution { sensor, is_used, solo_error_rate, gain }| {
        writeln!(out, "{sensor},{is_used},{:.1},{:.1}", 100.0 * solo_error_rate, 100.0 * gain)
    })
}

/// The networks are small, so they train faster side by side than each on all cores. Candle takes its number
/// of threads from the environment and from nowhere else.
#[expect(unsafe_code)]
fn limit_candle_to_one_thread() {
    // Rayon reads one of the same variables, so its pool is made first.
    rayon::current_num_threads();
    for name in ["RAYON_NUM_THREADS", "CANDLE_NUM_THREADS"] {
        // SAFETY: the only other threads are rayon's, which have no work yet.
        unsafe { std::env::set_var(name, "1") };
    }
}
