//! What a check may ask about the machine. The binary answers from the disk; examples and replays from memory.

use camino::{Utf8Path, Utf8PathBuf};

use super::{Awaited, Passage, Selection};
use crate::event::Time;
use crate::event::paths::normalize;

/// All paths are absolute. The defaults describe an empty disk.
pub trait World {
    fn root(&self) -> &Utf8Path;

    /// The names of `path` relative to the project root: as written, and through links. None outside the project.
    fn names(&self, path: &Utf8Path) -> Vec<String> {
        normalize(path).strip_prefix(self.root()).map(|name| name.as_str().replace('\\', "/")).into_iter().collect()
    }

    fn home(&self) -> Option<&Utf8Path> {
        None
    }

    fn kind(&self, _path: &Utf8Path) -> Option<Kind> {
        None
    }

    fn read(&self, _path: &Utf8Path) -> Option<String> {
        None
    }

    fn list(&self, _folder: &Utf8Path) -> Vec<(String, Kind)> {
        Vec::new()
    }

    /// The branch that is checked out where `path` lies.
    fn branch(&self, _path: &Utf8Path) -> Option<String> {
        None
    }

    /// The one that `git switch -` would go back to.
    fn previous_branch(&self, _path: &Utf8Path) -> Option<String> {
        None
    }

    /// Whether it has succeeded on the files as they are now.
    fn passed(&self, _awaited: Awaited) -> Passed {
        Passed::Unknown
    }

    /// What kind of checkout `path` lies in, if any.
    fn checkout(&self, _path: &Utf8Path) -> Option<Checkout> {
        None
    }

    fn is_ignored(&self, _path: &Utf8Path) -> bool {
        false
    }

    /// Whether one of these files, relative to the root, is new or differs from its last commit.
    fn is_uncommitted(&self, _files: &[String]) -> bool {
        false
    }

    /// The lines that this commit would add.
    fn additions(&self, _commit: &Selection) -> Vec<Passage> {
        Vec::new()
    }

    /// One of these manifests whose folder has changed on the branch without a higher version.
    fn unbumped(&self, _commit: &Selection, _manifests: &[String]) -> Option<String> {
        None
    }

    /// The text of a list that the user keeps in Claude Code's folder.
    fn users_list(&self, _name: &str) -> Option<String> {
        None
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Checkout {
    Main,
    /// A linked worktree that another live conversation works in.
    Held,
    Free,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Passed {
    At(Time),
    No,
    /// The content cannot be compared, so only the edits that we saw count.
    Unknown,
}

/// A project known only by its root, its branch and at most one file.
#[derive(Debug, Default)]
pub struct Imagined {
    pub root: Utf8PathBuf,
    pub branch: Option<String>,
    /// The one file that exists, with its content where that is known.
    pub file: Option<(Utf8PathBuf, Option<String>)>,
}

impl World for Imagined {
    fn root(&self) -> &Utf8Path {
        &self.root
    }

    fn kind(&self, path: &Utf8Path) -> Option<Kind> {
        self.file.as_ref().filter(|(known, _)| known == path).map(|_| Kind::File)
    }

    fn read(&self, path: &Utf8Path) -> Option<String> {
        self.file.as_ref().filter(|(known, _)| known == path)?.1.clone()
    }

    fn branch(&self, _path: &Utf8Path) -> Option<String> {
        self.branch.clone()
    }
}
