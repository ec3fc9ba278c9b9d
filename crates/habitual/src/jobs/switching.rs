//! Finds and reads the files of the tools that habitual takes over from. They are never changed.

use anyhow::{Result, bail};
use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::engine::bundle::{Bundle, foreign, hookify};
use habitual_core::engine::change::Change;
use habitual_core::preferences::edit::IMPORTS;
use habitual_core::preferences::{text, tree};
use habitual_core::rules::Scope;
use serde_json::Value;

use crate::env;
use crate::host::transcripts;
use crate::project::Project;
use crate::site::Site;
use crate::store::apply::Plan;
use crate::store::files;

/// The files that are there, for this project or for all.
pub fn find(site: &Site) -> Vec<Utf8PathBuf> {
    let state = site.config.join("skills/habit-formation/state");
    let folders = [state.join(site.project.name()), state];
    let habits = folders.iter().flat_map(|folder| ["rules.json", "patterns.json"].map(|name| folder.join(name)));
    let folders = transcripts::folder_of(&site.config, &site.project.main).into_iter().chain([site.config.clone()]);
    let queues = folders.map(|folder| folder.join("learnings-queue.json"));
    let persona = env::home().map(|home| home.join(".agent-persona/profile.json"));
    let own = site.project.root.join(".claude").read_dir_utf8().into_iter().flatten().flatten();
    let mut hookified: Vec<_> = own
        .filter(|entry| entry.file_name().starts_with("hookify.") && entry.file_name().ends_with(".local.md"))
        .map(camino::Utf8DirEntry::into_path)
        .collect();
    hookified.sort();
    queues.chain(habits).chain(persona).chain(hookified).filter(|path| path.is_file()).collect()
}

/// Those of `found` that have not been imported and have something to add, each with its tool.
pub fn waiting(site: &Site, user: &Value, found: Vec<Utf8PathBuf>) -> Vec<(&'static str, Utf8PathBuf)> {
    let history = tree::items(tree::get(user, &IMPORTS));
    let with_news = |path: Utf8PathBuf| {
        let (tool, bundle) = read(site, &path, &files::read_text(&path).ok()??).ok()??;
        (!Plan::new(site, &[Change::Import(bundle.into())]).ok()?.is_empty()).then_some((tool, path))
    };
    found
        .into_iter()
        .filter(|path| history.iter().all(|entry| entry["sourceFile"] != path.as_str()))
        .filter_map(with_news)
        .collect()
}

/// `None` for JSON that is no other tool's.
pub fn read(site: &Site, path: &Utf8Path, content: &str) -> Result<Option<(&'static str, Bundle)>> {
    let found = if content.trim_start().starts_with("---") {
        let Some(bundle) = hookify::read(content) else { bail!("its header is not that of a hookify rule") };
        Some(("hookify", bundle))
    } else {
        let beside = files::read_text(&path.with_file_name("rules.json"))
            .ok()
            .flatten()
            .and_then(|it| text::parse_any(&it).ok());
        foreign::read(&text::parse_any(content)?, &beside.unwrap_or_default(), site.now)
    };
    let Some((tool, mut bundle)) = found else { return Ok(None) };
    let is_scoped =
        path.parent().is_some_and(|folder| folder.ends_with(format!("habit-formation/state/{}", site.project.name())));
    for share in &mut bundle.shares {
        share.root =
            share.root.take().filter(|root| root.is_absolute() && root.is_dir()).map(|root| Project::of(&root).main);
        share.rules.iter_mut().filter(|_| is_scoped).for_each(|(scope, _)| *scope = Scope::Local);
    }
    Ok(Some((tool, Bundle { source: path.to_string(), ..bundle })))
}
