//! The options that override the built-in models.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use stillyou::{Language, Method, Models, Population};

use crate::files;

const POPULATION: &[u8] = include_bytes!("../../models/population.bin");
const LANGUAGE: &[u8] = include_bytes!("../../models/language.bin");

/// Which models to run with.
#[derive(clap::Args)]
#[group(id = "models")]
#[command(next_help_heading = "Models")]
pub struct Args {
    /// A population model from `stillyou train`, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    population: Option<PathBuf>,
    /// A language pack from `stillyou train`, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    language: Option<PathBuf>,
}

impl Args {
    /// Loads the models that `methods` need. The default method skips the language pack, which shortens
    /// start-up.
    pub fn load_models(&self, methods: &[Method]) -> Result<Models> {
        let population = match &self.population {
            Some(path) => files::load_file(path, Population::from_bytes)?,
            None => Population::from_bytes(POPULATION)?,
        };
        let language = match &self.language {
            Some(path) => Some(files::load_file(path, Language::from_bytes)?),
            None if methods.iter().all(|&method| method == Method::Default) => None,
            None => Some(Language::from_bytes(LANGUAGE)?),
        };
        Ok(Models { language, ..Models::new(population.unpack()) })
    }
}

/// Parses `--method`, and lists the choices in the help.
pub fn create_method_parser() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(Method::ALL.map(Method::get_name)).try_map(|name| name.parse::<Method>())
}
