//! `sync`.

use anyhow::Result;
use habitual_core::engine::block;
use habitual_core::engine::change::Change;
use habitual_core::engine::observations::{FACTS_BUDGET, line_for};
use habitual_core::event::text::{counted, within_budget};
use habitual_core::rules::Scope;
use serde_json::json;

use super::console::{Console, Output};
use crate::jobs::{habits, recall};
use crate::store::settings::Settings;
use crate::store::{files, projects, rules, sync};

/// `profile` says whether the user's block is to hold the measured facts, if that is to change.
pub fn run(console: &Console, profile: Option<bool>, overwrite: bool) -> Result<Output> {
    let facts = profile.map(|is_wanted| if is_wanted { facts(console) } else { Ok(Vec::new()) }).transpose()?;
    let setting = facts.map(|facts| Change::Setting { key: "syncedFacts".into(), value: json!(facts) });
    console.change(&setting.into_iter().chain([Change::Sync { overwrite }]).collect::<Vec<_>>())
}

/// This project's first, and no more than the brief would take.
fn facts(console: &Console) -> Result<Vec<String>> {
    let settings = Settings::load(console.site)?;
    if !console.options.dry_run {
        habits::update(console.site, false)?;
    }
    let lines = projects::sites(console.site).into_iter().flat_map(|site| {
        let project = site.shorten(&site.project.main);
        let facts = recall::facts(&site, &settings, &rules::load(&site).set);
        facts.into_iter().map(move |line| line_for(&project, &line))
    });
    Ok(within_budget(lines, FACTS_BUDGET))
}

pub fn targets(console: &Console) -> Result<Output> {
    let (site, rules) = (console.site, rules::load(console.site).set);
    let (mut lines, mut targets) =
        (vec!["`habitual sync` writes one marked block in each of these:".to_owned()], Vec::new());
    for scope in [Scope::User, Scope::Project] {
        let count = rules.all.iter().filter(|scoped| scoped.scope == scope).count();
        for path in sync::targets(site, scope) {
            let state = match files::read_text(&path)?.as_deref().map(block::find) {
                None => "does not exist yet".into(),
                Some(Ok(None)) => "has no block yet".into(),
                Some(Ok(Some(_))) => "has a block, which each change refreshes".into(),
                Some(Err(error)) => error.to_string(),
            };
            lines.push(format!("  {} ({}): {state}", site.shorten(&path), counted(count, &format!("{scope} rule"))));
            targets.push(json!({"path": path, "scope": scope, "rules": count, "state": state}));
        }
    }
    lines
        .push("Local rules are never written to a file. With or without a block, every rule reaches the model.".into());
    Ok(Output::new(lines.join("\n"), targets))
}
