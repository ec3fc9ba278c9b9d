//! `prefs projects`: the registry, patterns across projects, and carrying them over.

use anyhow::{Context, Result, bail, ensure};
use camino::Utf8PathBuf;
use habitual_core::engine::change::Change;
use habitual_core::event::text::{counted, excerpt, joined};
use habitual_core::preferences::across::{self, Analysis, Member, PROPAGATED, RULE, Suggestion};
use habitual_core::preferences::edit::Edit;
use habitual_core::preferences::registry::{Entry, Registration};
use habitual_core::preferences::tree::{self, Path, percent, show};
use habitual_core::preferences::{Error, settings};
use habitual_core::rules::Scope;
use serde_json::{Value, json};

use super::Prefs;
use super::args::ProjectsCommand;
use super::tuning::Pending;
use crate::cli::console::Output;
use crate::cli::layout::{section, table};
use crate::project::Project;
use crate::store::preferences::registry;

const MAX_ROWS: usize = 15;

impl Prefs<'_> {
    pub fn projects(&self, command: Option<ProjectsCommand>) -> Result<Output> {
        let site = self.console.site;
        let register = |project: &str, tags, excluded| {
            self.change([Edit::Register(Registration { path: self.folder(project)?, tags, excluded })])
        };
        let command = match command {
            Some(ProjectsCommand::List) => return Ok(self.list()),
            Some(ProjectsCommand::Register) => return register(".", None, None),
            Some(ProjectsCommand::Tag { project, tags }) => return register(&project, Some(tags), None),
            Some(ProjectsCommand::Exclude { project }) => return register(&project, None, Some(true)),
            Some(ProjectsCommand::Include { project }) => return register(&project, None, Some(false)),
            other => other,
        };
        let (mut members, faults) = registry::members(site);
        let mut output = match command {
            Some(ProjectsCommand::Propagate { key, value, to }) => {
                self.propagate(&members, &key, value.as_deref(), &to)
            }
            Some(ProjectsCommand::Adopt) => {
                members.retain(|member| member.entry.path != site.project.main);
                self.adopt(&members)
            }
            Some(ProjectsCommand::Advice(command)) => {
                let (analysis, members) = (self.analysis(&members).unwrap_or_default(), &members);
                let pending = analysis.suggestions.iter().map(|it| {
                    let targets = || it.targets.iter().map(|entry| entry.path.clone()).collect();
                    Pending {
                        id: &it.id,
                        about: about(it),
                        changes: Box::new(move || self.carry(members, &it.path, &it.value, targets())),
                    }
                });
                self.answer(command, pending.collect(), true)
            }
            _ => Ok(self.analysis(&members).map_or_else(
                |why| Output::new(why.to_string(), Analysis { projects: members.len(), ..Analysis::default() }),
                |analysis| Output::new(self.describe(&analysis), analysis),
            )),
        }?;
        output.warnings.extend(faults);
        Ok(output)
    }

    fn analysis(&self, members: &[Member]) -> Result<Analysis> {
        let (user, needed) = (&self.current.user, across::limit(&self.current.user, "minProjectsForAnalysis"));
        ensure!(settings::is_on(user, "crossProjectLearning.enabled"), "crossProjectLearning.enabled is false.");
        ensure!(
            members.len() as f64 >= needed,
            "Not enough data: {} of {needed} projects. Each is registered when you start a conversation in it.",
            members.len()
        );
        Ok(Analysis::of(members, user, self.console.site.now))
    }

    fn describe(&self, Analysis { projects, consistency, patterns, divergences, suggestions }: &Analysis) -> String {
        let patterns = patterns.iter().take(MAX_ROWS).map(|it| {
            let except = if it.except.is_empty() {
                String::new()
            } else {
                format!("except {}", excerpt(&it.except.join(", "), 60))
            };
            let share = format!("{} ({}/{projects})", percent(it.adoption), it.projects);
            [name(&it.path, &it.value), share, except + if it.alert { " (many differ)" } else { "" }]
        });
        let rows = divergences.iter().take(MAX_ROWS).map(|it| {
            let why = it.reason.as_ref().map_or("no reason given".into(), |reason| excerpt(reason, 80));
            [
                show(&json!(it.severity)),
                it.project.clone(),
                format!("{}, not {}", name(&it.path, &it.value), show(&it.standard)),
                why,
            ]
        });
        let entry = |(it, number): (&Suggestion, usize)| {
            format!("  {number}. {} ({} confidence)\n     {}", about(it), it.confidence, it.rationale)
        };
        [
            format!("{}, {} consistent.\n\n", counted(*projects, "project"), percent(*consistency)),
            section("Established", table(patterns)),
            section(&counted(divergences.len(), "difference"), table(rows)),
            section("Suggestions", joined(suggestions.iter().zip(1..).map(entry), "\n")),
            if suggestions.is_empty() {
                "Nothing to suggest.".into()
            } else {
                format!("{}, or dismiss or snooze it.", self.hint("projects apply NUMBER"))
            },
        ]
        .concat()
    }

    fn list(&self) -> Output {
        let (entries, fault) = registry::entries(self.console.site);
        let row = |Entry { name, path, tags, excluded, .. }: &Entry| {
            let notes =
                [(*excluded, "(excluded)"), (!path.is_dir(), "(missing)")].into_iter().filter(|(holds, _)| *holds);
            let notes = tags.iter().map(String::as_str).chain(notes.map(|(_, note)| note));
            [name.clone(), excerpt(&self.console.site.shorten(path), 100), joined(notes, " ")]
        };
        let text =
            if entries.is_empty() { "No project is registered yet.".into() } else { table(entries.iter().map(row)) };
        Output { warnings: fault.into_iter().collect(), ..Output::new(text, entries) }
    }

    fn propagate(&self, members: &[Member], key: &str, typed: Option<&str>, to: &[String]) -> Result<Output> {
        let (user, as_rule) = (&self.current.user, vec![RULE.into(), key.trim_start_matches("rule.").into()]);
        let is_rule = self.rule(members, &as_rule).is_some();
        let path = if is_rule { as_rule } else { self.resolve(key) };
        let (inherited, own) = (settings::or_default(user, &path), tree::get(&self.current.project, &path));
        let usual = across::commonest(members, &path, &inherited).map(|(value, _)| value);
        let value = match typed {
            _ if is_rule => Value::Bool(true),
            Some(typed) => settings::parse(&path, typed, &usual.unwrap_or_default())?,
            None if !own.is_null() && !own.is_object() => own.clone(),
            None => usual.filter(|value| !value.is_object()).ok_or_else(|| settings::unknown(key))?,
        };
        let named = to.iter().map(|name| self.folder(name)).collect::<Result<Vec<_>>>()?;
        let differing = members.iter().filter(|member| !tree::is_same(member.value(&path, &inherited), &value));
        let (kept, targets): (Vec<_>, Vec<_>) = differing.partition(|member| member.reason(&path).is_some());
        let targets =
            if named.is_empty() { targets.iter().map(|member| member.entry.path.clone()).collect() } else { named };
        let mut output = self.console.change(&self.carry(members, &path, &value, targets)?)?;
        let kept = kept.iter().filter(|_| to.is_empty());
        output.warnings.extend(kept.map(|it| {
            format!("{0} gives a reason for its own value, and keeps it; `--to {0}` overrules that", it.entry.name)
        }));
        Ok(output)
    }

    fn adopt(&self, others: &[Member]) -> Result<Output> {
        let (site, mut changes) = (self.console.site, Vec::new());
        let rules = crate::store::rules::load(site).set;
        for across::Pattern { path, value, .. } in self.analysis(others)?.patterns {
            let has_own = if path[0] == RULE {
                rules.with_id(&path[1]).next().is_some()
            } else {
                !tree::get(&self.current.project, &path).is_null()
            };
            if !has_own && !tree::is_same(&self.current.get(&path), &value) {
                changes.extend(self.carry(others, &path, &value, vec![site.project.main.clone()])?);
            }
        }
        self.console.change(&changes)
    }

    /// A rule goes to the local scope, so that nothing is written into a repository for it.
    fn carry(&self, members: &[Member], path: &Path, value: &Value, targets: Vec<Utf8PathBuf>) -> Result<Vec<Change>> {
        if path[0] != RULE {
            let edit = |root| Edit::Override {
                root,
                path: path.clone(),
                value: value.clone(),
                reason: Some(PROPAGATED.into()),
            };
            return Ok(targets.into_iter().map(edit).map(Change::Preferences).collect());
        }
        let rule = self.rule(members, path).context("that rule is gone")?;
        let keep = |project| match project == self.console.site.project.main {
            true => Change::keep(rule.clone(), Scope::Local),
            false => Change::KeepElsewhere { project, rule: rule.clone() },
        };
        Ok(targets.into_iter().map(keep).collect())
    }

    /// The rule as this project has it, or else as the first other one does.
    fn rule(&self, members: &[Member], path: &Path) -> Option<habitual_core::rules::Rule> {
        let site = self.console.site;
        let holders = members.iter().filter(|member| member.values.contains_key(path));
        let mut sites =
            [site.clone()].into_iter().chain(holders.map(|member| registry::site_of(site, &member.entry.path)));
        sites.find_map(|site| registry::own_rules(&site).find(|rule| rule.id == path[1]))
    }

    fn folder(&self, given: &str) -> Result<Utf8PathBuf> {
        let (site, (entries, _)) = (self.console.site, registry::entries(self.console.site));
        let is_named =
            |entry: &&Entry| entry.id == given || entry.name.eq_ignore_ascii_case(given) || entry.path == given;
        match entries.iter().filter(is_named).collect::<Vec<_>>()[..] {
            _ if given == "." => Ok(site.project.main.clone()),
            [only] => Ok(only.path.clone()),
            [] if given == site.project.name() => Ok(site.project.main.clone()),
            [] if given.contains('/') && site.absolute(given).is_dir() => Ok(Project::of(&site.absolute(given)).main),
            [] => Err(Error::Unknown(format!(
                "there is no project `{}`; `prefs projects list` names them",
                excerpt(given, 80)
            ))
            .into()),
            ref several => bail!(
                "several projects have that name; give one of {}",
                joined(several.iter().map(|it| &it.path), ", ")
            ),
        }
    }
}

fn name(path: &Path, value: &Value) -> String {
    match &path[..] {
        [kind, id] if kind == RULE => format!("rule {}", excerpt(id, 64)),
        _ => format!("{} = {}", excerpt(&path[1..].join("."), 80), show(value)),
    }
}

fn about(Suggestion { kind, path, value, targets, .. }: &Suggestion) -> String {
    let verb = if *kind == "detect-outlier" { "raise to" } else { kind };
    format!("{verb} {} in {}", name(path, value), excerpt(&joined(targets.iter().map(|entry| &entry.name), ", "), 120))
}
