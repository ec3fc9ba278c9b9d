//! The few questions that only git can answer. No hook asks one unless a rule is concerned.

pub mod commit;

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

use camino::Utf8Path;
use habitual_core::event::text::hash;

/// What git prints, if it succeeds.
pub fn run(root: &Utf8Path, args: &[&str], input: &str) -> Option<String> {
    let mut git = Command::new("git");
    // Nothing that a repository configures may run: no file monitor, and no attributes to pick a filter.
    git.args(["-c", "core.fsmonitor=false", "--no-optional-locks"]).env("GIT_ATTR_SOURCE", EMPTY_TREE);
    let mut child = git
        .args(args)
        .current_dir(root)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let mut stdin = child.stdin.take()?;
    let output = std::thread::scope(|scope| {
        // A thread costs a hook time, and only input can fill the pipe.
        if input.is_empty() {
            drop(stdin);
        } else {
            scope.spawn(move || stdin.write_all(input.as_bytes()));
        }
        child.wait_with_output()
    });
    output
        .ok()
        .filter(|output| output.status.success())
        .map(|output| String::from_utf8_lossy(&output.stdout).into_owned())
}

const EMPTY_TREE: &str = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

pub fn current_branch(root: &Utf8Path) -> Option<String> {
    Some(run(root, &["symbolic-ref", "--short", "HEAD"], "")?.trim().into())
}

/// It stays the same wherever the repository is moved or cloned to.
pub fn first_commit(root: &Utf8Path) -> Option<String> {
    run(root, &["rev-list", "--max-parents=0", "--first-parent", "HEAD"], "")?.lines().last().map(String::from)
}

/// A fingerprint of every file that git does not ignore. Staging and committing leave it as it is.
pub fn content(root: &Utf8Path) -> Option<String> {
    let listing = run(root, &["ls-files", "-z", "-t", "--stage", "--modified", "--others", "--exclude-standard"], "")?;
    let (mut files, mut changed) = (BTreeMap::new(), Vec::new());
    for entry in listing.split_terminator('\0') {
        let (tag, rest) = entry.split_at_checked(2)?;
        let (blob, path) = if tag == "? " {
            ("", rest)
        } else {
            rest.split_once('\t').and_then(|(stage, path)| Some((stage.split(' ').nth(1)?, path)))?
        };
        if matches!(tag, "? " | "C ") {
            changed.push(path);
        } else {
            files.insert(path, blob);
        }
    }
    for deleted in changed.iter().filter(|path| root.join(path).symlink_metadata().is_err()) {
        files.remove(deleted);
    }
    changed
        .retain(|path| !path.contains('\n') && root.join(path).symlink_metadata().is_ok_and(|found| found.is_file()));
    let blobs = if changed.is_empty() {
        String::new()
    } else {
        run(root, &["hash-object", "--stdin-paths"], &changed.join("\n"))?
    };
    files.extend(changed.into_iter().zip(blobs.lines()));
    let whole: String = files.into_iter().flat_map(|(path, blob)| [path, "\0", blob, "\0"]).collect();
    Some(format!("{:016x}", hash(whole)))
}
