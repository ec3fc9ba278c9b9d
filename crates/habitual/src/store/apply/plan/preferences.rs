//! Plans changes to the preference files.

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use habitual_core::event::text::excerpt;
use habitual_core::preferences::edit::{self, Edit, UserEdit};
use habitual_core::preferences::thresholds::Threshold;
use habitual_core::preferences::{Preferences, text, tree};
use habitual_core::rules::{Rule, Scope};
use serde_json::{Value, json};

use super::{Planner, ensure_sound};
use crate::env;
use crate::site::Site;
use crate::store::preferences::{self, registry};
use crate::store::{files, sync};

impl Planner<'_> {
    pub(super) fn preferences(&mut self, edit: &Edit) -> Result<()> {
        let (site, now) = (self.site, self.site.now);
        let lines = match edit {
            Edit::User(edit) => {
                self.plan.is_destructive |= matches!(edit, UserEdit::Reset(_));
                self.edit_tree(&preferences::user_path(site), |user| Ok(edit.apply(user, now)?))?
            }
            Edit::Override { root, path, value, reason } => {
                self.set_override(&registry::site_of(site, root), path, value, reason.as_deref())?
            }
            Edit::CreateProjectFile => {
                self.edit_project_file(site, |_| Ok(()))?;
                vec![format!("Create {}, for the team to share. It overrides nothing yet", preferences::PROJECT_FILE)]
            }
            Edit::DeleteProjectFile => {
                self.delete(&preferences::project_path(site), "every override of this project")?
            }
            Edit::DeleteUserFile => self.delete(
                &preferences::user_path(site),
                "settings, learned rates, skips, what is never shown, and usage. Rules stay",
            )?,
            Edit::Export { path, file } => self.export(path, file)?,
            Edit::BackUp => self.snapshot("you asked").map(|()| vec!["Back up your preferences and rules".into()])?,
            Edit::Restore(path) => self.restore(path)?,
            Edit::Register(registration) => {
                let home = env::home().unwrap_or_default();
                vec![self.edit_tree(&registry::path(site), |tree| Ok(registration.apply(tree, &home, now)))?]
            }
        };
        self.plan.summary.extend(lines);
        Ok(())
    }

    /// Adds a local rule to another project.
    pub(super) fn keep_elsewhere(&mut self, root: &Utf8Path, rule: &Rule) -> Result<String> {
        ensure_sound(rule)?;
        let other = registry::site_of(self.site, root);
        self.edit_rules_in(&other, Scope::Local, |document| document.put(rule))?;
        self.plan.is_destructive = true;
        Ok(format!("Keep {}, for you in {}: {}", rule.id, other.project.name(), excerpt(&rule.text, 200)))
    }

    fn set_override(&mut self, at: &Site, path: &[String], value: &Value, reason: Option<&str>) -> Result<Vec<String>> {
        let site = self.site;
        let user =
            self.user.get_or_insert_with(|| preferences::read(site, &preferences::user_path(site)).0.into()).clone();
        let auto_apply = |file: &Value| tree::get(&Preferences::overrides(file), &Threshold::AutoApply.path()).clone();
        let (lines, before, after) = self.edit_project_file(at, |file| {
            let before = auto_apply(file);
            Ok((edit::set_override(file, &user, path, value, reason)?, before, auto_apply(file)))
        })?;
        if after.is_number() && (before != after || Threshold::at(path) == Some(Threshold::AutoApply)) {
            let confirmed = json!({"version": files::VERSION, "autoApply": after});
            self.file(&preferences::confirmed_path(at), files::read_text)?.after = Some(format!("{confirmed}\n"));
        }
        let is_here = at.project.main == self.site.project.main;
        self.plan.is_destructive |= !is_here;
        let place = if is_here { "this project" } else { at.project.name() };
        Ok(lines.into_iter().map(|line| format!("{line}, in {place}")).collect())
    }

    fn edit_project_file<R>(&mut self, at: &Site, edit: impl FnOnce(&mut Value) -> Result<R>) -> Result<R> {
        let path = preferences::project_path(at);
        ensure!(at.project.root.is_dir(), "{} does not exist", at.project.root);
        sync::ensure_inside_project(at, &path)?;
        self.edit_tree(&path, |file| {
            if *file == text::empty() {
                *file = edit::project_file(at.project.name());
            }
            edit(file)
        })
    }

    pub(super) fn edit_tree<R>(&mut self, path: &Utf8Path, edit: impl FnOnce(&mut Value) -> Result<R>) -> Result<R> {
        let file = self.file(path, files::read_text)?;
        let before = text::parse_stored(file.after.as_deref());
        let before = before.with_context(|| format!("{path} is left as it is until you mend it"))?;
        let mut after = before.clone();
        let result = edit(&mut after)?;
        if after != before {
            file.after = Some(text::rewrite(file.after.as_deref(), &before, &after)?);
        }
        Ok(result)
    }

    fn delete(&mut self, path: &Utf8Path, contents: &str) -> Result<Vec<String>> {
        self.file(path, files::read_text)?.after = None;
        (self.plan.is_destructive, self.plan.is_itemised) = (true, true);
        Ok(vec![format!("Delete {}, after a backup: {contents}", self.site.shorten(path))])
    }
}
