//! What is learned from, as small records that a hook can append: decisions on suggestions, and uses of skills.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::signal::Signal;
use crate::event::Time;
use crate::event::text::{excerpt, short_hash};

const MAX_SLUG: usize = 48;
const MAX_WORDS: usize = 5;

/// A name that anyone may store unasked and that reaches the model later, so it has no room for an instruction.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Slug(String);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Record {
    Feedback(Feedback),
    Use { skill: String, session: String, at: Time },
}

/// Something that a skill put to the user.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    pub category: Slug,
    pub item: Slug,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skill: Option<Slug>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    /// Relative to the project's root.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Feedback {
    #[serde(flatten)]
    pub suggestion: Suggestion,
    pub action: Action,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signal: Option<Signal>,
    pub at: Time,
    /// When the suggestion was made, if we saw that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offered: Option<Time>,
    /// Read from the user's words. A skill's own report on the same suggestion takes its place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_implicit: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Accept,
    Reject,
    Skip,
    DontShowAgain,
}

/// The name under which our own candidates are counted.
pub const OWN_NAME: &str = "habitual";

impl Suggestion {
    /// Whether what its types do not bound is within bounds.
    pub fn is_sound(&self) -> bool {
        self.confidence.is_none_or(|confidence| (0.0..=100.0).contains(&confidence))
            && self.file.as_ref().is_none_or(|file| file.len() <= 200 && !file.contains(char::is_control))
    }
}

impl Slug {
    /// Whether `name` could be a skill's. Those can be longer than a slug, and are shown only to the user.
    pub fn is_name(name: &str) -> bool {
        name.len() <= 100
            && name.starts_with(char::is_alphanumeric)
            && name.chars().all(|c| c.is_alphanumeric() || "-_:.".contains(c))
    }
}

impl Feedback {
    pub fn new(suggestion: Suggestion, action: Action, at: Time) -> Self {
        Self { suggestion, action, signal: None, at, offered: None, is_implicit: false }
    }

    /// Keeping or dropping one of our own candidates.
    pub fn on_candidate(confidence: u8, is_kept: bool, at: Time) -> Self {
        let suggestion = Suggestion {
            category: Slug(OWN_NAME.into()),
            item: Slug("candidates".into()),
            skill: None,
            confidence: Some(confidence.into()),
            file: None,
        };
        Self::new(suggestion, if is_kept { Action::Accept } else { Action::Reject }, at)
    }
}

impl Record {
    pub fn mark(&self) -> String {
        short_hash(serde_json::json!(self).to_string())
    }

    pub fn feedback(&self) -> Option<&Feedback> {
        if let Record::Feedback(feedback) = self { Some(feedback) } else { None }
    }
}

impl Action {
    /// As the history spells it.
    pub fn past(self) -> &'static str {
        ["accepted", "rejected", "skipped", "dont-show-again"][self as usize]
    }
}

impl FromStr for Action {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let all = [Action::Accept, Action::Reject, Action::Skip, Action::DontShowAgain];
        let word = word.to_lowercase();
        let is_named = |action: &Action| action.past() == word || serde_json::json!(action) == word;
        all.into_iter().find(is_named).ok_or("the actions are accept, reject, skip and dont-show-again")
    }
}

impl FromStr for Slug {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let words: Vec<_> = name.split(['-', '_', ':']).take(MAX_WORDS + 1).collect();
        let is_word = |word: &&str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if name.len() <= MAX_SLUG && words.len() <= MAX_WORDS && words.iter().all(is_word) {
            return Ok(Self(name.to_lowercase()));
        }
        Err(format!(
            "`{}` is not a name like early-returns: up to {MAX_WORDS} words of letters and digits, joined by hyphens, \
             in {MAX_SLUG} characters",
            excerpt(name, 60)
        ))
    }
}

impl TryFrom<String> for Slug {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

impl std::ops::Deref for Slug {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Slug {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.0)
    }
}
