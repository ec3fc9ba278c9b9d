//! Answers a check's questions from the real disk, each only when it is asked.

use std::cell::OnceCell;

use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::event::paths::normalize;
use habitual_core::event::text::hash;
use habitual_core::rules::{Awaited, Checkout, Globs, Kind, Passage, Passed, Selection, World};

use crate::project::{MAX_PATH, Project, real};
use crate::site::Site;
use crate::store::{claims, files, state};
use crate::{env, git};

pub struct Disk<'a> {
    site: &'a Site,
    home: Option<Utf8PathBuf>,
    content: OnceCell<Option<String>>,
    /// The conversation that acts, which claims a free worktree by writing there.
    session: Option<&'a str>,
}

impl<'a> Disk<'a> {
    pub fn new(site: &'a Site) -> Self {
        Self { site, home: env::home(), content: OnceCell::new(), session: None }
    }

    pub fn for_session(site: &'a Site, session: &'a str) -> Self {
        Self { session: Some(session), ..Self::new(site) }
    }

    /// The fingerprint of these files or, given none, of all in a repository.
    pub fn content(&self, paths: &Globs) -> Option<String> {
        if paths.is_empty() {
            return self
                .content
                .get_or_init(|| self.site.project.git.as_ref().and_then(|_| git::content(self.root())))
                .clone();
        }
        let files = paths
            .existing(self)
            .into_iter()
            .map(|file| format!("{file}\0{}\0", self.read(&self.root().join(&file)).unwrap_or_default()));
        Some(format!("{:016x}", hash(files.collect::<String>())))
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
        spellings.iter().filter(|path| path.as_str().len() <= MAX_PATH).filter_map(|path| self.name(path)).collect()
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

    fn previous_branch(&self, path: &Utf8Path) -> Option<String> {
        Some(git::run(&Project::repository(path)?.root, &["rev-parse", "--abbrev-ref", "@{-1}"], "")?.trim().into())
    }

    fn passed(&self, awaited: Awaited) -> Passed {
        let (key, mut stamps) = (awaited.key(), state::of_project(self.site).get().stamps);
        stamps.retain(|stamp| stamp.trigger == key);
        // With nothing to compare the files with, git need not be asked.
        let Some(content) = stamps.first().and_then(|_| self.content(awaited.paths)) else { return Passed::Unknown };
        stamps.iter().find(|stamp| stamp.content == content).map_or(Passed::No, |stamp| Passed::At(stamp.at))
    }

    fn checkout(&self, path: &Utf8Path) -> Option<Checkout> {
        let Project { root, main, .. } = Project::repository(&real(path))?;
        // A submodule is the main checkout of itself, wherever it lies.
        if root == main && main != self.site.project.main && root.starts_with(&self.site.project.root) {
            return self.checkout(root.parent()?);
        }
        Some(match () {
            _ if root == main => Checkout::Main,
            _ if claims::is_held(self.site, &root, self.session).unwrap_or(false) => Checkout::Held,
            _ => Checkout::Free,
        })
    }

    fn is_ignored(&self, path: &Utf8Path) -> bool {
        // A folder that has just been removed is only known as one by its slash.
        let as_folder = if path.exists() { path.to_string() } else { format!("{path}/") };
        git::run(self.root(), &["check-ignore", "--", path.as_str(), &as_folder], "").is_some()
    }

    /// Outside a repository nothing is committed.
    fn is_uncommitted(&self, files: &[String]) -> bool {
        let args = ["--literal-pathspecs", "status", "--porcelain", "--ignored", "--untracked-files=all", "--"]
            .into_iter()
            .chain(files.iter().map(String::as_str));
        self.site.project.git.is_none()
            || git::run(self.root(), &args.collect::<Vec<_>>(), "").is_some_and(|changes| !changes.is_empty())
    }

    fn additions(&self, commit: &Selection) -> Vec<Passage> {
        git::commit::additions(commit)
    }

    fn unbumped(&self, commit: &Selection, manifests: &[String]) -> Option<String> {
        git::commit::unbumped(commit, manifests)
    }

    fn users_list(&self, name: &str) -> Option<String> {
        files::read_text(&self.site.config.join(name)).ok()?
    }
}
