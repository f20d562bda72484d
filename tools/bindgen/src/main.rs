//! Generates the JavaScript bindings of a wasm build, and strips what words its panics.
//!
//! The generator's version must equal the `wasm-bindgen` crate's. Building it in this workspace,
//! from the same lock file, keeps the two equal.

use std::{env, error::Error};

use walrus::Module;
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
    trap_at_once(output.wasm_mut());
    Ok(output.emit(folder)?)
}

/// In a browser a panic's message goes nowhere, and only the trap is seen. Trapping at once lets
/// `wasm-opt` drop the code that builds those messages.
fn trap_at_once(module: &mut Module) {
    for function in module.funcs.iter_mut() {
        let panics = function.name.as_ref().is_some_and(|name| PANICS.iter().any(|part| name.contains(part)));
        if let (true, walrus::FunctionKind::Local(local)) = (panics, &mut function.kind) {
            let mut body = local.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
}
