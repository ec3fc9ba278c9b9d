//! Gathers what goes into the brief.

use anyhow::Result;
use habitual_core::engine::brief::{Brief, Material};
use habitual_core::engine::contradictions::Contradiction;
use habitual_core::engine::instructions::{Said, statements};
use habitual_core::engine::observations::{line, line_for, overruled_by};
use habitual_core::event::redact::redact;
use habitual_core::event::text::within_budget;
use habitual_core::preferences::{Preferences, sentences};
use habitual_core::rules::RuleSet;

use crate::host::instructions;
use crate::site::Site;
use crate::store::habits::Habits;
use crate::store::ledger::Ledger;
use crate::store::rules::{self, Loaded};
use crate::store::settings::Settings;
use crate::store::{files, state};

pub const OUTPUT_PREFERENCES: &str = "output-preferences.md";
const OUTPUT_PREFERENCES_BUDGET: usize = 1500;

/// `loads_instructions` is false for a subagent that the host gives no instruction files.
pub fn brief(
    site: &Site,
    loaded: &Loaded,
    preferences: &Preferences,
    session: &str,
    loads_instructions: bool,
) -> Result<Brief> {
    let rules = &loaded.set;
    // The prompt hook reports damaged settings; they must not cost the rules.
    let settings = Settings::load(site).unwrap_or_default();
    let facts = facts(site, &settings, rules);
    let may_be_loaded = loads_instructions && !(rules.all.is_empty() && settings.synced_facts.is_empty());
    let files = if may_be_loaded { instructions::find(site) } else { Vec::new() };
    let said = Said::by(files.iter().filter(|file| file.loaded));
    let labelled =
        |label: &str, texts: &[String]| texts.iter().map(|text| format!("{label}: {text}")).collect::<Vec<_>>();
    Ok(Brief::compose(&Material {
        rules,
        loaded: &said,
        paused: &state::of_project(site).get().paused(session, site.now),
        contradictions: &contradictions(site, loaded),
        own_words: &[
            labelled("About me", &settings.about_me),
            labelled("How to respond", &settings.how_to_respond),
            output_preferences(site, &said),
        ]
        .concat(),
        remembered: &Ledger::of(site).remembered()?,
        facts: &facts
            .into_iter()
            .filter(|line| !said.contains(&line_for(&site.shorten(&site.project.main), line)))
            .collect::<Vec<_>>(),
        evidence: &state::evidence(site).get().said,
        preferences: &sentences::for_brief(preferences),
        budget: settings.brief_characters,
    }))
}

/// The lines of a file that the user writes by hand, as far as they fit and the host has not loaded them.
fn output_preferences(site: &Site, loaded: &Said) -> Vec<String> {
    let text = files::read_text(&site.config.join(OUTPUT_PREFERENCES)).ok().flatten().unwrap_or_default();
    let lines = statements(&text).into_iter().map(|statement| redact(&statement.text).into_owned());
    within_budget(lines.filter(|line| !loaded.contains(line)), OUTPUT_PREFERENCES_BUDGET)
}

/// What has been measured in the project and that no rule overrides, a line each.
pub fn facts(site: &Site, settings: &Settings, rules: &RuleSet) -> Vec<String> {
    let facts = if settings.captures(site) { Habits::of(site, settings).summary().facts } else { Vec::new() };
    overruled_by(&facts, &rules.active().map(|scoped| scoped.rule.text.as_str()).collect::<Vec<_>>())
        .iter()
        .map(line)
        .collect()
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
