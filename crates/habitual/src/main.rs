//! The habitual binary: load, call the core, save.

mod cli;
mod disk;
mod env;
mod git;
mod hooks;
mod host;
mod jobs;
mod net;
mod project;
mod site;
mod store;

use std::process::ExitCode;

fn main() -> ExitCode {
    // Hooks skip the argument parser: it costs time, and its exit code 2 would block the user's work.
    let mut args = std::env::args_os().skip(1);
    if args.next().is_some_and(|first| first == "hook") && args.all(|arg| arg != "--help" && arg != "-h") {
        hooks::run(std::env::args_os().nth(2).is_some_and(|mode| mode == "background"));
        return ExitCode::SUCCESS;
    }
    cli::run()
}
