//! Inspects and replaces the functions of a module.

use walrus::ir::{Call, Return, Visitor, dfs_in_order};
use walrus::{FunctionId, LocalFunction, Module};

#[derive(Default)]
pub struct BodySummary {
    pub callee_ids: Vec<FunctionId>,
    pub has_return: bool,
}

impl Visitor<'_> for BodySummary {
    fn visit_call(&mut self, call: &Call) {
        self.callee_ids.push(call.func);
    }

    fn visit_return(&mut self, _: &Return) {
        self.has_return = true;
    }
}

pub fn summarize_body(body: &LocalFunction) -> BodySummary {
    let mut summary = BodySummary::default();
    dfs_in_order(&mut summary, body, body.entry_block());
    summary
}

pub fn find_functions(module: &Module, predicate: impl Fn(&str, &LocalFunction) -> bool) -> Vec<FunctionId> {
    let get_name = |id| module.funcs.get(id).name.as_deref().unwrap_or_default();
    module.funcs.iter_local().filter(|&(id, body)| predicate(get_name(id), body)).map(|(id, _)| id).collect()
}

pub fn replace_with_traps(module: &mut Module, ids: &[FunctionId]) {
    for &id in ids {
        let mut body = module.funcs.get_mut(id).kind.unwrap_local_mut().builder_mut().func_body();
        body.instrs_mut().clear();
        body.unreachable();
    }
}
