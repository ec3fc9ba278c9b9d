//! Finds the words that the user passes on and does not mean as their own: reported quotations and tools' output.

use std::ops::Range;

const QUOTES: [(char, char); 6] = [('"', '"'), ('“', '”'), ('「', '」'), ('«', '»'), ('\'', '\''), ('`', '`')];

/// Where they stand in `text`.
pub fn reported(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        if is_output(line) {
            found.push(start..start + line.len());
        } else {
            found.extend(reported_in(line).into_iter().map(|range| start + range.start..start + range.end));
        }
        start += line.len();
    }
    found
}

fn reported_in(line: &str) -> Vec<Range<usize>> {
    let mut quotations = quotations(line);
    if quotations.is_empty() {
        // "the compiler says: never type is experimental"
        let colon = line.find(": ").filter(|&at| {
            let lead = line[..at].trim_end_matches(" error").trim_end_matches(" this").trim_end_matches(" an");
            let from = lead.rmatch_indices(' ').nth(1).map_or(0, |(at, _)| at);
            reports(&lead[from..])
        });
        return colon.map(|at| at..line.len()).into_iter().collect();
    }
    let around = outside(line, 0, &quotations);
    if !reports(&around) && !asks(&around) {
        quotations.clear();
    }
    quotations
}

/// `text`, which stands at `start`, without what lies in `ranges`.
pub fn outside(text: &str, start: usize, ranges: &[Range<usize>]) -> String {
    let is_own = |(at, _): &(usize, char)| !ranges.iter().any(|range| range.contains(&(start + at)));
    text.char_indices().filter(is_own).map(|(_, c)| c).collect()
}

/// Those long enough to be a rule. A quoted name is part of the user's own sentence.
fn quotations(line: &str) -> Vec<Range<usize>> {
    let (mut found, mut from) = (Vec::new(), 0);
    for (at, c) in line.char_indices() {
        let Some(&(_, close)) = QUOTES.iter().find(|(open, _)| *open == c).filter(|_| at >= from) else { continue };
        // An apostrophe clings to a letter.
        let is_letter = |c: char| c.is_ascii_alphanumeric();
        if line[..at].ends_with(is_letter) {
            continue;
        }
        let inner = at + c.len_utf8();
        let mut ends = line[inner..].match_indices(close).map(|(end, _)| inner + end + close.len_utf8());
        let Some(end) = ends.find(|&end| !line[end..].starts_with(is_letter)) else { continue };
        if line[at..end].contains(' ') || !line[at..end].is_ascii() && line[at..end].chars().count() > 6 {
            found.push(at..end);
        }
        from = end;
    }
    found
}

/// Whether somebody other than the user says something here.
fn reports(text: &str) -> bool {
    let text = text.to_lowercase();
    let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_report = |pair: &[&str]| match pair[1] {
        "said" | "wrote" | "told" | "say" => {
            !matches!(pair[0], "i" | "we" | "ve" | "already" | "just" | "never" | "t" | "always")
        }
        "get" | "got" | "see" | "saw" | "found" | "read" | "getting" => matches!(pair[0], "i" | "we" | "m" | "keep"),
        verb => matches!(
            verb,
            "says"
                | "saying"
                | "states"
                | "reads"
                | "claims"
                | "mentions"
                | "recommends"
                | "suggests"
                | "prints"
                | "printed"
                | "shows"
                | "warns"
                | "complains"
                | "contains"
                | "dice"
                | "diz"
                | "sagt"
        ),
    };
    words.windows(2).any(is_report)
        || ["according to", "fails with", "failed with", "写着", "里说", "書いて", "라고"]
            .iter()
            .any(|it| text.contains(it))
}

/// Whether it is a question, and not a request put as one.
fn asks(text: &str) -> bool {
    let text = text.to_lowercase();
    text.contains(['?', '？']) && !["can you", "could you", "would you", "will you"].iter().any(|it| text.contains(it))
}

/// `error: …`, `TypeError: …`, `[WARN] …`, `src/a.rs:3:1: …`
fn is_output(line: &str) -> bool {
    let mut words = line.split_ascii_whitespace();
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let is_place = |word: &str| {
        word.split_once(':').is_some_and(|(file, rest)| {
            (file.contains('.') || file.parse::<u32>().is_ok()) && rest.starts_with(|c: char| c.is_ascii_digit())
        })
    };
    // People write "Warning:" and "note:" too.
    let is_label = |word: &str| {
        let name = word.trim_start_matches('[').split(['[', ']', ':', '(']).next().unwrap_or_default();
        word.ends_with([':', ']'])
            && (matches!(name, "error" | "warning" | "warn" | "fatal" | "hint" | "help" | "panic" | "remote")
                || matches!(name, "ERROR" | "WARN" | "INFO" | "DEBUG" | "FATAL")
                || ["Error", "Exception"].iter().any(|ending| name.ends_with(ending))
                || name.ends_with("Warning") && name != "Warning")
    };
    is_label(first)
        || is_place(first) && (first.ends_with(':') || matches!(second, "error" | "warning" | "-"))
        || matches!((first, second), ("npm", "ERR!" | "WARN" | "warn" | "error") | ("=", "note:" | "help:"))
        || first == "error" && second.starts_with("TS")
        || first.starts_with(|c: char| c.is_ascii_digit() || c == '[')
            && line
                .split_ascii_whitespace()
                .take(3)
                .any(|word| matches!(word.trim_matches(['[', ']', ':']), "ERROR" | "WARN" | "INFO"))
}
