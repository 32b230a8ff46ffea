//! `stillyou inspect`: the type and the content of a file.

mod stored;
mod trace;

use std::fs::File;
use std::io::{Read, Write, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Map;
use stillyou::{Error, Language, Population, Profile};

use crate::files;
use crate::report::Table;

/// Explain a profile, a population model, a language pack or a trace
#[derive(clap::Args)]
pub struct Args {
    /// The file; its type is detected from its content
    file: PathBuf,
    /// Print JSON in place of tables
    #[arg(long)]
    json: bool,
}

/// Prints what the file holds.
pub fn run_command(args: &Args) -> Result<()> {
    let metadata = args.file.metadata().with_context(|| args.file.display().to_string())?;
    // Detecting the type would consume the first bytes of a pipe.
    ensure!(metadata.is_file(), "{}: not a file; inspect reads no directory or pipe", args.file.display());
    let bytes = metadata.len();
    let (kind, tables) = describe_file(&args.file)?;
    let mut output = stdout().lock();
    if args.json {
        let mut object = Map::from_iter([("kind".into(), kind.into()), ("bytes".into(), bytes.into())]);
        object.extend(tables.iter().map(Table::to_json));
        return Ok(writeln!(output, "{:#}", serde_json::Value::from(object))?);
    }
    writeln!(output, "{}: a {kind} of {bytes} bytes", args.file.display())?;
    Ok(tables.iter().try_for_each(|table| write!(output, "\n{table}"))?)
}

fn describe_file(path: &Path) -> Result<(&'static str, Vec<Table>)> {
    let mut magic = Vec::new();
    File::open(path)
        .and_then(|file| file.take(4).read_to_end(&mut magic))
        .with_context(|| path.display().to_string())?;
    // The decoder of the matching format reports these bytes as truncated, not as another kind of file.
    let matches_format =
        |error: Option<Error>| !magic.is_empty() && !matches!(error, Some(Error::WrongKind(_)));
    if matches_format(Profile::from_bytes(&magic).err()) {
        Ok(("profile", stored::describe_profile(&files::load_file(path, Profile::from_bytes)?)))
    } else if matches_format(Population::from_bytes(&magic).err()) {
        Ok((
            "population model",
            stored::describe_population(&files::load_file(path, Population::from_bytes)?),
        ))
    } else if matches_format(Language::from_bytes(&magic).err()) {
        Ok(("language pack", stored::describe_language(&files::load_file(path, Language::from_bytes)?)))
    } else {
        Ok(("trace", trace::describe_trace(path)?))
    }
}
