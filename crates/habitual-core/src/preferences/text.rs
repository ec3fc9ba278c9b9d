//! A preference file as text. Saving changes only the values that differ, so comments and layout stay.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use serde_json::{Map, Value, json};

use super::{Error, Result, invalid};

/// JSON, with comments.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Writing into one of these would destroy whatever else stood in its place.
const SECTIONS: [&str; 8] = [
    "profile",
    "confidenceThresholds",
    "learnedPreferences",
    "skillSpecificPreferences",
    "skippedRecommendations",
    "dontShowAgain",
    "analytics",
    "overrides",
];

/// Any JSON value. The error names the line.
pub fn parse_any(text: &str) -> Result<Value> {
    jsonc_parser::parse_to_serde_value(text, &SYNTAX).map_err(|error| {
        Error::Invalid(format!("line {} column {}: {}", error.line_display(), error.column_display(), error.kind()))
    })
}

pub fn parse(text: &str) -> Result<Value> {
    let tree = parse_any(text)?;
    if !tree.is_object() {
        return invalid("line 1: expected an object");
    }
    let is_misshapen = |key: &&str| !(tree[key].is_object() || tree[key].is_null());
    let misshapen = SECTIONS.into_iter().find(is_misshapen).map(|key| (key, "an object"));
    let has_list = tree["projects"].is_array() || tree["projects"].is_null();
    let Some((key, shape)) = misshapen.or((!has_list).then_some(("projects", "a list"))) else { return Ok(tree) };
    let line = text.lines().position(|line| line.contains(&format!("\"{key}\""))).unwrap_or_default() + 1;
    invalid(format!("line {line}: `{key}` must be {shape}"))
}

/// `None` stands for a missing file.
pub fn parse_stored(text: Option<&str>) -> Result<Value> {
    text.map_or(Ok(empty()), parse)
}

/// `text`, which holds `before`, changed to hold `after`.
pub fn rewrite(text: Option<&str>, before: &Value, after: &Value) -> Result<String> {
    let (Some(text), Some(before), Some(after)) = (text, before.as_object(), after.as_object()) else {
        return Ok(format!("{after:#}\n"));
    };
    let root = CstRootNode::parse(text, &SYNTAX).map_err(|error| Error::Invalid(error.to_string()))?;
    patch(&root.object_value_or_set(), before, after);
    Ok(root.to_string())
}

fn patch(object: &CstObject, before: &Map<String, Value>, after: &Map<String, Value>) {
    // Of two members with one name, readers take the last.
    let named = |key: &str| {
        let mut members = object.properties();
        members.retain(|member| member.name().is_some_and(|name| name.decoded_value().is_ok_and(|name| name == key)));
        members
    };
    for key in before.keys().filter(|key| !after.contains_key(*key)) {
        named(key).into_iter().for_each(|member| member.remove());
    }
    for (key, new) in after.iter().filter(|(key, new)| before.get(*key) != Some(new)) {
        let Some((old, member)) = before.get(key).and_then(|old| Some((old, named(key).pop()?))) else {
            object.append(key, input(new));
            continue;
        };
        match (old, new, member.object_value(), member.array_value()) {
            (Value::Object(old), Value::Object(new), Some(inner), _) => patch(&inner, old, new),
            (Value::Array(old), Value::Array(new), _, Some(list)) if patch_list(&list, old, new) => {}
            _ => member.set_value(input(new)),
        }
    }
}

/// Handles what happens to long lists: one entry is changed or dropped, and one is added. Returns whether it did.
fn patch_list(list: &CstArray, before: &[Value], after: &[Value]) -> bool {
    let same = before.iter().zip(after).take_while(|(old, new)| old == new).count();
    let (elements, old, new) = (list.elements(), &before[same..], &after[same..]);
    let added = match (old, new) {
        _ if before.is_empty() => return false,
        ([], added) => added,
        ([_, kept @ ..], _) if new.starts_with(kept) && before.len() > 1 => {
            elements[same].clone().remove();
            &new[kept.len()..]
        }
        ([Value::Object(old), kept @ ..], [Value::Object(new), rest @ ..]) if kept == rest => {
            return elements[same].as_object().inspect(|object| patch(object, old, new)).is_some();
        }
        _ => return false,
    };
    added.iter().for_each(|item| drop(list.append(input(item))));
    true
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(members) => {
            CstInputValue::Object(members.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}

/// What a missing file holds.
pub fn empty() -> Value {
    json!({})
}
