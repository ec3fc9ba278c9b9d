//! Adds the evidence up, with decay and thresholds, into what is known of the user in one project.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::commits::{History, Pair};
use super::digest::{Counts, Digest};
use super::stack::{Stack, language_of_extension};
use super::style::{Finding, Habit};
use super::suggestions::{self, Suggestion};
use super::talk::CATEGORIES;
use crate::event::{Time, decay};

/// Where habits are learned from. Each can be switched off.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Manifests,
    Configs,
    Samples,
    Edits,
    Shell,
    Prompts,
    Tools,
    Recoveries,
    Git,
}

pub struct Evidence<'a> {
    pub conversations: Vec<&'a Digest>,
    pub stack: Stack,
    pub style: Vec<Finding>,
    /// Changes that the user made to the style of what the agent wrote.
    pub restyled: Vec<(Time, Finding)>,
    pub history: History,
    /// Most used first.
    pub shell: Vec<String>,
    pub off: &'a [Source],
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    pub conversations: usize,
    pub stack: Stack,
    pub shell: Vec<String>,
    pub style: Vec<Finding>,
    pub test_frequency: Option<String>,
    pub categories: Vec<Tallied>,
    pub tone: Vec<Tallied>,
    pub corrections: Vec<Tallied>,
    pub follow_ups: Vec<Tallied>,
    pub file_types: Vec<Tallied>,
    pub tool_sequences: Vec<Tallied>,
    pub command_sequences: Vec<Tallied>,
    pub commits: u32,
    /// Commands that run before nearly every commit.
    pub before_commit: Vec<Tallied>,
    pub changing_together: Vec<Pair>,
    /// Most worth its tokens first.
    pub facts: Vec<Fact>,
    pub suggestions: Vec<Suggestion>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tallied {
    pub name: String,
    pub count: u32,
}

/// One line for the model, in parts, since a rule may override any one of them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub label: String,
    pub parts: Vec<String>,
    /// For a line on style, the habit of each part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub habits: Vec<Habit>,
}

/// The `source` of a style that the user's own edits showed.
const BY_THE_USER: &str = "the user's edits";

