//! Plans exports, backups, and going back to one.

use anyhow::{Result, ensure};
use camino::Utf8Path;
use habitual_core::event::text::{counted, joined};
use habitual_core::preferences::edit::EXPORTS;
use habitual_core::preferences::{envelope, merge, text, tree};
use habitual_core::rules::{RuleFile, Scope};
use serde_json::{Value, json};

use super::Planner;
use crate::store::files;
use crate::store::preferences::user_path;
use crate::store::snapshots::{self, Snapshot};

impl Planner<'_> {
    pub(super) fn export(&mut self, path: &Utf8Path, sealed: &Value) -> Result<Vec<String>> {
        let (site, written) = (self.site, format!("{sealed:#}\n"));
        ensure!(path != user_path(site), "{path} is your preference file itself");
        let kilobytes = written.len().div_ceil(1024);
        let present = self.file(path, files::read_text)?.after.replace(written);
        // A template is edited by hand, while an earlier export is there to be replaced.
        let is_spare = |old: &String| {
            old.is_empty() || text::parse(old).is_ok_and(|it| envelope::is_envelope(&it) && !envelope::is_template(&it))
        };
        let is_destructive = present.as_ref().is_some_and(|old| !is_spare(old));
        self.plan.is_destructive |= is_destructive;
        self.plan.is_itemised = true;

        let (contents, at) = (envelope::contents(sealed)?, tree::stamp(site.now));
        let sections: Vec<_> =
            tree::members(&contents).map(|(name, _)| name).filter(|name| *name != "projectPath").collect();
        let entry = json!({
            "exportedAt": at, "exportType": sealed["exportType"], "exportPath": path, "sectionsIncluded": sections,
            "checksum": sealed["metadata"]["checksum"],
        });
        let noted = self.edit_tree(&user_path(site), |user| {
            tree::push(user, &EXPORTS, entry, 100);
            tree::put(user, &["importExport", "lastExportAt"], at);
            Ok(())
        });
        self.plan.warnings.extend(noted.err().map(|error| format!("not added to the history: {error:#}")));
        let name = |section: &&String| match contents[section].as_array() {
            Some(list) if *section == "rules" => counted(list.len(), "rule"),
            _ => section.to_string(),
        };
        Ok(vec![format!(
            "{} {} ({}, {kilobytes} KB): {}",
            if is_destructive { "Overwrite" } else { "Write" },
            site.shorten(path),
            tree::text(&sealed["exportType"]),
            if sections.is_empty() { "nothing is set yet".into() } else { joined(sections.iter().map(name), ", ") }
        )])
    }

    pub(super) fn snapshot(&mut self, reason: &str) -> Result<()> {
        let text = serde_json::to_string(&Snapshot::take(self.site, reason)?)?;
        self.file(&snapshots::path(self.site), files::read_text)?.after.get_or_insert(text);
        for oldest in snapshots::paths(self.site).iter().skip(snapshots::MOST - 1) {
            self.file(oldest, files::read_text)?.after = None;
        }
        self.plan.is_itemised = true;
        Ok(())
    }

    pub(super) fn restore(&mut self, path: &Utf8Path) -> Result<Vec<String>> {
        let Snapshot { at, files: saved, .. } = Snapshot::read(path)?;
        let (site, mut lines) = (self.site, Vec::new());
        for (path, text) in saved.into_iter().filter(|(path, _)| path.starts_with(&site.config)) {
            let present = std::mem::replace(&mut self.file(&path, files::read_text)?.after, text.clone());
            if present == text {
                continue;
            }
            lines.push(format!(
                "Restore {} as of {}",
                site.shorten(&path),
                at.with_timezone(&chrono::Local).format("%F %R")
            ));
            let texts = [present, text].map(|text| text.unwrap_or("{}".into()));
            if path.ends_with("rules.json") {
                let [now, then] = texts.map(|text| RuleFile::parse(&text, &|_| true).unwrap_or_default().rules);
                lines.extend(
                    now.iter()
                        .filter(|rule| then.iter().all(|it| it.id != rule.id))
                        .map(|it| format!("Remove the rule {}", it.id)),
                );
                lines.extend(
                    then.iter().filter(|rule| !now.contains(rule)).map(|it| format!("Bring back the rule {}", it.id)),
                );
            } else {
                let [now, then] = texts.map(|text| envelope::portable(&text::parse(&text).unwrap_or(text::empty())));
                lines.extend(merge::account(&now, &then));
            }
        }
        if !lines.is_empty() {
            self.snapshot("before a restore")?;
            self.changed_scopes.insert(Scope::User);
            self.plan.is_destructive = true;
        }
        Ok(lines)
    }
}
