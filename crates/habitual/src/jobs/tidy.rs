//! Drops what has had its time, and sets damaged logs aside. It runs once a day, at the start of a conversation.

use std::time::Duration;

use anyhow::Result;
use camino::Utf8PathBuf;
use habitual_core::engine::activity::Activity;
use habitual_core::engine::ledger::Entry;

use crate::site::Site;
use crate::store::ledger::Ledger;
use crate::store::{activity, files};

/// The host deletes a conversation after 30 days by default.
const SESSION_LIFE: Duration = Duration::from_secs(30 * 24 * 3600);

/// Returns the copies made of damaged files.
pub fn tidy(site: &Site) -> Result<Vec<Utf8PathBuf>> {
    let ledger = Ledger::of(site);
    let stale = ledger.queue()?.stale_wordings(site.now);
    // What another conversation adds meanwhile is newer than `site.now`.
    let mut copies = ledger.retain(|entry| match entry {
        Entry::Said(saying) => saying.stored_at() > site.now || !stale.contains(&saying.wording()),
        _ => true,
    })?;

    copies.extend(activity::log(site).rewrite(|records| {
        let mut days = Vec::new();
        for record in std::mem::take(records) {
            match record {
                Activity::Prompts(prompts) => prompts.add_to(&mut days),
                other => records.push(other),
            }
        }
        records.extend(days.into_iter().map(Activity::Prompts));
    })?);

    files::remove_older_than(&site.store().join("sessions"), SESSION_LIFE);
    Ok(copies)
}

pub fn describe(copy: &Utf8PathBuf) -> String {
    format!("a damaged file was set aside as {copy}; all that could be read was kept")
}
