//! Gathers what goes into the brief.

use anyhow::Result;
use habitual_core::engine::brief::{Brief, DEFAULT_BUDGET, Material};
use habitual_core::engine::instructions::Said;
use habitual_core::rules::RuleSet;

use crate::host::instructions;
use crate::site::Site;
use crate::store::ledger::Ledger;
use crate::store::settings::Settings;
use crate::store::state;

/// `loads_instructions` is false for a subagent that the host gives no instruction files.
pub fn brief(site: &Site, rules: &RuleSet, session: &str, loads_instructions: bool) -> Result<Brief> {
    let files = if loads_instructions && !rules.all.is_empty() { instructions::find(site) } else { Vec::new() };
    Ok(Brief::compose(&Material {
        rules,
        loaded: &Said::by(files.iter().filter(|file| file.loaded)),
        paused: &state::of_project(site).get().paused(session, site.now),
        remembered: &Ledger::of(site).remembered()?,
        evidence: &state::evidence(site).get().said,
        // The prompt hook reports damaged settings; they must not cost the rules.
        budget: Settings::load(site).map_or(DEFAULT_BUDGET, |settings| settings.brief_characters),
    }))
}
