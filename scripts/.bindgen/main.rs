//! Generates the engine's JavaScript bindings, as `wasm-bindgen --target web` does, and shrinks the result.
//!
//! That command also contains a test runner, an HTTP server and a TLS client, and has four times as many crates.

mod closures;
mod functions;
mod names;
mod panics;

use std::path::Path;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

const USAGE: &str = "usage: stillyou-bindgen INPUT.wasm OUTPUT_DIRECTORY OUTPUT_NAME [--no-panic-messages]";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input_path, output_directory, output_name, flags @ ..] = arguments.as_slice() else { bail!(USAGE) };
    let mut output = Bindgen::new()
        .web(true)?
        .input_path(input_path)
        .out_name(output_name)
        .typescript(true)
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate_output()?;
    match flags {
        [] => {}
        [flag] if flag == "--no-panic-messages" => panics::remove_panic_messages(output.wasm_mut()),
        _ => bail!(USAGE),
    }
    closures::remove_unused_shims(output.wasm_mut());
    let glue = output.js().to_owned();
    let glue = names::shorten_names(output.wasm_mut(), &glue)?;
    output.emit(output_directory)?;
    let glue_path = Path::new(output_directory).join(format!("{output_name}.js"));
    Ok(std::fs::write(glue_path, glue)?)
}
