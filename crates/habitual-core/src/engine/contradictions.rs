//! Rules that say opposite things. Their checks stay in force, but the model is not told both.

use serde::{Deserialize, Serialize};

use crate::event::text::short_hash;
use crate::rules::{RuleSet, Scope, Scoped};
use crate::signals::{Relation, Stance, StanceIndex};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Contradiction {
    /// The narrower first.
    pub rules: [(Scope, String); 2],
    /// Stands for the two texts, so that the user's word that both hold lapses when one is changed.
    pub key: String,
}

impl Contradiction {
    pub fn find(rules: &RuleSet) -> Vec<Self> {
        let active: Vec<_> = rules.active().map(|scoped| (scoped, Stance::of(&scoped.rule.text))).collect();
        let (mut index, mut found) = (StanceIndex::default(), Vec::new());
        for (position, (scoped, stance)) in active.iter().enumerate() {
            let earlier = index.near(stance).into_iter().map(|other| &active[other]);
            let opposed = earlier.filter(|(other, theirs)| {
                other.rule.paths == scoped.rule.paths && theirs.relation(stance) == Relation::Opposite
            });
            found.extend(opposed.map(|(other, _)| Self::between(other, scoped)));
            index.insert(stance, position);
        }
        found
    }

    pub fn between(first: &Scoped, second: &Scoped) -> Self {
        let mut texts = [&first.rule.text, &second.rule.text];
        texts.sort();
        Self {
            rules: [first, second].map(|scoped| (scoped.scope, scoped.rule.id.clone())),
            key: short_hash(format!("{}\n{}", texts[0], texts[1])),
        }
    }

    /// Within one scope only the user can say.
    pub fn needs_the_user(&self) -> bool {
        self.rules[0].0 == self.rules[1].0
    }

    /// Why this rule is held back, if it is.
    pub fn holds_back(&self, scope: Scope, id: &str) -> Option<String> {
        let position = self.rules.iter().position(|rule| rule.0 == scope && rule.1 == id)?;
        let (other_scope, other) = &self.rules[1 - position];
        match self.needs_the_user() {
            true => Some(format!("it contradicts {other}; /reflect asks which holds")),
            // Whoever wrote a repository's rules cannot silence the user's own.
            false => (position == 1 && *other_scope == Scope::Local)
                .then(|| format!("the {other_scope} rule {other} says the opposite, and is narrower")),
        }
    }
}
