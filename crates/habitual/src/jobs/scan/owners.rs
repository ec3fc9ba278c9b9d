//! Which project a past conversation belongs to, given the folder that it was started in. That folder may be gone.

use std::collections::HashMap;

use camino::{Utf8Path, Utf8PathBuf};

use crate::project::Project;
use crate::site::Site;
use crate::store::projects;

pub struct Owners {
    /// Former worktrees and homes of projects, each with the project's root.
    aliases: Vec<(Utf8PathBuf, Utf8PathBuf)>,
    known: HashMap<Utf8PathBuf, Project>,
}

impl Owners {
    pub fn new(site: &Site) -> Self {
        let registrations = projects::all(site).into_iter().map(|stored| stored.registration);
        let aliases =
            registrations.flat_map(|found| found.aliases.into_iter().map(move |alias| (alias, found.root.clone())));
        Self { aliases: aliases.collect(), known: HashMap::new() }
    }

    pub fn of(&mut self, folder: &Utf8Path) -> &Project {
        self.known.entry(folder.into()).or_insert_with(|| {
            let alias = self.aliases.iter().find(|(alias, _)| folder.starts_with(alias) && !alias.exists());
            Project::of(alias.map_or(folder, |(_, root)| root))
        })
    }
}
