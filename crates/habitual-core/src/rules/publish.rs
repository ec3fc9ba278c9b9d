//! The `publish` trigger: something in a commit, a pull request, an issue or a `gh api` call.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::outgoing::{Passage, additions, messages};
use super::{Pattern, World};
use crate::event::Call;
use crate::event::redact::first_credential;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PublishTrigger {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holding: Option<Sensitive>,
    /// A regex on the message and on the lines that a commit adds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matching: Option<Box<Pattern>>,
    /// A regex on each match, for those that do not count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub except: Option<Box<Pattern>>,
    /// A markdown file in Claude Code's folder, with one name a line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only: Option<Part>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Sensitive {
    Secret,
    PersonalData,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Messages,
    Files,
}

impl PublishTrigger {
    /// What is wrong with what the command at `index` publishes. It never quotes anything sensitive.
    pub fn find(&self, call: &Call, index: usize, world: &dyn World) -> Option<String> {
        let messages = messages(call, index, world);
        if messages.is_empty() {
            return None;
        }
        // A rule from a repository is not validated before it runs, and must not make us read anything else.
        let list = |file: &String| is_list_name(file).then(|| world.users_list(file)).flatten().unwrap_or_default();
        let names = self.listed.as_ref().map(|file| listed_names(&list(file)));
        if names.as_ref().is_some_and(Vec::is_empty) {
            return None;
        }
        let judge = |Passage { place, text }: &Passage| {
            let mut what = match self.holding {
                Some(Sensitive::Secret) => first_credential(text).map(|_| "a secret".to_owned())?,
                Some(Sensitive::PersonalData) => personal_data(text)?.to_owned(),
                None => String::new(),
            };
            let is_excepted =
                |found: &str| self.except.as_ref().is_some_and(|except| except.is_match(found) == Some(true));
            let matched = self
                .matching
                .as_ref()
                .map(|pattern| pattern.matches(text).find(|found| !is_excepted(found)).map(String::from));
            for found in
                [matched, names.as_ref().map(|names| first_name(names, text).or_else(|| first_name(names, place)))]
                    .into_iter()
                    .flatten()
            {
                let found = found?;
                what = if self.holding.is_some() { what } else { format!("\"{found}\"") };
            }
            Some(format!("{what} in {place}"))
        };
        let in_messages = messages.iter().filter(|_| self.only != Some(Part::Files)).find_map(judge);
        in_messages.or_else(|| {
            (self.only != Some(Part::Messages)).then(|| additions(call, index, world).iter().find_map(judge))?
        })
    }

    pub fn fault(&self) -> Option<String> {
        match &self.listed {
            Some(file) if !is_list_name(file) => {
                Some("`listed` is the name of a markdown file in Claude Code's folder".into())
            }
            None if self.holding.is_none() && self.matching.is_none() => {
                Some("`publish` needs `holding`, `matching` or `listed`".into())
            }
            _ => None,
        }
    }
}

fn is_list_name(file: &str) -> bool {
    file.ends_with(".md") && !file.contains(['/', '\\', ':'])
}

/// Without headings, comments, list markers, emphasis, and whatever describes a name after it.
fn listed_names(list: &str) -> Vec<String> {
    let outside_comments = list.split("<!--").enumerate().map(|(at, piece)| match at {
        0 => piece,
        _ => piece.split_once("-->").map_or("", |(_, rest)| rest),
    });
    let name = |line: &str| {
        let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let line = unnumbered.strip_prefix(". ").or(unnumbered.strip_prefix(") ")).unwrap_or(line);
        let line = line.trim_start_matches(['-', '*', '+', ' ']).trim_start_matches("[ ]").trim_start_matches("[x]");
        let end = [" - ", " – ", " — ", ": ", " (", " #", "]("].iter().filter_map(|mark| line.find(mark)).min();
        line[..end.unwrap_or(line.len())]
            .trim_matches(|c: char| c.is_whitespace() || "*_`\"[],:".contains(c))
            .to_lowercase()
    };
    let lines = outside_comments.flat_map(str::lines).map(str::trim).filter(|line| !line.starts_with('#'));
    lines.map(name).filter(|name| name.chars().any(char::is_alphanumeric)).collect()
}

/// As a whole word, in any letter case.
fn first_name(names: &[String], text: &str) -> Option<String> {
    let text = text.to_lowercase();
    let joins = |c: char| c.is_alphanumeric() && !crate::event::text::is_cjk(c);
    let is_in = |name: &&String| {
        text.match_indices(name.as_str())
            .any(|(at, _)| !text[..at].ends_with(joins) && !text[at + name.len()..].starts_with(joins))
    };
    names.iter().find(is_in).cloned()
}

fn personal_data(text: &str) -> Option<&'static str> {
    type Kind = (&'static str, Pattern, fn(&str) -> bool);
    static KINDS: LazyLock<[Kind; 4]> = LazyLock::new(|| {
        [
            (
                "an email address",
                Pattern::new(r"[A-Za-z0-9._+-]+@[A-Za-z][A-Za-z0-9-]*(\.[A-Za-z0-9-]+)*\.[a-z]{2,}"),
                is_real_address,
            ),
            ("a social security number", Pattern::new(r"\b[0-8][0-9]{2}-[0-9]{2}-[0-9]{4}\b"), |_| true),
            (
                "a card number",
                Pattern::new(r"([0-9]\.)?\b[3-6][0-9]{3}([ -]?[0-9]{4}){2}[ -]?[0-9]{3,4}\b"),
                |number| !number.contains('.') && passes_luhn(number),
            ),
            (
                "a phone number",
                Pattern::new(r"\+[1-9][0-9]{0,2}([ -][0-9]{2,4}){3,4}\b|\([0-9]{3}\) [0-9]{3}-[0-9]{4}\b"),
                |_| true,
            ),
        ]
    });
    KINDS.iter().find(|(_, pattern, is_real)| pattern.matches(text).any(is_real)).map(|(name, ..)| *name)
}

fn is_real_address(address: &str) -> bool {
    let is_file = ["png", "jpg", "jpeg", "gif", "svg", "webp", "js", "ts", "json", "patch", "service"]
        .iter()
        .any(|extension| address.rsplit('.').next() == Some(extension));
    !is_file
        && !address.starts_with("git@")
        && !["example", "noreply", ".invalid", ".test", ".local"].iter().any(|sign| address.contains(sign))
}

fn passes_luhn(number: &str) -> bool {
    let digits = number.chars().rev().filter_map(|c| c.to_digit(10)).enumerate();
    digits.map(|(place, digit)| if place % 2 == 0 { digit } else { digit * 2 % 10 + digit / 5 }).sum::<u32>() % 10 == 0
}

impl fmt::Display for PublishTrigger {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let what = match (self.holding, &self.listed) {
            (Some(Sensitive::Secret), _) => "a secret".into(),
            (Some(Sensitive::PersonalData), _) => "personal data".into(),
            (None, Some(file)) => format!("a name from {file}"),
            (None, None) => if self.only == Some(Part::Messages) { "a message" } else { "text" }.to_owned(),
        };
        write!(formatter, "committing or posting {what}")
    }
}
