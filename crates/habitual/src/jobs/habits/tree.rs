//! The project's files, for the stack and the style.

use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::habits::stack::{Tree, is_own};
use serde_json::Value;

use crate::git;
use crate::site::Site;
use crate::store::files;

const MAX_FILES: usize = 50_000;
/// A larger one is generated.
const MAX_SIZE: u64 = 256 << 10;

pub struct Files {
    root: Utf8PathBuf,
    paths: Vec<String>,
}

impl Files {
    /// With `is_wanted` false, a project with no files.
    pub fn of(site: &Site, is_wanted: bool) -> Self {
        let root = site.project.root.clone();
        let listed = |args: &[&str]| {
            git::run(&root, &[&["ls-files", "-z"], args].concat(), "")
                .map(|list| list.split_terminator('\0').map(String::from).collect::<Vec<_>>())
        };
        let mut paths = match &site.project.git {
            // A home folder is no project, and walking it would take long.
            _ if !is_wanted || crate::env::home().is_some_and(|home| home.starts_with(&root)) => Vec::new(),
            Some(_) => {
                let (mut tracked, mut others) =
                    (listed(&[]).unwrap_or_default(), listed(&["--others", "--exclude-standard"]).unwrap_or_default());
                // A lock file that nobody has committed may be one that the agent left behind.
                others.retain(|path| !(path.contains("lock") && tracked.iter().any(|known| known.contains("lock"))));
                tracked.append(&mut others);
                tracked
            }
            None => walk(&root),
        };
        paths.retain(|path| is_own(path));
        paths.truncate(MAX_FILES);
        Self { root, paths }
    }
}

fn walk(root: &Utf8Path) -> Vec<String> {
    let is_entered = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let folder = entry.path().strip_prefix(root).unwrap_or(entry.path()).to_string_lossy().replace('\\', "/");
        entry.depth() == 0 || !entry.file_type().is_dir() || (!name.starts_with('.') && is_own(&format!("{folder}/")))
    };
    let entries = walkdir::WalkDir::new(root)
        .max_depth(12)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_entered)
        .flatten()
        .take(MAX_FILES);
    entries
        .filter(|entry| entry.file_type().is_file())
        .filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_str()?.replace('\\', "/")))
        .collect()
}

impl Tree for Files {
    fn paths(&self) -> &[String] {
        &self.paths
    }

    fn read(&self, path: &str) -> Option<String> {
        let path = self.root.join(path);
        path.symlink_metadata()
            .ok()
            .filter(|found| !self.paths.is_empty() && found.is_file() && found.len() <= MAX_SIZE)?;
        files::read_text(&path).ok()?
    }

    fn settings(&self, path: &str) -> Option<Value> {
        super::settings::parse(path, &self.read(path)?)
    }
}
