//! What the model is told: preferences that the user set or clearly showed, and never a default.

use serde_json::Value;

use super::files::FilePreference;
use super::learn::{self, ENOUGH, NEVER, Rate, SKIPS};
use super::record::{OWN_NAME, Slug};
use super::tree::{self, items, show};
use super::{Preferences, Source, edit, settings};
use crate::event::text::{excerpt, joined};

/// Names in one sentence.
const MAX_NAMES: usize = 12;

/// Most important first.
pub fn for_brief(preferences: &Preferences) -> Vec<String> {
    let (user, mut own, mut of_project) = (&preferences.user, Vec::new(), Vec::new());
    for (path, value, source) in preferences.settings() {
        let is_chosen = edit::was_stated(user, &path) || (source == Source::Project && path[0] == learn::SECTION);
        // Other tools fill in every skill's settings, and a skill asks for its own.
        let is_for_skill = path[0] == "skillSpecificPreferences" && source == Source::User;
        let is_default =
            tree::is_same(&value, &settings::default(&path)) || value.as_array().is_some_and(Vec::is_empty);
        if source == Source::Default || !(is_chosen || !(is_default || is_for_skill)) {
            continue;
        }
        match source {
            Source::Project => {
                of_project.extend(sentence(&path, &value).map(|it| format!("This repository's preferences: {it}")))
            }
            _ => own.extend(sentence(&path, &value)),
        }
    }
    let skipped = items(tree::get(user, &SKIPS)).iter().filter(|skip| learn::is_permanent(skip));
    let banned: Vec<_> = items(tree::get(user, &NEVER)).iter().chain(skipped).map(learn::name_of).rev().collect();
    let rates = learn::rates(user);
    let shown = |verdict| {
        let clear =
            rates.iter().filter(move |(category, _, rate)| *category != OWN_NAME && welcome(rate) == Some(verdict));
        clear.map(|(_, item, _)| *item).filter(|item| !banned.contains(item)).collect::<Vec<_>>()
    };
    own.extend(naming("Never suggest these topics unasked", &banned));
    own.extend(naming("The user usually turns down suggestions on these topics", &shown(false)));
    own.extend(naming("The user usually accepts suggestions on these topics", &shown(true)));
    own.extend(of_project);
    own
}

/// A line for the model, if the preference was stated or is clear.
pub fn for_file(FilePreference { item, preference, rate, .. }: &FilePreference) -> Option<String> {
    let item = item.parse::<Slug>().ok()?;
    match (preference, welcome(rate)) {
        (Value::Null, Some(true)) => Some(format!("`{item}` suggestions are usually accepted")),
        (_, Some(false)) => Some(format!("`{item}` suggestions are usually turned down")),
        (Value::Null, None) => None,
        (stated, _) => Some(format!("{item}: {}", show(stated))),
    }
}

/// Whether suggestions are clearly welcome, or clearly not.
pub fn welcome(Rate { rate, samples }: &Rate) -> Option<bool> {
    (*samples >= ENOUGH && !(0.4..0.75).contains(rate)).then_some(*rate >= 0.75)
}

fn naming(opening: &str, names: &[&str]) -> Option<String> {
    let names = names.iter().filter_map(|name| name.parse::<Slug>().ok()).take(MAX_NAMES);
    let list = joined(names.map(|name| format!("`{name}`")), ", ");
    (!list.is_empty()).then(|| format!("{opening}: {list}."))
}

fn sentence(path: &[String], value: &Value) -> Option<String> {
    let (wording, shown) = (settings::find(path).map_or("", |setting| setting.sentence), show(value));
    let named = joined(path[1..].iter().filter(|part| *part != "preference").map(|part| excerpt(part, 48)), " ");
    let worded = match wording {
        "" if path[0] == super::thresholds::SECTION => return None,
        "" => return Some(format!("{named}: {shown}")),
        _ if wording.contains("{}") => wording.replace("{}", &shown),
        _ => wording.split('|').find_map(|choice| choice.strip_prefix(&shown)?.strip_prefix('='))?.into(),
    };
    let is_for_one = settings::find(path).is_some_and(|setting| setting.key.contains('*'));
    Some(if is_for_one { format!("{}: {worded}", excerpt(&path[1], 48)) } else { worded })
}
