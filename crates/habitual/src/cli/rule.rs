//! `rule`: the commands that list and change rules.

mod trial;
mod why;

use anyhow::{Context, Result, bail, ensure};
use habitual_core::engine::change::{Change, Pause};
use habitual_core::engine::proposal::describe;
use habitual_core::event::text::{excerpt, joined, one_line};
use habitual_core::rules::{Rule, RuleDocument, Scope};
use serde_json::{Value, json};

use super::args::{RuleCommand, Which};
use super::console::{Console, Output, Presence};
use crate::site::Site;
use crate::store::{files, rules, state};

pub fn run(console: &Console, command: RuleCommand) -> Result<Output> {
    let site = console.site;
    match command {
        RuleCommand::Add { rule, scope } => {
            let given = if rule == "-" { std::io::read_to_string(std::io::stdin())? } else { rule };
            console.change(&parse(&given)?.into_iter().map(|rule| Change::keep(rule, scope)).collect::<Vec<_>>())
        }
        RuleCommand::List { scope } => list(console, scope),
        RuleCommand::Edit { which, fields, text, to } => edit(console, which, fields, text, to),
        RuleCommand::Remove(which) => {
            console.change(&[Change::Remove { scope: stored(site, &which)?.0, id: which.id }])
        }
        RuleCommand::Pause { id, once, minutes } => {
            ensure!(rules::load(site).set.with_id(&id).next().is_some(), no_such_rule(&id));
            let session = console.session.clone().filter(|_| minutes.is_none());
            let minutes = minutes.unwrap_or(if session.is_some() && !once { 30 * 24 * 60 } else { 60 });
            console.change(&[Change::Pause(Pause {
                id,
                session,
                once,
                until: site.now + chrono::TimeDelta::minutes(minutes.into()),
            })])
        }
        RuleCommand::Resume { id } => console.change(&[Change::Resume { id }]),
        RuleCommand::Off { id } => {
            let is_wider = rules::load(site).set.with_id(&id).any(|scoped| scoped.scope != Scope::Local);
            ensure!(is_wider, "there is no user or project rule `{id}`; a local rule is removed or paused instead");
            console.change(&[Change::Switch { id, on: false }])
        }
        RuleCommand::On { id } => console.change(&[Change::Switch { id, on: true }]),
        RuleCommand::Why(which) => why::run(console, &which),
        RuleCommand::Try { subject, all_projects } => trial::run(console, &subject, all_projects),
    }
}

/// One rule, a list, a whole rules file, or plain text.
fn parse(given: &str) -> Result<Vec<Rule>> {
    let given = given.trim_start_matches('\u{feff}').trim();
    if !given.starts_with(['{', '[']) {
        return Ok(vec![Rule::from_text(given)]);
    }
    let mut json: Value = serde_json::from_str(given).context("the rule is not valid JSON")?;
    let rules = match json.get_mut("rules").map(Value::take).unwrap_or(json) {
        Value::Array(rules) => rules,
        single => vec![single],
    };
    rules.into_iter().map(from_json).collect()
}

fn from_json(mut rule: Value) -> Result<Rule> {
    // So that what `rule list --json` prints can be added again.
    rule.as_object_mut()
        .into_iter()
        .for_each(|fields| fields.retain(|key, _| !["scope", "off", "paused", "problems"].contains(&key.as_str())));
    let name = rule["id"].as_str().map_or("the rule".into(), |id| format!("rule `{}`", excerpt(id, 64)));
    serde_json::from_value(rule).context(name)
}

/// The rule as it stands in its file, where it may be too broken to load.
fn stored(site: &Site, Which { id, scope }: &Which) -> Result<(Scope, Value)> {
    let mut found = Vec::new();
    for candidate in Scope::ALL.into_iter().filter(|candidate| scope.is_none_or(|scope| scope == *candidate)) {
        let Some(path) = rules::path(site, candidate) else { continue };
        let mut document =
            RuleDocument::parse(files::read_text(&path)?.as_deref()).with_context(|| path.to_string())?;
        found.extend(document.get(id).map(|rule| (candidate, rule.clone())));
    }
    if found.len() > 1 {
        bail!(
            "`{id}` is in the {} scopes; choose one with --scope",
            joined(found.iter().map(|(scope, _)| scope), " and ")
        );
    }
    found.pop().with_context(|| no_such_rule(id))
}

