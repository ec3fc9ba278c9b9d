//! The JSON in which the model writes a proposal.

use serde::Deserialize;
use serde_json::Value;

use crate::rules::{Globs, List, Rule, Scope};

#[derive(Debug)]
pub enum Proposal {
    Keep(Box<Keep>),
    Drop(Ids),
    Remove(Place),
    Pause(String),
    Scan,
    /// The words of a habitual command that changes something.
    Run(String),
    Choose(Box<[Place; 2]>),
    Merge(Merge),
    Amend(Amend),
    Promote(String),
    Move(Move),
    Skill(Skill),
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Merge {
    #[serde(rename = "merge")]
    pub places: Vec<Place>,
    pub text: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Amend {
    pub of: Place,
    pub form: Option<String>,
    pub paths: Option<Globs>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    #[serde(rename = "move")]
    pub lines: Span,
    /// The name of the new rules file.
    pub to: String,
    pub paths: Globs,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Span {
    pub file: String,
    pub lines: [usize; 2],
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Skill {
    pub name: String,
    pub description: String,
    pub steps: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Keep {
    #[serde(rename = "keep")]
    pub rule: Rule,
    pub scope: Option<Scope>,
    /// The candidates that it comes from.
    #[serde(default)]
    pub from: List,
    /// What already says much the same, or the opposite. The user chooses to merge, replace or skip.
    pub overlaps: Option<Place>,
    /// One text for both.
    pub merged: Option<String>,
}

#[derive(Debug)]
pub enum Ids {
    Rest,
    Listed(Vec<String>),
}

/// A stored rule, or a statement of an instruction file.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"{"rule": ID} or {"file": NAME, "line": NUMBER}"#)]
pub struct Place {
    pub rule: Option<String>,
    pub scope: Option<Scope>,
    pub file: Option<String>,
    pub line: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Simple {
    Drop(List),
    Remove(Place),
    Pause(String),
    Scan(serde::de::IgnoredAny),
    Choose(Box<[Place; 2]>),
    Promote(String),
    Skill(Skill),
    Run(String),
}

impl Proposal {
    /// One proposal, or a list of them.
    pub fn parse(json: &str) -> Result<Vec<Self>, String> {
        let proposals = match serde_json::from_str(json)
            .map_err(|error| format!("the first option's description must be the proposal as JSON: {error}"))?
        {
            Value::Array(proposals) => proposals,
            single => vec![single],
        };
        proposals.into_iter().map(|value| Self::from_value(value).map_err(|error| error.to_string())).collect()
    }

    fn from_value(value: Value) -> serde_json::Result<Self> {
        // These have further keys beside the one that names them.
        match ["keep", "merge", "of", "move"].into_iter().find(|key| value.get(key).is_some()) {
            Some("keep") => return serde_json::from_value(value).map(Proposal::Keep),
            Some("merge") => return serde_json::from_value(value).map(Proposal::Merge),
            Some("of") => return serde_json::from_value(value).map(Proposal::Amend),
            Some(_) => return serde_json::from_value(value).map(Proposal::Move),
            None => {}
        }
        Ok(match serde_json::from_value(value)? {
            Simple::Drop(ids) if *ids == ["rest"] => Proposal::Drop(Ids::Rest),
            Simple::Drop(ids) => Proposal::Drop(Ids::Listed(ids.0)),
            Simple::Remove(place) => Proposal::Remove(place),
            Simple::Pause(id) => Proposal::Pause(id),
            Simple::Scan(_) => Proposal::Scan,
            Simple::Choose(places) => Proposal::Choose(places),
            Simple::Promote(id) => Proposal::Promote(id),
            Simple::Skill(skill) => Proposal::Skill(skill),
            Simple::Run(command) => Proposal::Run(command),
        })
    }

    pub fn rule(&self) -> Option<&Rule> {
        match self {
            Proposal::Keep(keep) => Some(&keep.rule),
            _ => None,
        }
    }

    /// The candidates that it would make a rule of.
    pub fn sources(&self) -> &[String] {
        match self {
            Proposal::Keep(keep) => &keep.from,
            _ => &[],
        }
    }
}
