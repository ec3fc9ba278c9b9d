//! Reads a mention in a language that puts spaces between its words. It knows English best.

use super::bans::{awaits_the_user, ban_reaches, heads_bans, is_negated, is_only_if, is_partial};
use super::lexicon::*;
use super::mention::{Form, Mention};
use super::words::{any_among, closes_with, has_phrase, opens_with, strip_phrase, words};
use super::{Reading, Speaker};
use crate::event::text::among;

pub fn read(mention: &Mention, speaker: Speaker) -> Reading {
    let (before, after, object) = (words(mention.before), words(mention.after), mention.object());
    let (earlier, clause) = before.split_at(before.iter().rposition(|word| among(JOINS, word)).map_or(0, |at| at + 1));
    if names_a_thing(&object) || clause.is_empty() && mention.after.starts_with(':') {
        return Reading::Talks;
    }
    let by_user = speaker == Speaker::User;
    let is_put_off = || {
        any_among(DEFERRALS, &object[..object.len().min(5)])
            || by_user && (awaits_the_user(&before) || awaits_the_user(&after) || is_only_if(clause, &after))
    };
    let is_under_ban = mention.before.rsplit_once(": ").is_some_and(|(heading, _)| heads_bans(&words(heading)));
    if is_under_ban || is_negated(clause) || ban_reaches(earlier, clause, &after) {
        return match mention.form {
            // "commit what is not committed"
            Form::Participle => Reading::Talks,
            _ if is_partial(clause, &object) && !is_put_off() => Reading::Limits,
            _ => Reading::Forbids,
        };
    }
    let proposed = strip_proposal(clause).filter(|_| by_user && mention.form != Form::Participle);
    if proposed.is_some_and(|lead| matches!(lead, [] | ["a" | "we" | "you"]))
        && !is_put_off()
        && suits(mention.phrase, &object)
    {
        return Reading::Asks;
    }
    let is_enquiry = by_user && mention.is_in_question && !has_phrase(POLITE, &before);
    let is_called_for = !is_enquiry && is_called_for(mention, clause, &object, speaker);
    let is_verb = mention.form == Form::Plain && !closes_with(DETERMINERS, clause);
    if (is_called_for || is_verb) && is_put_off() {
        Reading::Forbids
    } else if is_called_for && (has_phrase("you can, please", clause) || !continues_talk(earlier, speaker)) {
        Reading::Asks
    } else {
        Reading::Talks
    }
}

/// What follows "how about".
fn strip_proposal<'a, 'w>(clause: &'a [&'w str]) -> Option<&'a [&'w str]> {
    let start = clause.iter().position(|word| !among(LEADS, word))?;
    clause[start..].strip_prefix(&["how", "about"])
}

/// Whether the clause has one of the shapes of a request.
fn is_called_for(mention: &Mention, clause: &[&str], object: &[&str], speaker: Speaker) -> bool {
    let is_order = |lead: &[&str]| is_order(lead, speaker);
    match mention.form {
        Form::Plain => {
            (is_order(clause) || speaker == Speaker::User && runs_on(clause, object)) && suits(mention.phrase, object)
                || is_to_be_made(clause, object, speaker)
        }
        Form::Plural => is_to_be_made(clause, object, speaker),
        Form::Gerund => {
            let lead = strip_phrase("try, retry, start, finish by, ahead with, proceed with, continue with", clause);
            lead.is_some_and(is_order) && suits(mention.phrase, object)
        }
        // "get this committed"
        Form::Participle => {
            let verb = clause.iter().rposition(|word| among("get want need", word)).filter(|at| at + 1 < clause.len());
            verb.is_some_and(|at| is_order(&clause[..at]) || clause[..at] == ["i"])
                || clause.starts_with(&["make", "sure"]) && any_among("everything all its this", clause)
                || matches!(clause, ["this" | "it" | "everything", "needs", "to", "be"])
        }
    }
}

/// Whether what follows makes the word a noun: "commit abc123", "commit message", "push failed".
fn names_a_thing(object: &[&str]) -> bool {
    let is_hash = |word: &&str| {
        word.len() >= 4 && word.bytes().all(|byte| byte.is_ascii_hexdigit()) && word.contains(char::is_numeric)
    };
    let mut subject = object.iter().take(3).take_while(|word| {
        ![PRONOUNS, CONDITIONS, DETERMINERS, PREPOSITIONS, "m i you we"].iter().any(|list| among(list, word))
    });
    object.first().is_some_and(is_hash) || opens_with(COMPOUNDS, object) || subject.any(|word| among(PREDICATES, word))
}

/// Whether a verb after `lead` is one that the speaker calls for.
fn is_order(lead: &[&str], speaker: Speaker) -> bool {
    let lead = lead.strip_suffix(&["run", "git"]).unwrap_or(lead);
    let lead = &lead[..lead.iter().rposition(|word| !among(LEADS, word)).map_or(0, |at| at + 1)];
    match strip_phrase(if speaker == Speaker::User { REQUESTS } else { OFFERS }, lead) {
        None => lead.is_empty(),
        Some(_) if speaker == Speaker::Agent => !any_among("after when once how why did", lead),
        // Not "tell me if it's safe to commit", "how can we commit" or "the script will need to commit".
        Some(rest) => {
            let follows_condition = opens_with(CONDITIONS, rest) && rest.len() > 1 && !closes_with("to", lead);
            let is_inverted = matches!(rest, ["is" | "are", ..] | ["do", "we" | "i", ..]);
            follows_condition || !is_inverted && rest.iter().all(|word| among(LEADS, word) || among(ASIDES, word))
        }
    }
}

