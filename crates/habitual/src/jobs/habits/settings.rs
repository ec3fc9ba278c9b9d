//! Reads a project's settings files as data. A script among them is never run.

use camino::Utf8Path;
use serde_json::{Value, json};
use yaml_rust2::scanner::{Scanner, TokenType};
use yaml_rust2::{Yaml, YamlLoader};

/// The parsers recurse, and no settings file nests this deep.
const MAX_OPENINGS: usize = 2000;

pub fn parse(path: &str, text: &str) -> Option<Value> {
    if text.matches(['{', '[']).count() > MAX_OPENINGS {
        return None;
    }
    match Utf8Path::new(path).extension() {
        Some("toml") => toml::from_str(text).ok(),
        Some("js" | "cjs" | "mjs" | "ts") => script_settings(text),
        Some("json" | "jsonc" | "json5") => loose_json(text),
        // The tools take either in a file without an extension.
        _ => loose_json(text).filter(Value::is_object).or_else(|| yaml(text)),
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
    let has_alias = Scanner::new(text.chars()).any(|token| matches!(token.1, TokenType::Alias(_)));
    let documents = (!has_alias && !text.contains("- - - -")).then(|| YamlLoader::load_from_str(text).ok())??;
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
