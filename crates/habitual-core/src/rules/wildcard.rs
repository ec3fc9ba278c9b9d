//! The files that a wildcard or a folder stands for.

use camino::{Utf8Path, Utf8PathBuf};
use fast_glob::glob_match;

use super::{Kind, World};

/// The most files looked at for one folder or one wildcard.
const MAX_FILES: usize = 20_000;

/// As in the shell, a word that matches nothing stands for itself.
pub fn expand(path: &Utf8Path, world: &dyn World) -> Vec<Utf8PathBuf> {
    let is_wild = |part: &str| part.contains(['*', '?', '[']);
    if !is_wild(path.as_str()) || world.kind(path).is_some() {
        return vec![path.to_owned()];
    }
    let (mut found, mut parts) = (vec![Utf8PathBuf::new()], path.iter());
    while let Some(part) = parts.next() {
        let step = |folder: &Utf8PathBuf| {
            let names = match folder.join(part) {
                _ if part == "**" => {
                    let pattern = format!("**/{}", parts.as_path());
                    files_below(folder, world).into_iter().filter(|file| glob_match(&pattern, file)).collect()
                }
                literal if !is_wild(part) || world.kind(&literal).is_some() => vec![part.to_owned()],
                _ => {
                    let fits =
                        |name: &String| glob_match(part, name) && (part.starts_with('.') || !name.starts_with('.'));
                    world.list(folder).into_iter().map(|(name, _)| name).filter(fits).collect::<Vec<_>>()
                }
            };
            names.into_iter().map(|name| folder.join(name)).collect::<Vec<_>>()
        };
        found = found.iter().flat_map(step).take(MAX_FILES).collect();
        if part == "**" {
            break;
        }
    }
    if found.is_empty() { vec![path.to_owned()] } else { found }
}

/// Relative to `top`.
pub fn files_below(top: &Utf8Path, world: &dyn World) -> Vec<String> {
    let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = folders.pop().filter(|_| files.len() < MAX_FILES) {
        for (name, kind) in world.list(&top.join(&folder)) {
            match kind {
                Kind::File => files.push(format!("{folder}{name}")),
                Kind::Folder => folders.push(format!("{folder}{name}/")),
            }
        }
    }
    files
}
