//! `sync`.

use anyhow::Result;
use habitual_core::engine::block;
use habitual_core::engine::change::Change;
use habitual_core::event::text::counted;
use habitual_core::rules::Scope;
use serde_json::json;

use super::console::{Console, Output};
use crate::store::{files, rules, sync};

pub fn run(console: &Console, overwrite: bool) -> Result<Output> {
    console.change(&[Change::Sync { overwrite }])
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
