//! `rule why`: the words behind a rule.

use anyhow::{Context, Result};
use habitual_core::engine::activity::Activity;
use habitual_core::engine::proposal::describe;
use habitual_core::event::Time;
use habitual_core::event::text::{counted, excerpt};
use habitual_core::rules::Scope;
use habitual_core::signals::{Relation, Stance};
use serde_json::json;

use crate::cli::args::Which;
use crate::cli::console::{Console, Output};
use crate::store::ledger::Ledger;
use crate::store::{activity, projects, rules};

const MAX_QUOTES: usize = 10;

pub fn run(console: &Console, Which { id, scope }: &Which) -> Result<Output> {
    let rules = rules::load(console.site).set;
    let scoped = rules
        .with_id(id)
        .find(|scoped| scope.is_none_or(|scope| scope == scoped.scope))
        .with_context(|| super::no_such_rule(id))?;
    let sites = if scoped.scope == Scope::User { projects::sites(console.site) } else { vec![console.site.clone()] };
    let (stance, mut said, mut kept) = (Stance::of(&scoped.rule.text), Vec::new(), None::<Time>);
    for site in &sites {
        let behind = Ledger::of(site)
            .queue()?
            .all
            .into_iter()
            .filter(|candidate| candidate.kept_as() == Some(id) || candidate.relation(&stance) == Relation::Same);
        said.extend(behind.flat_map(|candidate| candidate.sayings));
        let saved = activity::log(site).read()?.records.into_iter().filter_map(|record| match record {
            Activity::Kept { rule, at, .. } if rule == *id => Some(at),
            _ => None,
        });
        kept = saved.chain(kept).min();
    }
    said.sort_by_key(|saying| saying.at);

    let date = |at: Time| at.with_timezone(&chrono::Local).format("%F");
    let mut lines = vec![format!("{id} ({}): {}", scoped.scope, describe(&scoped.rule))];
    lines.push(kept.map_or("Written by hand or by someone else.".into(), |at| format!("Kept on {}.", date(at))));
    lines.push(if said.is_empty() {
        "Never heard in a prompt.".into()
    } else {
        format!("Said {}:", counted(said.len(), "time"))
    });
    lines.extend(
        said.iter()
            .skip(said.len().saturating_sub(MAX_QUOTES))
            .map(|saying| format!("  {}  {}", date(saying.at), excerpt(&saying.text, 120))),
    );
    let quotes: Vec<_> = said.iter().map(|saying| json!({"at": saying.at, "text": saying.text})).collect();
    Ok(Output::new(
        lines.join("\n"),
        json!({"id": id, "scope": scoped.scope, "text": scoped.rule.text, "kept": kept, "count": said.len(), "said": quotes}),
    ))
}
