//! Turns each panic into a bare trap, as `panic = "immediate-abort"` does on a nightly compiler.
//!
//! Every check stays, and still ends the call with a `WebAssembly.RuntimeError`. Only its message is lost.

use walrus::ir::{Instr, Value};
use walrus::{ConstExpr, DataKind, LocalFunction, Module};

use crate::functions::{find_functions, replace_with_traps, summarize_body};

/// The size of a `core::panic::Location`: the path's address and length, the line, and the column.
const LOCATION_BYTES: usize = 16;

/// Removes the code that reports a panic, and the source locations that it would print.
pub fn remove_panic_messages(module: &mut Module) {
    let panic_ids = find_functions(module, |name, body| is_standard_library(name) && never_returns(body));
    replace_with_traps(module, &panic_ids);
    walrus::passes::gc::run(module);

    // Formatters stay reachable through the function table, even if only panic messages referred to them.
    let formatter_ids = find_functions(module, |name, _| is_formatter(name));
    let user_ids = find_functions(module, |name, body| {
        !is_formatter(name) && summarize_body(body).callee_ids.iter().any(|id| formatter_ids.contains(id))
    });
    for &id in &user_ids {
        let name = module.funcs.get(id).name.as_deref().unwrap_or_default();
        eprintln!("warning: core::fmt stays in the download, because {name} calls it");
    }
    if user_ids.is_empty() {
        replace_with_traps(module, &formatter_ids);
    }
    erase_locations(module);
}

/// Whether the demangled `name`, such as `<alloc[1f2e]::vec::Vec<T>>::remove`, belongs to the standard library.
fn is_standard_library(name: &str) -> bool {
    matches!(name.trim_start_matches('<').split(['[', ':']).next(), Some("core" | "alloc" | "std"))
}

fn is_formatter(name: &str) -> bool {
    name.contains("::fmt::") || name.contains("::PanicPayload>")
}

fn never_returns(body: &LocalFunction) -> bool {
    matches!(body.block(body.entry_block()).last(), Some((Instr::Unreachable(_), _)))
        && !summarize_body(body).has_return
}

/// Zeroes each `Location`, and its path. One is recognized by its pointer to a C string that ends in `.rs`.
fn erase_locations(module: &mut Module) {
    let segment_ids: Vec<_> = module.data.iter().map(|segment| segment.id()).collect();
    for id in segment_ids {
        let segment = module.data.get_mut(id);
        let DataKind::Active { offset: ConstExpr::Value(Value::I32(base)), .. } = segment.kind else {
            continue;
        };
        let original = segment.value.clone();
        let words: Vec<usize> =
            original.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes) as usize).collect();
        for (index, &[address, length, _line, _column]) in words.array_windows().enumerate() {
            let Some(start) = address.checked_sub(base as usize) else { continue };
            let is_path = |path: &[u8]| path.is_ascii() && path.ends_with(b".rs\0");
            if original.get(start..=start + length).is_some_and(is_path) {
                segment.value[start..][..length].fill(0);
                segment.value[index * size_of::<u32>()..][..LOCATION_BYTES].fill(0);
            }
        }
    }
}
