//! What the user changes in a file just after the agent wrote it. Only the file's style is kept, never its text.

use anyhow::Result;
use camino::Utf8Path;
use habitual_core::event::{Time, push_bounded};
use habitual_core::habits::Source;
use habitual_core::habits::style::{self, Finding};

use crate::site::Site;
use crate::store::habits::{Habits, Restyled, Snapshot};
use crate::store::settings::Settings;

/// Each costs the prompt hook one look at the disk.
const MAX_WATCHED: usize = 5;
const JUST_AFTER_MINUTES: i64 = 60;
const SAMPLE_BYTES: u64 = 8 << 10;

/// The agent has written this file.
pub fn watch(site: &Site, settings: &Settings, path: &Utf8Path) -> Result<()> {
    let Some(snapshot) = settings.learns_from(site, Source::Edits).then(|| snapshot(path)).flatten() else {
        return Ok(());
    };
    Habits::of(site, settings).written().update(|written| {
        written.files.retain(|known| known.path != path);
        push_bounded(&mut written.files, snapshot.clone(), MAX_WATCHED);
    })
}

/// Looks at the watched files. After a command of the agent's, such as a formatter, a change is not `by_the_user`.
pub fn notice(site: &Site, settings: &Settings, by_the_user: bool) -> Result<()> {
    let habits = Habits::of(site, settings);
    let changed = habits.written().update(|written| {
        written
            .files
            .extract_if(.., |known| stamp(&known.path) != Some((known.size, known.modified)))
            .collect::<Vec<_>>()
    })?;
    let mut found = Vec::new();
    for before in changed.into_iter().filter(|_| by_the_user && settings.learns_from(site, Source::Edits)) {
        let Some(after) = snapshot(&before.path)
            .filter(|after| (after.modified - before.modified).num_minutes() < JUST_AFTER_MINUTES)
        else {
            continue;
        };
        let language = style::family(&before.path).unwrap_or_default();
        let restyled = |(habit, value)| Restyled {
            at: site.now,
            finding: Finding { language: language.into(), habit, value, file: None },
        };
        found.extend(style::changes(&before.style, after.style).map(restyled));
    }
    habits.restyled().append(&found).map(drop)
}

fn snapshot(path: &Utf8Path) -> Option<Snapshot> {
    use std::io::Read;
    let (language, (size, modified)) = (style::family(path)?, stamp(path)?);
    let mut start = Vec::with_capacity(size.min(SAMPLE_BYTES) as usize);
    std::fs::File::open(path).ok()?.take(SAMPLE_BYTES).read_to_end(&mut start).ok()?;
    Some(Snapshot {
        path: path.into(),
        size,
        modified,
        style: style::of_text(&String::from_utf8_lossy(&start), language),
    })
}

fn stamp(path: &Utf8Path) -> Option<(u64, Time)> {
    let metadata = path.metadata().ok().filter(std::fs::Metadata::is_file)?;
    Some((metadata.len(), metadata.modified().ok()?.into()))
}
