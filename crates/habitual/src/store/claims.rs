//! Which conversation is working in which linked worktree.

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::event::Time;
use serde::{Deserialize, Serialize};

use super::state;
use crate::site::Site;

/// A conversation that has not ended holds its worktree this long after its last write, or while its process lives.
const QUIET_MINUTES: i64 = 15;
/// Process ids are used again in the end.
const MAX_HOURS: i64 = 24;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    worktree: Utf8PathBuf,
    session: String,
    at: Time,
    process: u32,
}

impl Claim {
    fn is_live(&self, now: Time) -> bool {
        let (age, is_running) =
            (now - self.at, || self.process > 1 && Utf8Path::new(&format!("/proc/{}", self.process)).exists());
        age.num_minutes() < QUIET_MINUTES || (age.num_hours() < MAX_HOURS && is_running())
    }
}

/// Whether another conversation holds the worktree. If none does, this one holds it from now on.
pub fn is_held(site: &Site, worktree: &Utf8Path, session: Option<&str>) -> Result<bool> {
    #[cfg(unix)]
    let process = std::os::unix::process::parent_id();
    #[cfg(not(unix))]
    let process = 0;
    state::of_project(site).update(|state| {
        state.claims.retain(|claim| claim.is_live(site.now));
        let holder = state.claims.iter().find(|claim| claim.worktree == worktree);
        let is_held = holder.is_some_and(|claim| Some(claim.session.as_str()) != session);
        // Renewed once a minute, which spares most calls a write.
        if let Some(session) =
            session.filter(|_| !is_held && holder.is_none_or(|claim| (site.now - claim.at).num_minutes() > 0))
        {
            state.claims.retain(|claim| claim.worktree != worktree);
            state.claims.push(Claim { worktree: worktree.into(), session: session.into(), at: site.now, process });
        }
        is_held
    })
}

pub fn release(site: &Site, session: &str) -> Result<()> {
    state::of_project(site).update(|state| state.claims.retain(|claim| claim.session != session))
}
