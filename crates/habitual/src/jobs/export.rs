//! Gathers what an export carries.

use anyhow::{Result, bail};
use habitual_core::engine::bundle::scrub::{self, Identity};
use habitual_core::engine::bundle::{Habits as Carried, OWN_SECTIONS};
use habitual_core::engine::ledger::Entry;
use habitual_core::event::keep_latest;
use habitual_core::preferences::envelope::{self, Kind};
use habitual_core::preferences::{Preferences, edit, learn, parameters, settings, tree};
use habitual_core::rules::{RuleSet, Scope};
use serde_json::{Value, json};

use crate::site::Site;
use crate::store::habits::Habits;
use crate::store::ledger::Ledger;
use crate::store::settings::Settings;
use crate::store::{preferences, projects, rules};
use crate::{env, git};

/// Besides the rules.
const FOR_TEMPLATES: [&str; 4] = ["profile", "confidenceThresholds", "skillSpecificPreferences", "categoryPreferences"];
const SWITCHES: [(&str, &str); 3] = [
    ("analytics", "includeAnalytics"),
    ("learningHistory", "includeLearningHistory"),
    ("crossProjectLearning", "includeProjectPatterns"),
];
const MAX_RECOVERIES: usize = 50;

/// The contents, and what was left out of them.
pub fn contents(site: &Site, kind: Kind) -> Result<(Value, Vec<String>)> {
    let (loaded, own) = (preferences::load(site), Settings::load(site)?);
    let (user, mut notes) = (&loaded.preferences.user, loaded.faults);
    let mut contents = envelope::portable(user);
    let left_out = SWITCHES
        .iter()
        .filter(|(_, key)| kind != Kind::Partial && !settings::is_on(user, &format!("importExport.defaults.{key}")));
    left_out
        .map(|(section, _)| section)
        .chain(&OWN_SECTIONS)
        .for_each(|section| drop(tree::remove(&mut contents, &[section])));
    scrub::secrets(&mut contents);
    tree::merge(&mut contents, &share(site, &own, &Scope::ALL, &mut notes)?);

    let mut words =
        json!({"aboutMe": own.about_me, "howToRespond": own.how_to_respond, "habitSourcesOff": own.habit_sources_off});
    scrub::secrets(&mut words);
    tree::merge(&mut contents, &json!({"habits": without_empty_lists(words)}));
    match kind {
        Kind::Partial => {}
        Kind::Full => {
            // From the home folder, which has another name on another machine.
            contents["projectPath"] = env::abbreviate_home(&site.project.main).into();
            for other in projects::sites(site).iter().skip(1) {
                let mut share = share(other, &own, &[Scope::Local], &mut notes)?;
                if share != json!({}) {
                    share["path"] = env::abbreviate_home(&other.project.main).into();
                    tree::list(&mut contents, &["projects"]).push(share);
                }
            }
        }
        Kind::Anonymized => {
            keep_only(&mut contents, &scrub::IMPERSONAL);
            let removed = identity(site)?.remove_from(&mut contents);
            notes.extend(
                (removed > 0)
                    .then(|| format!("left out for holding a name, a path or words that you typed: {removed}")),
            );
        }
        Kind::Template => make_template(&mut contents, user),
    }
    Ok((contents, notes))
}

fn make_template(contents: &mut Value, user: &Value) {
    let mut rules = tree::items(&contents["rules"]).to_vec();
    rules.retain(|rule| !tree::items(&contents["rulesOff"]).contains(&rule["id"]));
    rules.iter_mut().for_each(|rule| drop(tree::remove(rule, &["scope"])));
    keep_only(contents, &FOR_TEMPLATES);
    // Whoever applies it gets the values that hold here, set or not.
    let own = Preferences::of_user(user);
    contents["confidenceThresholds"] = own.get(&["confidenceThresholds"]);
    for (path, value) in tree::leaves(user) {
        if path[0] == learn::SECTION && edit::was_stated(user, &path) {
            tree::put(contents, &path[..3], value.clone());
        }
    }
    scrub::secrets(contents);
    parameters::escape(contents);
    tree::merge(contents, &without_empty_lists(json!({"rules": rules})));
}

fn keep_only(contents: &mut Value, sections: &[&str]) {
    contents.as_object_mut().into_iter().for_each(|all| all.retain(|key, _| sections.contains(&key.as_str())));
}

/// A project's rules of these scopes, and its habits.
fn share(site: &Site, settings: &Settings, scopes: &[Scope], notes: &mut Vec<String>) -> Result<Value> {
    let rules::Loaded { set: RuleSet { all, .. }, faults, .. } = rules::load(site);
    if let Some(fault) = faults.iter().find(|fault| scopes.contains(&fault.scope) && fault.id.is_some()) {
        bail!("{}. Mend it first, or it would be exported in part", fault.message);
    }
    notes.extend(faults.into_iter().filter(|fault| scopes.contains(&fault.scope)).map(|fault| fault.message));
    let off: Vec<_> = all.iter().filter(|scoped| scoped.off).map(|scoped| &scoped.rule.id).collect();
    let mut listed = Vec::new();
    for scoped in all.iter().filter(|scoped| scopes.contains(&scoped.scope)) {
        match scrub::rule(scoped.rule.clone()).map(|rule| json!(rule)) {
            Some(mut rule) => {
                rule["scope"] = json!(scoped.scope);
                listed.push(rule);
            }
            None => notes.push(format!("the rule {} is left out, since a check of it holds a secret", scoped.rule.id)),
        }
    }
    let habits = Habits::of(site, settings);
    let digests = habits.digests()?.conversations.into_iter().map(|(key, known)| (key, known.digest));
    let mut recoveries = habits.recoveries().read()?.records;
    recoveries.retain(|recovery| habits.still_counts(recovery));
    keep_latest(&mut recoveries, MAX_RECOVERIES);
    let conversations = digests.filter(|(_, digest)| digest.steps > 0 && digest.last > habits.since).collect();
    let mut carried = without_empty_lists(json!(Carried { conversations, recoveries }));
    scrub::secrets(&mut carried);
    Ok(without_empty_lists(json!({"rules": listed, "rulesOff": off, "habits": carried})))
}

fn without_empty_lists(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|members| members.retain(|_, it| *it != json!([]) && *it != json!({})));
    object
}

fn identity(site: &Site) -> Result<Identity> {
    let author = git::run(&site.project.root, &["config", "user.name"], "").unwrap_or_default();
    let account = env::home().and_then(|home| home.file_name().map(String::from)).unwrap_or_default();
    let mut names: Vec<_> = author.split_whitespace().chain(account.split_whitespace()).map(String::from).collect();
    let mut prompts = Vec::new();
    for site in projects::sites(site) {
        names.push(site.project.name().into());
        let entries = Ledger::of(&site).entries()?;
        prompts.extend(entries.iter().filter_map(Entry::saying).filter(|it| it.is_typed()).map(|it| it.text.clone()));
    }
    Ok(Identity { names, prompts })
}
