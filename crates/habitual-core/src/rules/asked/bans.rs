//! What forbids a deed or puts it off, and how far that reaches.

use super::lexicon::*;
use super::words::{any_among, closes_with, has_phrase, opens_with};
use crate::event::text::among;

/// "once I approve", "after review", "ask me first"
pub fn awaits_the_user(words: &[&str]) -> bool {
    let waits_from = |at: usize| {
        let condition = &words[at + 1..words.len().min(at + 4)];
        (among(CONDITIONS, words[at]) || words[at] == "soon")
            && !closes_with("know see check", &words[..at])
            && (opens_with("i ive im we weve my yo te eu ich je я", condition)
                || condition.starts_with(&["as", "i"])
                || any_among(APPROVALS, condition))
    };
    (0..words.len()).any(waits_from) || has_phrase(WAITS, words) && !has_phrase("need to ask, dont ask", words)
}

/// "only commit when the tests pass" sets a limit, and asks for nothing.
pub fn is_only_if(clause: &[&str], after: &[&str]) -> bool {
    let condition = after.iter().position(|word| among(CONDITIONS, word));
    condition.is_some_and(|at| clause.contains(&"only") || closes_with("only", &after[..at]))
}

/// Whether the words before a colon forbid what is listed after it: "don't do any of these:".
pub fn heads_bans(heading: &[&str]) -> bool {
    any_among("dont never not avoid forbidden", heading) && !heading.contains(&"forget")
}

pub fn is_negated(clause: &[&str]) -> bool {
    // In "if there are no errors commit it" the negation belongs to the condition.
    let is_condition = opens_with("if when once", clause) && !closes_with("to you", clause);
    let from = if is_condition { clause.len() - 1 } else { 0 };
    (from..clause.len()).any(|at| {
        among(NEGATIONS, clause[at])
            && !opens_with("forget problem worries", &clause[at + 1..])
            && !closes_with("why", &clause[..at])
    })
}

/// Whether a ban that began in an earlier clause covers this one: "don't stage and commit", "do not, ever, commit".
pub fn ban_reaches(earlier: &[&str], clause: &[&str], after: &[&str]) -> bool {
    let earlier = earlier.rsplit(|word| among("but then so", word)).next().unwrap_or_default();
    let is_listed =
        closes_with("and y e et und и", earlier) || opens_with("or nor", clause) || opens_with(", or nor", after);
    let reaches = |part: &[&str]| {
        let Some(at) = part.iter().position(|word| among("dont never not mustnt shouldnt circumstances", word)) else {
            return is_listed && (any_among("before without", part) || has_phrase("no need", part));
        };
        let is_ban = part[..at].iter().all(|word| among(LEADS, word) || among("do you must should under no", word));
        let rest = &part[at + 1..];
        is_ban && !opens_with("forget worry mind", rest) && (is_listed || matches!(rest, [] | ["ever"]))
    };
    !clause.contains(&"just") && earlier.split(|word| among(JOINS, word)).any(reaches)
}

/// Whether a ban is on one thing or one way, and not on the deed.
pub fn is_partial(clause: &[&str], object: &[&str]) -> bool {
    let is_general = |word: &&str| [PRONOUNS, DETERMINERS, LEADS, GENERALITIES].iter().any(|list| among(list, word));
    closes_with("force", clause)
        || clause.contains(&"before") && !any_among("me ask", clause)
        || !opens_with("or nor until unless before without", object) && !object.iter().all(is_general)
}
