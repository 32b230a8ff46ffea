//! Removes the shims of closure types that the engine does not use.

use walrus::Module;

use crate::functions::{find_functions, replace_with_traps, summarize_body};

/// Every closure type in js-sys leaves a shim in the function table, where no optimizer can remove it. The glue
/// calls a shim through an export, so one that is neither exported nor called directly is dead.
pub fn remove_unused_shims(module: &mut Module) {
    let callee_ids: Vec<_> =
        module.funcs.iter_local().flat_map(|(_, body)| summarize_body(body).callee_ids).collect();
    let mut shim_ids = find_functions(module, |name, _| name.contains("::convert::closures::_::invoke::"));
    shim_ids.retain(|&id| module.exports.get_exported_func(id).is_none() && !callee_ids.contains(&id));
    replace_with_traps(module, &shim_ids);
}
