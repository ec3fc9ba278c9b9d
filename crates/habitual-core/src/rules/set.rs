//! The rules of all three scopes, as they apply in one project.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Check, Rule, RuleFile};

/// Narrowest first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    #[default]
    Local,
    Project,
    User,
}

#[derive(Debug, Clone, Serialize)]
pub struct Scoped {
    #[serde(flatten)]
    pub rule: Rule,
    pub scope: Scope,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub off: bool,
}

#[derive(Debug, Default)]
pub struct RuleSet {
    pub all: Vec<Scoped>,
}

impl Scope {
    pub const ALL: [Scope; 3] = [Scope::Local, Scope::Project, Scope::User];

    /// Whom a rule of this scope is for.
    pub fn reach(self) -> &'static str {
        match self {
            Scope::Local => "for you in this project",
            Scope::Project => "for the team, in the repository",
            Scope::User => "for you everywhere",
        }
    }
}

impl RuleSet {
    /// Only the local file can switch rules off: a repository must not lift the user's own.
    pub fn new(files: Vec<(Scope, RuleFile)>) -> Self {
        let off = files
            .iter()
            .find(|(scope, _)| *scope == Scope::Local)
            .map(|(_, file)| file.off.clone())
            .unwrap_or_default();
        let mut all = Vec::with_capacity(files.iter().map(|(_, file)| file.rules.len()).sum());
        for (scope, file) in files {
            all.extend(file.rules.into_iter().map(|rule| Scoped {
                off: scope != Scope::Local && off.contains(&rule.id),
                rule,
                scope,
            }));
        }
        Self { all }
    }

    pub fn active(&self) -> impl Iterator<Item = &Scoped> {
        self.all.iter().filter(|scoped| !scoped.off)
    }

    pub fn checks(&self) -> Vec<&Check> {
        self.active().flat_map(|scoped| &scoped.rule.checks).collect()
    }

    pub fn with_id<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a Scoped> {
        self.all.iter().filter(move |scoped| scoped.rule.id == id)
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Scope::Local => "local",
            Scope::Project => "project",
            Scope::User => "user",
        })
    }
}

impl FromStr for Scope {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Scope::ALL
            .into_iter()
            .find(|scope| scope.to_string().eq_ignore_ascii_case(name))
            .ok_or("the scopes are local, project and user")
    }
}
