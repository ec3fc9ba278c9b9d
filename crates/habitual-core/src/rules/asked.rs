//! Whether a prompt asks for something such as "commit", as against forbidding it or only speaking of it.
//!
//! Taking a mention for a request is the worse error, so a request must have a known shape and all else is talk.

mod answer;
mod bans;
mod cjk;
mod grammar;
mod lexicon;
mod mention;
#[cfg(test)]
mod tests;
mod words;

pub use answer::{agrees, may_offer, offers};

use mention::{Mention, may_name, mentions};
use words::{normal, sentences, words};

use crate::event::text::among;

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    User,
    Agent,
}

/// What one mention does.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Reading {
    Asks,
    Forbids,
    /// "don't commit the lockfile": it forbids, but leaves a request that came before it standing.
    Limits,
    Talks,
}

/// `Some(true)` if the prompt asks for `phrase`, `Some(false)` if it forbids it. The last word on it decides.
pub fn stance_on(phrase: &str, prompt: &str) -> Option<bool> {
    let (phrase, prompt) = (normal(phrase), normal(prompt));
    if !may_name(&phrase, &prompt) {
        return None;
    }
    let (mut stance, mut asked_for) = (None, Vec::new());
    let mut under_ban = false;
    for line in prompt.lines().filter(|line| !is_git_output(line)) {
        let is_item = line.trim_start().starts_with(|c: char| "-*•".contains(c) || c.is_ascii_digit());
        under_ban &= is_item || line.trim().is_empty();
        for sentence in sentences(line) {
            let found = mentions(&phrase, sentence);
            for mention in &found {
                match read(mention, Speaker::User) {
                    Reading::Talks => {}
                    Reading::Asks if !under_ban => (stance, asked_for) = (Some(true), mention.object()),
                    Reading::Limits
                        if stance == Some(true) && (mention.object() != asked_for || asked_for.is_empty()) => {}
                    _ => stance = Some(false),
                }
            }
            // "commit it. no, wait"
            let rest = found.last().map_or(sentence, |mention| mention.after);
            if stance == Some(true) && answer::takes_back(&words(rest)) {
                stance = Some(false);
            }
        }
        // "Do not:", and a list under it.
        under_ban |= line.trim_end().ends_with(':') && bans::heads_bans(&words(line));
    }
    stance
}

fn read(mention: &Mention, speaker: Speaker) -> Reading {
    if mention.is_in_cjk() { cjk::read(mention, speaker) } else { grammar::read(mention, speaker) }
}

/// Git's own messages ask for commits too.
fn is_git_output(line: &str) -> bool {
    line.split_once(':').is_some_and(|(label, _)| among("error fatal hint remote warning", label.trim()))
        || line.contains("or stash them")
}
