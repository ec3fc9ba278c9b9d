//! Gathers what goes into the brief.

use anyhow::Result;
use habitual_core::engine::brief::{Brief, DEFAULT_BUDGET, Material};
use habitual_core::engine::contradictions::Contradiction;
use habitual_core::engine::instructions::Said;

use crate::host::instructions;
use crate::site::Site;
use crate::store::ledger::Ledger;
use crate::store::rules::{self, Loaded};
use crate::store::settings::Settings;
use crate::store::state;

/// `loads_instructions` is false for a subagent that the host gives no instruction files.
pub fn brief(site: &Site, loaded: &Loaded, session: &str, loads_instructions: bool) -> Result<Brief> {
    let rules = &loaded.set;
    let files = if loads_instructions && !rules.all.is_empty() { instructions::find(site) } else { Vec::new() };
    Ok(Brief::compose(&Material {
        rules,
        loaded: &Said::by(files.iter().filter(|file| file.loaded)),
        paused: &state::of_project(site).get().paused(session, site.now),
        contradictions: &contradictions(site, loaded),
        remembered: &Ledger::of(site).remembered()?,
        evidence: &state::evidence(site).get().said,
        // The prompt hook reports damaged settings; they must not cost the rules.
        budget: Settings::load(site).map_or(DEFAULT_BUDGET, |settings| settings.brief_characters),
    }))
}

/// Those that the user has not explained away. They are found once for each state of the rules files.
pub fn contradictions(site: &Site, loaded: &Loaded) -> Vec<Contradiction> {
    let slot = state::of_project(site);
    let mut found = match slot.get().contradictions {
        Some((fingerprint, found)) if fingerprint == loaded.fingerprint => found,
        _ if loaded.set.all.is_empty() => Vec::new(),
        _ => {
            // `loaded` may hold only the rules that concern one call.
            let found = Contradiction::find(&rules::load(site).set);
            slot.update(|state| state.contradictions = Some((loaded.fingerprint, found.clone()))).ok();
            found
        }
    };
    if !found.is_empty() {
        let compatible = Settings::load(site).unwrap_or_default().compatible_rules;
        found.retain(|contradiction| !compatible.contains(&contradiction.key));
    }
    found
}
