//! From a word to the path that it names.

use camino::{Utf8Path, Utf8PathBuf};

/// Inside an expanded word, the folder where the line starts.
const START: &str = "$PWD";

/// The value of `$PWD` in `dir`, which names the same folder after a later `cd`.
pub fn pinned(dir: &Utf8Path) -> String {
    match dir.as_str() {
        "" => START.to_owned(),
        dir if is_anchored(dir) => dir.to_owned(),
        dir => format!("{START}/{dir}"),
    }
}

/// Where `word` leads from `dir`, without `.` and inner `..`.
pub fn folder(dir: &Utf8Path, word: &str) -> Utf8PathBuf {
    let (head, tail) = word.split_once('/').unwrap_or((word, ""));
    let joined = match head {
        START | "~+" => format!("./{tail}"),
        "$HOME" | "${HOME}" => format!("~/{tail}"),
        _ if is_anchored(word) || dir.as_str().is_empty() => word.to_owned(),
        _ => format!("{dir}/{word}"),
    };
    let root = if joined.starts_with('/') { "/" } else { "" };
    let mut names: Vec<&str> = Vec::new();
    for name in joined.split('/').filter(|name| !matches!(*name, "" | ".")) {
        match (name, names.last()) {
            ("..", Some(last)) if *last != ".." && !is_anchored(last) => _ = names.pop(),
            ("..", None) if !root.is_empty() => {}
            _ => names.push(name),
        }
    }
    format!("{root}{}", names.join("/")).into()
}

/// The file that `word` names from `dir`. `None` for a stream or a device.
pub fn file(dir: &Utf8Path, word: &str) -> Option<Utf8PathBuf> {
    let device = word.starts_with("/dev/") && !word.starts_with("/dev/shm/");
    if device || matches!(word, "" | "-") || is_process(word) {
        return None;
    }
    let path = folder(dir, word);
    Some(if path.as_str().is_empty() { ".".into() } else { path })
}

/// Whether the word is a process substitution.
pub fn is_process(word: &str) -> bool {
    word.starts_with("<(") || word.starts_with(">(")
}

/// An unknown expansion at the start is taken to be absolute, as `$TMPDIR` and `$(mktemp)` are.
fn is_anchored(word: &str) -> bool {
    word.starts_with(['/', '~', '$', '`'])
}