fn no_such_rule(id: &str) -> String {
    format!("there is no rule `{id}` here; `habitual rule list` shows them")
}

fn edit(
    console: &Console,
    mut which: Which,
    mut fields: Option<String>,
    text: Option<String>,
    to: Option<Scope>,
) -> Result<Output> {
    if which.id.starts_with('{') && fields.is_none() {
        let whole: Value = serde_json::from_str(&which.id).context("the rule is not valid JSON")?;
        fields = Some(std::mem::replace(&mut which.id, whole["id"].as_str().context("the rule needs an id")?.into()));
    }
    let (scope, mut json) = stored(console.site, &which)?;
    if fields.is_none() && text.is_none() && to.is_none() {
        ensure!(console.presence == Presence::Terminal, "give the new fields as JSON, or --text or --to");
        let edited = dialoguer::Editor::default()
            .extension(".json")
            .edit(&format!("{json:#}\n"))?
            .context("nothing was changed")?;
        json = serde_json::from_str(&edited)
            .with_context(|| format!("that is not valid JSON, so nothing was changed:\n{edited}"))?;
    }
    let patch: serde_json::Map<_, _> =
        serde_json::from_str(fields.as_deref().unwrap_or("{}")).context("the fields are not a JSON object")?;
    let object = json.as_object_mut().context("a rule is a JSON object")?;
    object.extend(patch.into_iter().chain(text.map(|text| ("text".into(), json!(text)))));
    object.retain(|_, value| !value.is_null());

    let (rule, target) = (from_json(json)?, to.unwrap_or(scope));
    let mut changes = Vec::new();
    if target != scope || rule.id != which.id {
        ensure!(
            stored(console.site, &Which { id: rule.id.clone(), scope: Some(target) }).is_err(),
            "there is already a {target} rule `{}`",
            rule.id
        );
        changes.push(Change::Remove { id: which.id, scope });
    }
    changes.push(Change::keep(rule, target));
    console.change(&changes)
}

fn list(console: &Console, scope: Option<Scope>) -> Result<Output> {
    let (site, loaded) = (console.site, rules::load_and_verify(console.site));
    let paused = state::of_project(site).get().paused(console.session.as_deref().unwrap_or_default(), site.now);
    let (mut lines, mut listed, mut heading) = (Vec::new(), Vec::new(), None);
    for scoped in loaded.set.all.iter().filter(|scoped| scope.is_none_or(|scope| scope == scoped.scope)) {
        if heading.replace(scoped.scope) != Some(scoped.scope) {
            lines.push(format!("{} ({}):", scoped.scope, scoped.scope.reach()));
        }
        let mut json = json!(scoped);
        let problems: Vec<_> = loaded
            .faults
            .iter()
            .filter(|fault| fault.scope == scoped.scope && fault.id.as_ref() == Some(&scoped.rule.id))
            .map(|fault| &fault.message)
            .collect();
        let is_paused = paused.contains(&scoped.rule.id);
        if is_paused {
            json["paused"] = json!(true);
        }
        if !problems.is_empty() {
            json["problems"] = json!(problems);
        }
        let marks = [(scoped.off, " (off)"), (is_paused, " (paused)"), (!problems.is_empty(), " (has a problem)")];
        let marks: String = marks.into_iter().filter_map(|(holds, mark)| holds.then_some(mark)).collect();
        lines.push(format!("  {}{marks}: {}", one_line(&scoped.rule.id), describe(&scoped.rule).replace('\n', "\n  ")));
        listed.push(json);
    }
    if lines.is_empty() && loaded.faults.is_empty() {
        lines.push("No rules yet. Run /reflect in Claude Code, or `habitual rule add \"Use pnpm, not npm.\"`".into());
    }
    Ok(Output {
        warnings: loaded.faults.into_iter().map(|fault| fault.message).collect(),
        ..Output::new(lines.join("\n"), listed)
    })
}
