//! Loads the three rules files. When one is damaged, its last good copy stays in force.

use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::event::text::{excerpt, hash};
use habitual_core::rules::{Problem, Rule, RuleFile, RuleSet, Scope, faults};
use serde::Serialize;

use super::{files, last_good};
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
        let (file, fault) = last_good::read(site, &path, "rules", |text| {
            loaded.fingerprint = loaded.fingerprint.rotate_left(1) ^ hash(text);
            Ok(RuleFile::parse(text, wanted)?)
        });
        loaded.faults.extend(fault.map(|message| Fault { scope, id: None, message }));
        let Some(mut file) = file else { continue };
        if scope != Scope::Local && !file.off.is_empty() {
            let message = format!("{path}: `off` is ignored here; use `habitual rule off ID` in the project");
            loaded.faults.push(Fault { scope, id: None, message });
        }
        loaded.faults.extend(file.problems.drain(..).map(|problem| Fault::of_rule(site, scope, problem)));
        found.push((scope, file));
    }
    Loaded { set: RuleSet::new(found), ..loaded }
}

/// One file's rules, for a look at another project: what is wrong there is not reported here.
pub fn of_scope(site: &Site, scope: Scope) -> Option<Vec<Rule>> {
    Some(RuleFile::parse(&files::read_text(&path(site, scope)?).ok()??, &|_| true).ok()?.rules)
}

/// The local rules of each other project, by its root.
pub fn local_elsewhere(site: &Site) -> Vec<(Utf8PathBuf, Vec<Rule>)> {
    super::projects::sites(site)
        .iter()
        .filter(|other| path(other, Scope::Local) != path(site, Scope::Local))
        .filter_map(|other| Some((other.project.main.clone(), of_scope(other, Scope::Local)?)))
        .collect()
}

impl Fault {
    fn of_rule(site: &Site, scope: Scope, Problem { id, cause }: Problem) -> Self {
        let message =
            format!("rule {} in {}: {}", excerpt(&id, 64), path(site, scope).unwrap_or_default(), excerpt(&cause, 400));
        Self { scope, id: Some(id), message }
    }
}
