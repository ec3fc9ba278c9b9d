//! Which project a folder belongs to. Git's files are read directly, since starting git would take a hook's whole time.

use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::event::paths::normalize;
use habitual_core::event::text::hash;

/// No system has longer paths, and each step of a made-up one would cost a call.
pub const MAX_PATH: usize = 4096;

/// A repository with all its worktrees and subfolders, or else a plain folder.
#[derive(Debug, Clone, PartialEq)]
pub struct Project {
    /// The top of the checkout at hand.
    pub root: Utf8PathBuf,
    /// The top of the main checkout, which identifies the project.
    pub main: Utf8PathBuf,
    /// The checkout's own git folder.
    pub git: Option<Utf8PathBuf>,
}

impl Project {
    pub fn of(folder: &Utf8Path) -> Self {
        let folder = real(folder);
        Self::repository(&folder).unwrap_or(Self { root: folder.clone(), main: folder, git: None })
    }

    /// The checkout that `path` lies in. Its root is spelt as in `path`.
    pub fn repository(path: &Utf8Path) -> Option<Self> {
        path.ancestors().find_map(|root| {
            let marker = root.join(".git");
            if std::fs::metadata(&marker).ok()?.is_dir() {
                return Some(Self { root: root.into(), main: root.into(), git: Some(marker) });
            }
            let git = normalize(&root.join(first_line(&marker)?.strip_prefix("gitdir:")?.trim()));
            let main = match first_line(&git.join("commondir")).map(|common| real(&git.join(common))) {
                Some(common) if common.file_name() == Some(".git") => common.parent()?.into(),
                // A bare repository, often `.bare` beside a `.git` file that points at it.
                Some(common) => {
                    common.parent().filter(|parent| parent.join(".git").is_file()).unwrap_or(&common).into()
                }
                None => root.into(),
            };
            Some(Self { root: root.into(), main, git: Some(git) })
        })
    }

    pub fn branch(&self) -> Option<String> {
        match first_line(&self.git.as_ref()?.join("HEAD"))?.strip_prefix("ref: refs/heads/")? {
            // Refs are in a reftable, which only git reads.
            ".invalid" => crate::git::current_branch(&self.root),
            branch => Some(branch.into()),
        }
    }

    pub fn name(&self) -> &str {
        self.main.file_name().unwrap_or("root")
    }

    /// The name of its folder in our store: readable, and different for paths that differ in any way.
    pub fn key(&self) -> String {
        let name: String =
            self.name().chars().take(40).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
        format!("{name}-{:012x}", hash(self.main.as_str()) >> 16)
    }
}

fn first_line(path: &Utf8Path) -> Option<String> {
    Some(std::fs::read_to_string(path).ok()?.lines().next()?.into())
}

/// Where `path` leads through all links, even if nothing is there yet.
pub fn real(path: &Utf8Path) -> Utf8PathBuf {
    fn resolve(path: &Utf8Path, links_left: u8) -> Utf8PathBuf {
        if let Some(found) = dunce::canonicalize(path).ok().and_then(|found| found.try_into().ok()) {
            return found;
        }
        let Some((parent, name)) = path.parent().zip(path.file_name()) else { return normalize(path) };
        match path.read_link_utf8() {
            Ok(target) if links_left > 0 => resolve(&parent.join(target), links_left - 1),
            _ => resolve(parent, links_left).join(name),
        }
    }
    if path.as_str().len() > MAX_PATH { normalize(path) } else { resolve(path, 8) }
}
