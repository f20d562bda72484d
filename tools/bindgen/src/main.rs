//! Generates the JavaScript bindings of a wasm build, and strips what words its panics.
//!
//! The generator's version must equal the `wasm-bindgen` crate's. Building it in this workspace,
//! from the same lock file, keeps the two equal.

use std::{env, error::Error};

use walrus::{FunctionKind, Module, ir::Instr};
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

/// How `{:?}` escapes text. In the lean build only panics use it, but their vtables keep it alive.
const DEBUG_ESCAPING: &str = "escape_debug_ext";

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
        if panics || (is_lean && name.contains(DEBUG_ESCAPING)) {
            let mut body = local.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
}
