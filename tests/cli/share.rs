//! Export, import, templates, catalogs, and switching from other tools.

mod catalogs;
mod moving;
mod server;
mod switching;
mod templates;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::User;

fn template(id: &str, metadata: Value, contents: Value) -> String {
    let mut file = json!({
        "$schema": "claude-preferences-export-v1", "sourceVersion": "4.0.0", "exportType": "template",
        "templateMetadata": metadata, "compatibility": {"minVersion": "3.8.0", "maxVersion": null},
        "contents": contents, "metadata": {"checksum": format!("template-{id}-v1")},
    });
    file["templateMetadata"]["id"] = id.into();
    format!("{file:#}")
}

/// Every file in the home folder, the project included.
fn all_files(user: &User) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(&user.home).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    entries.map(|entry| (entry.path().into(), fs_err::read(entry.path()).unwrap())).collect()
}

/// What a `prefs` command says when it is refused, which must change no file.
#[track_caller]
fn refused(user: &User, line: &str) -> String {
    let (before, said) = (all_files(user), user.refusal(line));
    assert!(before == all_files(user), "`{line}` changed a file");
    said
}
