//! `prefs template`.

use anyhow::Result;
use clap::{Subcommand, ValueEnum};
use habitual_core::engine::proposal::describe;
use habitual_core::event::text::{excerpt, joined};
use habitual_core::preferences::catalog::{Listing, Place};
use habitual_core::preferences::record::Slug;
use habitual_core::preferences::template::{self, Chain};
use habitual_core::preferences::tree::{self, Difference, items, show};
use habitual_core::preferences::{Preferences, envelope};
use serde_json::{Value, json};

use super::Prefs;
use crate::cli::console::Output;
use crate::cli::layout::{section, table};
use crate::cli::share::{self, ExportArgs, How};
use crate::jobs::library::{Library, own_folder};

#[derive(Subcommand)]
pub enum TemplateCommand {
    /// List the built-in templates and your own [default]
    List,
    /// Show a template's values, what it extends, and its parameters
    #[command(alias = "preview")]
    Show {
        #[arg(value_name = "NAME|FILE|URL")]
        name: String,
        #[arg(long = "param", value_name = "NAME=VALUE")]
        parameters: Vec<String>,
    },
    /// Show where two templates differ, or one and your settings
    Compare { first: String, second: Option<String> },
    /// Name the template that fits your experience, or what matters most to you
    Recommend {
        #[arg(ignore_case = true)]
        priority: Option<Priority>,
    },
    /// Merge a template into your preferences and rules
    Apply {
        #[arg(value_name = "NAME|FILE|URL")]
        name: String,
        #[command(flatten)]
        how: How,
    },
    /// Make a template of your settings and rules, to apply by its name
    Create { name: Slug },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Priority {
    Safety,
    Speed,
    Guidance,
    Quiet,
}

impl TemplateCommand {
    /// Fetching an address counts, so that the agent is asked first.
    pub fn changes_something(&self) -> bool {
        match self {
            Self::List | Self::Recommend { .. } => false,
            Self::Show { name, .. } => Place::is_address(name),
            Self::Compare { first, second } => second.iter().chain([first]).any(|name| Place::is_address(name)),
            Self::Apply { .. } | Self::Create { .. } => true,
        }
    }
}

impl Prefs<'_> {
    pub fn template(&self, command: TemplateCommand) -> Result<Output> {
        let (console, mut library) = (self.console, self.library());
        let fitting = template::recommended(&self.current.get(&["profile", "experienceLevel"]));
        let output = match command {
            TemplateCommand::List => {
                let (own, apply) = (library.own(), self.hint("template apply NAME"));
                Output::new(
                    format!("{}\nFor your experience level: {fitting}. {apply} applies one.", self.listed(&own)),
                    own,
                )
            }
            TemplateCommand::Recommend { priority } => {
                let name = priority
                    .map_or(fitting, |it| ["security-first", "speed-focused", "learning-mode", "minimal"][it as usize]);
                let about =
                    library.own().into_iter().find(|it| it.id == name).map(|it| it.description).unwrap_or_default();
                let basis = if priority.is_some() {
                    ""
                } else {
                    "\nThat goes by your experience level. Add safety, speed, guidance or quiet to go by that."
                };
                Output::new(
                    format!("{name}: {about}. {}{basis}", self.hint(&format!("template apply {name}"))),
                    json!({"id": name}),
                )
            }
            TemplateCommand::Show { name, parameters } => {
                self.preview(&share::chain(console, &library, &name)?, &How { parameters, ..How::default() })?
            }
            TemplateCommand::Compare { first, second } => {
                let contents = |name: &String| share::chain(console, &library, name).map(|chain| chain.contents());
                let (left, right) = (contents(&first)?, second.as_ref().map(contents).transpose()?);
                let own = Preferences::of_user(&self.current.user);
                let mut yours = json!({});
                tree::leaves(&left).into_iter().for_each(|(path, _)| tree::put(&mut yours, &path, own.get(&path)));
                compared([&first, second.as_deref().unwrap_or("yours")], &left, &right.unwrap_or(yours))
            }
            TemplateCommand::Apply { name, how } => {
                library.is_forced = how.force;
                let bundle = share::template(console, &share::chain(console, &library, &name)?, &how)?;
                return share::take_in(console, &library, vec![bundle], &how);
            }
            TemplateCommand::Create { name } => {
                anyhow::ensure!(template::built_in(&name).is_none(), "{name} is the name of a built-in template");
                let file = Some(own_folder(console.site).join(format!("{name}.json")).into());
                return share::export(console, ExportArgs { file, template: true, ..ExportArgs::default() });
            }
        };
        Ok(self.finish(&library, output))
    }

