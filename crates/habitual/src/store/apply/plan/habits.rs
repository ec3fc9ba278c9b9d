//! Plans the changes that belong to habits.

use anyhow::{Context, Result, ensure};
use habitual_core::engine::ledger::{Fate, Source};
use habitual_core::rules::{RuleDocument, Scope};
use serde_json::json;

use super::Planner;
use crate::store::settings::Settings;
use crate::store::{files, scopes};

impl Planner<'_> {
    pub(super) fn reset_habits(&mut self) -> Result<String> {
        let mut resets = Settings::load(self.site)?.habits_reset;
        resets.insert(self.site.project.main.clone(), self.site.now);
        self.set("habitsReset", &json!(resets))?;
        self.settle(|candidate| candidate.source == Source::Habit, Fate::Cleared, None)?;
        self.plan.is_destructive = true;
        Ok(format!("Forget the habits learned in {}. Rules stay", self.site.project.name()))
    }

    /// The project's own local rules come along, and are there again if it leaves.
    pub(super) fn share_scope(&mut self, name: Option<&str>) -> Result<String> {
        self.plan.is_destructive = true;
        let own = self.rules(Scope::Local)?;
        self.file(&scopes::link_path(self.site), files::read_text)?.after =
            name.map(|name| format!("{}\n", json!({"version": files::VERSION, "scope": name})));
        let Some(name) = name else {
            return Ok("Leave the shared scope; this project's own local rules apply again".into());
        };

        let path = scopes::shared_folder(self.site, name).join("rules.json");
        let file = self.file(&path, files::read_text)?;
        let mut shared = RuleDocument::parse(file.after.as_deref()).with_context(|| path.to_string())?;
        for rule in &own {
            ensure!(
                shared.get(&rule.id).is_none_or(|known| *known == json!(rule)),
                "the scope has another rule `{}`; rename this project's first",
                rule.id
            );
            shared.put(rule);
        }
        file.after = Some(shared.to_text());
        Ok(format!("Share local rules with the other projects in the scope \"{name}\""))
    }
}
