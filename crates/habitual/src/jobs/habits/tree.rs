//! The project's files, for the stack and the style. Settings are parsed, never run.

use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::habits::stack::{Tree, is_own};
use serde_json::{Value, json};
use yaml_rust2::{Yaml, YamlLoader};

use crate::git;
use crate::site::Site;
use crate::store::files;

const MAX_FILES: usize = 50_000;
/// A larger one is generated.
const MAX_SIZE: u64 = 256 << 10;
/// The parsers recurse, and no settings file nests this deep.
const MAX_OPENINGS: usize = 2000;

pub struct Files {
    root: Utf8PathBuf,
    paths: Vec<String>,
}

impl Files {
    /// With `is_wanted` false, a project with no files.
    pub fn of(site: &Site, is_wanted: bool) -> Self {
        let root = site.project.root.clone();
        let listed = |args: &[&str]| {
            git::run(&root, &[&["ls-files", "-z"], args].concat(), "")
                .map(|list| list.split_terminator('\0').map(String::from).collect::<Vec<_>>())
        };
        let mut paths = match &site.project.git {
            // A home folder is no project, and walking it would take long.
            _ if !is_wanted || crate::env::home().is_some_and(|home| home.starts_with(&root)) => Vec::new(),
            Some(_) => {
                let (mut tracked, mut others) =
                    (listed(&[]).unwrap_or_default(), listed(&["--others", "--exclude-standard"]).unwrap_or_default());
                // A lock file that nobody has committed may be one that the agent left behind.
                others.retain(|path| !(path.contains("lock") && tracked.iter().any(|known| known.contains("lock"))));
                tracked.append(&mut others);
                tracked
            }
            None => walk(&root),
        };
        paths.retain(|path| is_own(path));
        paths.truncate(MAX_FILES);
        Self { root, paths }
    }
}

fn walk(root: &Utf8Path) -> Vec<String> {
    let is_entered = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let folder = entry.path().strip_prefix(root).unwrap_or(entry.path()).to_string_lossy().replace('\\', "/");
        entry.depth() == 0 || !entry.file_type().is_dir() || (!name.starts_with('.') && is_own(&format!("{folder}/")))
    };
    let entries = walkdir::WalkDir::new(root)
        .max_depth(12)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_entered)
        .flatten()
        .take(MAX_FILES);
    entries
        .filter(|entry| entry.file_type().is_file())
        .filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_str()?.replace('\\', "/")))
        .collect()
}

impl Tree for Files {
    fn paths(&self) -> &[String] {
        &self.paths
    }

    fn read(&self, path: &str) -> Option<String> {
        let path = self.root.join(path);
        path.symlink_metadata()
            .ok()
            .filter(|found| !self.paths.is_empty() && found.is_file() && found.len() <= MAX_SIZE)?;
        files::read_text(&path).ok()?
    }

    fn settings(&self, path: &str) -> Option<Value> {
        let text = self.read(path).filter(|text| text.matches(['{', '[']).count() <= MAX_OPENINGS)?;
        match Utf8Path::new(path).extension() {
            Some("toml") => toml::from_str(&text).ok(),
            Some("js" | "cjs" | "mjs" | "ts") => script_settings(&text),
            Some("json" | "jsonc" | "json5") => loose_json(&text),
            // The tools take either in a file without an extension.
            _ => loose_json(&text).filter(Value::is_object).or_else(|| yaml(&text)),
        }
    }
}

/// Aliases can multiply a small file beyond any memory, and settings do not need them.
fn yaml(text: &str) -> Option<Value> {
    fn convert(node: Yaml) -> Value {
        match node {
            Yaml::Hash(fields) => {
                fields.into_iter().filter_map(|(key, field)| Some((key.into_string()?, convert(field)))).collect()
            }
            Yaml::Array(items) => items.into_iter().map(convert).collect(),
            Yaml::Integer(number) => json!(number),
            Yaml::Boolean(flag) => json!(flag),
            other => json!(other.into_string()),
        }
    }
    let documents =
        (!text.contains('&') && !text.contains("- - - -")).then(|| YamlLoader::load_from_str(text).ok())??;
    documents.into_iter().next().map(convert)
}

fn loose_json(text: &str) -> Option<Value> {
    jsonc_parser::parse_to_serde_value(text, &jsonc_parser::ParseOptions::default()).ok()
}

/// Of a settings script, the first `rules: {…}` or else the exported object, as far as they are plain data.
fn script_settings(text: &str) -> Option<Value> {
    let object_after = |at: usize| {
        let rest = without_spreads(&text[at + text[at..].find('{')?..]);
        rest.match_indices('}').take(200).find_map(|(end, _)| loose_json(&rest[..=end]))
    };
    match ["rules: {", "rules:{", "rules\": {"].iter().find_map(|start| text.find(start)) {
        Some(at) => object_after(at).map(|rules| json!({"rules": rules})),
        None => ["module.exports", "export default {", "const config"]
            .iter()
            .find_map(|start| object_after(text.find(start)?)),
    }
}

/// A spread such as `...preset.rules,` is not plain data, but what stands beside it is.
fn without_spreads(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some((before, spread)) = text.split_once("...") {
        let mut depth = 0;
        let is_end = |c| {
            depth += i32::from(matches!(c, '(' | '[' | '{')) - i32::from(matches!(c, ')' | ']' | '}'));
            depth < 0 || (depth == 0 && matches!(c, ',' | '\n' | '"' | '\''))
        };
        let rest = &spread[spread.find(is_end).unwrap_or(spread.len())..];
        kept.push_str(before);
        text = rest.strip_prefix(',').unwrap_or(rest);
    }
    kept + text
}
