//! Which instruction files carry the managed block, and what goes into it.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::engine::block::rule_line;
use habitual_core::engine::instructions::{InstructionFile, Said};
use habitual_core::rules::{Rule, Scope};

use super::files;
use crate::host::instructions::{AGENTS_FILES, CLAUDE_FILES, MAX_IMPORT_DEPTH, import_target, user_file};
use crate::project::real;
use crate::site::Site;

/// Local rules are never synced.
pub fn targets(site: &Site, scope: Scope) -> Vec<Utf8PathBuf> {
    match scope {
        Scope::User => vec![user_file(site)],
        Scope::Project if super::rules::path(site, scope).is_some() => project_targets(site),
        Scope::Project | Scope::Local => Vec::new(),
    }
}

fn project_targets(site: &Site) -> Vec<Utf8PathBuf> {
    let root = &site.project.root;
    let present = |folder: &Utf8Path, names: [&str; 2]| {
        names.into_iter().map(|name| folder.join(name)).find(|path| path.symlink_metadata().is_ok())
    };
    match (present(root, CLAUDE_FILES), present(root, AGENTS_FILES)) {
        (Some(claude), Some(agents)) if leads_to(&claude, &agents) => vec![agents],
        (None, None)
            if real(&site.launch)
                .ancestors()
                .chain(root.ancestors())
                .any(|folder| folder.join("AGENTS.md").exists()) =>
        {
            // A new CLAUDE.md would make the host stop loading that file.
            Vec::new()
        }
        (None, None) => vec![root.join(CLAUDE_FILES[0])],
        (claude, agents) => claude.into_iter().chain(agents).collect(),
    }
}

/// Whether the host reads `agents` through `claude`, by a link or a chain of imports.
fn leads_to(claude: &Utf8Path, agents: &Utf8Path) -> bool {
    let (mut reached, mut unread) = (BTreeSet::from([real(claude)]), vec![real(claude)]);
    for _ in 0..MAX_IMPORT_DEPTH {
        for file in std::mem::take(&mut unread) {
            let imports = plain_file(files::read_text(&file).ok().flatten().unwrap_or_default()).imports();
            let targets = imports.iter().filter_map(|import| import_target(&file, import)).map(|path| real(&path));
            unread.extend(targets.filter(|target| reached.insert(target.clone())));
        }
    }
    reached.contains(&real(agents))
}

/// The rules that the rest of the file does not say already.
pub fn lines(rules: &[Rule], file_text: &str) -> Vec<String> {
    let said = Said::of(plain_file(file_text.into()).own_statements().into_iter().map(|statement| statement.text));
    rules.iter().map(rule_line).filter(|line| !said.contains(line)).collect()
}

/// A repository's links must not lead a write out of it, nor into git's own files.
pub fn ensure_inside_project(site: &Site, path: &Utf8Path) -> Result<()> {
    let target = real(path);
    let is_inside = target.strip_prefix(&site.project.root).is_ok_and(|rest| !rest.iter().any(|part| part == ".git"));
    ensure!(is_inside, "{path} is a link to {target}, outside the project's files, so it is left alone");
    Ok(())
}

fn plain_file(text: String) -> InstructionFile {
    InstructionFile { path: Utf8PathBuf::new(), name: String::new(), text, loaded: true, shared: false }
}
