//! The preferences in force: defaults, then the user's file, then the project's.

use serde::Serialize;
use serde_json::{Value, json};

use super::thresholds::{SECTION, Threshold, Thresholds};
use super::tree::{self, Path};
use super::{Error, settings};

/// What a project can override. Its file comes with a repository, so it has no say over the user's switches, nor over
/// what they asked never to see again.
pub const OVERRIDABLE: [&str; 5] =
    ["profile", "confidenceThresholds", "learnedPreferences", "skillSpecificPreferences", "categoryPreferences"];
/// What only a project has. These stand at the top of its file.
pub const PROJECT_ONLY: [&str; 3] = ["projectContext", "disabledSkills", "enabledSkillsOnly"];

#[derive(Debug, Clone, Default)]
pub struct Preferences {
    /// The user's file, without the values that are not allowed.
    pub user: Value,
    /// What counts of the project's file, in the shape of the user's.
    pub project: Value,
    /// The project's file as it is.
    pub project_file: Value,
    /// What was left out of either, and why.
    pub ignored: Vec<(Source, Error)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Default,
    User,
    Project,
}

impl Preferences {
    /// `confirmed` is the project's `autoApply` as the user last set it themselves.
    pub fn new(mut user: Value, project_file: Value, confirmed: Option<f64>) -> Self {
        let mut project = Self::overrides(&project_file);
        let mut ignored: Vec<_> = settings::drop_invalid(&mut user).into_iter().map(|it| (Source::User, it)).collect();
        ignored.extend(settings::drop_invalid(&mut project).into_iter().map(|fault| (Source::Project, fault)));
        let own = Thresholds::of(&user);
        // A level that was written by hand, or by another tool, has no thresholds beside it.
        if Thresholds::of_level(&user).is_some() {
            Threshold::ALL.into_iter().for_each(|it| fill_in(&mut user, it, own[it]));
        }
        if let Some(level) = Thresholds::of_level(&project).filter(|_| project[SECTION].is_null()) {
            let may_follow =
                |it: &Threshold| !it.is_locked(&user) && (*it != Threshold::AutoApply || level[*it] > own[*it]);
            Threshold::ALL.into_iter().filter(may_follow).for_each(|it| fill_in(&mut project, it, level[it]));
        }
        for threshold in Threshold::ALL {
            let Some(value) = tree::get(&project, &threshold.path()).as_f64() else { continue };
            let name = threshold.name();
            let why = match () {
                _ if value == own[threshold] => continue,
                _ if threshold.is_locked(&user) => format!("{name} {value} does not count, since you locked yours"),
                _ if threshold == Threshold::AutoApply && value < own[threshold] && confirmed != Some(value) => {
                    format!("{name} {value} is below yours; `prefs set {name} {value} --project` accepts it")
                }
                _ => continue,
            };
            tree::remove(&mut project, &threshold.path());
            ignored.push((Source::Project, Error::Invalid(why)));
        }
        Self { user, project, project_file, ignored }
    }

    /// As they are in a project that overrides nothing.
    pub fn of_user(user: &Value) -> Self {
        Self { user: user.clone(), ..Self::default() }
    }

    /// What a project's file sets, in the shape of the user's.
    pub fn overrides(project_file: &Value) -> Value {
        let overridden = OVERRIDABLE.iter().map(|key| (key.to_string(), &project_file["overrides"][key]));
        let own = PROJECT_ONLY.iter().map(|key| (key.to_string(), &project_file[key]));
        tree::bare(&overridden.chain(own).map(|(key, value)| (key, value.clone())).collect())
    }

    /// Where `path` stands in a project's file, if a project can set it.
    pub fn project_path(path: &[String]) -> Option<Path> {
        match path.first()?.as_str() {
            section if OVERRIDABLE.contains(&section) => Some([&["overrides".into()], path].concat()),
            section => PROJECT_ONLY.contains(&section).then(|| path.into()),
        }
    }

    /// Why a project's file sets `path`: the reason for that key, or else the one for its section.
    pub fn reason<'a>(project_file: &'a Value, path: &[String]) -> Option<&'a str> {
        let (name, parent) = Self::project_path(path).and_then(|mut path| Some((path.pop()?, path)))?;
        let section = tree::get(project_file, &parent);
        section[format!("_{name}Reason")].as_str().or(section["_reason"].as_str())
    }

    /// The value in force. For a section, all of it.
    pub fn get(&self, path: &[impl AsRef<str>]) -> Value {
        let (user, project) = (tree::get(&self.user, path), tree::get(&self.project, path));
        if let Some(value) = [project, user].into_iter().find(|value| !value.is_null()).filter(|it| !it.is_object()) {
            return value.clone();
        }
        let prefix: String = path.iter().map(|key| format!("{}.", key.as_ref())).collect();
        let mut value = if user.is_null() && project.is_null() { settings::default(path) } else { json!({}) };
        for setting in settings::all().filter(|setting| !setting.key.contains('*')) {
            if let Some(rest) = setting.key.strip_prefix(&prefix).filter(|_| !setting.default().is_null()) {
                tree::put(&mut value, &tree::path(rest), setting.default());
            }
        }
        tree::merge(&mut value, user);
        tree::merge(&mut value, project);
        value
    }

    pub fn source(&self, path: &[impl AsRef<str>]) -> Source {
        match () {
            _ if !tree::get(&self.project, path).is_null() => Source::Project,
            _ if !tree::get(&self.user, path).is_null() => Source::User,
            _ => Source::Default,
        }
    }

    /// Every setting in force that shapes suggestions, without the rates that were learned.
    pub fn settings(&self) -> Vec<(Path, Value, Source)> {
        let sections = OVERRIDABLE.iter().chain(PROJECT_ONLY.iter().filter(|key| !self.project[key].is_null()));
        let whole = sections.map(|section| (section.to_string(), self.get(&[section]))).collect();
        let row = |(path, value): (Path, &Value)| (path.clone(), value.clone(), self.source(&path));
        tree::leaves(&whole).into_iter().filter(|(path, _)| !super::learn::is_statistic(path)).map(row).collect()
    }

    pub fn thresholds(&self) -> Thresholds {
        let mut both = json!({SECTION: self.user[SECTION]});
        tree::merge(&mut both, &json!({SECTION: self.project[SECTION]}));
        Thresholds::of(&both)
    }

    pub fn proactivity(&self) -> Value {
        let path = ["profile", "proactivityLevel"];
        let given =
            [&self.project, &self.user].into_iter().map(|file| tree::get(file, &path)).find(|it| it.is_string());
        given.cloned().unwrap_or("medium".into())
    }
}

fn fill_in(file: &mut Value, threshold: Threshold, value: f64) {
    if tree::get(file, &threshold.path()).is_null() {
        tree::put(file, &threshold.path(), json!(value as u8));
    }
}

impl std::fmt::Display for Source {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(["default", "user", "project"][*self as usize])
    }
}
