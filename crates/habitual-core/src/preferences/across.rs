//! What the user's projects have in common, where one differs, and what could be carried over.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use super::registry::Entry;
use super::thresholds::{Threshold, Thresholds};
use super::tree::{self, Path, percent, show};
use super::tuning::{self, Confidence};
use super::{Preferences, learn, settings};
use crate::event::Time;

/// The first part of the path that stands for a rule; the second is its id.
pub const RULE: &str = "rule";
/// The reason given to what we carry over. It documents no choice of that project's own.
pub const PROPAGATED: &str = "Applied from cross-project suggestion";
const MOST: usize = 5;

pub struct Member {
    pub entry: Entry,
    /// What the project sets itself, each with its documented reason.
    pub values: BTreeMap<Path, (Value, Option<String>)>,
}

#[derive(Debug, Default, Serialize)]
pub struct Analysis {
    pub projects: usize,
    /// Of all values that projects have for compared keys, the share that are the usual ones.
    pub consistency: f64,
    pub patterns: Vec<Pattern>,
    pub divergences: Vec<Divergence>,
    pub suggestions: Vec<Suggestion>,
}

#[derive(Debug, Serialize)]
pub struct Pattern {
    pub path: Path,
    pub value: Value,
    pub projects: usize,
    pub adoption: f64,
    pub except: Vec<String>,
    /// So many projects go their own way that the pattern is in doubt.
    pub alert: bool,
}

#[derive(Debug, Serialize)]
pub struct Divergence {
    pub path: Path,
    pub standard: Value,
    pub project: String,
    pub value: Value,
    pub reason: Option<String>,
    pub severity: Severity,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Info = 1,
    Warning,
    ActionRecommended,
}

#[derive(Debug, Serialize)]
pub struct Suggestion {
    pub id: String,
    /// propagate, standardize or detect-outlier.
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub path: Path,
    pub value: Value,
    pub targets: Vec<Entry>,
    pub confidence: Confidence,
    pub rationale: String,
    #[serde(skip)]
    priority: u32,
}

impl Member {
    pub fn new(entry: Entry, project_file: &Value, rules: impl IntoIterator<Item = String>) -> Self {
        let mut overrides = Preferences::overrides(project_file);
        settings::drop_invalid(&mut overrides);
        // A project's stack, priorities and constraints are its own business.
        let is_compared = |path: &Path| match path[0].as_str() {
            "projectContext" => path.get(1).is_some_and(|part| part == "conventions"),
            _ => path.len() > 1 && !learn::is_statistic(path),
        };
        // A proactivity level speaks for the thresholds that it brought.
        let follows_level = |path: &Path, value: &Value| {
            Thresholds::of_level(&overrides)
                .zip(Threshold::at(path))
                .is_some_and(|(set, it)| value.as_f64() == Some(set[it]))
        };
        let compared = tree::leaves(&overrides)
            .into_iter()
            .filter(|(path, value)| is_compared(path) && !follows_level(path, value));
        let settings = compared.map(|(path, value)| {
            let reason = Preferences::reason(project_file, &path).filter(|reason| !reason.starts_with(PROPAGATED));
            (path, (value.clone(), reason.map(String::from)))
        });
        let rules = rules.into_iter().map(|id| (vec![RULE.into(), id], (Value::Bool(true), None)));
        Self { entry, values: settings.chain(rules).collect() }
    }

    /// Its own value, or else the one that it inherits.
    pub fn value<'a>(&'a self, path: &Path, inherited: &'a Value) -> &'a Value {
        self.values.get(path).map_or(inherited, |(value, _)| value)
    }

    pub fn reason(&self, path: &Path) -> Option<&String> {
        self.values.get(path)?.1.as_ref()
    }

    fn severity(&self) -> Severity {
        let has = |tag: &str| self.entry.tags.iter().any(|own| own.eq_ignore_ascii_case(tag));
        match () {
            _ if has("production") => Severity::ActionRecommended,
            _ if has("staging") => Severity::Warning,
            _ => Severity::Info,
        }
    }
}

