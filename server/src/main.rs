//! The `askback` command.
#![allow(unexpected_cfgs, reason = "the build script passes `--cfg embed_pages` for this file alone")]

/// A task is mostly small allocations, on which glibc's allocator spent a third of the server's time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The widget and the editor, which `scripts/build-server.mjs` lists. They are embedded here and not in the
/// library, so that a changed page recompiles only this file.
#[cfg(embed_pages)]
static PAGES: askback_server::EmbeddedFiles = include!(env!("ASKBACK_PAGES"));
#[cfg(not(embed_pages))]
static PAGES: askback_server::EmbeddedFiles = &[];

fn main() -> std::process::ExitCode {
    askback_server::run(PAGES)
}
