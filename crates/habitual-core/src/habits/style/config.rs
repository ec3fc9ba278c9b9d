//! What formatter and linter settings say about style.

use std::collections::BTreeMap;

use camino::Utf8Path;
use serde_json::Value;

use super::sample::usual;
use super::{Habit, Style};
use crate::habits::stack::Tree;

type Reader = fn(&Value) -> Style;

/// A tool's language, its name, its files and the place of the settings in them. The tool with the last word comes first.
const TOOLS: [(&str, &str, &str, &str, Reader); 9] = [
    ("JS/TS", "Biome", "biome.json biome.jsonc", "", biome),
    (
        "JS/TS",
        "Prettier",
        ".prettierrc .prettierrc.json .prettierrc.json5 .prettierrc.yaml .prettierrc.yml .prettierrc.toml .prettierrc.js .prettierrc.cjs .prettierrc.mjs prettier.config.js prettier.config.cjs prettier.config.mjs",
        "",
        prettier,
    ),
    ("JS/TS", "Prettier", "package.json", "/prettier", prettier),
    (
        "JS/TS",
        "ESLint",
        ".eslintrc .eslintrc.json .eslintrc.yaml .eslintrc.yml .eslintrc.js .eslintrc.cjs eslint.config.js eslint.config.mjs eslint.config.cjs eslint.config.ts",
        "/rules",
        eslint,
    ),
    ("JS/TS", "ESLint", "package.json", "/eslintConfig/rules", eslint),
    ("Rust", "rustfmt", "rustfmt.toml .rustfmt.toml", "", rustfmt),
    ("Python", "Ruff", "ruff.toml .ruff.toml", "", ruff),
    ("Python", "Ruff", "pyproject.toml", "/tool/ruff", ruff),
    ("Python", "isort", "pyproject.toml", "/tool/isort", |_| {
        Style::from([(Habit::ImportOrder, "sorted imports".into())])
    }),
];

/// A tool's name, its settings file and what that says.
type Settings = (&'static str, String, Style);

/// What the settings nearest to four in five of the `samples` say, each with its file. `indented` is what the code shows.
pub fn read(
    tree: &dyn Tree,
    language: &str,
    samples: &[&str],
    indented: Option<&str>,
) -> Vec<(String, (Habit, String))> {
    let (mut folders, mut each) = (BTreeMap::new(), Vec::new());
    // A language that only a manifest names has the settings at the top.
    for sample in if samples.is_empty() { &["file"] } else { samples } {
        let (mut tools, mut said) = (Vec::new(), BTreeMap::new());
        let above = || Utf8Path::new(sample).ancestors().skip(1);
        for folder in above() {
            for (tool, file, style) in folders.entry(folder).or_insert_with(|| in_folder(tree, language, folder)).iter()
            {
                for (habit, value) in style.iter().filter(|_| !tools.contains(tool)) {
                    said.entry(*habit).or_insert_with(|| (file.clone(), value.clone()));
                }
                tools.push(*tool);
            }
        }
        let general = above().find_map(|folder| {
            let file = within(folder, ".editorconfig");
            let text = tree.read(&file)?;
            let value = editorconfig(&text, Utf8Path::new(sample).strip_prefix(folder).ok()?.as_str())?;
            // A setting for every file is often not meant for this language.
            let is_belied =
                indented.is_some_and(|shown| shown != value) && editorconfig(&text, "file").as_ref() == Some(&value);
            Some((!is_belied).then_some((file, value)))
        });
        general.flatten().into_iter().for_each(|entry| _ = said.entry(Habit::Indentation).or_insert(entry));
        each.push(said);
    }
    let mut agreed = BTreeMap::new();
    for (habit, (file, value)) in each.iter().flatten() {
        if usual(each.iter().map(|said| said.get(habit).map_or("", |(_, value)| value)), 1) == Some(value) {
            agreed.entry(habit).or_insert_with(|| (file.clone(), (*habit, value.clone())));
        }
    }
    agreed.into_values().collect()
}

fn in_folder(tree: &dyn Tree, language: &str, folder: &Utf8Path) -> Vec<Settings> {
    let tools = TOOLS.iter().filter(|(tool_language, ..)| *tool_language == language);
    let found = tools.filter_map(|(_, tool, files, place, reader)| {
        files.split(' ').map(|name| within(folder, name)).find_map(|file| {
            let style = reader(tree.settings(&file)?.pointer(place).filter(|settings| settings.is_object())?);
            Some((*tool, file, style))
        })
    });
    found.collect()
}

/// A tree's paths have forward slashes on every system.
fn within(folder: &Utf8Path, name: &str) -> String {
    format!("{folder}/{name}").trim_start_matches('/').into()
}

fn style<const N: usize>(entries: [(Habit, Option<&str>); N], indentation: Option<String>) -> Style {
    let entries = entries.into_iter().filter_map(|(habit, value)| Some((habit, value?.to_owned())));
    entries.chain(indentation.map(|value| (Habit::Indentation, value))).collect()
}

fn indent(tabs: Option<bool>, width: Option<u64>) -> Option<String> {
    if tabs == Some(true) {
        Some("tab indent".into())
    } else {
        width.filter(|width| (1..=16).contains(width)).map(|width| format!("{width}-space indent"))
    }
}

fn quotes(is_single: bool) -> Option<&'static str> {
    Some(if is_single { "single quotes" } else { "double quotes" })
}