/// An order typed without a comma before it: "when you're done with that commit it", "looks good commit".
fn runs_on(clause: &[&str], object: &[&str]) -> bool {
    let has_object = match object {
        ["it" | "this" | "that" | "them" | "everything", rest @ ..] => {
            rest.is_empty() || opens_with(PREPOSITIONS, rest) || closes_with("please too", rest)
        }
        ["the" | "your" | "my" | "all" | "these", thing] | ["all", thing, "to", ..] => among(GIT_THINGS, thing),
        _ => false,
    };
    let is_timed = opens_with(CONDITIONS, clause);
    let is_verdict = closes_with("done finished pass passes green works", clause) && is_timed
        || closes_with("good great fine perfect", clause) && any_among("looks all thats", clause);
    let is_other_deed = !opens_with(SUBJECTS, clause)
        && !any_among(ENQUIRIES, clause)
        && !any_among("ill id make makes let lets help if when whether that", clause)
        && !closes_with(DETERMINERS, clause);
    is_verdict || has_object && clause.len() > 1 && !closes_with(SUBJECTS, clause) && (is_timed || is_other_deed)
}

/// Whether the clause calls for the noun: "make a commit", "split it into two commits", "one commit per file".
fn is_to_be_made(clause: &[&str], object: &[&str], speaker: Speaker) -> bool {
    let may_follow = [PREPOSITIONS, CONDITIONS, LEADS, "each here again instead file called that de con com"];
    if !object.is_empty() && !may_follow.iter().any(|list| opens_with(list, object)) {
        return false;
    }
    let is_new = |noun: &[&str]| noun.len() <= 3 && !any_among(DETERMINERS, noun) && !any_among(PREPOSITIONS, noun);
    let is_due = |noun: &[&str]| is_new(noun) || matches!(noun, ["the"] | ["the", "first" | "initial" | "final"]);
    let calls_from = |at: usize| {
        let (lead, verb, rest) = (&clause[..at], clause[at], &clause[at + 1..]);
        let result = rest.iter().rposition(|word| among("into in as with", word)).map(|at| &rest[at + 1..]);
        let takes_it = match (verb, rest) {
            ("ahead" | "proceed" | "continue", ["with", noun @ ..]) | ("time" | "ready", ["for", noun @ ..]) => {
                is_due(noun)
            }
            ("add" | "use", [] | ["git" | "the"]) if opens_with("to in", object) => false,
            ("open" | "use", ["the", ..]) => false,
            _ if among(REWRITING_VERBS, verb) => true,
            _ if among(MAKING_VERBS, verb) => result.map_or(is_due(rest), is_new),
            _ => among(GROUPING_VERBS, verb) && result.is_some_and(is_new),
        };
        let is_wish = matches!((lead, verb), (["i" | "we"], "want" | "need") | (["its"], "time"));
        takes_it && (is_wish || is_order(lead, speaker))
    };
    let is_counted = matches!(clause, ["one" | "single" | "separate" | "two" | "three"] | ["a", "single" | "separate"])
        && opens_with("per for each please", object)
        && !any_among(PREDICATES, object);
    is_counted || (0..clause.len()).any(calls_from)
}

/// Whether git's verb has an object that git could take, unlike "push the item onto the array".
fn suits(phrase: &str, object: &[&str]) -> bool {
    let object = object.split(|word| among(CONDITIONS, word) || among("with m", word)).next().unwrap_or_default();
    match phrase {
        "commit" => {
            let head = object.split(|word| among(PREPOSITIONS, word)).find(|part| !part.is_empty());
            !head.is_some_and(|head| closes_with(OTHER_THINGS, head))
        }
        "push" => {
            !any_among(OTHER_THINGS, object)
                && (any_among(GIT_THINGS, object) || !any_among("the a an each every onto into", object))
        }
        _ => true,
    }
}

/// Whether the verb shares a subject that takes no order: "I'll review and commit", "did you stage and commit".
fn continues_talk(earlier: &[&str], speaker: Speaker) -> bool {
    let earlier = earlier.rsplit(|word| among("but so", word)).next().unwrap_or_default();
    let mut parts = earlier.rsplit(|word| *word == ",");
    let (joined, previous) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    if has_phrase(DESCRIPTIONS, joined) || has_phrase("the steps, steps are, options are, commands like", earlier) {
        return true;
    }
    if speaker == Speaker::Agent || joined.is_empty() {
        return false;
    }
    let is_planned = |part: &[&str]| opens_with("ill", part) || has_phrase("i will, we will, im going to, i can", part);
    let is_request = has_phrase(REQUESTS, joined) && !opens_with("how", joined);
    let is_statement =
        opens_with(ENQUIRIES, joined) || opens_with("i we they it he she the", joined) || has_phrase("let me", joined);
    // Past a comma, only a plan carries on: "I'll review, then commit".
    is_planned(joined) || joined.len() == 1 && is_planned(previous) || is_statement && !is_request
}
