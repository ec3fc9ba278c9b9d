//! What the latest commits show: files that change together, and how often tests come with code.

use std::collections::BTreeMap;

use camino::Utf8Path;
use serde::{Deserialize, Serialize};

use super::stack::language_of;

pub const COMMITS: usize = 50;
const MIN_TOGETHER: usize = 4;
const MIN_CODE_COMMITS: usize = 8;
/// A commit that touches more is a rename or a reformatting, and ties nothing together.
const MAX_FILES: usize = 25;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    pub pairs: Vec<Pair>,
    /// Of the commits that change code, how many there are and how many change tests too.
    pub code_commits: usize,
    pub with_tests: usize,
}

/// `partner` changed in `together` of the `of` commits that changed `file`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    pub file: String,
    pub partner: String,
    pub together: usize,
    pub of: usize,
}

impl History {
    pub fn of(commits: &[Vec<&str>]) -> Self {
        let (mut history, mut alone, mut together) =
            (Self::default(), BTreeMap::<&str, usize>::new(), BTreeMap::<_, usize>::new());
        for files in commits {
            let code: Vec<_> = files
                .iter()
                .map(Utf8Path::new)
                .filter(|path| language_of(path).is_some_and(|language| language != "shell"))
                .collect();
            if code.iter().any(|path| !is_test_file(path)) {
                history.code_commits += 1;
                history.with_tests += usize::from(files.iter().any(|path| is_test_file(Utf8Path::new(path))));
            }
            // Lock files and CI workflows are kept in step by tools, not by people.
            let files: Vec<_> = files
                .iter()
                .filter(|file| {
                    files.len() <= MAX_FILES
                        && !is_lock_file(file)
                        && !file.starts_with(".github/")
                        && file.len() <= 100
                })
                .collect();
            for file in &files {
                *alone.entry(file).or_default() += 1;
                files
                    .iter()
                    .filter(|other| *other != file)
                    .for_each(|other| *together.entry((**file, **other)).or_default() += 1);
            }
        }
        // A file that changes in nearly every commit is everybody's partner, and says nothing about this one.
        let is_strong = |file, partner, count: usize| {
            count >= MIN_TOGETHER && count * 5 >= alone[file] * 4 && count * 3 >= alone[partner]
        };
        let strong = together.into_iter().filter(|((file, partner), count)| {
            is_strong(*file, *partner, *count) && !is_test_file(Utf8Path::new(file))
        });
        history.pairs = strong
            .map(|((file, partner), together)| Pair {
                file: file.into(),
                partner: partner.into(),
                together,
                of: alone[file],
            })
            .collect();
        history.pairs.sort_by_key(|pair| std::cmp::Reverse((pair.together, pair.together * 100 / pair.of)));
        history.pairs.truncate(20);
        history
    }

    /// "high", "medium" or "low", given enough commits to tell.
    pub fn test_frequency(&self) -> Option<&'static str> {
        let tenths = (self.code_commits >= MIN_CODE_COMMITS).then(|| self.with_tests * 10 / self.code_commits)?;
        Some(match tenths {
            5.. => "high",
            2.. => "medium",
            _ => "low",
        })
    }
}

fn is_lock_file(path: &str) -> bool {
    [".lock", "-lock.json", "-lock.yaml", ".lockb", "go.sum"].iter().any(|end| path.ends_with(end))
}

fn is_test_file(path: &Utf8Path) -> bool {
    let in_test_folder = path.iter().any(|part| matches!(part, "test" | "tests" | "__tests__" | "spec" | "e2e"));
    let stem = path.file_stem().unwrap_or_default();
    in_test_folder
        || stem.starts_with("test_")
        || ["_test", ".test", ".spec", "_spec", "Test", "Tests"].iter().any(|end| stem.ends_with(end))
}
