//! Works out all that some changes would do, without writing anything.

mod export;
mod habits;
mod import;
mod instructions;
mod preferences;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::engine::activity::Activity;
use habitual_core::engine::change::{Change, Pause};
use habitual_core::engine::ledger::{Entry, Fate, Saying, Settlement};
use habitual_core::engine::queue::{Candidate, Queue, Status};
use habitual_core::event::text::{counted, excerpt};
use habitual_core::preferences::record::{Feedback, Record};
use habitual_core::rules::{Rule, RuleDocument, RuleFile, Scope, faults_before_saving, refuse};
use habitual_core::signals::{Relation, Stance};

use crate::project::Project;
use crate::site::Site;
use crate::store::ledger::Ledger;
use crate::store::{files, rules, settings, state, sync};

#[derive(Debug, Default)]
pub struct Plan {
    /// What is done, a line for each change.
    pub summary: Vec<String>,
    /// What could not be done beside it.
    pub warnings: Vec<String>,
    /// Something is removed, replaced or lifted.
    pub is_destructive: bool,
    /// The summary names all that changes, so the files' text need not be shown.
    pub is_itemised: bool,
    pub files: Vec<FileEdit>,
    pub decisions: Vec<Entry>,
    /// What keeping and dropping candidates says of the thresholds.
    pub feedback: Vec<Record>,
    /// The projects that an import adds to, each with its new candidates.
    pub imported: Vec<(Utf8PathBuf, Vec<Saying>)>,
    pub activity: Vec<Activity>,
    pub said: BTreeMap<String, usize>,
    pub paused: Vec<Pause>,
    pub resumed: Vec<Pause>,
}

#[derive(Debug)]
pub struct FileEdit {
    pub path: Utf8PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
    /// Only its managed block changes, following the rules. Undoing the rules undoes that too.
    pub is_derived: bool,
}

struct Planner<'a> {
    site: &'a Site,
    plan: Plan,
    queue: Option<Queue>,
    /// The user's preferences as they are on disk.
    user: Option<Rc<serde_json::Value>>,
    changed_scopes: BTreeSet<Scope>,
}

impl Plan {
    pub fn new(site: &Site, changes: &[Change]) -> Result<Self> {
        let mut planner =
            Planner { site, plan: Plan::default(), queue: None, user: None, changed_scopes: BTreeSet::new() };
        changes.iter().try_for_each(|change| planner.add(change))?;
        Ok(planner.finish())
    }

    /// Brings the managed blocks that exist up to date, and nothing else.
    pub fn refresh(site: &Site) -> Self {
        Planner { site, plan: Plan::default(), queue: None, user: None, changed_scopes: Scope::ALL.into() }.finish()
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
            && self.imported.iter().all(|(_, sayings)| sayings.is_empty())
            && self.decisions.is_empty()
            && self.paused.is_empty()
            && self.resumed.is_empty()
    }
}

