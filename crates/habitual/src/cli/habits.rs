//! `habits`: what `/habit-formation` does.

mod status;

use anyhow::{Context, Result, ensure};
use camino::Utf8PathBuf;
use clap::Subcommand;
use habitual_core::engine::change::Change;
use habitual_core::engine::review::is_ready_habit;
use habitual_core::event::text::{excerpt, joined};
use habitual_core::habits::Source;
use habitual_core::rules::{Rule, Scope};
use serde_json::json;

use super::args::Switch;
use super::console::{Console, Output};
use crate::jobs::habits::{analyze, update};
use crate::project::Project;
use crate::store::ledger::Ledger;
use crate::store::settings::Settings;
use crate::store::{rules, scopes};

#[derive(Subcommand, Default)]
pub enum Command {
    /// Show what has been learned in this project
    #[default]
    Status,
    /// Show the habits that are ready, and keep them as local rules once you confirm
    Save,
    /// Show what the model is told
    Load,
    /// Learn now from all that is new; this also runs by itself, in the background
    Analyze,
    /// Forget what was learned in this project. Rules stay
    Reset,
    /// Show or switch what habits are learned from, in every project
    Source {
        #[arg(value_parser = source, requires = "state")]
        name: Option<Source>,
        #[arg(ignore_case = true)]
        state: Option<Switch>,
    },
    /// Share local rules with the other projects that join this scope
    Scope {
        /// [default: the name in .habit-scope]
        name: Option<String>,
        #[arg(long, conflicts_with = "name")]
        leave: bool,
    },
    /// Copy another project's local rules into this one
    Seed { folder: Utf8PathBuf },
}

impl Command {
    /// An analysis only does now what the hooks would do anyway.
    pub fn changes_something(&self) -> bool {
        !matches!(self, Command::Status | Command::Load | Command::Analyze | Command::Source { name: None, .. })
    }
}

fn source(name: &str) -> Result<Source, String> {
    Source::ALL
        .into_iter()
        .find(|source| source.name().eq_ignore_ascii_case(name))
        .ok_or(format!("the sources are {}", joined(Source::ALL.map(Source::name), ", ")))
}

pub fn run(console: &Console, command: Command) -> Result<Output> {
    let (site, settings) = (console.site, Settings::load(console.site)?);
    match command {
        Command::Analyze if !console.options.dry_run => status::show(site, &update(site, true)?),
        Command::Status | Command::Analyze => {
            status::show(site, &analyze(site, &settings, matches!(command, Command::Analyze))?)
        }
        Command::Save => save(console),
        Command::Load => super::brief::run(console, None),
        Command::Reset => console.change(&[Change::ResetHabits]),
        Command::Source { name: Some(source), state } => {
            let mut off = settings.habit_sources_off;
            off.retain(|known| *known != source);
            off.extend((state == Some(Switch::Off)).then_some(source));
            let output = console.change(&[Change::Setting { key: "habitSourcesOff".into(), value: json!(off) }])?;
            if !console.options.dry_run {
                update(site, false)?;
            }
            Ok(output)
        }
        Command::Source { .. } => {
            let states = Source::ALL.map(|source| (source.name(), !settings.habit_sources_off.contains(&source)));
            let text =
                joined(states.iter().map(|(name, on)| format!("{name:11} {}", if *on { "on" } else { "off" })), "\n");
            Ok(Output::new(text, states.into_iter().collect::<std::collections::BTreeMap<_, _>>()))
        }
        Command::Scope { leave: true, .. } => console.change(&[Change::ShareScope { name: None }]),
        Command::Scope { name, .. } => {
            let name = name
                .or_else(|| scopes::proposed(site))
                .with_context(|| format!("name a scope, or put its name in {}", scopes::MARKER))?;
            console.change(&[Change::ShareScope { name: Some(excerpt(&name, 64)) }])
        }
        Command::Seed { folder } => {
            let other = site.in_project(Project::of(&site.absolute(folder.as_str())));
            let (theirs, ours) = (rules::load(&other).set.all, rules::load(site).set);
            ensure!(
                theirs.iter().any(|scoped| scoped.scope == Scope::Local),
                "{} has no local rules",
                other.project.main
            );
            let new = theirs
                .into_iter()
                .filter(|scoped| scoped.scope == Scope::Local && ours.with_id(&scoped.rule.id).next().is_none());
            console.change(&new.map(|scoped| Change::keep(scoped.rule, Scope::Local)).collect::<Vec<_>>())
        }
    }
}

/// Reaching a threshold makes a candidate, not a rule, so this asks even though it only adds.
fn save(console: &Console) -> Result<Output> {
    if !console.options.dry_run {
        update(console.site, false)?;
    }
    let (queue, rules) = (Ledger::of(console.site).queue()?, rules::load(console.site).set);
    let ready: Vec<_> = queue
        .waiting()
        .filter(|candidate| {
            is_ready_habit(candidate) && candidate.conflicts.is_empty() && candidate.kept_as().is_none()
        })
        .collect();
    if ready.is_empty() {
        return Ok(Output::new("No habit is ready to keep.", json!({"applied": false, "changes": []})));
    }
    let listing = joined(
        ready.iter().map(|candidate| format!("  {} ({})", excerpt(&candidate.text, 200), candidate.evidence())),
        "\n",
    );
    if !console.options.dry_run {
        console.confirm(&format!(
            "Keep these as local rules. `/habit-formation save` lets you pick and reword them.\n{listing}"
        ))?;
    }
    let keep = |candidate: &&habitual_core::engine::queue::Candidate| {
        let mut rule = Rule::from_text(candidate.focus());
        if rules.with_id(&rule.id).next().is_some()
            || ready.iter().any(|other| other.id < candidate.id && Rule::from_text(other.focus()).id == rule.id)
        {
            rule.id = format!("habit-{}", candidate.id);
        }
        Change::Keep { rule, scope: Scope::Local, from: vec![candidate.id.clone()] }
    };
    console.change(&ready.iter().map(keep).collect::<Vec<_>>())
}
