//! What a check may ask about the machine. The binary answers from the disk; examples and replays from memory.

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};

use crate::event::Time;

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

    /// Whether the trigger with this key has succeeded on the files as they are now.
    fn passed(&self, _key: &str) -> Passed {
        Passed::Unknown
    }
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

/// `path` without `.` and `..`, by its spelling alone.
pub fn normalize(path: &Utf8Path) -> Utf8PathBuf {
    let mut normal = Utf8PathBuf::with_capacity(path.as_str().len());
    for component in path.components() {
        match component {
            Utf8Component::CurDir => {}
            Utf8Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}