/// The value that most projects have, and how many have it. Of two as common, the earlier project's.
pub fn commonest(members: &[Member], path: &Path, inherited: &Value) -> Option<(Value, usize)> {
    let mut tally = Vec::<(&Value, usize)>::new();
    for value in members.iter().map(|member| member.value(path, inherited)).filter(|value| !value.is_null()) {
        match tally.iter_mut().find(|(known, _)| tree::is_same(known, value)) {
            Some((_, count)) => *count += 1,
            None => tally.push((value, 1)),
        }
    }
    tally.into_iter().rev().max_by_key(|(_, count)| *count).map(|(value, count)| (value.clone(), count))
}

pub fn limit(user: &Value, name: &str) -> f64 {
    settings::number(user, &format!("crossProjectLearning.thresholds.{name}"))
}

impl Analysis {
    pub fn of(members: &[Member], user: &Value, now: Time) -> Self {
        let mut analysis = Self { projects: members.len(), ..Self::default() };
        let paths: BTreeSet<_> = members.iter().flat_map(|member| member.values.keys()).collect();
        let limits =
            ["minProjectsForPattern", "propagateConfidence", "divergenceAlertThreshold"].map(|it| limit(user, it));
        let agreeing: usize = paths.into_iter().map(|path| analysis.compare(members, path, user, limits)).sum();
        analysis.consistency =
            if agreeing == 0 { 1.0 } else { agreeing as f64 / (agreeing + analysis.divergences.len()) as f64 };
        analysis.divergences.sort_by_key(|divergence| std::cmp::Reverse(divergence.severity));
        analysis.suggestions.retain(|it| !tuning::is_answered(user, &tuning::PROJECTS_HISTORY, &it.id, now));
        analysis.suggestions.sort_by_key(|suggestion| std::cmp::Reverse(suggestion.priority));
        analysis.suggestions.truncate(MOST);
        analysis
    }

    /// Returns how many projects have the usual value.
    fn compare(
        &mut self,
        members: &[Member],
        path: &Path,
        user: &Value,
        [least, established, alert]: [f64; 3],
    ) -> usize {
        let inherited = settings::or_default(user, path);
        let Some((standard, count)) = commonest(members, path, &inherited) else { return 0 };
        let adoption = count as f64 / members.len() as f64;
        let is_established = adoption >= established && count as f64 >= least;
        let others = members.iter().filter(|member| !tree::is_same(member.value(path, &inherited), &standard));
        let (differing, lacking): (Vec<_>, Vec<_>) = others.partition(|member| member.values.contains_key(path));
        if is_established {
            let except = differing.iter().chain(&lacking).map(|member| member.entry.name.clone()).collect();
            let alert = differing.len() as f64 / members.len() as f64 > alert;
            self.patterns.push(Pattern {
                path: path.clone(),
                value: standard.clone(),
                projects: count,
                adoption,
                except,
                alert,
            });
        }
        self.divergences.extend(differing.iter().map(|member| Divergence {
            path: path.clone(),
            standard: standard.clone(),
            project: member.entry.name.clone(),
            value: member.value(path, &inherited).clone(),
            reason: member.reason(path).cloned(),
            severity: if member.reason(path).is_some() { Severity::Info } else { member.severity() },
        }));

        let is_below = |member: &&Member| {
            is_established && member.value(path, &inherited).as_f64().zip(standard.as_f64()).is_some_and(|(a, b)| a < b)
        };
        let (below, apart) = differing.into_iter().filter(|member| member.reason(path).is_none()).partition(is_below);
        let lacking = if is_established { lacking } else { Vec::new() };
        let confidence = match adoption {
            0.8.. => Confidence::High,
            0.7.. => Confidence::Medium,
            _ => Confidence::Low,
        };
        for (kind, targets) in [("propagate", lacking), ("standardize", apart), ("detect-outlier", below)] {
            let has = if path[0] == RULE { "this rule".into() } else { show(&standard) };
            self.suggestions.extend((!targets.is_empty()).then(|| Suggestion {
                id: format!("{kind}:{}", path.join(".")),
                kind,
                path: path.clone(),
                value: standard.clone(),
                priority: confidence as u32 * targets.iter().map(|member| member.severity() as u32).sum::<u32>(),
                targets: targets.iter().map(|member| member.entry.clone()).collect(),
                confidence,
                rationale: format!("{count} of {} projects ({}) have {has}.", members.len(), percent(adoption)),
            }));
        }
        count
    }
}
