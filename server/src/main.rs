//! The `askback` command.

/// A task is mostly small allocations, on which glibc's allocator spent a third of the server's time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    askback_server::run()
}
