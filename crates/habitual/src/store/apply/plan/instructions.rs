//! Plans changes to instruction files: the user's own lines, and our block.

use anyhow::{Context, Result, bail, ensure};
use camino::Utf8Path;
use habitual_core::engine::block;
use habitual_core::engine::instructions::{rewrite, statements};
use habitual_core::event::text::{counted, excerpt};
use habitual_core::rules::Scope;

use super::Planner;
use crate::store::{files, settings, sync};

impl Planner<'_> {
    pub(super) fn reword(&mut self, path: &Utf8Path, statement: &str, wording: Option<&str>) -> Result<String> {
        let name = self.site.shorten(path);
        let file = self.file(path, files::read_exactly)?;
        let text = file.after.as_deref().unwrap_or_default();
        let managed = block::find(text).ok().flatten().unwrap_or_default();
        let is_it = |found: &habitual_core::engine::instructions::Statement| {
            found.text == statement && !managed.contains(&found.range.start)
        };
        // Of two identical lines it is the later one that is redundant.
        let Some(found) = statements(text).into_iter().rfind(is_it) else {
            bail!("{name} no longer says \"{}\"", excerpt(statement, 80))
        };
        file.after = Some(rewrite(text, &found, wording));
        self.plan.is_destructive = true;
        Ok(match wording {
            Some(wording) => format!("Reword a line of {name}: {}", excerpt(wording, 200)),
            None => format!("Remove a line of {name}: {}", excerpt(statement, 200)),
        })
    }

    pub(super) fn cut(&mut self, path: &Utf8Path, passage: &str) -> Result<String> {
        let name = self.site.shorten(path);
        let text = self.file(path, files::read_exactly)?.after.get_or_insert_default();
        ensure!(text.matches(passage).count() == 1, "{name} no longer holds those lines exactly once");
        *text = text.replace(passage, "");
        self.plan.is_destructive = true;
        Ok(format!("Take {} out of {name}", counted(passage.lines().count(), "line")))
    }

    pub(super) fn sync(&mut self, overwrite: bool) -> Result<()> {
        self.plan.is_destructive |= overwrite;
        for scope in [Scope::User, Scope::Project] {
            let targets = sync::targets(self.site, scope);
            if targets.is_empty() && !self.rules(scope)?.is_empty() {
                self.plan.warnings.push(
                    "Project rules were not written: a new CLAUDE.md would hide an AGENTS.md in another folder".into(),
                );
            }
            for path in targets {
                if self.write_block(&path, scope, true, overwrite)? {
                    self.plan.summary.push(format!("Write the {scope} rules to {}", self.site.shorten(&path)));
                }
            }
        }
        Ok(())
    }

    /// Returns whether that changes the file.
    pub(super) fn write_block(
        &mut self,
        path: &Utf8Path,
        scope: Scope,
        is_asked_for: bool,
        overwrite: bool,
    ) -> Result<bool> {
        let has_block = files::read_text(path).ok().flatten().is_some_and(|text| block::find(&text) != Ok(None));
        if !has_block && (!is_asked_for || self.rules(scope)?.is_empty() && self.facts(scope)?.is_empty()) {
            return Ok(false);
        }
        let (rules, is_known) = (self.rules(scope)?, self.plan.files.iter().any(|edit| edit.path == path));
        let facts = self.facts(scope)?;
        let file = self.file(path, files::read_exactly)?;
        let text = file.after.clone().unwrap_or_default();
        let lines = sync::lines(&rules, &text);
        let updated = if has_block || !lines.is_empty() || !facts.is_empty() {
            block::update(&text, &lines, &facts, overwrite).with_context(|| path.to_string())?
        } else {
            text.clone()
        };
        if updated != text {
            ensure!(!path.metadata().is_ok_and(|found| found.permissions().readonly()), "{path} is read-only");
            (file.after, file.is_derived) = (Some(updated.clone()), !is_asked_for && !is_known);
        }
        Ok(updated != text)
    }

    /// The facts of the user's block as they will be.
    fn facts(&self, scope: Scope) -> Result<Vec<String>> {
        let planned = self
            .plan
            .files
            .iter()
            .find(|edit| edit.path == settings::path(self.site))
            .and_then(|edit| edit.after.as_deref());
        Ok(match planned {
            _ if scope != Scope::User => Vec::new(),
            Some(text) => serde_json::from_str::<settings::Settings>(text)?.synced_facts,
            None => settings::Settings::load(self.site)?.synced_facts,
        })
    }
}
