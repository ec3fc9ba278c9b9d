//! projects-registry.json: the user's projects, with their tags.

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::tree::{self, items};
use crate::event::Time;
use crate::event::paths::from_home;
use crate::event::text::{excerpt, short_hash};

const EXCLUDED: &str = "excludedFromAnalysis";

#[derive(Debug, Clone, Serialize)]
pub struct Entry {
    pub id: String,
    pub name: String,
    pub path: Utf8PathBuf,
    pub tags: Vec<String>,
    pub excluded: bool,
}

/// Adds a project if it is not there, and changes what is given.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Registration {
    pub path: Utf8PathBuf,
    pub tags: Option<Vec<String>>,
    pub excluded: Option<bool>,
}

pub fn entries(registry: &Value, home: &Utf8Path) -> Vec<Entry> {
    let entry = |listed: &Value| {
        let path = path_of(listed, home)?;
        let name = excerpt(listed["name"].as_str().or(path.file_name()).unwrap_or("root"), 60);
        let tags = items(&listed["tags"]).iter().map(tree::show).collect();
        Some(Entry { id: tree::text(&listed["id"]).into(), name, path, tags, excluded: listed[EXCLUDED] == true })
    };
    items(&registry["projects"]).iter().filter_map(entry).collect()
}

fn path_of(listed: &Value, home: &Utf8Path) -> Option<Utf8PathBuf> {
    Some(from_home(listed["path"].as_str()?.into(), home))
}

impl Registration {
    /// Returns what was done.
    pub fn apply(&self, registry: &mut Value, home: &Utf8Path, now: Time) -> String {
        if registry.as_object().is_none_or(serde_json::Map::is_empty) {
            *registry = json!({"version": "1.0"});
        }
        let (projects, name) = (tree::list(registry, &["projects"]), self.path.file_name().unwrap_or("root"));
        let known = projects.iter().position(|listed| path_of(listed, home).is_some_and(|path| path == self.path));
        let index = known.unwrap_or_else(|| {
            let (id, today) = (format!("{name}-{}", short_hash(self.path.as_str())), now.date_naive());
            projects.push(json!({"id": id, "name": name, "path": self.path, "installedDate": today, "tags": []}));
            projects.len() - 1
        });
        tree::merge(&mut projects[index], &json!({"tags": self.tags, EXCLUDED: self.excluded}));
        let name = excerpt(name, 60);
        match (&self.tags, self.excluded) {
            (_, Some(true)) => format!("Leave {name} out of the analysis across projects"),
            (_, Some(false)) => format!("Include {name} in the analysis across projects"),
            (Some(tags), None) => format!("Tag {name}: {}", tree::show(&json!(tags))),
            (None, None) => format!("Register {name}"),
        }
    }
}
