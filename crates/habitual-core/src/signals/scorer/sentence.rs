//! Cuts text into sentences, and those into parts that make sense alone.

use std::ops::Range;

use super::{Lexicon, Token, tokenise};

/// The word classes that code refers to. They take the lowest bits, in this order.
pub const ROLE_CLASSES: [&str; 4] = ["joins", "opens", "leads", "trails"];
/// "and", "but": a new part starts after it, if the next word opens one.
const JOINS: u64 = 1;
/// "use", "never", "please".
const OPENS: u64 = 1 << 1;
/// "when", "from now on": its part needs the next one.
const LEADS: u64 = 1 << 2;
/// "not", "unless": its part needs the one before.
const TRAILS: u64 = 1 << 3;
pub(super) const ROLES: u64 = JOINS | OPENS | LEADS | TRAILS;

/// A sentence with its tokens and parts.
pub struct Sentence<'a> {
    /// As typed, without a list marker or the space around it.
    pub text: &'a str,
    pub tokens: Vec<Token>,
    /// Ranges of tokens, in order; never empty.
    pub parts: Vec<Range<usize>>,
}

/// The sentences of `text` that hold a word.
pub fn sentences<'a>(text: &'a str, lexicon: &'a Lexicon) -> impl Iterator<Item = Sentence<'a>> {
    split_sentences(text).filter_map(|text| {
        let tokens = tokenise(text, lexicon);
        let parts = split_parts(&tokens);
        (!parts.is_empty()).then_some(Sentence { text, tokens, parts })
    })
}

impl Sentence<'_> {
    /// What is scored: each part, and then, if there are several, all of them together.
    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        let whole = (self.parts.len() > 1).then(|| self.parts[0].start..self.parts[self.parts.len() - 1].end);
        self.parts.iter().cloned().chain(whole)
    }

    /// Where a span stands in the text, with the quotes, slashes and dashes that cling to its first and last words.
    pub fn bytes_of(&self, span: &Range<usize>) -> Range<usize> {
        let (first, last) = (&self.tokens[span.start].bytes, &self.tokens[span.end - 1].bytes);
        let from = span.start.checked_sub(1).map_or(0, |before| self.tokens[before].bytes.end);
        let to = self.tokens.get(span.end).map_or(self.text.len(), |after| after.bytes.start);
        let lead = self.text[from..first.start].trim_start_matches(|c: char| c == ',' || c.is_whitespace());
        let trail = self.text[last.end..to].trim_end_matches(|c: char| ".!;。！；".contains(c) || c.is_whitespace());
        first.start - lead.len()..last.end + trail.len()
    }
}

pub(in crate::signals) fn split_sentences(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| {
        let mut rest = without_list_marker(line.trim());
        std::iter::from_fn(move || {
            let sentence;
            (sentence, rest) = rest.split_at(sentence_length(rest));
            (!sentence.is_empty()).then(|| sentence.trim())
        })
    })
}

fn without_list_marker(line: &str) -> &str {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if numbered.len() < line.len() { &['.', ')'] } else { &['-', '*', '•'] };
    numbered.strip_prefix(marks).and_then(|rest| rest.strip_prefix(' ')).unwrap_or(line)
}

fn sentence_length(text: &str) -> usize {
    let ends_here = |&(at, c): &(usize, char)| match c {
        '。' | '！' | '？' | '；' => true,
        '.' | '!' | '?' | ';' => {
            let is_abbreviation =
                || [" e.g", "(e.g", " i.e", "(i.e", " vs", " "].iter().any(|word| text[..at].ends_with(word));
            text[at + 1..].starts_with(' ') && !(c == '.' && is_abbreviation())
        }
        _ => false,
    };
    text.char_indices().find(ends_here).map_or(text.len(), |(at, c)| at + c.len_utf8())
}

fn split_parts(tokens: &[Token]) -> Vec<Range<usize>> {
    let has = |at: usize, role: u64| tokens.get(at).is_some_and(|token| token.classes & role != 0);
    let is_seam = |at: usize| tokens[at].is_pause || has(at, JOINS);
    let mut parts: Vec<Range<usize>> = Vec::new();
    let (mut at, mut awaits_main) = (0, false);
    while at < tokens.len() {
        let mut paused = false;
        let seam = at;
        while at < tokens.len() && (is_seam(at) || (at > seam && tokens[at].continues)) {
            paused |= tokens[at].is_pause;
            at += 1;
        }
        let start = at;
        while at < tokens.len() && !is_seam(at) {
            at += 1;
        }
        if start == at {
            break;
        }
        // A word or two after a comma is an item of a list.
        let stands_alone = !has(start, TRAILS) && (has(start, OPENS | LEADS) || (paused && at - start > 2));
        match parts.last_mut() {
            Some(last) if awaits_main || !stands_alone => {
                last.end = at;
                awaits_main &= !paused;
            }
            _ => {
                parts.push(start..at);
                awaits_main = has(start, LEADS);
            }
        }
    }
    parts
}
