//! `pack`: built-in sets of checked rules.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Subcommand;
use habitual_core::engine::change::Change;
use habitual_core::event::text::joined;
use habitual_core::habits::stack::test_commands;
use habitual_core::rules::packs::{Pack, SettingKind};
use habitual_core::rules::{Rule, RuleSet, Scope};
use serde_json::json;

use super::console::{Console, Output};
use crate::host::skills;
use crate::jobs::habits::Files;
use crate::jobs::replay::replay;
use crate::site::Site;
use crate::store::rules;

/// For a rule that is to hold in every project, or in one whose own command we cannot find.
const USUAL_TESTS: &str = "cargo test; cargo nextest; go test; pytest; npm test; pnpm test; yarn test; bun test; vitest; jest; make test; \
    make check; mvn test; gradlew test; dotnet test; rspec; mix test; phpunit; tox; swift test";
const REPLAY_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Subcommand, Default)]
pub enum Command {
    /// Show the packs, their settings, and which are on
    #[default]
    List,
    /// Add a pack's rules, or update them
    Enable {
        name: String,
        #[arg(long, default_value = "local")]
        scope: Scope,
        /// Give one of its settings
        #[arg(long = "set", value_name = "NAME=VALUE")]
        settings: Vec<String>,
    },
    /// Remove a pack's rules
    Disable {
        name: String,
        /// [default: wherever it is on]
        #[arg(long)]
        scope: Option<Scope>,
    },
}

pub fn run(console: &Console, command: Command) -> Result<Output> {
    let (site, present) = (console.site, rules::load(console.site).set);
    match command {
        Command::List => Ok(list(&present)),
        Command::Enable { name, scope, settings } => {
            let settings = settings.iter().map(|setting| {
                setting
                    .split_once('=')
                    .map(|(name, value)| (name.into(), value.into()))
                    .context("a setting is NAME=VALUE")
            });
            let settings = settings.collect::<Result<_>>()?;
            let pack = Pack::named(&name).map_err(|error| anyhow!(error))?;
            let rules = rules_of(site, &pack, scope, settings)?;
            let earlier =
                present.all.iter().filter(|scoped| scoped.scope == scope && Pack::of(&scoped.rule) == Some(pack.name));
            let dropped = earlier
                .filter(|scoped| rules.iter().all(|rule| rule.id != scoped.rule.id))
                .map(|scoped| Change::Remove { id: scoped.rule.id.clone(), scope });
            let changes: Vec<_> = dropped.chain(rules.iter().map(|rule| Change::keep(rule.clone(), scope))).collect();
            let tallies = replay(site, &rules, false, REPLAY_PATIENCE);
            let mut output = console.change(&changes)?;
            let replays = rules.iter().zip(&tallies).map(|(rule, tally)| {
                tally.short_samples(3).fold(format!("{}: {}", rule.id, tally.describe(rule)), |text, sample| {
                    format!("{text}\n  {sample}")
                })
            });
            (output.text, output.json["replay"]) =
                (format!("{}\n{}", joined(replays, "\n"), output.text), json!(tallies));
            let clash =
                pack.clashes.filter(|other| present.active().any(|scoped| Pack::of(&scoped.rule) == Some(other)));
            output.warnings.extend(clash.map(|other| format!("{other} is on too, and asks for the opposite")));
            Ok(output)
        }
        Command::Disable { name, scope } => {
            let pack = Pack::named(&name).map_err(|error| anyhow!(error))?;
            let own = present.all.iter().filter(|scoped| {
                Pack::of(&scoped.rule) == Some(pack.name) && scope.is_none_or(|scope| scope == scoped.scope)
            });
            console.change(
                &own.map(|scoped| Change::Remove { id: scoped.rule.id.clone(), scope: scoped.scope })
                    .collect::<Vec<_>>(),
            )
        }
    }
}

/// A pack's rules for a scope, with its settings checked and the project's test command filled in.
pub fn rules_of(site: &Site, pack: &Pack, scope: Scope, mut values: BTreeMap<String, String>) -> Result<Vec<Rule>> {
    if let Some(unknown) = values.keys().find(|name| !pack.settings.contains_key(*name)) {
        anyhow::bail!("{} has no setting `{unknown}`; `habitual pack list` shows its settings", pack.name);
    }
    for (name, setting) in &pack.settings {
        let value = values.get(name).unwrap_or(&setting.default).clone();
        match setting.kind {
            SettingKind::Skill => ensure!(
                skills::exists(site, &value),
                "there is no skill `{value}`, so nothing could ever open this gate"
            ),
            SettingKind::Tests if value.is_empty() => {
                let found = test_commands(&Files::of(site, scope != Scope::User));
                values.insert(name.clone(), if found.is_empty() { USUAL_TESTS.into() } else { found.join(";") });
            }
            SettingKind::Tests | SettingKind::Flag | SettingKind::Words => {}
        }
    }
    pack.rules(&values).map_err(|error| anyhow!(error))
}

fn list(present: &RuleSet) -> Output {
    let (mut lines, mut packs) = (Vec::new(), Vec::new());
    for pack in Pack::all() {
        let mut scopes: Vec<_> = present
            .active()
            .filter(|scoped| Pack::of(&scoped.rule) == Some(pack.name))
            .map(|scoped| scoped.scope)
            .collect();
        scopes.dedup();
        lines.push(format!(
            "{:21} {:7} {}",
            pack.name,
            if scopes.is_empty() { "off".into() } else { joined(&scopes, ",") },
            pack.about
        ));
        lines.extend(pack.settings.iter().map(|(name, setting)| {
            format!(
                "{:31} --set {name}={}: {}",
                "",
                if setting.default.is_empty() { "…" } else { &setting.default },
                setting.about
            )
        }));
        let settings: BTreeMap<_, _> = pack.settings.iter().map(|(name, setting)| (name, &setting.default)).collect();
        packs.push(json!({"name": pack.name, "about": pack.about, "enabled": !scopes.is_empty(), "scopes": scopes, "settings": settings}));
    }
    Output::new(lines.join("\n"), packs)
}
