//! `scan`.

use anyhow::Result;
use habitual_core::event::text::{counted, excerpt};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use serde_json::json;

use super::console::{Console, Output};
use crate::jobs::scan::{Request, Scanned, scan};
use crate::store::ledger::Ledger;

const MAX_SHOWN: usize = 8;

pub fn run(console: &Console, days: Option<u32>, all_projects: bool, quiet: bool) -> Result<Output> {
    let progress = if quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
    progress.set_style(ProgressStyle::with_template("Reading past conversations {wide_bar} {bytes}/{total_bytes}")?);
    let scanned = scan(console.site, Request { days, all_projects, dry_run: console.options.dry_run }, &progress);
    progress.finish_and_clear();
    let scanned = scanned?;
    if quiet {
        return Ok(Output::new("", scanned));
    }

    let (mut waiting, mut best) = (0, Vec::new());
    for site in &scanned.sites {
        let queue = Ledger::of(site).queue()?;
        waiting += queue.waiting().count();
        let place = if all_projects { format!("  ({})", site.project.name()) } else { String::new() };
        let row = |text: &str, count| format!("{count:>4}×  {}{place}", excerpt(text, 100));
        best.extend(
            queue
                .waiting()
                .take(MAX_SHOWN)
                .map(|candidate| (candidate.confidence, row(&candidate.text, candidate.count))),
        );
    }
    best.sort_by_key(|(confidence, _)| std::cmp::Reverse(*confidence));
    let mut lines = vec![describe(&scanned)];
    if console.options.dry_run {
        lines.push(format!("Dry run: {} would be added.", counted(scanned.found, "clause")));
    } else if waiting > 0 {
        lines.push("What you keep saying, and what sounds lasting:".into());
        lines.extend(best.into_iter().take(MAX_SHOWN).map(|(_, row)| row));
        lines.push(format!(
            "{} waiting. Run /reflect in Claude Code, in the project, to keep the ones you want.",
            counted(waiting, "candidate")
        ));
    } else {
        lines.push("Nothing sounds like a lasting rule yet. Corrections are noticed from now on.".into());
    }
    let mut json = json!(scanned);
    json["waiting"] = json!(waiting);
    Ok(Output { warnings: scanned.unreadable, ..Output::new(lines.join("\n"), json) })
}

pub fn describe(scanned: &Scanned) -> String {
    match scanned {
        Scanned { prompts: 0, .. } => "No new prompts to read.".into(),
        Scanned { transcripts: 0, prompts, .. } => {
            format!("Read {} from the prompt history.", counted(*prompts, "prompt"))
        }
        Scanned { prompts, bytes, .. } => {
            format!("Read {} ({} of transcripts).", counted(*prompts, "prompt"), HumanBytes(*bytes))
        }
    }
}
