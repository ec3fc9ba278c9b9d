//! Which project each folder of the store belongs to, and how to recognise one that has moved.

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::event::push_bounded;
use serde::{Deserialize, Serialize};

use super::log::Log;
use crate::git;
use crate::project::Project;
use crate::site::Site;

const FILE: &str = "project.jsonl";
const MAX_ALIASES: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Registration {
    pub root: Utf8PathBuf,
    /// The folder's inode and time of birth, which a rename keeps.
    pub identity: Option<String>,
    pub first_commit: Option<String>,
    /// Other folders whose history is this project's: linked worktrees, and where it used to be.
    pub aliases: Vec<Utf8PathBuf>,
}

pub struct Stored {
    pub folder: Utf8PathBuf,
    pub registration: Registration,
}

pub fn registration(site: &Site) -> Registration {
    read(site, &site.project_store()).unwrap_or_default()
}

/// Notes the project, and the checkout that we are in. It starts no process, since a hook may be the first to write.
pub fn register(site: &Site) -> Result<()> {
    update(site, |_| {})
}

/// Whatever first writes to a project's folder also says whose it is.
pub fn note_new_file(site: &Site, path: &Utf8Path) -> Result<()> {
    if path.starts_with(site.project_store()) && !path.ends_with(FILE) { register(site) } else { Ok(()) }
}

/// `register`, with what recognises the project even after a copy to another disk.
pub fn register_thoroughly(site: &Site) -> Result<()> {
    update(site, |registration| {
        if registration.first_commit.is_none() && site.project.git.is_some() {
            registration.first_commit = git::first_commit(&site.project.root);
        }
    })
}

pub fn update(site: &Site, change: impl FnOnce(&mut Registration)) -> Result<()> {
    let Project { root, main, .. } = &site.project;
    let before = registration(site);
    let mut after = Registration { root: main.clone(), identity: identity(main), ..before.clone() };
    if root != main && !root.starts_with(main) && !after.aliases.contains(root) {
        push_bounded(&mut after.aliases, root.clone(), MAX_ALIASES);
    }
    change(&mut after);
    if after != before {
        Log::new(site, site.project_store().join(FILE)).append(&[after])?;
    }
    Ok(())
}

pub fn all(site: &Site) -> Vec<Stored> {
    let folders = site.store().join("projects").read_dir_utf8().into_iter().flatten().flatten();
    let mut stored: Vec<_> = folders
        .filter_map(|entry| Some(Stored { registration: read(site, entry.path())?, folder: entry.into_path() }))
        .collect();
    stored.sort_by(|a, b| a.folder.cmp(&b.folder));
    stored
}

/// A site in each project that has anything stored.
pub fn sites(site: &Site) -> Vec<Site> {
    let project = |root: Utf8PathBuf| Project { git: Project::of(&root).git, main: root.clone(), root };
    let elsewhere =
        all(site).into_iter().map(|stored| stored.registration.root).filter(|root| *root != site.project.main);
    std::iter::once(site.clone()).chain(elsewhere.map(|root| site.in_project(project(root)))).collect()
}

/// Where this folder was before it was renamed, if it had rules there.
pub fn moved_from(site: &Site) -> Option<Utf8PathBuf> {
    let identity = Some(identity(&site.project.main)?);
    let is_this_one = |Stored { folder, registration }: &Stored| {
        registration.identity == identity && !registration.root.exists() && folder.join("rules.json").exists()
    };
    all(site).into_iter().find(is_this_one).map(|stored| stored.registration.root)
}

pub fn identity(folder: &Utf8Path) -> Option<String> {
    let metadata = folder.metadata().ok()?;
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let inode = 0;
    Some(format!("{inode}-{}", metadata.created().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?.as_nanos()))
}

fn read(site: &Site, folder: &Utf8Path) -> Option<Registration> {
    Log::new(site, folder.join(FILE)).read().ok()?.records.pop()
}
