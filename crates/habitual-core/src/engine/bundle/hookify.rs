//! hookify's rule files: a message under a header of patterns. Where no check can stand for the header, the text stays.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::foreign::wording;
use super::{Bundle, Share, path_globs};
use crate::event::text::joined;
use crate::rules::{Check, Rule, Scope, faults};

type Fields = BTreeMap<String, String>;

struct Condition {
    field: String,
    /// As a regex.
    pattern: String,
    is_negated: bool,
    ignores_case: bool,
}

pub fn read(file: &str) -> Option<Bundle> {
    let mut lines = file.trim_start().lines();
    lines.next().filter(|first| first.trim_end() == "---")?;
    let (header, conditions) = header(lines.by_ref().take_while(|line| line.trim_end() != "---"));
    if !header.contains_key("event") && !header.contains_key("pattern") && conditions.is_empty() {
        return None;
    }
    let field = |name: &str| header.get(name).map_or("", String::as_str);
    let message = wording(&joined(lines, "\n"), 1000);
    let name = wording(field("name"), 64).replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), "-");
    let mut rule = Rule::from_text(if message.is_empty() { &name } else { &message });
    if !name.is_empty() {
        rule.id = name;
    }
    let mut bundle = Bundle::default();
    if field("enabled").eq_ignore_ascii_case("false") {
        bundle.notes.push(format!("{} is disabled in hookify, and is left out", rule.id));
        return Some(bundle);
    }
    let checked = check(&header, &conditions).and_then(|check| {
        let checked = Rule { checks: vec![check], ..rule.clone() };
        faults(&checked).pop().map_or(Ok(checked), Err)
    });
    let rule = checked.unwrap_or_else(|why| {
        bundle.notes.push(format!("{} is kept as text, without a check: {why}", rule.id));
        rule
    });
    bundle.shares.push(Share { rules: vec![(Scope::User, rule)], ..Share::default() });
    Some(bundle)
}

/// It looks like YAML, but hookify reads it line by line, so a pattern may hold what YAML would refuse.
fn header<'a>(lines: impl Iterator<Item = &'a str>) -> (Fields, Vec<Fields>) {
    let (mut top, mut conditions) = (Fields::new(), Vec::<Fields>::new());
    for line in lines.filter(|line| !line.trim_start().starts_with('#')) {
        let item = line.trim_start().strip_prefix('-');
        conditions.extend(item.map(|_| Fields::new()));
        let is_nested = item.is_some() || line.starts_with([' ', '\t']);
        let target = conditions.last_mut().filter(|_| is_nested).unwrap_or(&mut top);
        // An item may give all its fields in one line, with commas.
        let split = ["field", "operator", "pattern"].iter().filter(|_| item.is_some());
        let pairs = split.fold(item.unwrap_or(line).to_owned(), |line, key| {
            line.replacen(&format!(", {key}:"), &format!("\n{key}:"), 1)
        });
        let pairs = pairs.lines().filter_map(|pair| pair.split_once(':'));
        target.extend(pairs.map(|(key, value)| (key.trim().into(), unquoted(value.trim()))));
    }
    (top, conditions)
}

fn unquoted(value: &str) -> String {
    let within = |quote| value.strip_prefix(quote).and_then(|rest: &str| rest.strip_suffix(quote));
    match (within('"'), within('\'')) {
        (Some(inner), _) => inner.replace("\\\\", "\\").replace("\\\"", "\""),
        (_, Some(inner)) => inner.replace("''", "'"),
        _ => value.into(),
    }
}

