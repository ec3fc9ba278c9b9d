//! A command that the model proposes: tried dry, so that the user confirms its changes rather than its words.

use anyhow::{Context, Result, ensure};
use clap::Parser;
use habitual_core::engine::change::Change;
use habitual_core::engine::proposal::{Rehearsal, describe};
use habitual_core::event::text::{joined, printable};

use super::args::{Cli, Options};
use super::console::{Console, Presence};
use crate::site::Site;
use crate::store::apply::Plan;

pub fn rehearse(site: &Site, session: &str, command: &str) -> Result<Rehearsal> {
    let words = shlex::split(command).context("the command has an unclosed quote")?;
    let words = words.iter().map(String::as_str).skip_while(|word| *word == "habitual");
    let Cli { command, .. } = Cli::try_parse_from(["habitual"].into_iter().chain(words))?;
    ensure!(command.changes_something(), "that command changes nothing; run it in Bash");
    let console =
        Console::new(site, Some(session.into()), Options { dry_run: true, ..Options::default() }, Presence::Nobody);
    super::execute(&console, command)?;
    let changes = console.rehearsed.into_inner();
    ensure!(!changes.is_empty(), "that command cannot be proposed; the user can run it in a terminal");
    let plan = Plan::new(site, &changes)?;
    ensure!(!plan.is_empty(), "that would change nothing");

    // The summary shortens a rule and leaves its checks out.
    let rules = changes.iter().filter_map(|change| match change {
        Change::Keep { rule, .. }
            if !rule.checks.is_empty() || !plan.summary.iter().any(|line| line.ends_with(&describe(rule))) =>
        {
            Some(describe(rule))
        }
        _ => None,
    });
    let shared = plan.files.iter().filter(|edit| !edit.path.starts_with(&site.config));
    let shared = shared.map(|edit| format!("Shared: {} is in the repository", site.shorten(&edit.path)));
    let account = printable(&joined(plan.summary.iter().cloned().chain(rules).chain(shared), "\n"));
    Ok((changes, account))
}
