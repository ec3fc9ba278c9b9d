//! Separates what the user typed from what was pasted, quoted or put there by the host.

use memchr::{memchr, memchr3, memmem};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::event::text::head_bytes;

/// The most characters that [`own_words`] returns.
pub const MAX_OWN_CHARS: usize = 4000;

/// Tags whose content the user did not type. One that ends in `-` or `_` stands for a family.
const FOREIGN_TAGS: &[&str] = &[
    "pasted_content",
    "habitual",
    "system-",
    "system_",
    "task-notification",
    "ide_",
    "agent-message",
    "cross-session-message",
    "teammate-message",
    "command-",
    "local-command-",
    "bash-",
    "tool_use_error",
    "user-prompt-submit-hook",
    "session-start-hook",
    "environment_",
];
/// Spares the tags of a pasted web page the search through that list.
const MIN_TAG_LENGTH: usize = 7;
const MAX_TAG_LENGTH: usize = 64;
const BRIEF_BEGIN: &str = "<!-- habitual:begin";
const BRIEF_END: &str = "<!-- habitual:end";
const PLACEHOLDERS: &[&str] = &["[Pasted text #", "[...Truncated text #", "[Image #"];

/// Each tag that is mentioned but never closed costs a search to the end of the prompt.
const MAX_UNCLOSED_MENTIONS: usize = 4;
/// Nobody types this many of `<`, `` ` `` and `~`, so what follows them counts as pasted.
const MAX_MARKS: usize = 50_000;
/// How many lines are read from each end, blank and quoted ones included.
const MAX_LINES: usize = 4000;
/// A decomposed Hangul syllable takes this many.
const MAX_BYTES_PER_CHAR: usize = 9;

/// What the user typed themselves, one trimmed line after another, with accents and Hangul composed (NFC).
///
/// Pastes and their placeholders, the host's tag blocks, our own brief, code fences and `>` quotes are left out. Of a
/// longer text than [`MAX_OWN_CHARS`], the start and the end are kept: rules often ride at the end.
pub fn own_words(prompt: &str) -> String {
    let pieces = outside_blocks(prompt.trim_start_matches('\u{feff}'));
    let lines = typed_lines(&pieces);
    let lines = || lines.iter().copied();

    // Enough bytes for the limit in any script, so that the middle of a huge prompt is never read.
    let window = MAX_OWN_CHARS * MAX_BYTES_PER_CHAR;
    let start = take_bytes(lines(), window, head_bytes);
    let whole = start.iter().map(|line| line.len()).sum::<usize>() < window - 4;
    let start = composed(join_without_placeholders(&start));
    if whole && start.chars().count() <= MAX_OWN_CHARS {
        return start;
    }
    let mut end = take_bytes(lines().rev(), window, |line, room| {
        &line[head_bytes(line, line.len().saturating_sub(room)).len()..]
    });
    end.reverse();
    let end = composed(join_without_placeholders(&end));
    let half = (MAX_OWN_CHARS - 1) / 2;
    let head = &start[..start.char_indices().nth(half).map_or(start.len(), |(at, _)| at)];
    let tail = &end[end.char_indices().nth_back(half - 1).map_or(0, |(at, _)| at)..];
    format!("{}\n{}", head.trim(), tail.trim()).trim().to_owned()
}

fn typed_lines<'a>(pieces: &[&'a str]) -> Vec<&'a str> {
    let mut all = pieces.iter().flat_map(|piece| piece.lines());
    let first: Vec<&str> = all.by_ref().take(MAX_LINES).collect();
    let last: Vec<&str> = all.rev().take(MAX_LINES).collect();
    let lines = first.into_iter().chain(last.into_iter().rev()).map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with('>')).collect()
}

fn composed(text: String) -> String {
    if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect() }
}

fn take_bytes<'a>(
    lines: impl Iterator<Item = &'a str>,
    mut room: usize,
    cut: impl Fn(&'a str, usize) -> &'a str,
) -> Vec<&'a str> {
    let mut taken = Vec::new();
    for line in lines {
        taken.push(cut(line, room));
        if line.len() >= room {
            break;
        }
        room -= line.len();
    }
    taken
}

/// A paste's placeholder ends the line, as the paste itself does. An image's may stand inside a sentence.
fn join_without_placeholders(lines: &[&str]) -> String {
    let mut text = String::new();
    for &line in lines {
        let (mut rest, mut separator) = (line, '\n');
        loop {
            let placeholder = find_placeholder(rest);
            let words = rest[..placeholder.as_ref().map_or(rest.len(), |found| found.start)].trim();
            if !words.is_empty() {
                if !text.is_empty() {
                    text.push(separator);
                }
                text.push_str(words);
                separator = ' ';
            }
            let Some(found) = placeholder else { break };
            if !rest[found.start..].starts_with("[Image") {
                separator = '\n';
            }
            rest = &rest[found.end..];
        }
    }
    text
}

