//! Gives a project that has moved its rules and its queue back.

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use habitual_core::engine::change::Change;
use habitual_core::rules::{RuleFile, Scope};

use super::{Finding, Status};
use crate::git;
use crate::project::real;
use crate::site::Site;
use crate::store::apply::apply;
use crate::store::files::{self, Access};
use crate::store::lock::Lock;
use crate::store::projects::{self, Stored};
use crate::store::rules;
use crate::store::settings::Settings;

/// `named` is where the user says that the project used to be.
pub fn moved_projects(site: &Site, named: Option<Utf8PathBuf>, may_mend: bool) -> Result<Vec<Finding>> {
    let others: Vec<_> =
        projects::all(site).into_iter().filter(|stored| stored.registration.root != site.project.main).collect();
    let identity = projects::identity(&site.project.main);
    let is_this_one = |stored: &&Stored| {
        let Stored { registration: known, .. } = stored;
        (known.identity.is_some() && known.identity == identity)
            || (known.first_commit.is_some()
                && site.project.git.is_some()
                && known.first_commit == git::first_commit(&site.project.root))
    };
    let gone = || others.iter().filter(|stored| !stored.registration.root.exists());
    let moved: Vec<_> = match named.map(camino::absolute_utf8).transpose()? {
        Some(old) => vec![
            others
                .iter()
                .find(|stored| stored.registration.root == real(&old))
                .with_context(|| format!("nothing is stored for {old}"))?,
        ],
        None => gone().filter(is_this_one).collect(),
    };
    let mut findings = Vec::new();
    for stored in &moved {
        let old = &stored.registration.root;
        findings.push(match may_mend {
            true => adopt(site, stored)
                .map(|()| Status::Mended.of(format!("this project moved from {old}; relinked its rules and queue")))?,
            false => Status::Broken.of(format!("this project moved from {old}; `habitual doctor` relinks it")),
        });
    }
    let orphans = gone().filter(|stored| {
        stored.folder.join("rules.json").exists() && moved.iter().all(|found| found.folder != stored.folder)
    });
    findings.extend(orphans.map(|stored| {
        Status::Note.of(format!(
            "{0} has rules but is gone; if it is this project, run `habitual doctor --relink '{0}'`",
            stored.registration.root
        ))
    }));
    Ok(findings)
}

/// Merges the old folder into this project's, which may have gathered things of its own since the move.
fn adopt(site: &Site, old: &Stored) -> Result<()> {
    let _lock = Lock::to_change(site)?;
    let (old_rules, new_rules) = (old.folder.join("rules.json"), site.project_store().join("rules.json"));
    let mut changes = Vec::new();
    match files::read_text(&old_rules)? {
        Some(text) if new_rules.exists() => {
            let (file, present) =
                (RuleFile::parse(&text, &|_| true).with_context(|| old_rules.to_string())?, rules::load(site).set);
            anyhow::ensure!(file.problems.is_empty(), "mend the rules in {old_rules} first");
            for mut rule in file.rules {
                if present.with_id(&rule.id).any(|known| known.scope == Scope::Local && known.rule != rule) {
                    rule.id += "-before-move";
                }
                changes.push(Change::keep(rule, Scope::Local));
            }
            changes.extend(file.off.iter().map(|id| Change::Switch { id: id.clone(), on: false }));
        }
        Some(text) => files::replace(&new_rules, text.as_bytes(), Access::Private)?,
        None => {}
    }
    let mut off_in = Settings::load(site)?.capture_off_in;
    if let Some(root) = off_in.iter_mut().find(|root| **root == old.registration.root) {
        root.clone_from(&site.project.main);
        changes.push(Change::Setting { key: "captureOffIn".into(), value: serde_json::json!(off_in) });
    }
    apply(site, &changes)?;

    for path in files::below(&old.folder).filter(|path| *path != old_rules) {
        let target = site.project_store().join(path.strip_prefix(&old.folder)?);
        // In a log the later lines win, so the new folder's go last. Any other file of the new folder's stays as it is.
        match (target.exists(), path.extension()) {
            (true, Some("jsonl")) => {
                files::replace(&target, &[fs_err::read(&path)?, fs_err::read(&target)?].join(&b'\n'), Access::Private)?
            }
            (true, _) => {}
            (false, _) => files::replace(&target, &fs_err::read(&path)?, Access::Private)?,
        }
    }
    projects::update(site, |registration| {
        registration.aliases.extend(old.registration.aliases.iter().chain([&old.registration.root]).cloned())
    })?;
    Ok(fs_err::remove_dir_all(&old.folder)?)
}
