//! The seven habits of code style, for each language that leaves them open.

mod config;
mod sample;

use std::collections::BTreeMap;

use camino::Utf8Path;
pub use sample::read as of_text;
use serde::{Deserialize, Serialize};

use super::stack::{Tree, language_of};

const SAMPLES: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Habit {
    Indentation,
    Quotes,
    Semicolons,
    TrailingCommas,
    ImportOrder,
    ImportStyle,
    BracketStyle,
}

/// Each habit with its value in plain words: "single quotes".
pub type Style = BTreeMap<Habit, String>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub language: String,
    pub habit: Habit,
    pub value: String,
    /// The settings file, or `None` for sampled code.
    pub file: Option<String>,
}

/// JavaScript and TypeScript share their settings and their habits.
pub fn family(path: &Utf8Path) -> Option<&'static str> {
    language_of(path).map(family_of_language)
}

pub fn family_of_language(language: &str) -> &str {
    if matches!(language, "JavaScript" | "TypeScript") { "JS/TS" } else { language }
}

/// What the settings say, then what the code shows, for these languages.
pub fn survey(tree: &dyn Tree, languages: &[&str]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for language in languages {
        let files: Vec<_> = tree.paths().iter().filter(|path| family(Utf8Path::new(path)) == Some(language)).collect();
        let finding = |(habit, value), file: Option<&String>| Finding {
            language: (*language).into(),
            habit,
            value,
            file: file.cloned(),
        };
        let samples: Vec<_> =
            files.iter().step_by(files.len().div_ceil(SAMPLES).max(1)).map(|path| path.as_str()).collect();
        let mut votes = BTreeMap::<Habit, Vec<String>>::new();
        for text in samples.iter().filter_map(|path| tree.read(path)) {
            sample::read(&text, language)
                .into_iter()
                .for_each(|(habit, value)| votes.entry(habit).or_default().push(value));
        }
        let indented =
            votes.get(&Habit::Indentation).and_then(|values| sample::usual(values.iter().map(String::as_str), 1));
        for (file, entry) in
            config::read(tree, language, &samples, indented.or((*language == "Go").then_some("tab indent")))
        {
            findings.push(finding(entry, Some(&file)));
        }
        let agreed = votes.into_iter().filter_map(|(habit, values)| {
            Some((habit, sample::usual(values.iter().map(String::as_str), 2)?.to_owned()))
        });
        findings.extend(agreed.map(|entry| finding(entry, None)));
    }
    findings
}

/// The habits that were one way in `before` and are another in `after`.
pub fn changes(before: &Style, after: Style) -> impl Iterator<Item = (Habit, String)> {
    after.into_iter().filter(|(habit, value)| before.get(habit).is_some_and(|earlier| earlier != value))
}

impl Habit {
    /// A rule with one of these words speaks of the habit, and so overrides what we inferred.
    pub fn words(self) -> &'static [&'static str] {
        match self {
            Habit::Indentation => &["indent", "tabs", "spaces", "들여쓰기"],
            Habit::Quotes => &["quote", "따옴표"],
            Habit::Semicolons => &["semicolon", "세미콜론"],
            Habit::TrailingCommas => &["trailing comma"],
            Habit::ImportOrder | Habit::ImportStyle => &["imports", "import ", "require("],
            Habit::BracketStyle => &["brace", "bracket", "중괄호"],
        }
    }
}

impl Finding {
    /// Whether a model would write it this way unasked, so that telling it is not worth the tokens.
    pub fn goes_without_saying(&self) -> bool {
        let usual: &[&str] = match self.language.as_str() {
            "Go" => &["tab indent", "trailing commas", "sorted imports"],
            "Rust" => &["4-space indent", "trailing commas", "sorted imports"],
            "JS/TS" => &["ES imports"],
            _ => &["4-space indent"],
        };
        usual.contains(&self.value.as_str())
            || ["same-line braces", "absolute imports", "unsorted imports"].contains(&self.value.as_str())
    }
}
