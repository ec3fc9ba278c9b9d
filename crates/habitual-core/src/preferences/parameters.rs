//! A template's typed parameters, and putting their values in place of `${name}`.

use serde::Serialize;
use serde_json::{Map, Value};

use super::tree::{self, members, plain, show};
use super::{Error, Result, invalid, settings};
use crate::event::redact::has_secret;
use crate::event::text::{excerpt, joined, parse_switch};

const MAX_VALUE: usize = 200;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Parameter {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub required: bool,
    pub default: Value,
    pub description: String,
    /// What the user gave.
    pub value: Value,
}

#[derive(Debug, Default, Serialize)]
pub struct Parameters(pub Vec<Parameter>);

impl Parameters {
    /// `levels` come base first. A later one can change anything, except make a required parameter optional.
    pub fn declared<'a>(levels: impl Iterator<Item = &'a Value>) -> Self {
        let mut merged = Value::Null;
        for (name, declared) in levels.flat_map(members) {
            let was_required = merged[name]["required"] == true;
            tree::merge(tree::entry(&mut merged, &[name]), declared);
            tree::put(&mut merged, &[name, "required"], was_required || declared["required"] == true);
        }
        let parameter = |(name, declared): (&String, &Value)| Parameter {
            name: excerpt(name, 64),
            kind: excerpt(declared["type"].as_str().unwrap_or("string"), 20),
            required: declared["required"] == true,
            default: declared["default"].clone(),
            description: excerpt(tree::text(&declared["description"]), 160),
            value: Value::Null,
        };
        Self(members(&merged).map(parameter).collect())
    }

    pub fn give(&mut self, name: &str, typed: &str) -> Result<()> {
        let names = if self.0.is_empty() { "none".into() } else { joined(self.0.iter().map(|it| &it.name), ", ") };
        let Some(parameter) = self.0.iter_mut().find(|parameter| parameter.name == name) else {
            return invalid(format!("there is no parameter `{}`; the template has {names}", excerpt(name, 64)));
        };
        if typed.chars().count() > MAX_VALUE || has_secret(typed) {
            return invalid(format!("the parameter {name} takes up to {MAX_VALUE} characters, and no secret"));
        }
        parameter.value = parameter.coerce(&typed.into())?;
        Ok(())
    }

    pub fn missing(&self) -> impl Iterator<Item = &Parameter> {
        self.0.iter().filter(|parameter| parameter.required && parameter.value.is_null())
    }

    /// In a rule, a `${…}` that names no parameter is the shell's, and stays.
    pub fn fill(&self, contents: &mut Value) -> Result<()> {
        let flags = joined(self.missing().map(|it| format!("\n  --param {}=…  {}", it.name, it.description)), "");
        if !flags.is_empty() {
            return invalid(format!("the template has required parameters:{flags}"));
        }
        let mut sections = contents.as_object_mut().into_iter().flat_map(Map::iter_mut);
        sections.try_for_each(|(section, value)| each_text(value, &mut |text| self.expand(text, section != "rules")))
    }

    /// A text that is one placeholder takes the parameter's type.
    fn expand(&self, text: &str, is_strict: bool) -> Result<Value> {
        let (mut done, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once("${")
            && let Some((inside, after)) = after.split_once('}')
        {
            let (name, inline) = inside.split_once(':').map_or((inside, None), |(name, inline)| (name, Some(inline)));
            let declared = self.0.iter().find(|parameter| parameter.name == name);
            rest = after;
            if before.ends_with('$') && is_strict || declared.is_none() && !is_strict {
                done += &format!("{before}{}{{{inside}}}", if is_strict { "" } else { "$" });
                continue;
            }
            let value = match (declared, inline) {
                (Some(parameter), _) if !parameter.value.is_null() => parameter.value.clone(),
                (Some(parameter), _) if !parameter.default.is_null() => parameter.coerce(&parameter.default)?,
                (Some(parameter), Some(inline)) => parameter.coerce(&inline.into())?,
                (None, Some(inline)) => {
                    inline.parse().ok().filter(|it: &Value| it.is_number() || it.is_boolean()).unwrap_or(inline.into())
                }
                (Some(_), None) => return invalid(format!("unresolved parameter ${{{name}}}: give --param {name}=…")),
                (None, None) => {
                    return invalid(format!(
                        "unresolved parameter ${{{}}}: the template does not declare it",
                        excerpt(name, 64)
                    ));
                }
            };
            if text.len() == inside.len() + 3 {
                return Ok(value);
            }
            done += before;
            done += &plain(&value);
        }
        Ok((done + rest).into())
    }
}

impl Parameter {
    fn coerce(&self, given: &Value) -> Result<Value> {
        let value = match self.kind.as_str() {
            "number" => settings::parse_number(&plain(given)),
            "boolean" => parse_switch(&plain(given)).map(Value::from),
            "string" => Some(plain(given)).filter(|text| text.chars().count() <= MAX_VALUE).map(Value::from),
            kind => {
                return invalid(format!(
                    "the parameter {} has the type `{kind}`; the types are string, number and boolean",
                    self.name
                ));
            }
        };
        value.ok_or_else(|| {
            Error::Invalid(format!("the parameter {} must be a {}, not `{}`", self.name, self.kind, show(given)))
        })
    }
}

/// Keeps a `${` in the user's own values from being read as a placeholder.
pub fn escape(preferences: &mut Value) {
    each_text(preferences, &mut |text| Ok(text.replace("${", "$${").into())).ok();
}

fn each_text(value: &mut Value, change: &mut dyn FnMut(&str) -> Result<Value>) -> Result<()> {
    match value {
        Value::String(text) => *value = change(text)?,
        Value::Array(items) => items.iter_mut().try_for_each(|item| each_text(item, change))?,
        Value::Object(members) => members.values_mut().try_for_each(|member| each_text(member, change))?,
        _ => {}
    }
    Ok(())
}
