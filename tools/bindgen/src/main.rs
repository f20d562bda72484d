//! Generates the JavaScript bindings of a wasm build.
//!
//! The generator's version must equal the `wasm-bindgen` crate's. Building it in this workspace,
//! from the same lock file, keeps the two equal.

use std::{env, error::Error};

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [module, folder, name] = arguments.as_slice() else {
        return Err("usage: askback-bindgen MODULE.wasm OUT_FOLDER NAME".into());
    };
    Ok(Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate(folder)?)
}
