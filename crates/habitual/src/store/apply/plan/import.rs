//! Plans an import. Only what differs is planned, so importing again changes nothing.

use anyhow::{Context, Result};
use habitual_core::engine::activity::Activity;
use habitual_core::engine::bundle::{Bundle, Habits as Carried, Share};
use habitual_core::engine::ledger::{Entry, Fate, Saying};
use habitual_core::engine::proposal::describe;
use habitual_core::event::text::{counted, excerpt, head};
use habitual_core::habits::Source;
use habitual_core::preferences::edit::IMPORTS;
use habitual_core::preferences::merge::{self, Strategy};
use habitual_core::preferences::{settings as keys, tree};
use habitual_core::rules::packs::Pack;
use habitual_core::rules::{Rule, RuleFile, Scope};
use habitual_core::signals::{Relation, Stance};
use serde_json::{Value, json};

use super::{Planner, ensure_sound};
use crate::site::Site;
use crate::store::habits::{Digested, Digests, Habits};
use crate::store::ledger::Ledger;
use crate::store::preferences::{registry, user_path};
use crate::store::settings::{self, Settings};
use crate::store::{files, log, rules};

const MAX_HISTORY: usize = 100;

impl Planner<'_> {
    pub(super) fn import(&mut self, bundle: &Bundle) -> Result<()> {
        let (site, told) = (self.site, self.plan.summary.len());
        let (has_changed, lines, notes) = self.edit_tree(&user_path(site), |user| {
            let before = user.clone();
            let incoming = if bundle.preferences.is_null() { &json!({}) } else { &bundle.preferences };
            let notes =
                merge::take_in(user, incoming, bundle.strategy, site.now).with_context(|| bundle.source.clone())?;
            Ok((*user != before, merge::account(&before, user), notes))
        })?;
        self.plan.summary.extend(lines);
        self.plan.warnings.extend(notes.into_iter().chain(bundle.notes.iter().cloned()));
        self.import_lists(bundle)?;
        for share in &bundle.shares {
            let at = share.root.as_ref().map_or(site.clone(), |root| registry::site_of(site, root));
            Scope::ALL.into_iter().try_for_each(|scope| self.import_rules(&at, scope, share, bundle))?;
            self.import_habits(&at, &share.habits)?;
            self.import_sayings(&at, &share.sayings)?;
        }
        let changes = self.plan.summary.len() - told;
        let is_new_template = |(id, version): &(String, String)| {
            let (user, _) = crate::store::preferences::read(site, &user_path(site));
            let last = tree::items(&user["importExport"]["templates"]["templateHistory"]).last();
            last.is_none_or(|last| last["templateId"] != *id || tree::text(&last["version"]) != version)
        };
        if has_changed || changes > 0 || bundle.template.as_ref().is_some_and(is_new_template) {
            let heading = match &bundle.template {
                Some((id, _)) => format!("Apply the template {id}"),
                None => format!("Import {}", excerpt(&site.shorten(bundle.source.as_str().into()), 200)),
            };
            self.plan.summary.insert(told, heading.clone());
            (self.plan.is_destructive, self.plan.is_itemised) = (true, true);
            self.snapshot(&format!("before: {heading}"))?;
            self.note_import(bundle, changes)?;
        }
        Ok(())
    }

    fn note_import(&mut self, bundle: &Bundle, changes: usize) -> Result<()> {
        let (now, at) = (self.site.now, tree::stamp(self.site.now));
        let strategy = if bundle.strategy == Strategy::Overwrite { "overwrite" } else { "merge" };
        let is_over = self.edit_tree(&user_path(self.site), |user| {
            let entry =
                json!({"importedAt": at, "sourceFile": bundle.source, "mergeStrategy": strategy, "changes": changes});
            let earlier =
                tree::items(tree::get(user, &IMPORTS)).iter().filter_map(|entry| tree::time(&entry["importedAt"]));
            let mut today: Vec<_> =
                earlier.filter(|then| then.date_naive() == now.date_naive() && tree::stamp(*then) != at).collect();
            today.dedup();
            tree::push(user, &IMPORTS, entry, MAX_HISTORY);
            tree::put(user, &["importExport", "lastImportAt"], at.clone());
            if let Some((id, version)) = &bundle.template {
                let templates = tree::entry(user, &["importExport", "templates"]);
                tree::merge(templates, &json!({"appliedTemplate": id, "appliedAt": at}));
                let entry = json!({"templateId": id, "version": version, "appliedAt": at, "mergeStrategy": strategy});
                tree::push(templates, &["templateHistory"], entry, MAX_HISTORY);
            }
            Ok(today.len() as f64 >= keys::number(user, "importExport.safetySettings.maxImportsPerDay"))
        })?;
        let warning = "this is past importExport.safetySettings.maxImportsPerDay".to_owned();
        self.plan.warnings.extend((is_over && !self.plan.warnings.contains(&warning)).then_some(warning));
        Ok(())
    }

    fn import_lists(&mut self, bundle: &Bundle) -> Result<()> {
        for (key, incoming) in bundle.lists.iter().filter(|(_, list)| !list.is_empty()) {
            if key == "habitSourcesOff" {
                serde_json::from_value::<Vec<Source>>(json!(incoming)).context("habitSourcesOff")?;
            }
            let stored: Value =
                self.file(&settings::path(self.site), files::read_text)?.after.as_deref().unwrap_or("{}").parse()?;
            let own: Vec<_> = tree::items(&stored[key]).iter().map(|it| tree::text(it).to_owned()).collect();
            let (mut all, gone): (Vec<_>, Vec<_>) =
                own.into_iter().partition(|it| bundle.strategy != Strategy::Overwrite || incoming.contains(it));
            let new: Vec<_> = incoming.iter().filter(|text| !all.contains(text)).cloned().collect();
            self.plan.summary.extend(gone.iter().map(|text| format!("Remove from {key}: {}", excerpt(text, 2000))));
            self.plan.summary.extend(new.iter().map(|text| format!("Add to {key}: {}", excerpt(text, 2000))));
            if !new.is_empty() || !gone.is_empty() {
                all.extend(new);
                self.set(key, &json!(all))?;
            }
        }
        Ok(())
    }

    /// A merge keeps both of two different rules with one id, and gives the newcomer a number.
    fn import_rules(&mut self, at: &Site, scope: Scope, share: &Share, bundle: &Bundle) -> Result<()> {
        let incoming: Vec<_> = share.rules.iter().filter(|(own, _)| *own == scope).map(|(_, rule)| rule).collect();
        let off = if scope == Scope::Local { &share.off[..] } else { &[] };
        if incoming.is_empty() && off.is_empty() {
            return Ok(());
        }
        // Only the repository at hand is written in.
        if scope == Scope::Project && (rules::path(at, scope).is_none() || at.project.main != self.site.project.main) {
            self.plan.warnings.push("the team's rules are left out; import again inside their repository".into());
            return Ok(());
        }
        let (is_here, replaces) = (at.project.main == self.site.project.main, bundle.strategy == Strategy::Overwrite);
        let reach = if is_here || scope == Scope::User {
            scope.reach().to_owned()
        } else {
            format!("{scope} in {}", self.site.shorten(&at.project.main))
        };
        let (lines, kept) = self.edit_rules_in(at, scope, |document| {
            let RuleFile { rules: mut present, off: already_off, .. } =
                RuleFile::parse(&document.to_text(), &|_| true)?;
            let (mut lines, mut kept) = (Vec::new(), Vec::new());
            let is_stale = |rule: &mut Rule| {
                replaces && bundle.is_whole && !incoming.is_empty() && incoming.iter().all(|it| it.id != rule.id)
            };
            for Rule { id, .. } in present.extract_if(.., is_stale) {
                document.remove(&id);
                lines.push(format!("Remove the {scope} rule {}", excerpt(&id, 64)));
            }
            for rule in &incoming {
                ensure_sound(rule).with_context(|| bundle.source.clone())?;
                let mut ids =
                    [rule.id.clone()].into_iter().chain((2..).map(|number| format!("{}-{number}", head(&rule.id, 58))));
                let named = |id: &String| Rule { id: id.clone(), ..(*rule).clone() };
                let is_update = replaces
                    || present
                        .iter()
                        .any(|it| it.id == rule.id && Pack::of(it).is_some() && it.category == rule.category);
                let rule = named(
                    &ids.find(|id| is_update || present.contains(&named(id)) || document.get(id).is_none())
                        .unwrap_or_default(),
                );
                if !present.contains(&rule) {
                    let verb = if document.get(&rule.id).is_some() { "Change" } else { "Keep" };
                    lines.push(format!("{verb} {}, {reach}: {}", rule.id, describe(&rule)));
                    document.put(&rule);
                    present.push(rule.clone());
                    kept.push(rule);
                }
            }
            for id in off.iter().filter(|id| !already_off.contains(id)) {
                document.switch(id, false);
                lines.push(format!("Switch {} off, {reach}", excerpt(id, 64)));
            }
            anyhow::Ok((lines, kept))
        })??;
        if !lines.is_empty() {
            self.plan.imported.push((at.project.main.clone(), Vec::new()));
        }
        self.plan.summary.extend(lines);
        for Rule { id, text, .. } in kept.into_iter().filter(|_| is_here || scope == Scope::User) {
            let stance = Stance::of(&text);
            self.settle(|candidate| candidate.relation(&stance) == Relation::Same, Fate::Kept, Some(&id))?;
            self.plan.activity.push(Activity::Kept { rule: id, scope, at: self.site.now });
        }
        Ok(())
    }

    fn import_habits(&mut self, at: &Site, Carried { conversations, recoveries }: &Carried) -> Result<()> {
        if conversations.is_empty() && recoveries.is_empty() {
            return Ok(());
        }
        let (habits, name) = (Habits::of(at, &Settings::load(at)?), at.project.name());
        let file = self.file(&habits.path("digests.json"), files::read_text)?;
        let mut digests: Digests = file.after.as_deref().map(serde_json::from_str).transpose()?.unwrap_or_default();
        let known = digests.conversations.len();
        for (key, digest) in conversations {
            let new = Digested { digest: digest.clone(), since: habits.since, ..Digested::default() };
            digests.conversations.entry(key.clone()).or_insert(new);
        }
        if let added @ 1.. = digests.conversations.len() - known {
            file.after = Some(files::versioned(&digests)?);
            self.plan.summary.push(format!("Add the habits of {} in {name}", counted(added, "conversation")));
        }
        let stored = habits.recoveries().read()?.records;
        let new: Vec<_> = recoveries.iter().filter(|recovery| !stored.contains(recovery)).collect();
        if !new.is_empty() {
            let text = self.file(&habits.recoveries().path, files::read_text)?.after.get_or_insert_default();
            *text += &format!("\n{}", String::from_utf8(log::encode(&new)?)?);
            // The model is told these, so the user sees each.
            self.plan
                .summary
                .extend(new.iter().map(|it| format!("Add a recovery in {name}: {}", excerpt(&it.describe(), 2000))));
        }
        self.plan.imported.push((at.project.main.clone(), Vec::new()));
        Ok(())
    }

    /// They have waited for a review, so they count as said now.
    fn import_sayings(&mut self, at: &Site, sayings: &[Saying]) -> Result<()> {
        let entries = if sayings.is_empty() { return Ok(()) } else { Ledger::of(at).entries()? };
        let (now, known): (_, Vec<_>) = (self.site.now, entries.iter().filter_map(Entry::saying).collect());
        // A scan may have found the same message in its transcript.
        let is_known = |new: &&Saying| {
            known
                .iter()
                .any(|old| old.text == new.text && (old.mark == new.mark || (old.at - new.at).num_seconds().abs() < 5))
        };
        let new: Vec<_> = sayings
            .iter()
            .filter(|it| !is_known(it))
            .map(|it| Saying { at: now, stored: Some(now), ..it.clone() })
            .collect();
        let mut texts: Vec<_> = new.iter().map(|saying| &saying.text).collect();
        texts.dedup();
        self.plan.summary.extend(
            texts.iter().map(|text| format!("Queue for /reflect in {}: {}", at.project.name(), excerpt(text, 1000))),
        );
        self.plan.imported.push((at.project.main.clone(), new));
        Ok(())
    }
}
