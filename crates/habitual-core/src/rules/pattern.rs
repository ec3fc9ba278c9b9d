//! A rule's regex, compiled only when the text at hand could match it.

use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

pub const MAX_LENGTH: usize = 2000;
const MAX_COMPILED_BYTES: usize = 2 << 20;
/// Up to here regex-lite's slower search costs less than the full engine's start.
const SMALL_TEXT: usize = 16 << 10;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Pattern {
    source: String,
    #[serde(skip)]
    lite: OnceLock<Option<regex_lite::Regex>>,
    #[serde(skip)]
    full: OnceLock<Option<Box<regex::Regex>>>,
}

/// What `^` and `$` stand for. A pattern is always used in one of the two ways.
#[derive(Clone, Copy, PartialEq)]
enum Anchors {
    Text,
    Line,
}

impl Pattern {
    pub fn new(source: &str) -> Self {
        Self { source: source.into(), lite: OnceLock::new(), full: OnceLock::new() }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Why the pattern cannot be used, if so.
    pub fn fault(&self) -> Option<String> {
        if self.source.len() > MAX_LENGTH {
            return Some(format!("a regex is longer than {MAX_LENGTH} bytes"));
        }
        let error = self.compile(Anchors::Text).err()?.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Some(format!("the regex `{}` is not valid: {cause}", self.source))
    }

    /// Whether it matches; `None` for a broken pattern, which must make a check neither fire nor excuse.
    pub fn is_match(&self, text: &str) -> Option<bool> {
        self.search(text, Anchors::Text).map(|found| found.is_some())
    }

    /// Whether it is sound and does not match.
    pub fn is_lacking(&self, text: &str) -> bool {
        // The shortcut in `search` can say "no match" without ever finding out that the pattern is broken.
        self.is_match(text) == Some(false) && (self.lite(Anchors::Text).is_some() || self.full(Anchors::Text).is_some())
    }

    /// The first of these lines in which a match starts.
    pub fn first_line<'t>(&self, lines: &'t str) -> Option<&'t str> {
        let found = self.search(lines, Anchors::Line)??;
        let start = lines[..found.start].rfind('\n').map_or(0, |newline| newline + 1);
        lines[start..].lines().next()
    }

    /// Every match. Those who ask for all of them have much text, so the full engine is used.
    pub fn matches<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let regex = (self.is_match(text) == Some(true)).then(|| self.full(Anchors::Text)).flatten();
        regex.into_iter().flat_map(move |regex| regex.find_iter(text)).map(|found| found.as_str())
    }

    fn search(&self, text: &str, anchors: Anchors) -> Option<Option<Range<usize>>> {
        if self.source.len() > MAX_LENGTH {
            return None;
        }
        if !could_match(&self.source, text) {
            return Some(None);
        }
        // The engines differ only in what classes, word edges and letter case mean outside ASCII.
        let same_result = self.source.is_ascii() && text.is_ascii() || !depends_on_unicode(&self.source);
        if same_result
            && text.len() <= SMALL_TEXT
            && self.full.get().is_none()
            && let Some(regex) = self.lite(anchors)
        {
            return Some(regex.find(text).map(|found| found.range()));
        }
        Some(self.full(anchors)?.find(text).map(|found| found.range()))
    }

    fn lite(&self, anchors: Anchors) -> Option<&regex_lite::Regex> {
        let mut builder = regex_lite::RegexBuilder::new(&self.source);
        self.lite.get_or_init(|| builder.multi_line(anchors == Anchors::Line).size_limit(1 << 18).build().ok()).as_ref()
    }

    fn full(&self, anchors: Anchors) -> Option<&regex::Regex> {
        self.full.get_or_init(|| self.compile(anchors).ok().map(Box::new)).as_deref()
    }

    fn compile(&self, anchors: Anchors) -> Result<regex::Regex, regex::Error> {
        let mut builder = regex::RegexBuilder::new(&self.source);
        builder.multi_line(anchors == Anchors::Line).size_limit(MAX_COMPILED_BYTES).build()
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

fn depends_on_unicode(source: &str) -> bool {
    let class = |pair: &[u8]| pair[0] == b'\\' && b"wWdDsSbB<>".contains(&pair[1]);
    source.as_bytes().windows(2).any(class) || (!source.is_ascii() && source.contains("(?"))
}

/// False only if `text` lacks a piece that every match contains. It spares most calls the compiling of most patterns.
fn could_match(source: &str, text: &str) -> bool {
    let (ignore_case, source) = source.strip_prefix("(?i)").map_or((false, source), |rest| (true, rest));
    let Some(pieces) = required_pieces(source) else { return true };
    if !ignore_case {
        return pieces.iter().any(|piece| text.contains(piece.as_str()));
    }
    let text = text.to_lowercase().replace('ſ', "s");
    pieces.iter().any(|piece| !piece.is_ascii() || text.contains(&piece.to_ascii_lowercase()))
}

/// For each top-level alternative, its longest run of plain characters. `None` where the syntax is beyond this reader.
fn required_pieces(source: &str) -> Option<Vec<String>> {
    let (mut pieces, mut longest, mut run) = (Vec::new(), String::new(), String::new());
    let (mut depth, mut chars) = (0usize, source.chars().peekable());
    loop {
        let next = chars.next();
        let plain = match next {
            Some('\\') => match chars.next()? {
                'w' | 'W' | 'd' | 'D' | 's' | 'S' | 'b' | 'B' | 'n' | 't' | 'r' | 'A' | 'z' | '<' | '>' => None,
                escaped if escaped.is_ascii_punctuation() => Some(escaped),
                _ => return None,
            },
            Some('[') => {
                skip_class(&mut chars)?;
                None
            }
            Some('(') => {
                if chars.next_if_eq(&'?').is_some() {
                    chars.next_if_eq(&':')?;
                }
                depth += 1;
                None
            }
            Some(')') => {
                depth = depth.checked_sub(1)?;
                None
            }
            Some(quantifier @ ('?' | '*' | '+' | '{')) => {
                run.pop();
                if quantifier == '{' {
                    chars.find(|&c| c == '}')?;
                }
                None
            }
            Some('.' | '^' | '$' | '|') | None => None,
            other => other,
        };
        if let Some(plain) = plain.filter(|_| depth == 0) {
            run.push(plain);
            continue;
        }
        if run.len() > longest.len() {
            longest.clone_from(&run);
        }
        run.clear();
        if next.is_none() || (next == Some('|') && depth == 0) {
            pieces.push(std::mem::take(&mut longest));
        }
        if next.is_none() {
            return Some(pieces);
        }
    }
}

fn skip_class(chars: &mut std::iter::Peekable<std::str::Chars>) -> Option<()> {
    chars.next_if_eq(&'^');
    chars.next_if_eq(&']');
    loop {
        match chars.next()? {
            '\\' => drop(chars.next()),
            '[' => return None,
            ']' => return Some(()),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_pattern_neither_matches_nor_lacks() {
        let broken = Pattern::new("abc(unclosed");
        assert_ne!(broken.is_match("abc(unclosed"), Some(true));
        assert!(!broken.is_lacking("other"));
        assert!(broken.fault().unwrap().contains("unclosed group"));
    }

    #[test]
    fn anchors_hold_for_each_changed_line() {
        assert_eq!(Pattern::new(r"^\s*print\(").first_line("a = 1\n  print(a)\nb"), Some("  print(a)"));
    }

    #[test]
    fn the_shortcuts_agree_with_the_full_engine() {
        let parts: Vec<_> =
            r"a b ab É é 가 \. \w \s \b . ? * + {2} {0,1} | ( ) (?: (?i) [ab] [^a] []a] [|(] ^ $ \p{Hangul} \x61"
                .split(' ')
                .collect();
        let letters = ["a", "b", "A", "B", "ab", ".", " ", "é", "É", "가", "\n", "]", "|"];
        let mut random = fastrand::Rng::with_seed(7);
        let mut compared = 0;
        for _ in 0..1500 {
            let source: String = (0..random.usize(1..6)).map(|_| parts[random.usize(..parts.len())]).collect();
            let Ok(reference) = regex::Regex::new(&source) else { continue };
            for _ in 0..6 {
                let text: String = (0..random.usize(..6)).map(|_| letters[random.usize(..letters.len())]).collect();
                assert_eq!(
                    Pattern::new(&source).is_match(&text),
                    Some(reference.is_match(&text)),
                    "{source} on {text:?}"
                );
                compared += 1;
            }
        }
        assert!(compared > 3000);
    }
}
