//! What a commit that has not been made yet would hold.

use std::collections::{BTreeMap, BTreeSet};

use camino::Utf8Path;
use habitual_core::rules::{Passage, Selection};
use serde_json::Value;

use super::{EMPTY_TREE, run};
use crate::project::Project;
use crate::store::files;

const DIFF: [&str; 9] = [
    "-c",
    "core.quotePath=false",
    "diff",
    "-U0",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-prefix",
    "--no-relative",
];
/// The first of these that exists is what a branch is compared with.
const TRUNKS: [&str; 5] = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

/// The lines that it adds, file by file.
pub fn additions(selection: &Selection) -> Vec<Passage> {
    let Some(Project { root, .. }) = Project::repository(&selection.folder) else { return Vec::new() };
    let diff = |args: &[&str]| run(&root, &[&DIFF[..], args].concat(), "").map(|patch| added_lines(&patch));
    let mut added = if selection.only { BTreeMap::new() } else { diff(&["--cached"]).unwrap_or_default() };
    let unstaged = matching(&root, &["--cached"], selection.unstaged.iter());
    added.retain(|file, _| !unstaged.contains(file));
    let (tracked, new) = from_the_working_tree(&root, selection);
    if !tracked.is_empty() {
        // What is added again replaces what was staged, so a secret that has since been taken out is gone.
        added.retain(|file, _| !tracked.contains(file));
        added.extend(
            diff(&["HEAD", "--"])
                .or_else(|| diff(&[EMPTY_TREE, "--"]))
                .unwrap_or_default()
                .into_iter()
                .filter(|(file, _)| tracked.contains(file)),
        );
    }
    let text = |file: &String| {
        files::read(&root.join(file))
            .ok()?
            .filter(|bytes| !bytes.contains(&0))
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    };
    added.extend(new.into_iter().filter_map(|file| Some((text(&file)?, file)).map(|(text, file)| (file, text))));
    added.into_iter().map(|(place, text)| Passage { place, text }).collect()
}

/// A manifest whose folder has changed on this branch, the commit included, and whose version has not been raised.
pub fn unbumped(selection: &Selection, manifests: &[String]) -> Option<String> {
    let root = Project::repository(&selection.folder)?.root;
    let base = TRUNKS.iter().chain(&["HEAD"]).find_map(|trunk| run(&root, &["merge-base", "HEAD", trunk], ""))?;
    let names = |args: &[&str]| listed(&root, &[&["diff", "-z", "--name-only", "--no-renames"], args].concat());
    let (tracked, new) = from_the_working_tree(&root, selection);
    let mut changed = names(&["--cached", base.trim(), "--"]);
    changed.extend(names(&[base.trim(), "--"]).intersection(&tracked).cloned().chain(new));

    // A file belongs to the nearest manifest of each kind above it.
    let owner = |file: &String, name: &String| {
        Utf8Path::new(file).ancestors().skip(1).map(|folder| folder.join(name)).find(|path| root.join(path).is_file())
    };
    let owners: BTreeSet<_> = changed
        .iter()
        .flat_map(|file| manifests.iter().filter_map(|name| owner(file, name)))
        .map(|path| path.as_str().replace('\\', "/"))
        .collect();
    owners.into_iter().find(|manifest| {
        let stored = |revision: &str| run(&root, &["cat-file", "blob", &format!("{revision}:{manifest}")], "");
        let now =
            if tracked.contains(manifest) { files::read_text(&root.join(manifest)).ok().flatten() } else { stored("") };
        stored(base.trim()).and_then(version).zip(now.and_then(version)).is_some_and(|(before, after)| after <= before)
    })
}

/// A private package is never published, so it has no version to raise.
fn version(manifest: String) -> Option<semver::Version> {
    let manifest: Value = serde_json::from_str(manifest.trim_start_matches('\u{feff}')).ok()?;
    let version = manifest["version"].as_str().filter(|_| manifest["private"] != true)?.trim_start_matches('v');
    ["", ".0", ".0.0"].iter().find_map(|missing| format!("{version}{missing}").parse().ok())
}

/// The tracked and the new files that the commit takes as they are on disk.
fn from_the_working_tree(root: &Utf8Path, selection: &Selection) -> (BTreeSet<String>, BTreeSet<String>) {
    let paths =
        |is_forced| selection.paths.iter().filter(move |(_, forced)| *forced == is_forced).map(|(path, _)| path);
    let mut tracked = matching(root, &["--cached"], paths(false).chain(paths(true)));
    let mut new = matching(root, &["--others", "--exclude-standard"], paths(false));
    new.extend(matching(root, &["--others"], paths(true)));
    // A reset of everything comes before the adding, or there would be nothing to commit.
    let unstaged = matching(root, &["--cached", "--others"], selection.unstaged.iter().filter(|spec| *spec != ":/"));
    [&mut tracked, &mut new].into_iter().for_each(|files| files.retain(|file| !unstaged.contains(file)));
    if selection.tracked {
        tracked.extend(listed(root, &["ls-files", "-z"]));
    }
    (tracked, new)
}

fn matching<'a>(root: &Utf8Path, flags: &[&str], pathspecs: impl Iterator<Item = &'a String>) -> BTreeSet<String> {
    match pathspecs.map(String::as_str).collect::<Vec<_>>()[..] {
        [] => BTreeSet::new(),
        ref pathspecs => listed(root, &[&["ls-files", "-z"], flags, &["--"], pathspecs].concat()),
    }
}

fn listed(root: &Utf8Path, args: &[&str]) -> BTreeSet<String> {
    run(root, args, "").unwrap_or_default().split_terminator('\0').map(String::from).collect()
}

fn added_lines(patch: &str) -> BTreeMap<String, String> {
    let mut added = BTreeMap::new();
    // A line of content starts with a sign, so it cannot pass for a file's header.
    for section in patch.split("\ndiff --git ") {
        let Some((header, hunks)) = section.split_once("\n@@") else { continue };
        let file = header.rsplit_once("\n+++ ").map_or("", |(_, file)| file.trim_end_matches('\t'));
        let file = serde_json::from_str(file).unwrap_or_else(|_| file.to_owned());
        added.insert(file, hunks.lines().filter_map(|line| line.strip_prefix('+')).collect::<Vec<_>>().join("\n"));
    }
    added
}
