//! Parses an outline, keeping from the parser whatever would overflow its stack.

use rable::{Node, NodeKind};

use super::limits;
use super::outline::name_length;
use crate::event::text::offset;

const OPENERS: [&str; 10] = ["if", "elif", "while", "until", "for", "select", "case", "function", "coproc", "time"];
const SEPARATORS: [char; 6] = ['\n', ';', '&', '|', '(', ')'];

/// `None` for a syntax error or an outline past the limits.
pub fn parse(outline: &str) -> Option<Vec<Node>> {
    if outline.len() > limits::OUTLINE_BYTES {
        return None;
    }
    let count = |bytes: &[u8]| outline.bytes().filter(|byte| bytes.contains(byte)).count();
    let keywords = outline.split(|c: char| !c.is_ascii_lowercase()).filter(|word| OPENERS.contains(word)).count();
    if keywords + count(b"({!") > limits::COMPOUNDS || count(b"\n;&|[") > limits::OPERATORS {
        return None;
    }
    // With extended globs on, `!(a)` would be a pattern and not a command.
    rable::parse(outline, false).or_else(|_| rable::parse(outline, true)).ok()
}

/// The simple commands of an outline that does not parse, without the structure around them.
pub fn salvage(outline: &str) -> impl Iterator<Item = Node> {
    outline.split(SEPARATORS).filter_map(|piece| {
        let is_keyword = |word: &&str| {
            OPENERS.contains(word) || ["then", "else", "fi", "do", "done", "esac", "{", "}", "!"].contains(word)
        };
        let first = piece.split_ascii_whitespace().find(|word| !is_keyword(word))?;
        let piece = &piece[offset(piece, first)..];
        parse(piece)?.pop()
    })
}

/// A word of the outline, marks included.
pub fn word(node: &Node) -> &str {
    match &node.kind {
        NodeKind::Word { value, .. } | NodeKind::CondTerm { value, .. } => value,
        _ => "",
    }
}

/// Splits `NAME=value`. The name of `NAME+=value` keeps its `+`.
pub fn assignment(word: &str) -> Option<(&str, &str)> {
    let length = name_length(word);
    (length > 0 && (word[length..].starts_with('=') || word[length..].starts_with("+=")))
        .then(|| word.split_once('='))?
}
