//! `statusline`: one line for Claude Code's status bar.

use std::io::{IsTerminal, Read};

use anyhow::Result;
use habitual_core::event::text::{counted, excerpt, joined};
use serde_json::json;

use super::chart::bar;
use super::console::{Console, Output};
use crate::host::status::Status;
use crate::site::Site;
use crate::store::ledger::Ledger;
use crate::store::rules;

pub fn run(console: &Console) -> Result<Output> {
    let mut input = Vec::new();
    if !std::io::stdin().is_terminal() {
        std::io::stdin().take(1 << 20).read_to_end(&mut input)?;
    }
    let status = Status::parse(&input);
    let folder = status.folder.unwrap_or(console.site.launch.clone());
    let site = Site::at(&folder)?;
    let (rules, (queue, is_whole)) = (rules::load(&site).set.active().count(), Ledger::of(&site).recent_queue()?);
    let waiting = queue.waiting().count();

    let limits = [("5h", status.five_hours), ("7d", status.seven_days)]
        .map(|(span, used)| used.map(|used| format!("{span} {used:.0}%")));
    // A subscription has limits, and its cost is only notional.
    let cost = status.dollars.filter(|_| limits.iter().all(Option::is_none)).map(|dollars| format!("${dollars:.2}"));
    let context =
        status.context.map(|used| format!("{:░<10} {used:.0}%", bar(used.clamp(0.0, 100.0) as usize, 100, 10)));
    let branch = crate::project::Project::of(&folder).branch().map(|branch| format!(" ({branch})")).unwrap_or_default();
    let ours = [
        Some(counted(rules, "rule")),
        (waiting > 0).then(|| format!("{waiting}{} waiting", if is_whole { "" } else { "+" })),
    ];
    let parts = [status.model, context]
        .into_iter()
        .chain(limits)
        .chain([cost, Some(crate::env::abbreviate_home(&folder) + &branch)])
        .chain(ours);
    let line = joined(parts.flatten().map(|part| excerpt(&part, 80)), " · ");
    Ok(Output::new(&line, json!({"line": line, "rules": rules, "waiting": waiting})))
}
