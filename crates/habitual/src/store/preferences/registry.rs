//! The user's projects, and what each of them sets.

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::preferences::across::Member;
use habitual_core::preferences::registry::{self, Entry, Registration};
use habitual_core::preferences::text;
use habitual_core::rules::{Rule, Scope};

use crate::env;
use crate::project::Project;
use crate::site::Site;
use crate::store::files::{self, Access};
use crate::store::lock::Lock;
use crate::store::rules;

pub const FILE: &str = "projects-registry.json";

pub fn path(site: &Site) -> Utf8PathBuf {
    site.config.join(FILE)
}

/// The projects, and what is wrong with the file.
pub fn entries(site: &Site) -> (Vec<Entry>, Option<String>) {
    let (tree, fault) = super::read(site, &path(site));
    (registry::entries(&tree, &env::home().unwrap_or_default()), fault)
}

/// Adds this project if it is not there. A damaged file is left for `doctor` to report.
pub fn register(site: &Site) -> Result<()> {
    let (path, home, root) = (path(site), env::home().unwrap_or_default(), &site.project.main);
    let quoted = serde_json::to_string(root)?;
    if *root == home || files::read_text(&path).map_or(true, |text| text.is_some_and(|text| text.contains(&quoted))) {
        return Ok(());
    }
    let _lock = Lock::to_change(site)?;
    let stored = files::read_text(&path)?;
    let Ok(before) = text::parse_stored(stored.as_deref()) else { return Ok(()) };
    let mut after = before.clone();
    Registration { path: root.clone(), ..Registration::default() }.apply(&mut after, &home, site.now);
    if after != before {
        files::replace(&path, text::rewrite(stored.as_deref(), &before, &after)?.as_bytes(), Access::Private)?;
    }
    Ok(())
}

/// The project at `root`, in the checkout at hand if it is this one.
pub fn site_of(site: &Site, root: &Utf8Path) -> Site {
    if site.project.main == root {
        return site.clone();
    }
    let root = crate::project::real(root);
    site.in_project(Project { main: root.clone(), root, git: None })
}

/// The projects that exist and are not excluded, and the files that could not be read.
pub fn members(site: &Site) -> (Vec<Member>, Vec<String>) {
    let (entries, fault) = entries(site);
    let (mut members, mut faults) = (Vec::<Member>::new(), Vec::from_iter(fault));
    for entry in entries.into_iter().filter(|entry| !entry.excluded && entry.path.is_absolute() && entry.path.is_dir())
    {
        let other = site_of(site, &entry.path);
        let path = super::project_path(&other);
        let file = files::read_text(&path).and_then(|file| Ok(file.as_deref().map(text::parse).transpose()?));
        match file {
            _ if members.iter().any(|known| known.entry.path == entry.path) => {}
            Ok(file) => {
                members.push(Member::new(entry, &file.unwrap_or_default(), own_rules(&other).map(|rule| rule.id)))
            }
            Err(error) => faults.push(format!("{} is left out: {path}: {error:#}", entry.name)),
        }
    }
    (members, faults)
}

/// A project's local rules, then its team's.
pub fn own_rules(site: &Site) -> impl Iterator<Item = Rule> {
    [Scope::Local, Scope::Project].into_iter().filter_map(|scope| rules::of_scope(site, scope)).flatten()
}
