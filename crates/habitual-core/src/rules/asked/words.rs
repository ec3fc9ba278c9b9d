//! Cuts text into sentences and words, and looks words up in lists.

use crate::event::text::{among, is_cjk};

/// In lower case and without apostrophes, as the lists are.
pub fn normal(text: &str) -> String {
    text.to_lowercase().replace(['\'', '’'], "").replace("-and-", " and ")
}

pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split_inclusive(['!', '?', ';', '\n', '。', '！', '？']).flat_map(|part| part.split(". "));
    parts.filter(|sentence| !sentence.trim().is_empty())
}

/// Words, with "," for every pause and "and" for its signs.
pub fn words(text: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if first.is_alphanumeric() {
            let continues = |c: char| c.is_alphanumeric() && is_cjk(c) == is_cjk(first) || "-_.".contains(c);
            let word = rest[..rest.find(|c| !continues(c)).unwrap_or(rest.len())].trim_end_matches(['-', '.']);
            words.push(word);
            length = word.len();
        } else if "&+".contains(first) {
            words.push("and");
        } else if ",:()—–→，、".contains(first) || first == '-' && rest[1..].starts_with([' ', '>']) {
            words.push(",");
        }
        rest = &rest[length..];
    }
    words
}

pub fn any_among(list: &str, words: &[&str]) -> bool {
    words.iter().any(|word| among(list, word))
}

pub fn opens_with(list: &str, words: &[&str]) -> bool {
    words.first().is_some_and(|first| among(list, first))
}

pub fn closes_with(list: &str, words: &[&str]) -> bool {
    words.last().is_some_and(|last| among(list, last))
}

/// The words before the one of `phrases` that they end with. Phrases are separated by commas.
pub fn strip_phrase<'a, 'w>(phrases: &str, words: &'a [&'w str]) -> Option<&'a [&'w str]> {
    phrases.split(',').find_map(|phrase| {
        let shorter = |rest: &'a [&'w str], word| rest.split_last().filter(|(last, _)| **last == word).map(|it| it.1);
        phrase.split_ascii_whitespace().rev().try_fold(words, shorter)
    })
}

pub fn has_phrase(phrases: &str, words: &[&str]) -> bool {
    phrases.split(',').any(|phrase| {
        let phrase = phrase.trim_ascii_start();
        let first = phrase.split(' ').next().unwrap_or_default();
        let goes_on = |at: usize| phrase.split(' ').zip(at..).all(|(word, at)| words.get(at) == Some(&word));
        (0..words.len()).any(|at| words[at] == first && goes_on(at))
    })
}