fn check(header: &Fields, listed: &[Fields]) -> Result<Check, String> {
    let event = header.get("event").map_or("all", String::as_str);
    if event == "prompt" || header.get("tool_matcher").is_some_and(|tools| !tools.split('|').all(is_usual_tool)) {
        return Err("checks look at commands, edits and replies".into());
    }
    let mut conditions = listed.iter().map(Condition::of).collect::<Result<Vec<_>, _>>()?;
    if let Some(pattern) =
        header.get("pattern").filter(|pattern| conditions.is_empty() && !pattern.is_empty() && event != "stop")
    {
        let field = if event == "bash" { "command" } else { "content" }.into();
        conditions.push(Condition { field, pattern: pattern.clone(), is_negated: false, ignores_case: true });
    }
    let mut take = |fields: &[&str], is_negated| {
        conditions
            .extract_if(.., |it| fields.contains(&it.field.as_str()) && it.is_negated == is_negated)
            .collect::<Vec<_>>()
    };
    let command = json!({"line": all_of(take(&["command"], false))?, "lacking": any_of(take(&["command"], true))});
    let write = json!({
        "paths": paths(take(&["file_path"], false), take(&["file_path"], true))?,
        "adding": all_of(take(&["content", "new_text", "new_string"], false))?,
        "removing": all_of(take(&["old_text", "old_string"], false))?,
    });
    // "The transcript lacks `npm test|pytest`" asks for one of those to be run.
    let wanted = any_of(take(&["transcript"], true)).map(|pattern| pattern.replace("\\|", "|"));
    let mut check = crate::preferences::tree::bare(&json!({"command": command, "write": write}));
    if let Some(line) = wanted {
        (check["finish"], check["unless"]) = (json!({}), json!({"done": {"command": {"line": line}}, "since": "edit"}));
    }
    if let Some(left) = conditions.first() {
        return Err(format!("no check stands for its condition on `{}`", wording(&left.field, 40)));
    }
    if check == json!({}) {
        return Err("it has no condition that a check can test".into());
    }
    check["action"] =
        if header.get("action").is_some_and(|action| action == "block") { "deny" } else { "remind" }.into();
    serde_json::from_value(check).map_err(|error| error.to_string())
}

fn is_usual_tool(name: &str) -> bool {
    ["*", "Bash", "Edit", "Write", "MultiEdit"].contains(&name.trim())
}

impl Condition {
    fn of(fields: &Fields) -> Result<Self, String> {
        let field = |name: &str| fields.get(name).map_or("", String::as_str);
        let (operator, literal) = (field("operator"), regex::escape(field("pattern")));
        let pattern = match operator {
            "" | "regex_match" => field("pattern").into(),
            "contains" | "not_contains" => literal,
            "equals" => format!("^{literal}$"),
            "starts_with" => format!("^{literal}"),
            "ends_with" => format!("{literal}$"),
            other => return Err(format!("the operator `{}` is unknown", wording(other, 40))),
        };
        let ignores_case = matches!(operator, "" | "regex_match");
        Ok(Self { field: field("field").into(), pattern, is_negated: operator == "not_contains", ignores_case })
    }

    fn group(&self) -> String {
        format!("(?{}:{})", if self.ignores_case { "i" } else { "" }, self.pattern)
    }
}

fn all_of(conditions: Vec<Condition>) -> Result<Option<String>, String> {
    Ok(match &conditions[..] {
        [] => None,
        [only] => Some(format!("{}{}", if only.ignores_case { "(?i)" } else { "" }, only.pattern)),
        [first, second] => Some(format!("{0}.*{1}|{1}.*{0}", first.group(), second.group())),
        _ => return Err("it has more than two conditions on one field".into()),
    })
}

fn any_of(conditions: Vec<Condition>) -> Option<String> {
    (!conditions.is_empty()).then(|| joined(conditions.iter().map(|it| &it.pattern), "|"))
}

fn paths(wanted: Vec<Condition>, spared: Vec<Condition>) -> Result<Value, String> {
    let globs = |it: &Condition| {
        path_globs::of(&it.pattern).ok_or_else(|| format!("no glob stands for `{}`", wording(&it.pattern, 80)))
    };
    let mut all = match &wanted[..] {
        [] if spared.is_empty() => return Ok(Value::Null),
        [] => vec!["*".into()],
        [only] => globs(only)?,
        _ => return Err("it has two conditions on the path".into()),
    };
    for condition in &spared {
        all.extend(globs(condition)?.iter().map(|glob| format!("!{glob}")));
    }
    Ok(all.into())
}
