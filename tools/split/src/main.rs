//! Splits a wasm build into a base, which every conversation needs, and parts that only some do.
//!
//! A part holds the code that only its entry functions reach, and imports everything else from the base.
//! The base calls an entry through a table that each part fills as it is instantiated, so a call to a part
//! that is not there traps.
//!
//! Binaryen's `wasm-split` can do this, but is not in its npm package.

mod calls;
mod cut;

use std::{env, error::Error, fs};

use walrus::Module;

use crate::cut::Cut;

/// Each part, and how the names of its entries end. An entry is marked `#[inline(never)]`, and
/// www/engine/parts.ts says when each part is needed.
const PARTS: [(&str, &[&str]); 3] = [
    ("reading", &["::Reader::analyse", "::Dialogue::reply", "::Runner>::resume"]),
    ("patterns", &["::Pattern::new", "::Pattern::matches"]),
    ("restoring", &["::Conversation>::restore"]),
];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [file, prefix] = arguments.as_slice() else {
        return Err("usage: askback-split MODULE.wasm OUT_PREFIX".into());
    };
    // A module cannot be cloned, so each piece is made from a cut of its own.
    let cut = || -> Result<Cut, Box<dyn Error>> {
        Ok(Cut::at(Module::from_file(file)?, &PARTS.map(|(_, entries)| entries))?)
    };
    let write = |name: &str, mut piece: Module| {
        walrus::passes::gc::run(&mut piece);
        fs::write(format!("{prefix}-{name}_bg.wasm"), piece.emit_wasm())
    };
    write("base", cut()?.into_base())?;
    for (index, (name, _)) in PARTS.iter().enumerate() {
        write(name, cut()?.into_part(index))?;
    }
    Ok(())
}