fn semicolons(has_them: bool) -> Option<&'static str> {
    Some(if has_them { "semicolons" } else { "no semicolons" })
}

fn commas(has_them: bool) -> Option<&'static str> {
    Some(if has_them { "trailing commas" } else { "no trailing commas" })
}

/// A formatter enforces its defaults too. Its indentation may come from .editorconfig.
fn prettier(settings: &Value) -> Style {
    let entries = [
        (Habit::Quotes, quotes(settings["singleQuote"] == true)),
        (Habit::Semicolons, semicolons(settings["semi"] != false)),
        (Habit::TrailingCommas, commas(settings["trailingComma"] != "none")),
    ];
    style(entries, indent(settings["useTabs"].as_bool(), settings["tabWidth"].as_u64()))
}

fn biome(settings: &Value) -> Style {
    let (general, script) = (&settings["formatter"], &settings["javascript"]["formatter"]);
    if general["enabled"] == false {
        return Style::new();
    }
    let either = |key: &str| if script[key].is_null() { &general[key] } else { &script[key] };
    let sorts = settings["organizeImports"]["enabled"] == true
        || settings["assist"]["actions"]["source"]["organizeImports"] == "on";
    let entries = [
        (Habit::Quotes, quotes(script["quoteStyle"] == "single")),
        (Habit::Semicolons, semicolons(script["semicolons"] != "asNeeded")),
        (Habit::TrailingCommas, commas(script["trailingCommas"] != "none" && script["trailingComma"] != "none")),
        (Habit::ImportOrder, sorts.then_some("sorted imports")),
    ];
    style(
        entries,
        either("indentStyle")
            .as_str()
            .and_then(|kind| indent(Some(kind == "tab"), either("indentWidth").as_u64().or(Some(2)))),
    )
}

fn eslint(rules: &Value) -> Style {
    // The first option of a rule that is on, under any plugin's prefix.
    let option = |name: &str| {
        let (_, rule) = rules.as_object()?.iter().rfind(|(key, _)| key.rsplit('/').next() == Some(name))?;
        let level = rule.get(0).unwrap_or(rule);
        (*level != "off" && *level != 0).then(|| &rule[1])
    };
    let entries = [
        (
            Habit::Quotes,
            option("quotes").filter(|kind| **kind != "backtick").and_then(|kind| quotes(*kind == "single")),
        ),
        (Habit::Semicolons, option("semi").and_then(|when| semicolons(*when != "never"))),
        (
            Habit::TrailingCommas,
            option("comma-dangle")
                .filter(|when| !when.is_object())
                .and_then(|when| commas(!when.is_null() && *when != "never")),
        ),
        (
            Habit::ImportOrder,
            ["order", "sort-imports", "imports"].into_iter().find_map(option).map(|_| "sorted imports"),
        ),
        (
            Habit::BracketStyle,
            option("brace-style")
                .map(|kind| if *kind == "allman" { "braces on their own line" } else { "same-line braces" }),
        ),
    ];
    style(entries, option("indent").and_then(|width| indent(Some(*width == "tab"), width.as_u64().or(Some(4)))))
}

fn rustfmt(settings: &Value) -> Style {
    let entries = [
        (Habit::TrailingCommas, settings["trailing_comma"].as_str().and_then(|when| commas(when != "Never"))),
        (Habit::BracketStyle, (settings["brace_style"] == "AlwaysNextLine").then_some("braces on their own line")),
    ];
    style(entries, indent(settings["hard_tabs"].as_bool(), settings["tab_spaces"].as_u64()))
}

/// Ruff is often only the linter, so only what is set counts.
fn ruff(settings: &Value) -> Style {
    let lists =
        [&settings["lint"], settings].into_iter().flat_map(|section| [&section["select"], &section["extend-select"]]);
    let sorts = lists
        .filter_map(Value::as_array)
        .flatten()
        .any(|code| ["I", "I001", "ALL"].iter().any(|sorting| code == sorting));
    let quote = settings["format"]["quote-style"].as_str().filter(|kind| *kind != "preserve");
    let entries = [
        (Habit::Quotes, quote.and_then(|kind| quotes(kind == "single"))),
        (Habit::ImportOrder, sorts.then_some("sorted imports")),
    ];
    style(entries, indent(Some(settings["format"]["indent-style"] == "tab"), settings["indent-width"].as_u64()))
}

fn editorconfig(text: &str, example: &str) -> Option<String> {
    use ec4rs::PropertiesSource;
    let mut properties = ec4rs::Properties::new();
    ec4rs::ConfigParser::new(text.as_bytes())
        .ok()?
        .apply_to(&mut properties, std::path::Path::new("/").join(example))
        .ok()?;
    let value = |key| properties.get_raw_for_key(key).into_option().map(str::to_lowercase);
    indent(value("indent_style").map(|kind| kind == "tab"), value("indent_size").and_then(|width| width.parse().ok()))
}