    pub fn library(&self) -> Library<'_> {
        Library::new(self.console.site, &self.current.user)
    }

    /// Stores what was fetched, and passes on what went wrong on the way.
    pub fn finish(&self, library: &Library, mut output: Output) -> Output {
        if !self.console.options.dry_run {
            library.keep();
        }
        output.warnings.extend(library.warnings.take());
        output.warnings.dedup();
        output
    }

    pub fn listed(&self, listings: &[Listing]) -> String {
        let history = items(&self.current.user["importExport"]["templates"]["templateHistory"]);
        table(listings.iter().map(|Listing { id, description, version, .. }| {
            let status = match history
                .iter()
                .rfind(|entry| entry["templateId"] == *id)
                .map(|entry| tree::text(&entry["version"]))
            {
                Some(applied) if applied != version && !applied.is_empty() => {
                    format!("{version}, you have {}", excerpt(applied, 16))
                }
                Some(_) => format!("{version}, applied"),
                None => version.clone(),
            };
            [id.clone(), status, description.clone()]
        }))
    }

    /// With required parameters missing, their placeholders stay in view.
    fn preview(&self, chain: &Chain, how: &How) -> Result<Output> {
        let (parameters, top) = (chain.parameters(), &chain.0[0]);
        let is_complete = parameters.missing().next().is_none() || !how.parameters.is_empty();
        let contents = if is_complete { share::filled(self.console, chain, how)? } else { chain.contents() };
        let declared = parameters.0.iter().map(|it| {
            let given = how.parameters.iter().rev().find_map(|given| given.strip_prefix(&it.name)?.strip_prefix('='));
            let value = given.map_or_else(
                || if it.required { "required".into() } else { format!("default {}", show(&it.default)) },
                |it| excerpt(it, 60),
            );
            [it.name.clone(), it.kind.clone(), value, it.description.clone()]
        });
        let values = tree::leaves(&contents).into_iter().filter(|(path, _)| path[0] != "rules").map(|(path, value)| {
            [
                excerpt(&path.join("."), 80),
                show(value),
                if chain.0.len() > 1 { chain.source(&path).into() } else { String::new() },
            ]
        });
        let rules = habitual_core::engine::bundle::Bundle::of(&json!({"rules": contents["rules"]}))?;
        let rules = rules
            .rules()
            .map(|(_, rule)| format!("  {}: {}", excerpt(&rule.id, 64), describe(rule).replace('\n', "\n  ")));
        let text = [
            format!("{chain}\n{}\n\n", excerpt(tree::text(&top.metadata["description"]), 200)),
            section("Parameters", table(declared)),
            section("Settings", table(values)),
            section("Rules", joined(rules, "\n")),
        ];
        let ids: Vec<_> = chain.0.iter().map(|layer| &layer.id).collect();
        Ok(Output::new(
            text.concat(),
            json!({"id": top.id, "chain": ids, "parameters": parameters, "contents": contents}),
        ))
    }
}

/// The values that differ, side by side. Rules are compared by their ids.
pub fn compared(names: [&str; 2], left: &Value, right: &Value) -> Output {
    let [left, right] = [left, right].map(|side| {
        let mut side = envelope::portable(side);
        for mut rule in tree::remove(&mut side, &["rules"]).iter().flat_map(items).cloned() {
            tree::remove(&mut rule, &["scope"]);
            let parsed = serde_json::from_value(rule.clone()).map(|rule| describe(&rule));
            tree::put(&mut side, &["rules", tree::text(&rule["id"])], parsed.unwrap_or(rule.to_string()));
        }
        side
    });
    let found = tree::differences(&left, &right);
    let cell = |value: &Value| excerpt(&show(value), 60);
    let rows = found.iter().map(|Difference { path, from, to }| [excerpt(&path.join("."), 80), cell(from), cell(to)]);
    let heading = ["Setting", names[0], names[1]].map(|name| excerpt(name, 40));
    Output::new(
        if found.is_empty() { "No differences.".into() } else { table([heading].into_iter().chain(rows)) },
        found,
    )
}