impl Source {
    pub const ALL: [Source; 9] = [
        Source::Manifests,
        Source::Configs,
        Source::Samples,
        Source::Edits,
        Source::Shell,
        Source::Prompts,
        Source::Tools,
        Source::Recoveries,
        Source::Git,
    ];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Profile {
    pub fn of(evidence: Evidence, now: Time) -> Self {
        let is_on = |source| !evidence.off.contains(&source);
        let tally = |source, pick: fn(&Digest) -> &Counts, threshold| {
            let digests = evidence.conversations.iter().filter(|_| is_on(source));
            strong(
                digests
                    .flat_map(|digest| pick(digest).iter().map(|(name, count)| (name.as_str(), *count, digest.last))),
                threshold,
                now,
            )
        };
        let marks = |names: &[&str], threshold| {
            tally(Source::Prompts, |digest| &digest.marks, threshold)
                .into_iter()
                .filter(|found| names.contains(&found.name.as_str()))
                .collect()
        };
        let commits = evidence.conversations.iter().map(|digest| digest.commits).sum();
        let restyled =
            usual_restyling(&evidence.restyled, now).into_iter().filter(|_| is_on(Source::Edits)).collect::<Vec<_>>();

        let mut profile = Profile {
            conversations: evidence.conversations.len(),
            categories: marks(&CATEGORIES.map(|category| category.name()), 5),
            tone: marks(&["brief", "detailed", "formal", "casual"], 2),
            corrections: marks(&["too complex", "out of scope", "revert"], 2),
            follow_ups: tally(Source::Prompts, |digest| &digest.follow_ups, 3),
            file_types: tally(Source::Tools, |digest| &digest.extensions, 10),
            tool_sequences: tally(Source::Tools, |digest| &digest.tool_sequences, 3).into_iter().take(5).collect(),
            command_sequences: longest(tally(Source::Tools, |digest| &digest.command_sequences, 5)),
            before_commit: tally(Source::Tools, |digest| &digest.before_commit, 4)
                .into_iter()
                .filter(|step| step.count * 5 >= commits * 4)
                .collect(),
            commits,
            test_frequency: evidence.history.test_frequency().map(String::from),
            changing_together: evidence.history.pairs.clone(),
            ..Profile::default()
        };
        let surveyed = evidence
            .style
            .iter()
            .filter(|finding| is_on(if finding.file.is_some() { Source::Configs } else { Source::Samples }));
        for finding in restyled.iter().map(|(finding, _)| finding).chain(surveyed) {
            if !profile.style.iter().any(|known| known.language == finding.language && known.habit == finding.habit) {
                profile.style.push(finding.clone());
            }
        }
        (profile.stack, profile.shell) =
            (if is_on(Source::Manifests) { evidence.stack } else { Stack::default() }, evidence.shell);
        for language in profile.file_types.iter().filter_map(|edited| language_of_extension(&edited.name)) {
            if !profile.stack.languages.iter().any(|known| known == language) {
                profile.stack.languages.push(language.into());
            }
        }
        profile.facts = profile.facts(&evidence.history);
        profile.suggestions = suggestions::of(&profile, &evidence.conversations, &restyled);
        profile
    }

    fn facts(&self, history: &History) -> Vec<Fact> {
        let fact = |label: &str, parts: Vec<String>| Fact { label: label.into(), parts, habits: Vec::new() };
        let Stack { languages, frameworks, tools } = &self.stack;
        let stack: Vec<_> =
            languages.iter().take(4).chain(frameworks.iter().take(5)).chain(tools.iter().take(6)).cloned().collect();
        let mut facts = vec![fact("Stack", stack.clone())];

        let mut by_language = BTreeMap::<&str, Vec<&Finding>>::new();
        self.style
            .iter()
            .filter(|finding| !finding.goes_without_saying())
            .for_each(|finding| by_language.entry(&finding.language).or_default().push(finding));
        for (language, mut findings) in by_language {
            findings.sort_by_key(|finding| finding.habit);
            let (parts, habits) = findings.iter().map(|finding| (finding.value.clone(), finding.habit)).unzip();
            facts.push(Fact { label: format!("{language} style"), parts, habits });
        }
        // Tests inside source files are not seen, so a low share proves nothing.
        if self.test_frequency.as_deref() == Some("high") {
            facts.push(fact(
                "Tests",
                vec![format!(
                    "{} of the last {} commits to code changed tests too",
                    history.with_tests, history.code_commits
                )],
            ));
        }
        let mut pairs: Vec<&Pair> = Vec::new();
        for pair in &self.changing_together {
            pairs.extend(
                pairs.iter().all(|known| known.partner != pair.file && known.file != pair.file).then_some(pair),
            );
        }
        facts.push(fact(
            "Usually changed together",
            pairs.iter().take(2).map(|pair| format!("{} with {}", pair.file, pair.partner)).collect(),
        ));
        let is_known = |program: &&String| stack.iter().any(|known| known.eq_ignore_ascii_case(program));
        facts.push(fact(
            "The user's shell often runs",
            self.shell.iter().filter(|program| !is_known(program)).take(6).cloned().collect(),
        ));
        facts.push(fact(
            "Most requests",
            self.categories.iter().take(2).map(|category| category.name.clone()).collect(),
        ));
        facts.retain(|fact| !fact.parts.is_empty());
        facts
    }
}

/// What was seen `threshold` times, and has not faded to half of that. Strongest first.
fn strong<'a>(seen: impl Iterator<Item = (&'a str, u32, Time)>, threshold: u32, now: Time) -> Vec<Tallied> {
    let mut sums = BTreeMap::<&str, (u32, f32)>::new();
    for (name, count, at) in seen {
        let sum = sums.entry(name).or_default();
        *sum = (sum.0 + count, sum.1 + count as f32 * decay(at, now));
    }
    let mut sums: Vec<_> = sums
        .into_iter()
        .filter(|(_, (count, weight))| *count >= threshold && weight * 2.0 >= threshold as f32)
        .collect();
    sums.sort_by_key(|(_, (_, weight))| std::cmp::Reverse(weight.round() as u32));
    sums.into_iter().map(|(name, (count, _))| Tallied { name: name.into(), count }).collect()
}

/// Without the sequences that are mostly a part of a longer one.
fn longest(sequences: Vec<Tallied>) -> Vec<Tallied> {
    let is_part = |part: &Tallied| {
        sequences.iter().any(|whole| {
            whole.name != part.name && whole.name.contains(&part.name) && whole.count * 3 >= part.count * 2
        })
    };
    sequences.iter().filter(|sequence| !is_part(sequence)).take(5).cloned().collect()
}

/// The styles that the user has changed code to twice or more, with how often. For each habit, the strongest.
fn usual_restyling(restyled: &[(Time, Finding)], now: Time) -> Vec<(Finding, u32)> {
    let keys: Vec<_> = restyled.iter().map(|(_, finding)| format!("{} {}", finding.language, finding.value)).collect();
    let mut usual = Vec::<(Finding, u32)>::new();
    for Tallied { name, count } in
        strong(keys.iter().zip(restyled).map(|(key, (at, _))| (key.as_str(), 1, *at)), 2, now)
    {
        let found = keys.iter().zip(restyled).find(|(key, _)| **key == name).map(|(_, (_, finding))| finding);
        let found = found.filter(|finding| {
            !usual.iter().any(|(known, _)| known.language == finding.language && known.habit == finding.habit)
        });
        usual.extend(found.map(|finding| (Finding { file: Some(BY_THE_USER.into()), ..finding.clone() }, count)));
    }
    usual
}
