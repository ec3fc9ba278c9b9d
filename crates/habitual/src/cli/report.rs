//! `report`: whether the rules hold.

mod html;
mod terminal;

use anyhow::Result;
use camino::Utf8PathBuf;
use habitual_core::engine::report::Report;

use super::console::{Console, Output};
use crate::jobs::scan::Cursors;
use crate::jobs::{measure, recall};
use crate::store::files::{self, Access};
use crate::store::{preferences, rules};

/// `page` is where to write HTML, if that was asked for: a path, or our own folder.
pub fn run(console: &Console, page: Option<Option<Utf8PathBuf>>) -> Result<Output> {
    let site = console.site;
    let (loaded, records, cursors) = (rules::load(site), measure::records(site)?, Cursors::load(site)?);
    let measures = measure::measure(site, &records, loaded.set.active())?;
    let brief = recall::brief(site, &loaded, &preferences::load(site).preferences, "", true)?.text;
    let report = Report::new(
        site.project.name(),
        &records.activity,
        &cursors.days(),
        measures,
        &brief,
        records.queue.waiting().count(),
        site.now,
    );
    let Some(path) = page else { return Ok(Output::new(terminal::render(&report, site.now), report)) };

    let path = camino::absolute_utf8(path.unwrap_or(site.project_store().join("report.html")))?;
    if console.options.dry_run {
        return Ok(Output::new(format!("Dry run: the page would be written to {path}"), report));
    }
    if files::read(&path)?
        .is_some_and(|present| !present.is_empty() && !String::from_utf8_lossy(&present).contains(html::GENERATOR))
    {
        console.confirm(&format!("Overwrite {path}, which is not a report."))?;
    }
    files::replace(&path, html::render(&report, site.now).as_bytes(), Access::Private)?;
    Ok(Output::new(format!("Wrote {path}"), report))
}

/// What the user can do about a rule, in one sentence.
fn advice(rule: &habitual_core::engine::measure::Measure) -> Option<String> {
    rule.advice.as_ref().map(|advice| format!("{}: /reflect offers {}", advice.because, advice.form))
}
