//! How strongly the user's words welcome or refuse a suggestion. Only the signal is kept, never the words.

use serde::{Deserialize, Serialize};

use super::record::Action;
use crate::event::text::head;

/// A reaction opens a message. Further in, these words are about something else.
const REACH: usize = 200;
const PHRASES: [(Signal, &[&str]); 5] = [
    (Signal::Correction, &["actually", "instead", "not that", "wrong", "not exactly", "not perfect"]),
    (Signal::StrongNegative, &["never", "dont", "do not", "stop", "no"]),
    (Signal::WeakNegative, &["skip", "not now", "later", "no thanks", "never mind"]),
    (Signal::StrongPositive, &["exactly", "perfect", "love it", "thats great"]),
    (Signal::Enthusiasm, &["wow", "awesome", "brilliant", "yes !"]),
];
const HARMLESS: [&str; 6] = ["no problem", "no worries", "no doubt", "dont forget", "dont worry", "nothing wrong"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Signal {
    StrongPositive,
    Enthusiasm,
    WeakNegative,
    Correction,
    StrongNegative,
}

impl Signal {
    /// The first signal in `words`. Of two phrases that start together the longer counts.
    pub fn of(words: &str) -> Option<Self> {
        let plain = head(words, REACH).to_lowercase().replace(['\'', '’'], "").replace('!', " ! ");
        let tokens = plain.split(|c: char| !(c.is_alphanumeric() || "!-_/".contains(c))).filter(|it| !it.is_empty());
        let mut line = tokens.fold(String::from(" "), |line, token| line + token + " ");
        for phrase in HARMLESS {
            line = line.replace(&format!(" {phrase} "), " ");
        }
        // "that's actually perfect" corrects nothing.
        for praise in PHRASES[3..].iter().flat_map(|(_, phrases)| *phrases).chain(&["great"]) {
            line = line.replace(&format!(" actually {praise} "), &format!(" {praise} "));
        }
        let all = PHRASES.iter().flat_map(|(signal, phrases)| phrases.iter().map(move |phrase| (*signal, phrase)));
        let found = all.filter_map(|(signal, phrase)| Some((line.find(&format!(" {phrase} "))?, phrase.len(), signal)));
        found.min_by_key(|(at, length, _)| (*at, std::cmp::Reverse(*length))).map(|(.., signal)| signal)
    }

    /// What it says of a suggestion when nothing else does.
    pub fn action(self) -> Action {
        match self {
            Signal::StrongPositive | Signal::Enthusiasm => Action::Accept,
            Signal::WeakNegative => Action::Skip,
            Signal::Correction | Signal::StrongNegative => Action::Reject,
        }
    }
}

/// The acceptance rate after one more decision. Words that go against the action add no weight to it.
pub fn next_rate(rate: f64, samples: u64, action: Action, signal: Option<Signal>) -> f64 {
    let (value, penalty) = match (action, signal) {
        (Action::Accept, Some(Signal::StrongPositive)) => (2.0, 0.0),
        (Action::Accept, Some(Signal::Enthusiasm)) => (1.5, 0.0),
        (Action::Accept, _) => (1.0, 0.0),
        // Twice nothing is nothing, so the second weight of a refusal is a tenth off the rate.
        (_, Some(Signal::Correction | Signal::StrongNegative)) => (0.0, 0.1),
        (Action::Skip, _) => (0.3, 0.0),
        _ => (0.0, 0.0),
    };
    let next = (rate * samples as f64 + value) / (samples as f64 + 1.0) - penalty;
    (next.clamp(0.0, 1.0) * 1e6).round() / 1e6
}