fn find_placeholder(line: &str) -> Option<std::ops::Range<usize>> {
    let start = line
        .match_indices('[')
        .map(|(at, _)| at)
        .find(|&at| PLACEHOLDERS.iter().any(|opening| line[at..].starts_with(opening)))?;
    Some(start..start + line[start..].find(']')? + 1)
}

/// The stretches between tag blocks and fences. Whichever opens first wins, so a fence in a paste opens nothing.
fn outside_blocks(text: &str) -> Vec<&str> {
    let bytes = text.as_bytes();
    let mut pieces = Vec::new();
    let (mut piece_start, mut at, mut mentions) = (0, 0, 0);
    let mut marks_left = MAX_MARKS;
    while let Some(found) = memchr3(b'<', b'`', b'~', &bytes[at..]) {
        let start = at + found;
        let run = run_length(&bytes[start..], &mut marks_left);
        let rest = &text[start..];
        let opens_line =
            || text[piece_start..start].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|c| c == '\n');
        let length = if marks_left == 0 {
            Some(rest.len())
        } else if bytes[start] == b'<' {
            match tag_block(rest) {
                Some(Block::Closed(length)) => Some(length),
                Some(Block::Unclosed) if opens_line() || mentions == MAX_UNCLOSED_MENTIONS => Some(rest.len()),
                Some(Block::Unclosed) => {
                    mentions += 1;
                    None
                }
                None => None,
            }
        } else if rest.starts_with("```") || (rest.starts_with("~~~") && opens_line()) {
            let line = text[piece_start..start].rsplit('\n').next().unwrap_or_default();
            // A fence in a quote ends with the quoted line.
            let is_quoted = line.trim_start().starts_with('>');
            Some(if is_quoted {
                rest.find('\n').unwrap_or(rest.len())
            } else {
                fence_length(rest.as_bytes(), run, &mut marks_left)
            })
        } else {
            None
        };
        // Of a run of marks that opens nothing, only the last may yet open a tag.
        at = start + length.unwrap_or((run - 1).max(1));
        if length.is_some() {
            pieces.push(&text[piece_start..start]);
            piece_start = at;
        }
    }
    pieces.push(&text[piece_start..]);
    pieces
}

enum Block {
    Closed(usize),
    Unclosed,
}

/// The foreign block that `text` starts with, if it starts with one.
fn tag_block(text: &str) -> Option<Block> {
    let closer = if text.starts_with(BRIEF_BEGIN) { BRIEF_END.to_owned() } else { closer_of(text)? };
    let bytes = text.as_bytes();
    let end = memmem::find(bytes, closer.as_bytes()).and_then(|at| Some(at + memchr(b'>', &bytes[at..])? + 1));
    Some(end.map_or(Block::Unclosed, Block::Closed))
}

fn closer_of(text: &str) -> Option<String> {
    let name_length = text[1..]
        .bytes()
        .take(MAX_TAG_LENGTH)
        .take_while(|b| b.is_ascii_lowercase() || matches!(b, b'-' | b'_'))
        .count();
    let (name, rest) = text[1..].split_at(name_length);
    let is_foreign = name.len() >= MIN_TAG_LENGTH
        && FOREIGN_TAGS.iter().any(|&tag| name == tag || (tag.ends_with(['-', '_']) && name.starts_with(tag)));
    if !is_foreign || !rest.starts_with(['>', ' ', '\n']) {
        return None;
    }
    // A paste's closing tag repeats its id, so that pasted text cannot end the paste.
    let id = rest.strip_prefix(" id=\"").filter(|_| name == "pasted_content").map(|id| {
        let digits = id.bytes().take(MAX_TAG_LENGTH).take_while(u8::is_ascii_alphanumeric).count();
        format!(" id=\"{}\"", &id[..digits])
    });
    Some(format!("</{name}{}", id.unwrap_or_default()))
}

/// A fence runs to the next run of its marks that is as long, or else to the end. Past its first line, marks that
/// cling to what follows are code: a nested "```js", or a string.
fn fence_length(text: &[u8], opening: usize, marks_left: &mut usize) -> usize {
    let closer = memmem::Finder::new(&text[..opening]);
    let (mut from, mut is_inline) = (opening, true);
    while let Some(found) = closer.find(&text[from..]) {
        is_inline &= memchr(b'\n', &text[from..from + found]).is_none();
        from += found + run_length(&text[from + found..], marks_left);
        if *marks_left == 0 {
            break;
        }
        if is_inline || text.get(from).is_none_or(u8::is_ascii_whitespace) {
            return from;
        }
    }
    text.len()
}

/// Counts the equal marks that `text` starts with, and takes them from those that may still be read.
fn run_length(text: &[u8], marks_left: &mut usize) -> usize {
    let length = text.iter().take(*marks_left + 1).take_while(|&&byte| byte == text[0]).count();
    *marks_left = marks_left.saturating_sub(length);
    length
}
