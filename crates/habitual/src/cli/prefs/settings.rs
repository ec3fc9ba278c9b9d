//! Reading and changing settings: the user's, a project's, and a file's.

use anyhow::{Result, ensure};
use habitual_core::engine::change::Change;
use habitual_core::event::text::{excerpt, joined};
use habitual_core::preferences::edit::{Edit, UserEdit};
use habitual_core::preferences::record::Slug;
use habitual_core::preferences::reset::Reset;
use habitual_core::preferences::tree::{self, Path, show};
use habitual_core::preferences::{Preferences, Source, files, learn, settings};
use serde_json::{Value, json};

use super::Prefs;
use super::args::{ProjectCommand, ResetArgs};
use super::protocol::file_name;
use crate::cli::console::Output;
use crate::cli::layout::{section, table};
use crate::store::preferences::{self, PROJECT_FILE};

pub fn keys() -> Output {
    let rows = settings::all().map(|setting| [setting.key.into(), show(&setting.default()), setting.allowed()]);
    let json = settings::all().map(|it| json!({"key": it.key, "default": it.default(), "allowed": it.allowed()}));
    let text = table([["Key", "Default", "Allowed"].map(String::from)].into_iter().chain(rows));
    let open =
        "Any learnedPreferences.CATEGORY.ITEM, skillSpecificPreferences.SKILL.NAME or projectContext.GROUP.NAME too.";
    Output::new(format!("{text}\n{open}"), json.collect::<Vec<_>>())
}

