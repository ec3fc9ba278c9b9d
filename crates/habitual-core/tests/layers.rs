//! The core's house rules: it is pure, and each layer uses only those beneath it.

use std::fs;
use std::path::{Path, PathBuf};

const SUBJECTS: [&str; 4] = ["signals", "rules", "habits", "preferences"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// Each module's path below src/, and its code without its tests.
fn modules() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |path: PathBuf| {
        let (name, code) = (
            path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/"),
            fs::read_to_string(&path).unwrap(),
        );
        (name, code.split("#[cfg(test)]\nmod tests").next().unwrap().split("#[test]").next().unwrap().to_owned())
    };
    let modules: Vec<_> = sources(&root).into_iter().map(read).collect();
    assert!(modules.len() > 50);
    modules
}

#[test]
fn a_subject_uses_only_events_and_events_use_nothing() {
    for (name, code) in modules().into_iter().filter(|(name, _)| name != "lib.rs" && !name.starts_with("engine")) {
        let layer = name.split(['/', '.']).next().unwrap();
        assert!(layer == "event" || SUBJECTS.contains(&layer), "{name} is in no layer");
        assert!(!code.contains("crate::{"), "{name} hides the layers that it uses in a group");
        for other in SUBJECTS.iter().chain(&["engine"]).filter(|other| **other != layer) {
            assert!(
                !code.contains(&format!("crate::{other}")) && !code.contains(&format!("super::{other}::")),
                "{name} uses {other}"
            );
        }
    }
}

#[test]
fn nothing_reads_a_file_starts_a_process_or_looks_at_a_clock() {
    for (name, code) in modules() {
        for impure in [
            "std::fs",
            "std::process",
            "std::net",
            "std::env",
            "::now()",
            ".exists()",
            ".is_file()",
            ".is_dir()",
            ".metadata()",
            "println!",
        ] {
            assert!(!code.contains(impure), "{name} uses {impure}");
        }
    }
}
