//! `doctor`: looks at everything, mends what is safe to mend, and says how to mend the rest.

mod install;
mod preferences;
mod relink;

use anyhow::Result;
use camino::Utf8PathBuf;
use habitual_core::event::text::{counted, joined};
use serde::Serialize;
use serde_json::json;

use super::console::{Console, Output};
use crate::jobs::tidy::{self, tidy};
use crate::site::Site;
use crate::store::apply::Plan;
use crate::store::ledger::Ledger;
use crate::store::settings::Settings;
use crate::store::{files, rules};

#[derive(Serialize)]
struct Finding {
    status: Status,
    message: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    Mended,
    Note,
    Broken,
}

impl Status {
    fn of(self, message: impl Into<String>) -> Finding {
        Finding { status: self, message: message.into() }
    }
}

pub fn run(console: &Console, link_only: bool, relink: Option<Utf8PathBuf>) -> Result<Output> {
    let (site, may_mend) = (console.site, !console.options.dry_run);
    let mut results = vec![install::link(may_mend, link_only)];
    if !link_only {
        results.extend([
            install::plugin(site),
            relink::moved_projects(site, relink, may_mend),
            stored_rules(site),
            preferences::files(site),
            store(site, may_mend),
            blocks(site),
        ]);
    }
    let findings: Vec<_> = results
        .into_iter()
        .flat_map(|result| result.unwrap_or_else(|error| vec![Status::Broken.of(format!("{error:#}"))]))
        .collect();
    let is_failure = findings.iter().any(|finding| finding.status == Status::Broken);
    let line = |Finding { status, message }: &Finding| match status {
        Status::Ok => format!("ok      {message}"),
        Status::Mended => format!("mended  {message}"),
        Status::Note => format!("note    {message}"),
        Status::Broken => format!("BROKEN  {message}"),
    };
    let json = json!({"ok": !is_failure, "version": env!("CARGO_PKG_VERSION"), "findings": findings});
    Ok(Output { is_failure, ..Output::new(joined(findings.iter().map(line), "\n"), json) })
}

fn stored_rules(site: &Site) -> Result<Vec<Finding>> {
    let loaded = rules::load_and_verify(site);
    let count =
        Status::Ok.of(format!("{} in force in {}", counted(loaded.set.active().count(), "rule"), site.project.main));
    let faults = loaded.faults.into_iter().map(|fault| match fault.id {
        Some(id) => Status::Broken.of(format!("{}. Mend it there, or `habitual rule remove {id}`", fault.message)),
        None => Status::Broken.of(fault.message),
    });
    Ok(std::iter::once(count).chain(faults).collect())
}

fn store(site: &Site, may_mend: bool) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    if !Settings::load(site)?.captures(site) {
        findings.push(Status::Note.of("capture is off here; `habitual capture on` switches it on"));
    }
    let nearest = site.store().ancestors().find(|folder| folder.exists()).map(Utf8PathBuf::from).unwrap_or_default();
    if let Err(error) = tempfile::tempfile_in(&nearest) {
        // The host's sandbox lets only hooks write there, which is as it should be.
        let status = if crate::env::session().is_some() { Status::Note } else { Status::Broken };
        return Ok(vec![
            status.of(format!("cannot write in {nearest}: {error}. Check its permissions and the free space")),
        ]);
    }
    let copies = if may_mend { tidy(site)? } else { Vec::new() };
    findings.extend(copies.iter().map(|copy| Status::Mended.of(tidy::describe(copy))));
    let earlier =
        files::below(&site.store()).filter(|path| path.extension() == Some("damaged") && !copies.contains(path));
    findings.extend(earlier.map(|path| {
        Status::Note.of(format!("{path} is a damaged file that was set aside; delete it when you no longer want it"))
    }));
    let (queue, damaged) = Ledger::of(site).queue_and_damage()?;
    findings.push(match damaged {
        0 => Status::Ok.of(format!(
            "{} waiting; data in {}",
            counted(queue.waiting().count(), "candidate"),
            site.store()
        )),
        _ => Status::Broken
            .of(format!("{} of the queue cannot be read; `habitual doctor` keeps the rest", counted(damaged, "line"))),
    });
    Ok(findings)
}

fn blocks(site: &Site) -> Result<Vec<Finding>> {
    let plan = Plan::refresh(site);
    let stale = plan.files.iter().map(|edit| {
        Status::Note.of(format!("the block in {} is behind the rules; `habitual sync` refreshes it", edit.path))
    });
    Ok(stale.chain(plan.warnings.iter().map(|warning| Status::Broken.of(warning))).collect())
}
