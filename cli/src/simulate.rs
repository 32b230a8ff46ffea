//! `stillyou simulate`: the trace of a simulated typist, for tests and examples.

use std::io::stdout;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use stillyou::Typist;
use stillyou_data::trace;

use crate::rng::SeededRng;
use crate::{files, models};

const SENTENCES: &str = include_str!("sentences.txt");

/// Write the trace of a typist drawn from the population's statistics
///
/// It serves tests and examples. Error rates on simulated typists say nothing about real people.
#[derive(clap::Args)]
pub struct Args {
    /// Which typist: the same seed is the same person
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Which session: another number gives other sentences and other timings
    #[arg(long, default_value_t = 0)]
    session: u32,
    /// How many characters to type
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..=5_000_000))]
    presses: u32,
    /// Type this once, in place of the built-in sentences
    #[arg(long, conflicts_with = "presses")]
    text: Option<String>,
    /// Where to write the trace, gzipped if the name ends in .gz [default: standard output]
    #[arg(long, short, value_name = "TRACE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    models: models::Args,
}

/// Writes the trace.
pub fn run_command(args: &Args) -> Result<()> {
    let models = args.models.load_models(&[])?;
    let text = args.text.clone().unwrap_or_else(|| generate_text(args.session, args.presses as usize));
    let mut typist = Typist::draw(&models.population, args.seed.into())?.with_session(args.session.into());
    let events = typist.type_text(&text, 0.0);
    ensure!(!events.is_empty(), "the text holds nothing that a US keyboard can type");
    match &args.out {
        Some(path) => files::save_trace(path, events),
        None => trace::write_rows(stdout().lock(), events),
    }
}

fn generate_text(session: u32, length: usize) -> String {
    let sentences: Vec<_> = SENTENCES.lines().collect();
    let mut rng = SeededRng::new(session as usize);
    let sampled = std::iter::repeat_with(|| sentences[rng.sample_range(0..sentences.len())]);
    sampled.flat_map(|sentence| sentence.chars().chain([' '])).take(length).collect()
}
