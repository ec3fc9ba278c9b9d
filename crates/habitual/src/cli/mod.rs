//! The command line. Typed slash commands come through the same parser.

mod args;
mod brief;
mod capture;
mod chart;
mod console;
mod customize;
mod doctor;
mod habits;
mod layout;
mod pack;
mod prefs;
mod queue;
mod rehearse;
mod report;
mod rule;
mod scan;
mod share;
mod statusline;
mod sync;
mod typed;
mod undo;

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use anyhow::Result;
use args::{Cli, Command};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use console::{Console, Output, Presence};
use habitual_core::event::text::printable;
pub use prefs::reported;
pub use rehearse::rehearse;
pub use scan::describe as describe_scan;
pub use typed::{Typed, run as run_typed};

use crate::env;
use crate::site::Site;

pub fn run() -> ExitCode {
    let Cli { options, command } = Cli::parse();
    let presence = if std::io::stdin().is_terminal() && std::io::stderr().is_terminal() {
        Presence::Terminal
    } else {
        Presence::Nobody
    };
    let site = env::current_folder().and_then(|folder| Site::at(&folder));
    match site.and_then(|site| execute(&Console::new(&site, env::session(), options, presence), command)) {
        Ok(output) => {
            let text = if options.json { format!("{:#}", output.json) } else { printable(output.text.trim_end()) };
            if options.json {
                output.warnings.iter().for_each(|warning| eprintln!("habitual: {}", printable(warning)));
            }
            // A closed pipe is somebody who has read enough.
            if !text.is_empty() {
                writeln!(std::io::stdout(), "{text}").ok();
            }
            ExitCode::from(u8::from(output.is_failure))
        }
        Err(error) => {
            eprintln!("habitual: {}", printable(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

fn execute(console: &Console, command: Command) -> Result<Output> {
    let mut output = match command {
        Command::Hook => anyhow::bail!("`hook` takes no options"),
        Command::Queue { all } => queue::list(console, all),
        Command::Drop { ids, all } => queue::drop(console, ids, all),
        Command::Review { subject, page } => queue::review(console, subject.subject(), page.get()),
        Command::Scan { days, all_projects, quiet } => scan::run(console, days, all_projects, quiet),
        Command::Rule(command) => rule::run(console, command),
        Command::Brief { budget } => brief::run(console, budget),
        Command::Sync { targets: true, .. } => sync::targets(console),
        Command::Sync { profile, no_profile, overwrite, .. } => {
            sync::run(console, (profile || no_profile).then_some(profile), overwrite)
        }
        Command::Habits { command } => habits::run(console, command.unwrap_or_default()),
        Command::Pack { command } => pack::run(console, command.unwrap_or_default()),
        Command::Completions { shell } => completions(shell),
        Command::Statusline => statusline::run(console),
        Command::Customize(edits) => customize::run(console, edits),
        Command::Report { html } => report::run(console, html),
        Command::Prefs { command } => prefs::run(console, command),
        Command::Export(args) => share::export(console, args),
        Command::Import(args) => share::import(console, args),
        Command::Undo { force } => undo::run(console, force),
        Command::Forget { text, all_projects, .. } => capture::forget(console, text.as_deref(), all_projects),
        Command::Capture { state, all_projects } => capture::switch(console, state, all_projects),
        Command::Doctor { link_only, relink } => doctor::run(console, link_only, relink),
    }?;
    output.text =
        output.warnings.iter().fold(output.text.trim_end().into(), |text, warning| format!("{text}\n! {warning}"));
    Ok(output)
}

fn completions(shell: clap_complete::Shell) -> Result<Output> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "habitual", &mut script);
    let script = String::from_utf8(script)?;
    Ok(Output::new(&script, &script))
}

/// Whether running `habitual` with these arguments could change anything. What does not parse might, once expanded.
pub fn may_change(args: &[String]) -> bool {
    match Cli::try_parse_from(std::iter::once("habitual").chain(args.iter().map(String::as_str))) {
        Ok(Cli { options, command }) => {
            matches!(command, Command::Hook) || (command.changes_something() && !options.dry_run)
        }
        // These two change nothing of the user's, whatever their arguments expand to.
        Err(_) if matches!(args, [prefs, verb, ..] if prefs == "prefs" && (verb == "feedback" || verb == "decide")) => {
            false
        }
        Err(error) => !matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion),
    }
}
