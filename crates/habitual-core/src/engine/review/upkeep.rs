//! Rows for the reviews that look after the rules themselves: what is not holding, what is said twice, what should move.

use std::collections::BTreeSet;

use super::{Known, Row};
use crate::engine::contradictions::Contradiction;
use crate::engine::instructions::{InstructionFile, comparable};
use crate::engine::measure::Measure;
use crate::event::Time;
use crate::event::text::{among, excerpt, joined};
use crate::rules::{Rule, RuleSet, Scope, Trigger};
use crate::signals::{Relation, Stance, StanceIndex};

/// Past this the host's makers advise splitting an instruction file.
const LONG_FILE: usize = 200;
const FADED_DAYS: i64 = 90;
const MAX_PAIRS: usize = 40;

/// What every review brings up: rules that contradict, and rules that need another form.
pub fn attention_rows(rules: &RuleSet, contradictions: &[Contradiction], measures: &[Measure]) -> Vec<Row> {
    let unsettled = contradictions.iter().filter(|contradiction| contradiction.needs_the_user()).map(
        |Contradiction { rules: [(scope, first), (_, second)], .. }| {
            let place = |id| serde_json::json!({"rule": id, "scope": scope});
            Row::new(
                "Rules that contradict. Ask once for each pair, with this proposal:",
                serde_json::json!({"choose": [place(first), place(second)]}).to_string(),
            )
        },
    );
    let advised = measures.iter().filter_map(|measure| {
        let (advice, rule) =
            (measure.advice.as_ref()?, &rules.with_id(&measure.id).find(|scoped| scoped.scope == measure.scope)?.rule);
        let how = match rule.checks.is_empty() || advice.form == "a wider check" {
            true => format!(
                "propose `keep` with this id, adding a check if one fits or else firmer words: {}",
                serde_json::json!(rule)
            ),
            false => format!(
                "propose {}",
                serde_json::json!({"form": advice.form, "of": {"rule": rule.id, "scope": measure.scope}})
            ),
        };
        Some(Row::new(
            "Rules that need another form:",
            format!(
                "{} is {}, and {}. Next: {}; {how}",
                rule.id,
                measure.form,
                advice.because.replace("you", "the user"),
                advice.form
            ),
        ))
    });
    unsettled.take(4).chain(advised.take(4)).collect()
}

/// Pairs that their words give away, then everything, since only the model sees likeness of meaning.
pub fn dedupe_rows(known: &[Known]) -> Vec<Row> {
    let (mut index, mut pairs) = (StanceIndex::default(), Vec::new());
    for (position, item) in known.iter().enumerate() {
        for other in index.near(&item.stance).into_iter().map(|other| &known[other]) {
            // A rule that quotes a line is there to carry that line's checks.
            let is_quote = other.has_checks != item.has_checks
                && comparable(&item.text).contains(&comparable(&other.text))
                && !item.name.starts_with("rule ");
            let (rank, relation) = match other.stance.relation(&item.stance) {
                _ if is_quote => continue,
                Relation::Opposite => (0, "contradicts"),
                Relation::Same => (1, "says the same as"),
                Relation::Unrelated if other.stance.likeness(&item.stance) >= 0.5 => (2, "is near"),
                Relation::Unrelated => continue,
            };
            pairs.push((rank, format!("{} {relation} {}", other.name, item.name)));
        }
        index.insert(&item.stance, position);
    }
    pairs.sort_by_key(|(rank, _)| *rank);
    let hints =
        pairs.into_iter().take(MAX_PAIRS).map(|(_, text)| Row::new("Likely pairs, judged by their words alone:", text));
    let all = known
        .iter()
        .filter(|_| known.len() > 1)
        .map(|item| Row::new("All rules and lines:", format!("{} {}", item.name, excerpt(&item.text, 400))));
    hints.chain(all).collect()
}

/// `elsewhere` holds the local rules of each other project.
pub fn organize_rows(
    rules: &RuleSet,
    measures: &[Measure],
    elsewhere: &[Vec<Rule>],
    files: &[InstructionFile],
    now: Time,
) -> Vec<Row> {
    let mut rows = Vec::new();
    for scoped in rules.active().filter(|scoped| scoped.rule.paths.is_empty() && speaks_of_files(&scoped.rule)) {
        let row = format!("{} {}", super::label(scoped), excerpt(&scoped.rule.text, 200));
        rows.push(Row::new(
            r#"Rules that may concern only some files. If so: {"paths": [GLOB], "of": {"rule": ID}}"#,
            row,
        ));
    }
    for scoped in rules.active().filter(|scoped| scoped.scope == Scope::Local) {
        let others =
            elsewhere.iter().filter(|theirs| theirs.iter().any(|other| are_twins(other, &scoped.rule))).count();
        let row = format!("{} (in {} projects) {}", scoped.rule.id, others + 1, excerpt(&scoped.rule.text, 200));
        rows.extend((others > 0).then(|| {
            Row::new(r#"Local rules kept in several projects. To make one a user rule: {"promote": ID}"#, row)
        }));
    }
    for measure in measures {
        let Some(days) = measure.last_sign_of_life.map(|at| (now - at).num_days()).filter(|days| *days >= FADED_DAYS)
        else {
            continue;
        };
        let row = format!(
            "{} ({}, {}; quiet for {days} days) {}",
            measure.id,
            measure.scope,
            measure.form,
            excerpt(&measure.text, 200)
        );
        rows.push(Row::new(r#"Rules neither said nor fired for long. Silence may mean that one works; retire only the outdated: {"remove": {"rule": ID}}"#, row));
    }
    for file in files.iter().filter(|file| file.text.lines().count() > LONG_FILE) {
        let row = format!(
            "{} has {} lines. Sections: {}",
            file.name,
            file.text.lines().count(),
            joined(
                file.sections().iter().take(60).map(|(lines, title)| format!(
                    "{}-{} {}",
                    lines.start(),
                    lines.end(),
                    excerpt(title, 50)
                )),
                "; "
            )
        );
        rows.push(Row::new(r#"Long files. Move a section that concerns some files: {"move": {"file": NAME, "lines": [FIRST, LAST]}, "to": "rules-file-name", "paths": [GLOB]}. Cut a stale line: {"remove": {"file": NAME, "line": N}}"#, row));
    }
    rows
}

/// The same rule, kept twice.
pub fn are_twins(first: &Rule, second: &Rule) -> bool {
    let same_words = comparable(&first.text) == comparable(&second.text)
        || Stance::of(&first.text).relation(&Stance::of(&second.text)) == Relation::Same;
    same_words && first.paths == second.paths
}

fn speaks_of_files(rule: &Rule) -> bool {
    const KINDS: &str =
        "files tests migrations components python typescript rust css sql markdown dockerfile frontend backend";
    let by_check =
        rule.checks.iter().any(|check| matches!(&check.trigger, Trigger::Write(write) if !write.paths.is_empty()));
    let words: BTreeSet<_> = rule
        .text
        .split_whitespace()
        .map(|word| word.trim_matches(['`', ',', ';', ':', '(', ')']).trim_end_matches('.').to_lowercase())
        .collect();
    by_check || words.iter().any(|word| word.contains(['/', '*', '.']) || among(KINDS, word))
}
