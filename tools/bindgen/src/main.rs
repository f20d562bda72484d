//! Generates the JavaScript bindings of a wasm build, and strips what words its panics.
//!
//! The generator's version must equal the `wasm-bindgen` crate's. Building it in this workspace,
//! from the same lock file, keeps the two equal.

use std::{env, error::Error};

use walrus::{
    ConstExpr, DataKind, FunctionKind, Module,
    ir::{Instr, Value},
};
use wasm_bindgen_cli_support::Bindgen;

/// Parts of the names of the standard library's functions that do nothing but panic.
const PANICS: [&str; 9] = [
    "::panicking::",
    "::unwrap_failed",
    "::expect_failed",
    "::slice_error_fail",
    "::slice_index_fail",
    "::len_mismatch_fail",
    "::assert_failed",
    "::raw_vec::handle_error",
    "::handle_alloc_error",
];

/// What `{:?}` needs. In the lean build only panics use it, but their vtables keep it alive.
const DEBUG_FORMATTING: [&str; 4] =
    ["escape_debug_ext", "::builders::", "::Error as core::fmt::Debug>", "<str as core::fmt::Debug>"];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [module, folder, name] = arguments.as_slice() else {
        return Err("usage: askback-bindgen MODULE.wasm OUT_FOLDER NAME".into());
    };
    let mut output = Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate_output()?;
    trap_at_once(output.wasm_mut(), name == "lean");
    erase_panic_locations(output.wasm_mut());
    Ok(output.emit(folder)?)
}

/// In a browser a panic's message goes nowhere, and only the trap is seen. Trapping at once lets
/// `wasm-opt` drop the code that builds those messages.
fn trap_at_once(module: &mut Module, is_lean: bool) {
    for function in module.funcs.iter_mut() {
        let (Some(name), FunctionKind::Local(local)) = (&function.name, &mut function.kind) else { continue };
        // The compiler merges equal functions under one name, so a name alone proves nothing of a small one.
        let diverges = matches!(local.block(local.entry_block()).last(), Some((Instr::Unreachable(_), _)));
        let panics = diverges && PANICS.iter().any(|part| name.contains(part));
        if panics || (is_lean && DEBUG_FORMATTING.iter().any(|part| without_hashes(name).contains(part))) {
            let mut body = local.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
}

/// A function's name without the `[hash]` after each crate's.
fn without_hashes(name: &str) -> String {
    name.split('[').map(|part| part.split_once(']').map_or(part, |(_, rest)| rest)).collect()
}

/// Zeroes the source location of each panic, which nothing reads once panics trap. A location is four
/// 32-bit words: the address and the length of a path that ends in `.rs` and a NUL, a line and a column.
fn erase_panic_locations(module: &mut Module) {
    let segments: Vec<_> = module.data.iter().map(walrus::Data::id).collect();
    for id in segments {
        let segment = module.data.get_mut(id);
        let DataKind::Active { offset: ConstExpr::Value(Value::I32(base)), .. } = segment.kind else {
            continue;
        };
        let bytes = &mut segment.value;
        let words: Vec<usize> =
            bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word) as usize).collect();
        let mut erased = Vec::new();
        for (index, &[address, length, line, column]) in words.array_windows().enumerate() {
            let Some(start) = address.checked_sub(base as usize) else { continue };
            let path = bytes.get(start..=start + length).unwrap_or_default();
            let is_path =
                path.strip_suffix(b".rs\0").is_some_and(|stem| stem.iter().all(u8::is_ascii_graphic));
            if is_path && (1..100_000).contains(&line) && (1..1_000).contains(&column) {
                erased.extend([start..start + length, index * 4..index * 4 + 16]);
            }
        }
        erased.into_iter().for_each(|range| bytes[range].fill(0));
    }
}
