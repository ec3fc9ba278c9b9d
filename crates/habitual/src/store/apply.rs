//! The one way in which a change reaches the disk: planned in full, backed up, then written.

mod plan;

use anyhow::Result;
use habitual_core::engine::change::Change;
use habitual_core::event::text::head;
use habitual_core::preferences::envelope;
pub use plan::{FileEdit, Plan};

use super::files::{Access, Staged};
use super::ledger::Ledger;
use super::lock::Lock;
use super::{activity, last_good, preferences, projects, state, undo};
use crate::site::Site;

/// Plans again under the lock, since the files may have changed while the user was deciding.
pub fn apply(site: &Site, changes: &[Change]) -> Result<Plan> {
    let _lock = Lock::to_change(site)?;
    if changes.iter().any(|change| matches!(change, Change::Preferences(_) | Change::Import(_))) {
        preferences::settle(site, preferences::Fold::All)?;
    }
    let plan = Plan::new(site, changes)?;
    if plan.is_empty() {
        activity::log(site).append(&plan.activity)?;
        return Ok(plan);
    }
    let staged = stage(site, &plan.files)?;
    undo::back_up(site, &plan)?;
    commit(site, &plan.files, staged)?;

    projects::register_thoroughly(site)?;
    Ledger::of(site).decide(&plan.decisions)?;
    for (root, sayings) in &plan.imported {
        let project = preferences::registry::site_of(site, root);
        projects::register(&project)?;
        Ledger::of(&project).add(sayings.clone())?;
    }
    preferences::inbox(site).append(&plan.feedback)?;
    activity::log(site).append(&plan.activity)?;
    state::evidence(site).update(|evidence| evidence.said.extend(plan.said.clone()))?;
    state::of_project(site).update(|state| {
        state.pauses.retain(|pause| site.now < pause.until && !plan.resumed.contains(pause));
        state.pauses.extend(plan.paused.iter().cloned());
    })?;
    Ok(plan)
}

/// Everything that can fail for want of space or permission fails here, before any file has changed.
pub fn stage(site: &Site, edits: &[FileEdit]) -> Result<Vec<Option<Staged>>> {
    let stage_one = |edit: &FileEdit| {
        let is_export = edit.after.as_deref().is_some_and(|text| head(text, 50).contains(envelope::SCHEMA));
        let access = if edit.path.starts_with(&site.config) || is_export { Access::Private } else { Access::Ordinary };
        edit.after.as_ref().map(|text| Staged::new(&edit.path, text.as_bytes(), access)).transpose()
    };
    edits.iter().map(stage_one).collect()
}

pub fn commit(site: &Site, edits: &[FileEdit], staged: Vec<Option<Staged>>) -> Result<()> {
    for (edit, staged) in edits.iter().zip(staged) {
        match staged {
            Some(staged) => staged.commit()?,
            None => fs_err::remove_file(crate::project::real(&edit.path))?,
        }
        if let Some(text) = edit.after.as_ref().filter(|_| edit.path.ends_with("rules.json")) {
            last_good::keep(site, &edit.path, text)?;
        }
        preferences::note_written(site, &edit.path, edit.after.as_deref())?;
    }
    Ok(())
}