impl Planner<'_> {
    fn add(&mut self, change: &Change) -> Result<()> {
        let line = match change {
            Change::Keep { rule, scope, from } => self.keep(rule, *scope, from)?,
            Change::Remove { id, scope } => {
                let found = self.edit_rules(*scope, |document| document.remove(id))?;
                ensure!(found, "there is no {scope} rule `{id}`");
                self.plan.is_destructive = true;
                format!("Remove the {scope} rule {id}")
            }
            Change::RemoveElsewhere { project, id } => {
                let other = self.site.in_project(Project { root: project.clone(), main: project.clone(), git: None });
                self.edit_rules_in(&other, Scope::Local, |document| document.remove(id))?;
                format!("Remove the local rule {id} of {project}")
            }
            Change::Reviewed { id } => {
                self.plan.activity.push(Activity::Reviewed { rule: id.clone(), at: self.site.now });
                return Ok(());
            }
            Change::Reconcile { key } => {
                let file = self.file(&settings::path(self.site), files::read_text)?;
                file.after = Some(settings::with_entry(file.after.as_deref(), "compatibleRules", key)?);
                "Both rules hold".into()
            }
            Change::Create { file, text } => {
                let name = self.site.shorten(file);
                ensure!(
                    self.file(file, files::read_exactly)?.after.replace(text.clone()).is_none(),
                    "{name} exists already"
                );
                format!("Write {name}")
            }
            Change::Cut { file, passage } => self.cut(file, passage)?,
            Change::Switch { id, on } => {
                self.edit_rules(Scope::Local, |document| document.switch(id, *on))?;
                self.plan.is_destructive |= !on;
                format!("Switch {id} {} in this project", if *on { "on" } else { "off" })
            }
            Change::Pause(pause) => self.pause(pause),
            Change::Resume { id } => {
                self.plan
                    .resumed
                    .extend(state::of_project(self.site).get().pauses.into_iter().filter(|pause| pause.id == *id));
                format!("Resume {id}")
            }
            Change::Settle { ids, outcome } => {
                let ids: BTreeSet<_> = ids.iter().collect();
                let settled = self.settle(|candidate| ids.contains(&candidate.id), *outcome, None)?.len();
                self.plan.is_destructive |= settled > 0 && *outcome != Fate::Kept;
                format!(
                    "{} {}",
                    if *outcome == Fate::Dropped { "Drop" } else { "Clear" },
                    counted(settled, "candidate")
                )
            }
            Change::Reword { file, statement, wording } => self.reword(file, statement, wording.as_deref())?,
            Change::Sync { overwrite } => return self.sync(*overwrite),
            Change::ResetHabits => self.reset_habits()?,
            Change::ShareScope { name } => self.share_scope(name.as_deref())?,
            Change::KeepElsewhere { project, rule } => self.keep_elsewhere(project, rule)?,
            Change::Import(bundle) => return self.import(bundle),
            Change::Preferences(edit) => return self.preferences(edit),
            Change::Setting { key, value } => {
                self.set(key, value)?;
                format!("Set {key} to {value}")
            }
        };
        self.plan.summary.push(line);
        Ok(())
    }

    fn set(&mut self, key: &str, value: &serde_json::Value) -> Result<()> {
        settings::Settings::load(self.site)?;
        let file = self.file(&settings::path(self.site), files::read_text)?;
        file.after = Some(settings::with_key(file.after.as_deref(), key, value)?);
        Ok(())
    }

    fn keep(&mut self, rule: &Rule, scope: Scope, from: &[String]) -> Result<String> {
        ensure_sound(rule)?;
        let was_same = self.edit_rules(scope, |document| {
            let was_same = document
                .get(&rule.id)
                .map(|stored| serde_json::from_value::<Rule>(stored.clone()).is_ok_and(|stored| stored == *rule));
            if was_same != Some(true) {
                document.put(rule);
            }
            was_same
        })?;
        self.plan.is_destructive |= was_same == Some(false);
        let stance = Stance::of(&rule.text);
        let counts = self.settle(
            |candidate| from.contains(&candidate.id) || candidate.relation(&stance) == Relation::Same,
            Fate::Kept,
            Some(&rule.id),
        )?;
        self.plan.said.extend((!counts.is_empty()).then(|| (rule.id.clone(), counts.iter().sum())));
        self.plan.activity.extend((was_same != Some(true)).then(|| Activity::Kept {
            rule: rule.id.clone(),
            scope,
            at: self.site.now,
        }));
        Ok(format!(
            "{} {}, {}: {}",
            if was_same == Some(false) { "Change" } else { "Keep" },
            rule.id,
            scope.reach(),
            excerpt(&rule.text, 200)
        ))
    }

    fn pause(&mut self, pause: &Pause) -> String {
        self.plan.paused.push(pause.clone());
        self.plan.is_destructive = true;
        let extent = match (pause.once, &pause.session) {
            (true, _) => "for one call".into(),
            (false, Some(_)) => "for this conversation".into(),
            (false, None) => {
                format!("in this project until {}", pause.until.with_timezone(&chrono::Local).format("%F %R"))
            }
        };
        format!("Pause {} {extent}", pause.id)
    }

    /// Returns how often each of the settled candidates was said.
    fn settle(&mut self, chosen: impl Fn(&Candidate) -> bool, outcome: Fate, rule: Option<&str>) -> Result<Vec<usize>> {
        let queue = match &mut self.queue {
            Some(queue) => queue,
            empty => empty.insert(Ledger::of(self.site).queue()?),
        };
        let (settled, rest): (Vec<_>, Vec<_>) =
            queue.all.drain(..).partition(|candidate| candidate.is_open() && chosen(candidate));
        queue.all = rest;
        let judged = settled.iter().filter(|candidate| candidate.status == Status::Queue && outcome != Fate::Cleared);
        let feedback = judged.map(|it| Feedback::on_candidate(it.confidence, outcome == Fate::Kept, self.site.now));
        self.plan.feedback.extend(feedback.map(Record::Feedback));
        let wordings: BTreeSet<_> = settled.iter().flat_map(Candidate::wordings).collect();
        if !wordings.is_empty() {
            let wordings = wordings.into_iter().collect();
            self.plan.decisions.push(Entry::Settled(Settlement {
                at: self.site.now,
                outcome,
                wordings,
                rule: rule.map(String::from),
            }));
        }
        Ok(settled.iter().map(|candidate| candidate.count).collect())
    }

    /// The rules of a scope as they will be.
    fn rules(&self, scope: Scope) -> Result<Vec<Rule>> {
        let Some(path) = rules::path(self.site, scope) else { return Ok(Vec::new()) };
        let planned = self.plan.files.iter().find(|edit| edit.path == path).map(|edit| Ok(edit.after.clone()));
        let Some(text) = planned.unwrap_or_else(|| files::read_text(&path))? else { return Ok(Vec::new()) };
        Ok(RuleFile::parse(&text, &|_| true).with_context(|| path.to_string())?.rules)
    }

    fn edit_rules<R>(&mut self, scope: Scope, edit: impl FnOnce(&mut RuleDocument) -> R) -> Result<R> {
        self.edit_rules_in(self.site, scope, edit)
    }

    fn edit_rules_in<R>(&mut self, site: &Site, scope: Scope, edit: impl FnOnce(&mut RuleDocument) -> R) -> Result<R> {
        let path = rules::path(site, scope).context("the home folder has no project scope; use local or user")?;
        self.changed_scopes.insert(scope);
        let file = self.file(&path, files::read_text)?;
        let mut document = RuleDocument::parse(file.after.as_deref())
            .with_context(|| format!("{path} is left as it is until you mend it"))?;
        let before = document.to_text();
        let result = edit(&mut document);
        if document.to_text() != before {
            let has_crlf = file.before.as_ref().is_some_and(|text| text.contains("\r\n"));
            file.after = Some(document.to_text().replace('\n', if has_crlf { "\r\n" } else { "\n" }));
        }
        Ok(result)
    }

    fn file(&mut self, path: &Utf8Path, read: fn(&Utf8Path) -> Result<Option<String>>) -> Result<&mut FileEdit> {
        if path.starts_with(&self.site.project.root) && !path.starts_with(&self.site.config) {
            sync::ensure_inside_project(self.site, path)?;
        }
        let index = self.plan.files.iter().position(|edit| edit.path == path).unwrap_or(self.plan.files.len());
        if index == self.plan.files.len() {
            let before = read(path)?;
            self.plan.files.push(FileEdit { path: path.into(), after: before.clone(), before, is_derived: false });
        }
        Ok(&mut self.plan.files[index])
    }

    /// A block that cannot be refreshed does not stop the change: the brief carries the rule meanwhile.
    fn finish(mut self) -> Plan {
        for scope in std::mem::take(&mut self.changed_scopes) {
            for path in sync::targets(self.site, scope) {
                if let Err(error) = self.write_block(&path, scope, false, false) {
                    self.plan.warnings.push(format!("Not refreshed: {error:#}"));
                }
            }
        }
        self.plan.files.retain(|edit| edit.before != edit.after);
        self.plan
    }
}

fn ensure_sound(rule: &Rule) -> Result<()> {
    refuse(rule, faults_before_saving(rule)).map_err(anyhow::Error::msg)
}
