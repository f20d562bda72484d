//! The `askback` command.

fn main() -> std::process::ExitCode {
    askback_server::run()
}
