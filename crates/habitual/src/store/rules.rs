//! Loads the three rules files. When one is damaged, its last good copy stays in force.

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::event::text::{excerpt, hash};
use habitual_core::rules::{Problem, Rule, RuleFile, RuleSet, Scope, faults};
use serde::Serialize;

use super::files::{self, Access};
use crate::project::real;
use crate::site::Site;

pub const PROJECT_FILE: &str = ".claude/habitual/rules.json";

#[derive(Default)]
pub struct Loaded {
    pub set: RuleSet,
    pub faults: Vec<Fault>,
    /// Changes whenever one of the files does.
    pub fingerprint: u64,
}

#[derive(Debug, Serialize)]
pub struct Fault {
    pub scope: Scope,
    /// The rule, unless the whole file is at fault.
    pub id: Option<String>,
    pub message: String,
}

/// `None` for the project scope in a home folder, whose `.claude` is the user's own.
pub fn path(site: &Site, scope: Scope) -> Option<Utf8PathBuf> {
    let user = site.store().join("rules.json");
    match scope {
        Scope::User => Some(user),
        Scope::Local => Some(super::scopes::folder(site).join("rules.json")),
        Scope::Project => {
            let path = site.project.root.join(PROJECT_FILE);
            let may_be_users = site.config.ends_with(".claude")
                && site.config.parent().and_then(Utf8Path::file_name) == site.project.root.file_name();
            (path != user && !(may_be_users && real(&path) == real(&user))).then_some(path)
        }
    }
}

pub fn load(site: &Site) -> Loaded {
    load_mentioning(site, &|_| true)
}

/// `load`, with every regex compiled and every example run: too slow for a tool call's hook.
pub fn load_and_verify(site: &Site) -> Loaded {
    let mut loaded = load(site);
    let mut seen = std::collections::HashSet::new();
    for scoped in &loaded.set.all {
        let mut causes = faults(&scoped.rule);
        causes.extend((!seen.insert((scoped.scope, &scoped.rule.id))).then(|| "two rules have this id".into()));
        let problems = causes.into_iter().map(|cause| Problem { id: scoped.rule.id.clone(), cause });
        loaded.faults.extend(problems.map(|problem| Fault::of_rule(site, scoped.scope, problem)));
    }
    loaded
}

/// The rules whose JSON `wanted` accepts.
pub fn load_mentioning(site: &Site, wanted: &dyn Fn(&str) -> bool) -> Loaded {
    let (mut loaded, mut found) = (Loaded::default(), Vec::new());
    for (scope, path) in Scope::ALL.into_iter().filter_map(|scope| Some((scope, path(site, scope)?))) {
        let mut read = |path: &Utf8Path| -> Result<Option<(RuleFile, String)>> {
            let Some(text) = files::read_text(path)? else { return Ok(None) };
            loaded.fingerprint = loaded.fingerprint.rotate_left(1) ^ hash(&text);
            Ok(Some((RuleFile::parse(&text, wanted).with_context(|| path.to_string())?, text)))
        };
        let mut file = match read(&path) {
            Ok(None) => continue,
            Ok(Some((file, text))) => {
                // Under the host's sandbox we can read but not write, and the next hook makes the copy.
                keep_good_copy(site, &path, &text).ok();
                file
            }
            Err(error) => {
                let copy = read(&good_copy(site, &path)).ok().flatten().map(|(file, _)| file);
                let effect =
                    if copy.is_some() { "Its last good copy stays in force" } else { "Its rules are not in force" };
                loaded.faults.push(Fault {
                    scope,
                    id: None,
                    message: format!("{error:#}. {effect} until it is mended"),
                });
                copy.unwrap_or_default()
            }
        };
        if scope != Scope::Local && !file.off.is_empty() {
            let message = format!("{path}: `off` is ignored here; use `habitual rule off ID` in the project");
            loaded.faults.push(Fault { scope, id: None, message });
        }
        loaded.faults.extend(file.problems.drain(..).map(|problem| Fault::of_rule(site, scope, problem)));
        found.push((scope, file));
    }
    Loaded { set: RuleSet::new(found), ..loaded }
}

/// The local rules of each other project, by its root.
pub fn local_elsewhere(site: &Site) -> Vec<(Utf8PathBuf, Vec<Rule>)> {
    let read = |other: &Site| RuleFile::parse(&files::read_text(&path(other, Scope::Local)?).ok()??, &|_| true).ok();
    super::projects::sites(site)
        .iter()
        .filter(|other| path(other, Scope::Local) != path(site, Scope::Local))
        .filter_map(|other| Some((other.project.main.clone(), read(other)?.rules)))
        .collect()
}

impl Fault {
    fn of_rule(site: &Site, scope: Scope, Problem { id, cause }: Problem) -> Self {
        let message =
            format!("rule {} in {}: {}", excerpt(&id, 64), path(site, scope).unwrap_or_default(), excerpt(&cause, 400));
        Self { scope, id: Some(id), message }
    }
}

fn good_copy(site: &Site, path: &Utf8Path) -> Utf8PathBuf {
    site.store().join(format!("last-good/{:016x}.json", hash(path.as_str())))
}

/// The copy carries the file's time of change, so one look tells whether it is current.
pub fn keep_good_copy(site: &Site, path: &Utf8Path, text: &str) -> Result<()> {
    let (copy, modified) = (good_copy(site, path), path.metadata()?.modified()?);
    if !copy
        .metadata()
        .is_ok_and(|found| found.len() == text.len() as u64 && found.modified().is_ok_and(|time| time == modified))
    {
        files::replace(&copy, text.as_bytes(), Access::Private)?;
        files::open_to_append(&copy)?.set_modified(modified)?;
    }
    Ok(())
}
