//! A plain keyword scan for how the user is reacting.

use super::Stance;
use super::scorer::{Lexicon, split_sentences, tokenise};

/// The classes of the cue list that mean something, in the order of their bits.
pub const CUE_CLASSES: [&str; 7] = ["correction", "praise", "failure", "repetition", "doubt", "choice", "contrast"];
const CORRECTION: u64 = 1;
const PRAISE: u64 = 1 << 1;
const FAILURE: u64 = 1 << 2;
const REPETITION: u64 = 1 << 3;
const DOUBT: u64 = 1 << 4;
const CHOICE: u64 = 1 << 5;
const CONTRAST: u64 = 1 << 6;

/// Further than this many tokens from "use", a "not" is about something else.
const CONTRAST_REACH: usize = 7;

/// The reactions that a prompt shows. They feed feedback and habits, and queue nothing alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cues {
    /// "no, use X", "I meant…", "that's wrong".
    pub correction: bool,
    /// "perfect", "exactly right", "nailed it".
    pub praise: bool,
    /// "doesn't work", "still failing".
    pub failure: bool,
    /// "again:", "I told you", "how many times".
    pub repetition: bool,
}

/// Whether the words name anything besides their cues: "no, the tracker" does, and "undo that" does not.
pub fn names_something(own_words: &str) -> bool {
    let lexicon = lexicon();
    split_sentences(own_words).any(|sentence| {
        let mut plain = tokenise(sentence, &lexicon).into_iter().filter(|token| token.classes == 0 && !token.continues);
        plain.any(|token| !Stance::of(&sentence[token.bytes]).is_empty())
    })
}

fn lexicon() -> Lexicon<'static> {
    Lexicon::new(include_bytes!("../../data/scorer/cues.fst")).expect("the trainer wrote this file")
}

/// Scans the user's own words for cues.
pub fn cues(own_words: &str) -> Cues {
    let lexicon = lexicon();
    let mut found = 0;
    for sentence in split_sentences(own_words) {
        // "not perfect" and "make sure it works" praise nothing, and neither does a question.
        let mut doubted = sentence.ends_with(['?', '？']);
        let mut choice_at = None;
        for (at, token) in tokenise(sentence, &lexicon).iter().enumerate() {
            found |= token.classes & if doubted { !PRAISE } else { !0 };
            doubted |= token.classes & DOUBT != 0;
            // "use X, not Y"
            if token.classes & CONTRAST != 0 && choice_at.is_some_and(|choice| at - choice <= CONTRAST_REACH) {
                found |= CORRECTION;
            }
            if token.classes & CHOICE != 0 {
                choice_at = Some(at);
            }
        }
    }
    Cues {
        correction: found & CORRECTION != 0,
        praise: found & PRAISE != 0,
        failure: found & FAILURE != 0,
        repetition: found & REPETITION != 0,
    }
}
