//! Finds the host's transcripts.

use std::collections::HashMap;
use std::ops::ControlFlow;

use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::event::Time;
use serde::Deserialize;

use super::{json, lines};

/// The host cuts a longer folder name here, and adds a hash.
const MAX_SLUG: usize = 200;

pub struct Transcript {
    pub path: Utf8PathBuf,
    /// Where its conversation was started.
    pub folder: Utf8PathBuf,
    pub size: u64,
    pub modified: Time,
    pub is_subagent: bool,
}

/// Those whose launch folder is `wanted`, newest first.
///
/// The host's folder names lose characters, so two projects can share one. Each file's own records say whose it is.
pub fn find(config: &Utf8Path, mut wanted: impl FnMut(&Utf8Path) -> bool) -> Vec<Transcript> {
    let mut verdicts = HashMap::new();
    let mut found = Vec::new();
    for path in entries(&config.join("projects")).flat_map(|folder| entries(&folder)).filter(|path| is_transcript(path))
    {
        let Some(folder) = launch_folder(&path) else { continue };
        if !*verdicts.entry(folder.clone()).or_insert_with(|| wanted(&folder)) {
            continue;
        }
        let subagents = entries(&path.with_extension("").join("subagents"))
            .filter(|path| is_transcript(path))
            .map(|path| (path, true));
        for (path, is_subagent) in subagents.chain([(path.clone(), false)]) {
            let Ok(metadata) = path.metadata() else { continue };
            let modified = metadata.modified().map(Time::from).unwrap_or_default();
            found.push(Transcript { path, folder: folder.clone(), size: metadata.len(), modified, is_subagent });
        }
    }
    found.sort_by(|a, b| (b.modified, &b.path).cmp(&(a.modified, &a.path)));
    found
}

/// Where the host keeps what belongs to the project at `root`.
pub fn folder_of(config: &Utf8Path, root: &Utf8Path) -> Option<Utf8PathBuf> {
    let letter = |unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from);
    let slug: String = root.as_str().encode_utf16().map(letter).collect();
    let projects = config.join("projects");
    if slug.len() <= MAX_SLUG {
        return Some(projects.join(slug));
    }
    entries(&projects).find(|folder| folder.file_name().is_some_and(|name| name.starts_with(&slug[..MAX_SLUG])))
}

fn entries(folder: &Utf8Path) -> impl Iterator<Item = Utf8PathBuf> + use<> {
    folder.read_dir_utf8().into_iter().flatten().flatten().map(camino::Utf8DirEntry::into_path)
}

fn is_transcript(path: &Utf8Path) -> bool {
    path.extension() == Some("jsonl") && path.is_file()
}

fn launch_folder(path: &Utf8Path) -> Option<Utf8PathBuf> {
    #[derive(Deserialize)]
    struct Record {
        cwd: Utf8PathBuf,
    }
    let mut folder = None;
    let visit = |line: &[u8], _| {
        folder = serde_json::from_str(&json::text(line)).ok().map(|Record { cwd }| cwd);
        if folder.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    lines::read(path, 0, 8 << 10, visit).ok()?;
    folder
}