impl Prefs<'_> {
    pub fn resolve(&self, key: &str) -> Path {
        let in_project = settings::resolve(key, &self.current.project);
        if self.current.source(&in_project) == Source::Project {
            in_project
        } else {
            settings::resolve(key, &self.current.user)
        }
    }

    pub fn get(&self, key: &str) -> Result<Output> {
        let path = self.resolve(key);
        let value = self.current.get(&path);
        let may_be_unset = settings::find(&path).is_some() || settings::is_open(&path);
        if value.is_null() && !may_be_unset {
            return Err(settings::unknown(key).into());
        }
        let rows = tree::leaves(&value).into_iter().map(|(path, value)| [path.join("."), show(value)]);
        Ok(Output::new(if value.is_object() { table(rows) } else { show(&value) }, value))
    }

    /// With no value, the default or the user's own comes back.
    pub fn set(&self, key: &str, typed: Option<&str>, in_project: bool, reason: Option<String>) -> Result<Output> {
        let mut path = self.resolve(key);
        if path.len() == 3 && path[0] == learn::SECTION && tree::get(&self.current.user, &path).is_object() {
            path.push("preference".into());
        }
        let (in_force, own) =
            (self.current.get(&path), if in_project { &self.current.project } else { &self.current.user });
        let value = match typed {
            Some(typed) => settings::parse(&path, typed, &in_force)?,
            None if in_force.is_object() => return Err(settings::unknown(key).into()),
            None if in_force.is_null() && settings::find(&path).is_none() => return Err(settings::unknown(key).into()),
            None => Value::Null,
        };
        let (key, flag) = (path.join("."), if in_project { " --project" } else { "" });
        let revert = match tree::get(own, &path) {
            Value::Null if in_project || settings::default(&path).is_null() => format!("unset {}{flag}", quoted(&key)),
            Value::Null => format!("set {} {}", quoted(&key), typable(&settings::default(&path))),
            before => format!("set {} {}{flag}", quoted(&key), typable(before)),
        };
        let is_overridden = !in_project && self.current.source(&path) == Source::Project;
        let mut output = self.change([match in_project {
            true => Edit::Override { root: self.console.site.project.main.clone(), path, value, reason },
            false => Edit::User(UserEdit::Set { path, value, reason }),
        }])?;
        if output.json["applied"] == true {
            output.text += &format!(" To revert later: {}", self.hint(&revert));
            output.json["revert"] = format!("habitual prefs {revert}").into();
        }
        output.warnings.extend(is_overridden.then(|| format!("this project overrides {key} with {}", show(&in_force))));
        Ok(output)
    }

    pub fn effective(&self) -> Output {
        let settings = self.current.settings();
        let rows = settings
            .iter()
            .map(|(path, value, source)| [excerpt(&path.join("."), 80), source.to_string(), show(value)]);
        let json = settings
            .iter()
            .map(|(path, value, source)| json!({"key": path.join("."), "value": value, "source": source}));
        Output::new(
            table([["Setting", "Source", "Value"].map(String::from)].into_iter().chain(rows)),
            json.collect::<Vec<_>>(),
        )
    }

    pub fn project(&self, command: Option<ProjectCommand>) -> Result<Output> {
        match command {
            Some(ProjectCommand::Init) => return self.change([Edit::CreateProjectFile]),
            Some(ProjectCommand::Delete) => {
                return self.console.change_once_seen(&[Change::Preferences(Edit::DeleteProjectFile)]);
            }
            None => {}
        }
        let inherited = Preferences::of_user(&self.current.user);
        let (context, overrides): (Vec<_>, Vec<_>) = tree::leaves(&self.current.project)
            .into_iter()
            .filter(|(_, value)| !value.as_array().is_some_and(Vec::is_empty))
            .partition(|(path, _)| path[0] == "projectContext");
        let reason = |path: &Path| Preferences::reason(&self.current.project_file, path);
        let rows = overrides.iter().map(|(path, value)| {
            let (name, reason) = (excerpt(&path.join("."), 80), excerpt(reason(path).unwrap_or_default(), 100));
            [name, show(&inherited.get(path)), show(value), reason]
        });
        let heading = (!overrides.is_empty()).then(|| ["Setting", "Yours", "Project", "Reason"].map(String::from));
        let body = section(&format!("Overrides in {PROJECT_FILE}"), table(heading.into_iter().chain(rows)))
            + &section(
                "Context",
                table(context.iter().map(|(path, value)| [excerpt(&path[1..].join("."), 80), show(value)])),
            );
        let opening = if overrides.is_empty() { "This project overrides nothing.\n" } else { "" };
        let overrides = overrides.iter().map(|(path, value)| {
            json!({"key": path.join("."), "user": inherited.get(path), "project": value, "reason": reason(path)})
        });
        let (path, context) = (preferences::project_path(self.console.site), &self.current.project["projectContext"]);
        Ok(Output::new(
            format!("{opening}{body}{} overrides a setting; the rest are yours.", self.hint("set KEY VALUE --project")),
            json!({"file": path, "exists": path.exists(), "overrides": overrides.collect::<Vec<_>>(), "context": context}),
        ))
    }

    pub fn file(&self, path: Option<&str>, stated: Option<(Slug, String)>) -> Result<Output> {
        let (user, name) = (&self.current.user, path.map(|path| self.pattern(path)).transpose()?);
        if let Some((pattern, (item, value))) = name.clone().zip(stated) {
            let value = settings::parse(&[learn::SECTION, "file", &item].map(String::from), &value, &Value::Null)?;
            return self.change_user([UserEdit::ForFile { pattern, item: item.to_string(), value }]);
        }
        let found = name.as_deref().map_or_else(|| files::all(user).collect(), |name| files::of(user, name, |_| true));
        let rows = found.iter().map(|it| {
            let stated = (!it.preference.is_null()).then(|| show(it.preference));
            let known = joined(stated.into_iter().chain((it.rate.samples > 0).then(|| it.rate.to_string())), ", ");
            [excerpt(it.item, 48), known, format!("from {}", excerpt(it.pattern, 80))]
        });
        let text = if found.is_empty() {
            format!("No preferences for {}.", name.as_deref().unwrap_or("any file"))
        } else {
            table(rows)
        };
        let off = (!settings::is_on(user, files::SWITCH))
            .then(|| format!("{} is off, so none of these count", files::SWITCH));
        Ok(Output { warnings: off.into_iter().collect(), ..Output::new(text, found) })
    }

    pub fn reset(&self, ResetArgs { names, file, history, .. }: ResetArgs) -> Result<Output> {
        let reset = match (&names[..], file) {
            ([name], _) => Reset::Name(name.clone()),
            ([category, item], _) => Reset::Item { category: category.clone(), item: item.clone() },
            (_, Some(pattern)) => Reset::File(self.pattern(&pattern)?),
            _ if history => Reset::History,
            _ => return self.console.change_once_seen(&[Change::Preferences(Edit::DeleteUserFile)]),
        };
        self.change_user([UserEdit::Reset(reset)])
    }

    /// A glob, a folder or a known pattern as it is, and a file by its name in the project.
    fn pattern(&self, given: &str) -> Result<String> {
        let is_known = !self.current.user[files::SECTION][given].is_null();
        let is_pattern = is_known || given.contains(['*', '?', '{']) || given.ends_with('/');
        let site = self.console.site;
        let name = if is_pattern { Some(given.into()) } else { file_name(site, &site.cwd, given) };
        ensure!(
            name.as_ref().is_some_and(|name| name.len() <= 200),
            "{} is not a file of this project",
            excerpt(given, 80)
        );
        Ok(files::key(&name.unwrap_or_default()))
    }
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into()
}

fn typable(value: &Value) -> String {
    quoted(&tree::plain(value))
}
