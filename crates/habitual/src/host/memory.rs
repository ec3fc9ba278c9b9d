//! Claude Code's auto memory. It saves the user's corrections as `type: feedback` notes, which nobody reviews.

use camino::Utf8Path;
use habitual_core::engine::capture::Note;
use habitual_core::engine::instructions::statements;

use crate::store::files;

pub fn feedback(config: &Utf8Path, root: &Utf8Path) -> Vec<Note> {
    let Some(folder) = super::transcripts::folder_of(config, root) else { return Vec::new() };
    files::below(&folder.join("memory"))
        .filter(|path| path.extension() == Some("md"))
        .filter_map(|path| note(&path))
        .collect()
}

fn note(path: &Utf8Path) -> Option<Note> {
    let text = files::read_text(path).ok()??;
    let front_matter = || {
        text.trim_start()
            .strip_prefix("---")
            .unwrap_or_default()
            .lines()
            .skip(1)
            .take_while(|line| line.trim() != "---")
    };
    // The type stands at the top or under `metadata`, depending on the host's version.
    let field = |name: &str| {
        front_matter()
            .find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(':'))
            .map(|value| value.trim().trim_matches(['"', '\'']))
    };
    field("type").filter(|kind| kind.eq_ignore_ascii_case("feedback"))?;
    let lead = statements(text.trim_start()).into_iter().next().map(|statement| statement.text);
    Some(Note {
        name: path.file_name()?.into(),
        text: lead.or(field("description").map(String::from))?,
        at: path.metadata().ok()?.modified().ok()?.into(),
    })
}
