//! Which instruction files the host loads for a conversation.

use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::engine::instructions::InstructionFile;
use habitual_core::event::paths::normalize;

use crate::env;
use crate::project::real;
use crate::site::Site;
use crate::store::files;

pub const CLAUDE_FILES: [&str; 2] = ["CLAUDE.md", ".claude/CLAUDE.md"];
pub const AGENTS_FILES: [&str; 2] = ["AGENTS.md", ".claude/AGENTS.md"];
const PRIVATE_FILE: &str = "CLAUDE.local.md";
pub const MAX_IMPORT_DEPTH: usize = 5;
const MAX_FILES: usize = 200;

/// The user's, then the project's from the top down, each followed by its imports. A file comes once, whatever links to it.
pub fn find(site: &Site) -> Vec<InstructionFile> {
    let mut found = Found { site, files: Vec::new(), seen: Vec::new() };
    found.add(&user_file(site), true, false, 0);
    rule_files(&site.config).for_each(|path| found.add(&path, true, false, 0));

    let launch = real(&site.launch);
    let mut folders: Vec<_> = launch.ancestors().filter(|folder| folder.parent().is_some()).collect();
    folders.reverse();
    let mut hides_agents = false;
    for folder in &folders {
        let in_repository = folder.starts_with(&site.project.root);
        for path in
            CLAUDE_FILES.iter().chain([&PRIVATE_FILE]).map(|name| folder.join(name)).filter(|path| path.is_file())
        {
            hides_agents |= real(&path) != real(&user_file(site));
            found.add(&path, true, in_repository, 0);
        }
        rule_files(&folder.join(".claude")).for_each(|path| found.add(&path, true, in_repository, 0));
    }
    for folder in &folders {
        AGENTS_FILES
            .iter()
            .for_each(|name| found.add(&folder.join(name), !hides_agents, folder.starts_with(&site.project.root), 0));
    }
    found.files
}

pub fn user_file(site: &Site) -> Utf8PathBuf {
    site.config.join("CLAUDE.md")
}

/// Where an `@` import in the file at `path` leads.
pub fn import_target(path: &Utf8Path, import: &str) -> Option<Utf8PathBuf> {
    Some(path.parent()?.join(env::expand_home(import.into())))
}

struct Found<'a> {
    site: &'a Site,
    files: Vec<InstructionFile>,
    seen: Vec<Utf8PathBuf>,
}

impl Found<'_> {
    fn add(&mut self, path: &Utf8Path, loaded: bool, in_repository: bool, depth: usize) {
        let Ok(Some(text)) = files::read_text(path) else { return };
        let target = real(path);
        // A repository must not lead us to files outside it, which the host too loads only after asking.
        if self.seen.contains(&target)
            || self.seen.len() >= MAX_FILES
            || (in_repository && !target.starts_with(&self.site.project.root))
        {
            return;
        }
        let shared = in_repository && path.file_name() != Some(PRIVATE_FILE);
        let path = normalize(path);
        let file = InstructionFile { name: self.site.shorten(&path), path: path.clone(), text, loaded, shared };
        let imports = if depth < MAX_IMPORT_DEPTH { file.imports() } else { Vec::new() };
        self.seen.push(target);
        self.files.push(file);
        for import in imports.iter().filter_map(|import| import_target(&path, import)) {
            self.add(&import, loaded, in_repository, depth + 1);
        }
    }
}

fn rule_files(folder: &Utf8Path) -> impl Iterator<Item = Utf8PathBuf> + use<> {
    let entries =
        walkdir::WalkDir::new(folder.join("rules")).follow_links(true).max_depth(6).sort_by_file_name().into_iter();
    let paths =
        entries.flatten().take(10 * MAX_FILES).filter_map(|entry| Utf8PathBuf::try_from(entry.into_path()).ok());
    paths.filter(|path| path.extension() == Some("md"))
}
