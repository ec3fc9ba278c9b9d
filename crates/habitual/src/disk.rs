//! Answers a check's questions from the real disk, each only when it is asked.

use std::cell::OnceCell;

use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::rules::{Kind, Passed, World, normalize};

use crate::project::{Project, real};
use crate::site::Site;
use crate::store::{files, state};
use crate::{env, git};

pub struct Disk<'a> {
    site: &'a Site,
    home: Option<Utf8PathBuf>,
    content: OnceCell<Option<String>>,
}

impl<'a> Disk<'a> {
    pub fn new(site: &'a Site) -> Self {
        Self { site, home: env::home(), content: OnceCell::new() }
    }

    /// The fingerprint of the checkout's files, in a repository.
    pub fn content(&self) -> Option<&str> {
        self.content.get_or_init(|| self.site.project.git.as_ref().and_then(|_| git::content(self.root()))).as_deref()
    }

    /// A file in another worktree of the project has the name that it has there.
    fn name(&self, path: &Utf8Path) -> Option<String> {
        let project = &self.site.project;
        let checkout = Project::repository(path)
            .filter(|checkout| checkout.root == project.root || real(&checkout.main) == project.main);
        let root = checkout.as_ref().map_or(&project.root, |checkout| &checkout.root);
        Some(path.strip_prefix(root).ok()?.iter().collect::<Vec<_>>().join("/"))
    }
}

impl World for Disk<'_> {
    fn root(&self) -> &Utf8Path {
        &self.site.project.root
    }

    fn names(&self, path: &Utf8Path) -> Vec<String> {
        let mut spellings = vec![normalize(path), real(path)];
        spellings.dedup();
        spellings.iter().filter(|path| path.as_str().len() <= 4096).filter_map(|path| self.name(path)).collect()
    }

    fn home(&self) -> Option<&Utf8Path> {
        self.home.as_deref()
    }

    fn kind(&self, path: &Utf8Path) -> Option<Kind> {
        path.metadata().ok().map(|found| if found.is_dir() { Kind::Folder } else { Kind::File })
    }

    fn read(&self, path: &Utf8Path) -> Option<String> {
        Some(String::from_utf8_lossy(&files::read(path).ok()??).into_owned())
    }

    fn list(&self, folder: &Utf8Path) -> Vec<(String, Kind)> {
        let entries = folder.read_dir_utf8().into_iter().flatten().flatten();
        let kind = |entry: &camino::Utf8DirEntry| {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) { Kind::Folder } else { Kind::File }
        };
        entries.map(|entry| (entry.file_name().into(), kind(&entry))).collect()
    }

    fn branch(&self, path: &Utf8Path) -> Option<String> {
        Project::repository(path)?.branch()
    }

    fn passed(&self, key: &str) -> Passed {
        let mut stamps = state::of_project(self.site).get().stamps;
        stamps.retain(|stamp| stamp.trigger == key);
        // With nothing to compare the files with, git need not be asked.
        let Some(content) = stamps.first().and_then(|_| self.content()) else { return Passed::Unknown };
        stamps.iter().find(|stamp| stamp.content == content).map_or(Passed::No, |stamp| Passed::At(stamp.at))
    }
}
