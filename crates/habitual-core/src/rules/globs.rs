//! Path patterns, read as in .gitignore, plus `{a,b}`. Nothing is compiled, so a hook can afford hundreds.

use fast_glob::glob_match;
use serde::{Deserialize, Serialize};

use super::wildcard::files_below;
use super::{List, World};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Globs(pub List);

struct Glob<'a> {
    body: &'a str,
    negated: bool,
    /// It holds from the root down, rather than for a name at any depth.
    anchored: bool,
    folders_only: bool,
}

impl Globs {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the file at `path`, relative to the root, is covered. The last pattern that speaks of it decides.
    pub fn matches(&self, path: &str) -> bool {
        self.parsed().rev().find(|glob| glob.covers(path)).is_some_and(|glob| !glob.negated)
    }

    /// Whether a pattern spells out `folder` or something below it, so that no look at the disk is needed.
    pub fn names_inside(&self, folder: &str) -> bool {
        self.parsed().filter(|glob| !glob.negated).any(|glob| {
            let below = glob.body.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
            (glob.anchored && (below || folder.is_empty()))
                || (glob.folders_only && glob.covers(&format!("{folder}/_")))
        })
    }

    /// Whether `text` holds the plain start or end of a pattern.
    pub fn is_named_in(&self, text: &str) -> bool {
        self.parsed().filter(|glob| !glob.negated).any(|glob| {
            let plain = glob.body.split(['*', '?', '[', ']', '{', '}']).max_by_key(|piece| piece.len());
            plain.is_some_and(|plain| plain.len() > 1 && text.contains(plain))
        })
    }

    /// The project's files that are covered. Only the folder that a pattern spells out is looked through.
    pub fn existing(&self, world: &dyn World) -> Vec<String> {
        let mut found = std::collections::BTreeSet::new();
        for glob in self.parsed().filter(|glob| !glob.negated) {
            let plain = &glob.body[..glob.body.find(['*', '?', '[', '{']).unwrap_or(glob.body.len())];
            let folder = if glob.anchored { &plain[..plain.rfind('/').map_or(0, |slash| slash + 1)] } else { "" };
            found.extend(
                files_below(&world.root().join(folder), world)
                    .into_iter()
                    .map(|file| format!("{folder}{file}"))
                    .filter(|path| self.matches(path)),
            );
        }
        found.into_iter().collect()
    }

    pub fn fault(&self) -> Option<String> {
        self.0.iter().find_map(|source| {
            let body = Glob::parse(source).body;
            let cause = match fast_glob::validate(body) {
                Err(error) => error.to_string(),
                _ if body.is_empty() => "it is empty".into(),
                _ if body.starts_with("~/") || body.split('/').any(|part| part == "..") => {
                    "paths are relative to the project root and stay inside it".into()
                }
                _ => return None,
            };
            Some(format!("the glob `{source}` is not valid: {cause}"))
        })
    }

    fn parsed(&self) -> impl DoubleEndedIterator<Item = Glob<'_>> {
        self.0.iter().map(|source| Glob::parse(source))
    }
}

impl<'a> Glob<'a> {
    fn parse(source: &'a str) -> Self {
        let rest = source.trim().strip_prefix('!').unwrap_or(source.trim());
        let unended = rest.trim_end_matches('/');
        Glob {
            body: unended.strip_prefix("./").unwrap_or(unended).trim_start_matches('/'),
            negated: source.trim().starts_with('!'),
            anchored: unended.contains('/'),
            folders_only: rest.ends_with('/'),
        }
    }

    /// Whether it matches the file or a folder above it.
    fn covers(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders.chain((!self.folders_only).then_some(path)).any(|candidate| {
            let name = candidate.rsplit('/').next().unwrap_or(candidate);
            glob_match(self.body, if self.anchored { candidate } else { name })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_are_read_as_in_gitignore() {
        for (patterns, path, expected) in [
            ("*.rs", "src/deep/a.rs", true),
            ("*.{ts,tsx}", "a.tsx", true),
            ("gen/**", "gen/a/b.ts", true),
            ("gen/**", "src/gen/b.ts", false),
            ("gen/**", "generic/b.ts", false),
            ("gen", "src/gen/b.ts", true),
            ("gen/", "src/gen/b.ts", true),
            ("gen/", "src/gen", false),
            ("/a.md", "docs/a.md", false),
            ("./a.md", "a.md", true),
            ("src/*.rs", "src/x/a.rs", false),
            ("**/.env*", ".env.local", true),
            ("*.md !README.md", "docs/README.md", false),
            ("*.md !docs/**", "NOTES.md", true),
        ] {
            let globs = Globs(List(patterns.split(' ').map(String::from).collect()));
            assert_eq!(globs.matches(path), expected, "{patterns} on {path}");
        }
    }
}
