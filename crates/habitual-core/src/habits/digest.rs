//! The counts of one conversation. They are always worked out from its start, so reading it again counts nothing twice.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::commands::is_test;
use super::talk::{CATEGORIES, Mark};
use super::{Deed, Step};
use crate::event::Time;

pub const THEN: &str = " → ";
/// A conversation's rarest sequences are dropped beyond this, which bounds the store.
const MAX_SEQUENCES: usize = 24;

pub type Counts = BTreeMap<String, u32>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Digest {
    pub steps: usize,
    pub last: Time,
    /// By the name of a `Mark`.
    #[serde(skip_serializing_if = "Counts::is_empty")]
    pub marks: Counts,
    /// "debugging → why": what was asked next.
    #[serde(skip_serializing_if = "Counts::is_empty")]
    pub follow_ups: Counts,
    #[serde(skip_serializing_if = "Counts::is_empty")]
    pub extensions: Counts,
    #[serde(skip_serializing_if = "Counts::is_empty")]
    pub tool_sequences: Counts,
    #[serde(skip_serializing_if = "Counts::is_empty")]
    pub command_sequences: Counts,
    pub commits: u32,
    /// How many of the commits each command ran before.
    #[serde(skip_serializing_if = "Counts::is_empty")]
    pub before_commit: Counts,
}

impl Digest {
    pub fn of(steps: &[Step]) -> Self {
        let mut digest = Digest {
            steps: steps.len(),
            last: steps.iter().map(|step| step.at).max().unwrap_or_default(),
            ..Digest::default()
        };
        let (mut asked, mut tools, mut commands, mut since_commit) =
            (&[][..], Vec::new(), Vec::<&str>::new(), BTreeSet::new());
        for Step { deed, .. } in steps {
            let tool = match deed {
                Deed::Prompt(marks) => {
                    digest.prompt(std::mem::replace(&mut asked, marks), marks);
                    tools.clear();
                    commands.clear();
                    continue;
                }
                Deed::Read => "read",
                Deed::Search => "search",
                Deed::Edit(extension) => {
                    add(&mut digest.extensions, extension);
                    commands.clear();
                    "edit"
                }
                Deed::Run(names) => {
                    for name in names {
                        digest.command(name, &mut commands, &mut since_commit);
                    }
                    if names.iter().any(|name| is_test(name)) { "test" } else { "run" }
                }
            };
            if tools.last() != Some(&tool) {
                tools.push(tool);
                tools.last_chunk::<3>().into_iter().for_each(|last| add(&mut digest.tool_sequences, &last.join(THEN)));
            }
        }
        let mut sequences: Vec<_> = std::mem::take(&mut digest.command_sequences).into_iter().collect();
        sequences.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        digest.command_sequences.extend(sequences.into_iter().take(MAX_SEQUENCES));
        digest
    }

    fn prompt(&mut self, earlier: &[Mark], marks: &[Mark]) {
        marks.iter().for_each(|mark| add(&mut self.marks, mark.name()));
        for first in earlier.iter().filter(|mark| CATEGORIES.contains(mark)) {
            let next = marks.iter().filter(|mark| {
                matches!(mark, Mark::Why | Mark::Testing | Mark::Documentation) && !earlier.contains(mark)
            });
            next.for_each(|next| add(&mut self.follow_ups, &[first.name(), next.name()].join(THEN)));
        }
    }

    fn command<'s>(&mut self, name: &'s str, run: &mut Vec<&'s str>, since_commit: &mut BTreeSet<&'s str>) {
        if name == "git commit" {
            self.commits += 1;
            std::mem::take(since_commit).into_iter().for_each(|earlier| add(&mut self.before_commit, earlier));
        } else if !name.starts_with("git ") && !name.starts_with("gh ") {
            since_commit.insert(name);
        }
        // A command that comes round again starts a new attempt, not a longer sequence.
        if let Some(earlier) = run.iter().position(|known| *known == name) {
            run.drain(..=earlier);
        }
        run.push(name);
        (2..=run.len().min(5))
            .for_each(|length| add(&mut self.command_sequences, &run[run.len() - length..].join(THEN)));
    }
}

fn add(counts: &mut Counts, key: &str) {
    match counts.get_mut(key) {
        Some(count) => *count += 1,
        None if key.is_empty() => {}
        None => _ = counts.insert(key.into(), 1),
    }
}
