//! Gathers the records behind each rule: this project's, and for a user rule every project's.

use anyhow::Result;
use habitual_core::engine::activity::Activity;
use habitual_core::engine::measure::{Measure, Records};
use habitual_core::event::Time;
use habitual_core::rules::{RuleSet, Scope, Scoped};

use crate::site::Site;
use crate::store::ledger::Ledger;
use crate::store::{activity, projects, rules};

pub fn records(site: &Site) -> Result<Records> {
    Ok(Records { queue: Ledger::of(site).queue()?, activity: activity::log(site).read()?.records })
}

pub fn measure<'a>(site: &Site, own: &Records, rules: impl IntoIterator<Item = &'a Scoped>) -> Result<Vec<Measure>> {
    let rules: Vec<_> = rules.into_iter().collect();
    let elsewhere = if rules.iter().any(|scoped| scoped.scope == Scope::User) {
        projects::sites(site).split_off(1)
    } else {
        Vec::new()
    };
    let others = elsewhere.iter().map(records).collect::<Result<Vec<_>>>()?;
    let all: Vec<_> = std::iter::once(own).chain(&others).collect();
    Ok(Measure::of_each(&rules, &all, |scope| saved(site, scope)))
}

/// Dates the rules that came by hand or with the repository, before a later change to their file hides when that was.
pub fn date_new_rules(site: &Site, rules: &RuleSet) -> Result<()> {
    let log = activity::log(site);
    let known: Vec<_> = log
        .read()?
        .records
        .into_iter()
        .filter_map(|record| if let Activity::Kept { rule, .. } = record { Some(rule) } else { None })
        .collect();
    let new = rules.all.iter().filter(|scoped| scoped.scope != Scope::User && !known.contains(&scoped.rule.id));
    let dated = new.filter_map(|scoped| {
        Some(Activity::Kept { rule: scoped.rule.id.clone(), scope: scoped.scope, at: saved(site, scoped.scope)? })
    });
    log.append(&dated.collect::<Vec<_>>()).map(drop)
}

fn saved(site: &Site, scope: Scope) -> Option<Time> {
    Some(rules::path(site, scope)?.metadata().ok()?.modified().ok()?.into())
}
