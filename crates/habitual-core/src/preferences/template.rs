//! Templates: the built-in ones, and what one holds together with those that it extends.

use serde_json::{Value, json};

use super::catalog::Place;
use super::parameters::Parameters;
use super::tree::{self, items};
use super::{Result, envelope, invalid};
use crate::event::text::{excerpt, joined};

macro_rules! templates {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../data/preferences/templates/", $name, ".json")))),*] };
}

pub const BUILT_IN: [(&str, &str); 5] =
    templates!["balanced", "security-first", "speed-focused", "learning-mode", "minimal"];
const MAX_LEVELS: usize = 5;

#[derive(Debug, Clone)]
pub struct Layer {
    pub id: String,
    pub place: Place,
    pub metadata: Value,
    pub contents: Value,
}

/// A template and what it extends, itself first.
pub struct Chain(pub Vec<Layer>);

pub fn built_in(name: &str) -> Option<(&'static str, &'static str)> {
    BUILT_IN.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
}

pub fn recommended(experience: &Value) -> &'static str {
    match tree::text(experience) {
        "beginner" => "learning-mode",
        "advanced" => "speed-focused",
        "expert" => "minimal",
        _ => "balanced",
    }
}

impl Layer {
    pub fn new(file: &Value, place: Place) -> Result<Self> {
        let metadata = file["templateMetadata"].clone();
        let id = metadata["id"].as_str().map_or_else(|| place.to_string(), |id| excerpt(id, 64));
        let mut contents = envelope::contents(file)?;
        // A template adds no catalog, lifts no rule, and has no project's history.
        ["remoteSources", "projects", "projectPath", "rulesOff"]
            .iter()
            .for_each(|key| drop(tree::remove(&mut contents, &[key])));
        ["conversations", "recoveries"].iter().for_each(|key| drop(tree::remove(&mut contents, &["habits", key])));
        Ok(Self { id, place, metadata, contents })
    }
}

impl Chain {
    /// The last layer and what it extends, while the chain is not complete.
    pub fn wanted(&self) -> Result<Option<(&Layer, &str)>> {
        let Some(last) = self.0.last() else { return Ok(None) };
        match &last.metadata["extends"] {
            Value::Null => Ok(None),
            Value::String(base) => Ok(Some((last, base))),
            _ => invalid(format!("{}: `extends` must be the name or the address of one template", last.id)),
        }
    }

    pub fn push(&mut self, layer: Layer) -> Result<()> {
        let is_circle = self.0.iter().any(|known| known.place == layer.place);
        self.0.push(layer);
        match () {
            _ if is_circle => invalid(format!("circular inheritance: {self}")),
            _ if self.0.len() > MAX_LEVELS => invalid(format!("inheritance deeper than {MAX_LEVELS} levels: {self}")),
            _ => Ok(()),
        }
    }

    pub fn parameters(&self) -> Parameters {
        Parameters::declared(self.0.iter().rev().map(|layer| &layer.metadata["parameters"]))
    }

    /// Objects are merged and lists replaced, except that rules are joined by id, and packs by name.
    pub fn contents(&self) -> Value {
        let mut whole = json!({});
        for Layer { contents, .. } in self.0.iter().rev() {
            let inherited = ["rules", "packs"].map(|key| (key, items(&whole[key]).to_vec()));
            tree::merge(&mut whole, contents);
            for (key, mut list) in
                inherited.into_iter().filter(|(key, list)| !list.is_empty() && contents[key].is_array())
            {
                let name = |entry: &Value| entry.get("id").or(entry.get("name")).unwrap_or(entry).clone();
                list.retain(|entry| items(&contents[key]).iter().all(|own| name(own) != name(entry)));
                tree::list(&mut whole, &[key]).splice(..0, list);
            }
        }
        whole
    }

    /// The template that decides the value at `path`.
    pub fn source(&self, path: &[String]) -> &str {
        self.0.iter().find(|layer| !tree::get(&layer.contents, path).is_null()).map_or("", |layer| &layer.id)
    }
}

impl std::fmt::Display for Chain {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&joined(self.0.iter().map(|layer| &layer.id), " → "))
    }
}
