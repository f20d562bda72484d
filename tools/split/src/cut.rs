//! Cutting a module at its entries, and making a module of each side.

use std::{collections::BTreeSet, mem};

use walrus::{
    ConstExpr, ElementItems, ElementKind, ExportItem, FunctionBuilder, FunctionId, FunctionKind, GlobalKind,
    ImportedFunction, Module, RefType, TableId, ir::Value,
};

use crate::calls::{reached, roots};

/// The name of the module that a part imports from.
const BASE: &str = "base";

/// A module in which each entry does nothing but call its own code through a table.
pub struct Cut {
    module: Module,
    table: TableId,
    /// The code of each part's entries, in the order of their slots in the table.
    parts: Vec<Vec<FunctionId>>,
    /// What the parts use of the base. Each is exported under its place in this list.
    shared: Vec<ExportItem>,
}

impl Cut {
    /// Cuts at the entries of each part, which are given by how their names end.
    pub fn at(mut module: Module, parts: &[&[&str]]) -> Result<Self, String> {
        let table = module.tables.add_local(false, parts.concat().len() as u64, None, RefType::FUNCREF);
        let mut slots = 0..;
        let mut detach_all = |names: &&[&str]| -> Result<Vec<FunctionId>, String> {
            let entries = names.iter().zip(&mut slots);
            entries.map(|(name, slot)| detach(&mut module, name, table, slot)).collect()
        };
        let parts: Vec<_> = parts.iter().map(&mut detach_all).collect::<Result<_, _>>()?;

        let base = reached(&module, roots(&module), &BTreeSet::new());
        let mut shared: Vec<ExportItem> = Vec::new();
        shared.extend(module.memories.iter().map(|memory| ExportItem::from(memory.id())));
        shared.extend(module.tables.iter().map(|table| ExportItem::from(table.id())));
        shared.extend(module.globals.iter().map(|global| ExportItem::from(global.id())));
        for function in reached(&module, parts.concat(), &base) {
            let is_imported = matches!(module.funcs.get(function).kind, FunctionKind::Import(_));
            if is_imported || base.contains(&function) {
                shared.push(function.into());
            }
        }
        Ok(Self { module, table, parts, shared })
    }

    /// The module that stands in for the whole, once what nothing uses is removed.
    pub fn into_base(mut self) -> Module {
        for (place, item) in self.shared.into_iter().enumerate() {
            self.module.exports.add(&place.to_string(), item);
        }
        self.module
    }

    /// The module that puts one part's entries in the table, once what nothing uses is removed.
    pub fn into_part(mut self, index: usize) -> Module {
        let module = &mut self.module;
        // The base has these, and a part must not set them up again.
        module.start = None;
        (module.exports, module.imports, module.data, module.elements) = Default::default();
        module.memories.iter_mut().for_each(|memory| memory.data_segments.clear());
        module.tables.iter_mut().for_each(|table| table.elem_segments.clear());
        for (place, item) in self.shared.into_iter().enumerate() {
            import(module, item, &place.to_string());
        }
        let first_slot = ConstExpr::Value(Value::I32(self.parts[..index].concat().len() as i32));
        let entries = module.elements.add(
            ElementKind::Active { table: self.table, offset: first_slot },
            ElementItems::Functions(self.parts[index].clone()),
        );
        module.tables.get_mut(self.table).elem_segments.insert(entries);
        self.module
    }
}

/// Moves an entry's code to a new function, which it returns, and has the entry call `slot` instead.
fn detach(module: &mut Module, name: &str, table: TableId, slot: i32) -> Result<FunctionId, String> {
    let entry = find(module, name)?;
    let signature = module.funcs.get(entry).ty();
    let (parameters, results) = module.types.params_results(signature);
    let (parameters, results) = (parameters.to_vec(), results.to_vec());
    let arguments: Vec<_> = parameters.iter().map(|kind| module.locals.add(*kind)).collect();
    let mut forwarder = FunctionBuilder::new(&mut module.types, &parameters, &results);
    for argument in &arguments {
        forwarder.func_body().local_get(*argument);
    }
    forwarder.func_body().i32_const(slot).call_indirect(signature, table);
    let code =
        mem::replace(module.funcs.get_mut(entry).kind.unwrap_local_mut(), forwarder.local_func(arguments));
    Ok(module.funcs.add_local(code))
}

/// The one function whose name ends like this, but for the compiler's hash.
fn find(module: &Module, ending: &str) -> Result<FunctionId, String> {
    let ends_so = |name: &str| name.rsplit_once("::h").is_some_and(|(path, _)| path.ends_with(ending));
    let found: Vec<_> = module.funcs.iter().filter(|one| one.name.as_deref().is_some_and(ends_so)).collect();
    match found.as_slice() {
        [function] => Ok(function.id()),
        _ => Err(format!("{} functions end in {ending}; an entry is one, and is never inlined", found.len())),
    }
}

/// Replaces one of the module's own items with an import from the base.
fn import(module: &mut Module, item: ExportItem, name: &str) {
    let imports = &mut module.imports;
    match item {
        ExportItem::Function(id) => {
            let function = module.funcs.get_mut(id);
            let imported = ImportedFunction { import: imports.add(BASE, name, id), ty: function.ty() };
            function.kind = FunctionKind::Import(imported);
        }
        ExportItem::Memory(id) => module.memories.get_mut(id).import = Some(imports.add(BASE, name, id)),
        ExportItem::Table(id) => module.tables.get_mut(id).import = Some(imports.add(BASE, name, id)),
        ExportItem::Global(id) => {
            module.globals.get_mut(id).kind = GlobalKind::Import(imports.add(BASE, name, id));
        }
        ExportItem::Tag(_) => unreachable!("no tag is shared, since nothing is thrown"),
    }
}
