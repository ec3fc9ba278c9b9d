//! What formatter and linter settings say about style.

use serde_json::Value;

use super::{Habit, Style};
use crate::habits::stack::Tree;

type Reader = fn(&Value) -> Style;

/// The first of these files that has settings at this place, for each tool. The tool that has the last word comes first.
const TOOLS: [(&str, &str, &str, Reader); 9] = [
    ("JS/TS", "biome.json biome.jsonc", "", biome),
    (
        "JS/TS",
        ".prettierrc .prettierrc.json .prettierrc.json5 .prettierrc.yaml .prettierrc.yml .prettierrc.toml .prettierrc.js .prettierrc.cjs .prettierrc.mjs prettier.config.js prettier.config.cjs prettier.config.mjs",
        "",
        prettier,
    ),
    ("JS/TS", "package.json", "/prettier", prettier),
    (
        "JS/TS",
        ".eslintrc .eslintrc.json .eslintrc.yaml .eslintrc.yml .eslintrc.js .eslintrc.cjs eslint.config.js eslint.config.mjs eslint.config.cjs eslint.config.ts",
        "/rules",
        eslint,
    ),
    ("JS/TS", "package.json", "/eslintConfig/rules", eslint),
    ("Rust", "rustfmt.toml .rustfmt.toml", "", rustfmt),
    ("Python", "ruff.toml .ruff.toml", "", ruff),
    ("Python", "pyproject.toml", "/tool/ruff", ruff),
    ("Python", "pyproject.toml", "/tool/isort", |_| Style::from([(Habit::ImportOrder, "sorted imports".into())])),
];

/// Each settings file with what it says, strongest first. `example` is a file of the language.
pub fn read(tree: &dyn Tree, language: &str, example: Option<&str>) -> Vec<(String, Style)> {
    let mut found = Vec::new();
    for (_, files, place, reader) in TOOLS.iter().filter(|(tool_language, ..)| *tool_language == language) {
        let style = |file: &str| {
            Some((
                file.to_owned(),
                reader(tree.settings(file)?.pointer(place).filter(|settings| settings.is_object())?),
            ))
        };
        found.extend(files.split(' ').find_map(style));
    }
    let section = tree.read(".editorconfig").zip(example).and_then(|(text, example)| editorconfig(&text, example));
    found.extend(section.map(|indentation| (".editorconfig".into(), Style::from([(Habit::Indentation, indentation)]))));
    found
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
