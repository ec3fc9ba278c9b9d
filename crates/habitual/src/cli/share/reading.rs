//! Turns a file, an address or a template into what an import brings.

use anyhow::{Context, Result, bail, ensure};
use camino::Utf8Path;
use habitual_core::engine::bundle::Bundle;
use habitual_core::event::text::{excerpt, short_hash};
use habitual_core::preferences::catalog::Place;
use habitual_core::preferences::merge::Strategy;
use habitual_core::preferences::template::Chain;
use habitual_core::preferences::{Error, envelope, text, tree};
use habitual_core::rules::Scope;
use habitual_core::rules::packs::Pack;
use serde_json::{Value, json};

use super::How;
use crate::cli::console::{Console, Presence};
use crate::jobs::library::Library;
use crate::jobs::switching;
use crate::project::real;
use crate::store::{files, state};

/// What a file or an address holds, by its content.
pub fn read(console: &Console, library: &Library, name: &str, how: &How) -> Result<Bundle> {
    if Place::is_address(name) {
        return template(console, &chain(console, library, name)?, how);
    }
    let path = console.site.absolute(name);
    let missing = || Error::Unknown(format!("there is no file {}", excerpt(name, 200)));
    let content = files::read_text(&path)?.ok_or_else(missing)?;
    let recognise = || {
        let file = if content.trim_start().starts_with("---") { Value::Null } else { text::parse_any(&content)? };
        let has = |key: &&str| file[key].is_object();
        let (contents, is_whole) = match () {
            _ if envelope::is_envelope(&file) && envelope::is_template(&file) => return Ok(None),
            _ if envelope::is_envelope(&file) => {
                (library.check(&file).and(Ok(envelope::contents(&file)))??, file["exportType"] == "full")
            }
            _ if ["profile", "confidenceThresholds", "learnedPreferences"].iter().any(has) => {
                (envelope::portable(&file), false)
            }
            _ => match switching::read(console.site, &path, &content)? {
                Some(_) if !how.only.is_empty() => bail!("--only takes parts of an export or a template"),
                Some((_, bundle)) => return Ok(Some(bundle)),
                None if file["rules"].is_array() => (json!({"rules": file["rules"]}), false),
                None => bail!(
                    "it is no export, template, preference or rules file, nor one of claude-reflect, habit-formation, agent-persona or hookify"
                ),
            },
        };
        let bundle = bundle(console, contents, how)?;
        Ok(Some(Bundle { source: path.to_string(), is_whole: is_whole && how.only.is_empty(), ..bundle }))
    };
    match recognise().with_context(|| path.to_string())? {
        Some(bundle) => Ok(bundle),
        None => template(console, &chain(console, library, path.as_str())?, how),
    }
}

pub fn chain(console: &Console, library: &Library, name: &str) -> Result<Chain> {
    ensure_named_by_user(console, name)?;
    library.chain(name)
}

/// The agent's dry runs and proposals are tried without asking, so they fetch only what the user has typed.
pub fn ensure_named_by_user(console: &Console, name: &str) -> Result<()> {
    let is_unasked = console.options.dry_run && console.presence == Presence::Nobody && Place::is_address(name);
    let Some(session) = console.session.as_deref().filter(|_| is_unasked) else { return Ok(()) };
    let is_named = state::of_session(console.site, session).get().addresses.contains(&short_hash(name));
    ensure!(is_named, "an address is fetched only once the user has typed it in /preferences");
    Ok(())
}

/// The chain's contents with its parameters filled in. A person in a terminal is asked for those that are missing.
pub fn filled(console: &Console, chain: &Chain, how: &How) -> Result<Value> {
    let (mut parameters, mut contents) = (chain.parameters(), chain.contents());
    for given in &how.parameters {
        let (name, value) = given.split_once('=').context("a parameter is NAME=VALUE")?;
        parameters.give(name, value)?;
    }
    let missing: Vec<_> = parameters.missing().filter(|_| console.presence == Presence::Terminal).cloned().collect();
    for parameter in missing {
        let prompt = format!("{} ({})", parameter.name, parameter.description);
        parameters.give(&parameter.name, &dialoguer::Input::<String>::new().with_prompt(prompt).interact_text()?)?;
    }
    parameters.fill(&mut contents)?;
    Ok(contents)
}

pub fn template(console: &Console, chain: &Chain, how: &How) -> Result<Bundle> {
    let top = &chain.0[0];
    let bundle = bundle(console, filled(console, chain, how)?, how).with_context(|| top.id.clone())?;
    let template = Some((top.id.clone(), excerpt(tree::text(&top.metadata["version"]), 16)));
    Ok(Bundle { source: top.place.to_string(), template, strategy: Strategy::Template, ..bundle })
}

fn bundle(console: &Console, whole: Value, how: &How) -> Result<Bundle> {
    let contents = if how.only.is_empty() { whole.clone() } else { envelope::select(&whole, &how.only)? };
    let (site, mut bundle) = (console.site, Bundle::of(&contents)?);
    for pack in tree::items(&contents["packs"]) {
        let plain = |(name, value): (&String, &Value)| (name.clone(), tree::plain(value));
        let (name, values) =
            (pack.as_str().unwrap_or(tree::text(&pack["name"])), tree::members(&pack["settings"]).map(plain));
        let (pack, scope) = (Pack::named(name).map_err(anyhow::Error::msg)?, how.scope.unwrap_or(Scope::User));
        let rules = crate::cli::pack::rules_of(site, &pack, scope, values.collect())?;
        bundle.shares[0].rules.extend(rules.into_iter().map(|rule| (scope, rule)));
    }
    for root in bundle.shares.iter_mut().filter_map(|share| share.root.as_mut()) {
        *root = real(&site.absolute(root.as_str()));
    }
    // What was exported from a project goes to the repository at hand, unless the file knows that as another one.
    let is_another = bundle.shares.iter().any(|share| share.root.as_ref() == Some(&site.project.main));
    let origin = whole["projectPath"].as_str().map(|path| site.absolute(path));
    bundle.shares[0].root = origin
        .filter(|root| is_another || (site.project.git.is_none() && Utf8Path::is_dir(root)))
        .map(|root| real(&root));
    Ok(bundle)
}
