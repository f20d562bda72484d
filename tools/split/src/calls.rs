//! Which functions of a module lead to which.

use std::collections::BTreeSet;

use walrus::{
    ElementItems, ExportItem, FunctionId, FunctionKind, Module,
    ir::{Visitor, dfs_in_order},
};

/// The functions that can run without a direct call: the exported ones, and those in a table.
pub fn roots(module: &Module) -> Vec<FunctionId> {
    let mut roots = Vec::from_iter(module.start);
    for export in module.exports.iter() {
        if let ExportItem::Function(function) = export.item {
            roots.push(function);
        }
    }
    for element in module.elements.iter() {
        if let ElementItems::Functions(functions) = &element.items {
            roots.extend(functions);
        }
    }
    roots
}

/// These functions, and all that they call in turn. The calls of a function in `ends` are not followed.
pub fn reached(module: &Module, from: Vec<FunctionId>, ends: &BTreeSet<FunctionId>) -> BTreeSet<FunctionId> {
    let (mut found, mut waiting) = (BTreeSet::new(), Waiting(from));
    while let Some(function) = waiting.0.pop() {
        let is_followed = found.insert(function) && !ends.contains(&function);
        if is_followed && let FunctionKind::Local(body) = &module.funcs.get(function).kind {
            dfs_in_order(&mut waiting, body, body.entry_block());
        }
    }
    found
}

struct Waiting(Vec<FunctionId>);

impl Visitor<'_> for Waiting {
    fn visit_function_id(&mut self, function: &FunctionId) {
        self.0.push(*function);
    }
}
