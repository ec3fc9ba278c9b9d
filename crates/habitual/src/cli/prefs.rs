//! `prefs`, which is also `/preferences`.

mod args;
mod backups;
mod catalogs;
mod projects;
mod protocol;
mod settings;
mod summary;
mod templates;
mod thresholds;
mod tuning;
mod typed;

use anyhow::Result;
pub use args::PrefsCommand;
use habitual_core::engine::change::Change;
use habitual_core::preferences::Preferences;
use habitual_core::preferences::edit::{Edit, UserEdit};
pub use protocol::reported;
pub use typed::typed;

use super::console::{Console, Output, Presence};
use crate::store::preferences;

/// A command's surroundings, with the preferences as they stand.
struct Prefs<'a> {
    console: &'a Console<'a>,
    current: &'a Preferences,
}

pub fn run(console: &Console, command: Option<PrefsCommand>) -> Result<Output> {
    // A reset may be of something that only the inbox knows yet.
    if matches!(command, Some(PrefsCommand::Reset(_))) && !console.options.dry_run {
        preferences::settle(console.site, preferences::Fold::All)?;
    }
    let loaded = preferences::load(console.site);
    let prefs = Prefs { console, current: &loaded.preferences };
    let command = command.unwrap_or(PrefsCommand::Show);
    // After a change, what was ignored before it may count.
    let warnings = if command.changes_something() { loaded.faults.clone() } else { loaded.warnings(console.site) };
    let mut output = match command {
        PrefsCommand::Show => Ok(prefs.summary()),
        PrefsCommand::Effective => Ok(prefs.effective()),
        PrefsCommand::Keys => Ok(settings::keys()),
        PrefsCommand::Get { key } => prefs.get(&key),
        PrefsCommand::Set { key, value, project, reason } => prefs.set(&key, Some(&value), project, reason),
        PrefsCommand::Unset { key, project } => prefs.set(&key, None, project, None),
        PrefsCommand::Feedback(feedback) => prefs.feedback(feedback),
        PrefsCommand::Decide(asked) => prefs.decide(asked),
        PrefsCommand::Why { item } => prefs.why(item.as_deref()),
        PrefsCommand::Learned => Ok(prefs.learned()),
        PrefsCommand::File { path, item, value } => prefs.file(path.as_deref(), item.zip(value)),
        PrefsCommand::Usage => Ok(prefs.usage()),
        PrefsCommand::Thresholds { command } => prefs.thresholds(command),
        PrefsCommand::Reset(what) => prefs.reset(what),
        PrefsCommand::Project { command } => prefs.project(command),
        PrefsCommand::Tune { command } => prefs.tune(command),
        PrefsCommand::Projects { command } => prefs.projects(command),
        PrefsCommand::Template { command } => prefs.template(command.unwrap_or(templates::TemplateCommand::List)),
        PrefsCommand::Catalog { command } => prefs.catalog(command.unwrap_or(catalogs::CatalogCommand::List)),
        PrefsCommand::Export(args) => super::share::export(console, args),
        PrefsCommand::Import(args) => super::share::import(console, args),
        PrefsCommand::Diff { file } => prefs.diff(&file),
        PrefsCommand::Backup { list: true } => Ok(prefs.backups()),
        PrefsCommand::Backup { .. } => prefs.change([Edit::BackUp]),
        PrefsCommand::Restore { which } => prefs.restore(&which),
        PrefsCommand::History { clear } => prefs.history(clear),
    }?;
    output.warnings.extend(warnings);
    Ok(output)
}

impl Prefs<'_> {
    fn change(&self, edits: impl IntoIterator<Item = Edit>) -> Result<Output> {
        self.console.change(&edits.into_iter().map(Change::Preferences).collect::<Vec<_>>())
    }

    fn change_user(&self, edits: impl IntoIterator<Item = UserEdit>) -> Result<Output> {
        self.change(edits.into_iter().map(Edit::User))
    }

    /// A command as the user would type it from where they are.
    fn hint(&self, words: &str) -> String {
        let program = if self.console.presence == Presence::Typed { "/preferences" } else { "habitual prefs" };
        format!("`{program} {words}`")
    }
}
