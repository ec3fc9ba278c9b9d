//! What the model is told at the start of a conversation, within a budget.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::Serialize;

use super::block::rule_line;
use super::contradictions::Contradiction;
use super::instructions::Said;
use super::observations::{FACTS_BUDGET, FACTS_HEADING};
use crate::event::text::{counted, host_length, one_line};
use crate::rules::{RuleSet, Scoped};

pub const DEFAULT_BUDGET: usize = 4000;
/// The host replaces hook context of over 10,000 characters with a preview, and more follows a compaction.
pub const MAX_BUDGET: usize = 8800;
/// Room for the wrapper and the count of what was left out.
const FRAME: usize = 110;

pub struct Material<'a> {
    pub rules: &'a RuleSet,
    /// What the host has loaded for this reader.
    pub loaded: &'a Said,
    pub paused: &'a [String],
    pub contradictions: &'a [Contradiction],
    /// What the user wrote about themselves and about replies.
    pub own_words: &'a [String],
    pub remembered: &'a [String],
    pub facts: &'a [String],
    /// How often each rule has been said, by id.
    pub evidence: &'a BTreeMap<String, usize>,
    /// What the user set or clearly showed, as sentences.
    pub preferences: &'a [String],
    pub budget: usize,
}

#[derive(Debug, Default, Serialize)]
pub struct Brief {
    /// Empty when there is nothing to tell.
    pub text: String,
    /// The ids of the rules in it.
    pub rules: Vec<String>,
    pub left_out: Vec<LeftOut>,
}

#[derive(Debug, Serialize)]
pub struct LeftOut {
    pub id: String,
    pub why: String,
}

struct Section {
    heading: &'static str,
    /// Its share of the budget, so that what is not reviewed cannot crowd out what is.
    limit: usize,
    items: Vec<Item>,
}

struct Item {
    rule: Option<String>,
    line: String,
}

impl Brief {
    pub fn compose(material: &Material) -> Self {
        let mut brief = Brief::default();
        let budget = material.budget.min(MAX_BUDGET);
        let (lifted, rules) = brief.sort_rules(material);
        let items = |lines: &[String]| lines.iter().map(|line| Item { rule: None, line: line.clone() }).collect();
        let sections = [
            Section { heading: "From the user, in their own words:", limit: budget, items: items(material.own_words) },
            Section {
                heading: "The user asked you to remember (not yet reviewed):",
                limit: budget / 3,
                items: items(material.remembered),
            },
            Section {
                heading: "These lines of your instruction files are off or paused for now:",
                limit: budget / 4,
                items: lifted,
            },
            Section {
                heading: "Standing rules from the user. Follow them without being reminded:",
                limit: budget,
                items: rules,
            },
            Section {
                heading: "Preferences, where no rule says otherwise:",
                limit: budget / 3,
                items: items(material.preferences),
            },
            Section { heading: FACTS_HEADING, limit: FACTS_BUDGET, items: items(material.facts) },
        ];
        brief.fill(sections, budget);
        brief
    }

    /// The rules to name as lifted, and those to tell, most important first.
    fn sort_rules(&mut self, material: &Material) -> (Vec<Item>, Vec<Item>) {
        let mut ranked: Vec<&Scoped> = material.rules.all.iter().collect();
        ranked.sort_by_cached_key(|scoped| (scoped.scope, std::cmp::Reverse(material.evidence.get(&scoped.rule.id))));
        let (mut lifted, mut told, mut texts) = (Vec::new(), Vec::new(), HashSet::default());
        for Scoped { rule, off, scope } in ranked {
            let held_back =
                material.contradictions.iter().find_map(|contradiction| contradiction.holds_back(*scope, &rule.id));
            let line = rule_line(rule);
            let is_loaded = material.loaded.contains(&line);
            let is_paused = material.paused.contains(&rule.id);
            if is_loaded && (*off || is_paused || held_back.is_some()) {
                lifted.push(Item { rule: None, line: line.clone() });
            }
            let why = match () {
                _ if *off => "switched off in this project",
                _ if is_paused => "paused",
                _ if held_back.is_some() => held_back.as_deref().unwrap_or_default(),
                _ if is_loaded => "an instruction file already says it",
                _ if !rule.paths.is_empty() => "recalled when one of its files is touched",
                _ if !texts.insert(line.to_lowercase()) => "another rule says the same",
                _ => {
                    told.push(Item { rule: Some(rule.id.clone()), line });
                    continue;
                }
            };
            self.left_out.push(LeftOut { id: rule.id.clone(), why: why.into() });
        }
        (lifted, told)
    }

    fn fill(&mut self, sections: impl IntoIterator<Item = Section>, budget: usize) {
        let (mut body, mut room, mut over) = (String::new(), budget.saturating_sub(FRAME), 0);
        for Section { heading, limit, items } in sections {
            let (mut used, is_fact) = (0, heading == FACTS_HEADING);
            for Item { rule, line } in items {
                let heading = if used == 0 { format!("{heading}\n") } else { String::new() };
                let text = format!("{heading}- {}\n", as_context(&line));
                let length = host_length(&text);
                if used + length <= room.min(limit) {
                    body += &text;
                    used += length;
                    self.rules.extend(rule);
                } else {
                    over += usize::from(!is_fact);
                    self.left_out.push(LeftOut { id: rule.unwrap_or(line), why: "over the budget".into() });
                }
            }
            room -= used;
        }
        if over > 0 {
            body += &format!("{} left out for space; `habitual rule list` shows all.\n", counted(over, "more rule"));
        }
        if !body.is_empty() {
            self.text = wrap(&body);
        }
    }
}

/// Marks text as ours, so that it is never captured as the user's.
pub fn wrap(body: &str) -> String {
    format!("<habitual>\n{}\n</habitual>", body.trim_end())
}

/// One line that cannot close our wrapper or the host's.
pub fn as_context(text: &str) -> String {
    let line = one_line(text);
    if line.contains("</") {
        line.replace("</habitual", "<\\/habitual").replace("</system", "<\\/system")
    } else {
        line
    }
}
