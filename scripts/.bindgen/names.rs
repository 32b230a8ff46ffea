//! Shortens the names by which the module and its JavaScript glue refer to each other.

use std::cmp::Reverse;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Result, ensure};
use walrus::Module;

/// Numbers the imports and the exports of `module`, and returns `glue` with the same change.
pub fn shorten_names(module: &mut Module, glue: &str) -> Result<String> {
    let mut replacements = Vec::new();

    // The import namespace is a hash of the numbering, so that a module with other numbers fails to link.
    let mut hasher = DefaultHasher::new();
    module.imports.iter().for_each(|import| import.name.hash(&mut hasher));
    module.exports.iter().for_each(|export| export.name.hash(&mut hasher));
    let namespace = format!("{:06x}", hasher.finish() >> 40);
    for (index, import) in module.imports.iter_mut().enumerate() {
        ensure!(glue.contains(&format!("{}:", import.name)), "the glue does not define {}", import.name);
        replacements.push((format!("\"{}\":", import.module), format!("\"{namespace}\":")));
        replacements.push((format!("{}:", import.name), format!("{index}:")));
        (import.module, import.name) = (namespace.clone(), index.to_string());
    }
    for (index, export) in module.exports.iter_mut().filter(|export| export.name != "memory").enumerate() {
        replacements.push((format!("wasm.{}", export.name), format!("wasm._{index}")));
        export.name = format!("_{index}");
    }

    // One name may contain another.
    replacements.sort_by_key(|(old, _)| Reverse(old.len()));
    Ok(replacements.iter().fold(glue.to_owned(), |glue, (old, new)| glue.replace(old, new)))
}
