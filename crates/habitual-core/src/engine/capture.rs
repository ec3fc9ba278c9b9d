//! What is kept of a message. Hooks and history scans both come through here.

use std::borrow::Cow;

use super::ledger::{Saying, Source};
use crate::event::redact::redact;
use crate::event::text::{excerpt, joined, one_line, short_hash};
use crate::event::{Message, Time, Via};
use crate::habits::Suggestion;
use crate::signals::{Clause, Cues, SHORTLIST, cues, lasting_clauses, names_something, own_words, telling_line};

/// For what a model has judged to be feedback already, and for what has reached a threshold.
const NOTE_SCORE: u8 = 60;
const MAX_REMEMBERED: usize = 1000;
/// A correction this short is about one thing, so it is worth recognising when it comes again.
const SHORT_CORRECTION: usize = 120;

#[derive(Debug, Default)]
pub struct Heard {
    pub sayings: Vec<Saying>,
    pub cues: Cues,
    /// What the user typed themselves. It may hold secrets, and is not for storing.
    pub own_words: String,
}

pub fn hear(message: &Message, now: Time) -> Heard {
    if is_command(&message.text) {
        return Heard::default();
    }
    let words = own_words(&with_inline_code(&message.text));
    let mut cues = cues(&words);
    cues.correction |= message.rejected.is_some();

    // Most prompts hold nothing to keep, and are spared the search for secrets.
    let mut found = clauses(&words, cues);
    if !found.is_empty()
        && let Cow::Owned(redacted) = redact(&words)
    {
        found = clauses(&redacted, cues);
    }
    let source = match (remembered(&words), &message.rejected) {
        (Some(_), _) => Source::Remember,
        (None, Some(_)) => Source::Rejection,
        (None, None) => Source::Prompt,
    };
    let saying = |clause: Clause| {
        let (text, focus) = (one_line(&clause.sentence), one_line(&clause.focus));
        Saying {
            focus: (focus != text).then_some(focus),
            text,
            score: (clause.score * 100.0) as u8,
            source,
            at: message.at,
            stored: (message.at != now).then_some(now),
            session: short_hash(&message.session),
            via: message.via,
            mark: message.mark.clone(),
            scripted: !message.attended,
            context: message.rejected.clone().filter(|call| !call.is_empty()),
        }
    };
    Heard { sayings: found.into_iter().map(saying).collect(), cues, own_words: words }
}

/// A `type: feedback` note of the host's auto memory.
pub struct Note {
    pub name: String,
    pub text: String,
    pub at: Time,
}

/// A command that failed in a past conversation.
pub struct Failure {
    pub session: String,
    pub at: Time,
    pub output: String,
}

pub fn from_note(note: &Note, now: Time) -> Saying {
    overheard(Source::Memory, excerpt(&redact(&note.text), 300), NOTE_SCORE, &note.name, note.at, now)
}

/// It is stored once for each conversation, however often it happened there.
pub fn from_failure(failure: &Failure, now: Time) -> Option<Saying> {
    Some(overheard(Source::Error, telling_line(&failure.output)?, 0, &failure.session, failure.at, now))
}

/// It is stored once after each reset.
pub fn from_habit(suggestion: &Suggestion, reset: Time, now: Time) -> Saying {
    let saying = overheard(Source::Habit, suggestion.text.clone(), NOTE_SCORE, &reset.to_rfc3339(), now, now);
    Saying { context: Some(suggestion.evidence.clone()), ..saying }
}

fn overheard(source: Source, text: String, score: u8, place: &str, at: Time, now: Time) -> Saying {
    let place = short_hash(place);
    Saying {
        text,
        focus: None,
        score,
        source,
        at,
        stored: Some(now),
        session: place.clone(),
        via: Via::Transcript,
        mark: place,
        scripted: false,
        context: None,
    }
}

fn clauses(words: &str, cues: Cues) -> Vec<Clause> {
    if let Some(text) = remembered(words) {
        let text = excerpt(text, MAX_REMEMBERED);
        return vec![Clause { sentence: text.clone(), focus: text, score: 1.0 }];
    }
    let lasting = lasting_clauses(words);
    if !lasting.is_empty() || !(cues.correction || cues.repetition) || words.chars().count() > SHORT_CORRECTION {
        return lasting;
    }
    // A cue earns a place on the shortlist, never in the queue.
    let whole = || Clause { sentence: words.into(), focus: words.into(), score: SHORTLIST };
    names_something(words).then(whole).into_iter().collect()
}

/// A fence marks a paste, but what the user asks to have remembered is meant whole.
fn with_inline_code(text: &str) -> Cow<'_, str> {
    if text.len() > 4 * MAX_REMEMBERED || remembered(text).is_none() {
        return text.into();
    }
    let is_fence = |line: &str| ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
    joined(text.lines().filter(|line| !is_fence(line) || line.trim().contains(' ')), "\n").replace("```", "`").into()
}

/// What follows `remember:`.
pub fn remembered(words: &str) -> Option<&str> {
    let (marker, text) = words.split_once([':', '：'])?;
    Some(text.trim()).filter(|text| marker.trim().eq_ignore_ascii_case("remember") && !text.is_empty())
}

/// `/review the tests` is a command; `/srv/app is off limits` and `/tmp is not for builds` are not.
pub fn is_command(text: &str) -> bool {
    const FOLDERS: [&str; 9] = ["tmp", "etc", "usr", "var", "opt", "srv", "mnt", "root", "home"];
    let name = text.split_whitespace().next().and_then(|first| first.strip_prefix('/'));
    name.is_some_and(|name| !FOLDERS.contains(&name) && name.chars().all(|c| c.is_alphanumeric() || "-_:".contains(c)))
}
