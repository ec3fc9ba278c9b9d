//! Projects that share one local scope. A `.habit-scope` file only proposes one: a repository must not be able to
//! swap the user's rules, so what counts is the name that the user confirmed.

use camino::Utf8PathBuf;
use habitual_core::event::text::{excerpt, hash};
use serde::Deserialize;

use super::files;
use crate::site::Site;

pub const MARKER: &str = ".habit-scope";

pub fn link_path(site: &Site) -> Utf8PathBuf {
    site.project_store().join("scope.json")
}

pub fn joined(site: &Site) -> Option<String> {
    #[derive(Deserialize)]
    struct Link {
        scope: String,
    }
    serde_json::from_slice(&files::read(&link_path(site)).ok()??).ok().map(|Link { scope }| scope)
}

/// The name in the project's marker file. An empty file stands for the folder's name.
pub fn proposed(site: &Site) -> Option<String> {
    let text = files::read_text(&site.project.root.join(MARKER)).ok()??;
    let name = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    Some(excerpt(name.unwrap_or(site.project.name()), 64))
}

/// The folder that holds the project's local rules.
pub fn folder(site: &Site) -> Utf8PathBuf {
    joined(site).map_or(site.project_store(), |name| shared_folder(site, &name))
}

pub fn shared_folder(site: &Site, name: &str) -> Utf8PathBuf {
    site.store().join(format!("scopes/{:016x}", hash(name.to_lowercase())))
}
