//! The direct dependencies that each kind of manifest names.

use serde_json::Value;

use super::Tree;

/// The manifest's language, where it tells one, and the names of its dependencies.
pub fn read(path: &str, tree: &dyn Tree) -> Option<(Option<&'static str>, Vec<String>)> {
    let name = path.rsplit('/').next()?;
    let from_text = |pick: fn(&str) -> Vec<&str>| {
        let text = tree.read(path)?;
        let code =
            text.split(['\n', '\r']).map(str::trim).filter(|line| !line.starts_with('#') && !line.starts_with("//"));
        Some(pick(&code.collect::<Vec<_>>().join("\n")).into_iter().map(String::from).collect())
    };
    let from_settings = || tree.settings(path).map(|settings| dependencies(&settings, false));
    let is_list = name.ends_with(".txt") && path.rsplit('/').take(2).any(|part| part.contains("requirements"));
    let (language, names) = match name {
        "package.json" => ("JavaScript", from_settings()?),
        "composer.json" => ("PHP", from_settings()?),
        "Cargo.toml" => ("Rust", from_settings()?),
        "pubspec.yaml" => ("Dart", from_settings()?),
        "pyproject.toml" => {
            let settings = tree.settings(path)?;
            let tools = settings["tool"].as_object().into_iter().flat_map(|tools| tools.keys().cloned());
            ("Python", tools.chain(dependencies(&settings, false)).collect())
        }
        _ if is_list || name == "Pipfile" => ("Python", from_text(|text| text.lines().map(requirement).collect())?),
        "setup.py" => ("Python", from_text(setup_script)?),
        "go.mod" => ("Go", from_text(|text| text.lines().filter_map(go_module).collect())?),
        "Gemfile" => (
            "Ruby",
            from_text(|text| text.lines().filter_map(|line| quoted(line.strip_prefix("gem ")?).next()).collect())?,
        ),
        "mix.exs" => ("Elixir", from_text(|text| text.split("{:").skip(1).map(requirement).collect())?),
        "pom.xml" => return Some((None, from_text(|text| in_xml(text, "<groupId>").collect())?)),
        "build.gradle" | "build.gradle.kts" => {
            return Some((
                None,
                from_text(|text| {
                    text.lines().filter(|line| !line.contains("exclude")).flat_map(quoted).map(requirement).collect()
                })?,
            ));
        }
        _ if name.ends_with(".csproj") => {
            ("C#", from_text(|text| in_xml(text, "Sdk=\"").chain(in_xml(text, "Reference Include=\"")).collect())?)
        }
        _ => return None,
    };
    Some((Some(language), names))
}

/// The keys and strings under any key that lists dependencies, wherever a manifest nests it.
fn dependencies(value: &Value, is_list: bool) -> Vec<String> {
    match value {
        Value::String(entry) if is_list => vec![requirement(entry).into()],
        Value::Array(entries) => entries.iter().flat_map(|entry| dependencies(entry, is_list)).collect(),
        Value::Object(fields) => {
            let under = |(key, field): (&String, &Value)| match is_list {
                true if field.is_array() => dependencies(field, true),
                true => vec![key.clone()],
                false => dependencies(field, key.to_lowercase().contains("dependenc") || key.starts_with("require")),
            };
            fields.iter().flat_map(under).collect()
        }
        _ => Vec::new(),
    }
}

/// The strings of each list that is assigned to a name such as `install_requires`.
fn setup_script(text: &str) -> Vec<&str> {
    let lists = text.match_indices('=').filter_map(|(at, _)| {
        let name = text[..at].trim_end().rsplit(|c: char| !c.is_alphanumeric()).next()?;
        let list = Some(text[at + 1..].trim_start()).filter(|list| list.starts_with(['[', '{']))?;
        let mut depth = 0;
        let is_end = |c| {
            depth += i32::from(matches!(c, '[' | '{')) - i32::from(matches!(c, ']' | '}'));
            depth == 0
        };
        name.to_lowercase().starts_with("require").then(|| list.split(is_end).next())?
    });
    lists.take(10).flat_map(str::lines).flat_map(quoted).map(requirement).collect()
}

/// Without its major version, as in "github.com/labstack/echo/v4".
fn go_module(line: &str) -> Option<&str> {
    let module = line.trim_start_matches("require ").split(' ').next().filter(|_| !line.ends_with("// indirect"))?;
    Some(module.rsplit_once("/v").filter(|(_, major)| major.parse::<u8>().is_ok()).map_or(module, |(name, _)| name))
}

/// The name after each `opening`, outside comments and exclusions.
fn in_xml<'t>(text: &'t str, opening: &'t str) -> impl Iterator<Item = &'t str> {
    let outside = |text: &'t str, start, end| text.split(end).filter_map(move |part: &'t str| part.split(start).next());
    outside(text, "<!--", "-->")
        .flat_map(move |part| outside(part, "<exclusions>", "</exclusions>"))
        .flat_map(move |part| part.split(opening).skip(1).map(requirement))
}

fn quoted(line: &str) -> impl Iterator<Item = &str> {
    line.split(['"', '\'']).skip(1).step_by(2)
}

/// "flask" of "flask[async]>=3".
fn requirement(entry: &str) -> &str {
    entry.split(|c: char| !(c.is_alphanumeric() || "-_.".contains(c))).next().unwrap_or_default()
}
