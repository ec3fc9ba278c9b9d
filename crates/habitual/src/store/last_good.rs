//! Files that people edit. A damaged one is left alone, and its last good copy stays in force.

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::event::text::hash;

use super::files::{self, Access};
use crate::site::Site;

/// What `parse` makes of the file or else of its copy, and what is wrong with the file. `holds` names its contents.
pub fn read<T>(
    site: &Site,
    path: &Utf8Path,
    holds: &str,
    mut parse: impl FnMut(&str) -> Result<T>,
) -> (Option<T>, Option<String>) {
    let mut read = |path: &Utf8Path| -> Result<Option<(T, String)>> {
        let Some(text) = files::read_text(path)? else { return Ok(None) };
        Ok(Some((parse(&text).with_context(|| path.to_string())?, text)))
    };
    match read(path) {
        Ok(None) => (None, None),
        Ok(Some((parsed, text))) => {
            // Under the host's sandbox we can read but not write, and the next hook makes the copy.
            keep(site, path, &text).ok();
            (Some(parsed), None)
        }
        Err(error) => {
            let copy = read(&copy_of(site, path)).ok().flatten().map(|(parsed, _)| parsed);
            let effect = match copy {
                Some(_) => "Its last good copy stays in force".into(),
                None => format!("Its {holds} are not in force"),
            };
            (copy, Some(format!("{error:#}. {effect} until it is mended")))
        }
    }
}

/// The copy carries the file's time of change, so one look tells whether it is current.
pub fn keep(site: &Site, path: &Utf8Path, text: &str) -> Result<()> {
    let (copy, modified) = (copy_of(site, path), path.metadata()?.modified()?);
    if !copy
        .metadata()
        .is_ok_and(|found| found.len() == text.len() as u64 && found.modified().is_ok_and(|time| time == modified))
    {
        files::replace(&copy, text.as_bytes(), Access::Private)?;
        files::open_to_append(&copy)?.set_modified(modified)?;
    }
    Ok(())
}

/// For a file that was deleted on purpose.
pub fn forget(site: &Site, path: &Utf8Path) {
    std::fs::remove_file(copy_of(site, path)).ok();
}

fn copy_of(site: &Site, path: &Utf8Path) -> Utf8PathBuf {
    site.store().join(format!("last-good/{:016x}.json", hash(path.as_str())))
}
