//! The one block that we own in an instruction file. No byte outside it is ever changed.

use std::fmt;
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use crate::event::text::{joined, offset, one_line, short_hash};
use crate::rules::Rule;

const BEGIN: &str = "<!-- habitual:begin -->";
const END: &str = "<!-- habitual:end -->";
const NOTE: &str = "<!-- Written by `habitual sync`. Change the rules, not these lines. Checksum:";

#[derive(Debug, PartialEq)]
pub enum BlockError {
    /// A marker at this line lacks its partner.
    Unpaired {
        line: usize,
        missing: &'static str,
    },
    Second {
        line: usize,
    },
    /// The file ends inside a code fence, which would swallow a new block.
    OpenFence,
    HandEdited {
        lines: Vec<String>,
    },
}

/// A rule as it is told: in the brief and in a block alike.
pub fn rule_line(rule: &Rule) -> String {
    match rule.paths.is_empty() {
        true => one_line(&rule.text),
        false => one_line(&format!(
            "For {}: {}",
            joined(rule.paths.0.iter().map(|glob| format!("`{glob}`")), ", "),
            rule.text
        )),
    }
}

/// One line that markdown and the host take as text: it opens no block, hides nothing and imports no file.
pub fn as_markdown(text: &str) -> String {
    let line = one_line(text);
    let code: Vec<_> = Parser::new(&line)
        .into_offset_iter()
        .filter(|(event, _)| matches!(event, Event::Code(_)))
        .map(|(_, range)| range)
        .collect();
    let opens_block = line.starts_with(['#', '>', '<', '~', '['])
        || ["```", "- ", "+ ", "* ", "---"].iter().any(|start| line.starts_with(start));
    let mut markdown = String::new();
    for (at, c) in line.char_indices() {
        let is_code = code.iter().any(|range| range.contains(&at));
        let imports =
            c == '@' && (line[..at].ends_with(' ') || !is_code && !line[..at].ends_with(char::is_alphanumeric));
        if (at == 0 && opens_block) || imports || (!is_code && line[at..].starts_with("<!--")) {
            markdown.push('\\');
        }
        markdown.push(c);
    }
    markdown
}

/// The block's bytes, from the start of its first marker to the end of its last.
pub fn find(text: &str) -> Result<Option<Range<usize>>, BlockError> {
    if !text.contains("<!-- habitual:") {
        return Ok(None);
    }
    let bom = text.len() - text.trim_start_matches('\u{feff}').len();
    let fences = Parser::new(&text[bom..])
        .into_offset_iter()
        .filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))));
    let fences: Vec<_> = fences.map(|(_, range)| bom + range.start..bom + range.end).collect();
    let (mut open, mut found) = (None, None);
    for (index, line) in text[bom..].lines().map(str::trim).enumerate() {
        let start = offset(text, line);
        if ![BEGIN, END].contains(&line) || fences.iter().any(|fence| fence.contains(&start)) {
            continue;
        }
        match (line == BEGIN, open) {
            (true, None) if found.is_some() => return Err(BlockError::Second { line: index + 1 }),
            (true, None) => open = Some((index + 1, start)),
            (true, Some((line, _))) => return Err(BlockError::Unpaired { line, missing: END }),
            (false, Some((_, begin))) => (open, found) = (None, Some(begin..start + END.len())),
            (false, None) => return Err(BlockError::Unpaired { line: index + 1, missing: BEGIN }),
        }
    }
    open.map_or(Ok(found), |(line, _)| Err(BlockError::Unpaired { line, missing: END }))
}

/// `text` with these rules and facts as its block. A new block goes at the end.
pub fn update(text: &str, rules: &[String], facts: &[String], overwrite: bool) -> Result<String, BlockError> {
    let newline = if text.matches("\r\n").count() * 2 > text.matches('\n').count() { "\r\n" } else { "\n" };
    let mut body = Vec::new();
    for (heading, lines) in [("## Rules", rules), ("## Observed, not instructions", facts)]
        .into_iter()
        .filter(|(_, lines)| !lines.is_empty())
    {
        body.extend(
            ["", heading, ""]
                .map(String::from)
                .into_iter()
                .chain(lines.iter().map(|line| format!("- {}", as_markdown(line)))),
        );
    }
    body.extend((!body.is_empty()).then(String::new));
    let note = format!("{NOTE} {} -->", checksum(body.iter().map(String::as_str)));
    let block = joined([BEGIN, &note].into_iter().chain(body.iter().map(String::as_str)).chain([END]), newline);

    let Some(range) = find(text)? else {
        let gap =
            if text.trim_start_matches('\u{feff}').is_empty() { 0 } else { 1 + usize::from(!text.ends_with('\n')) };
        let extended = format!("{text}{}{block}{newline}", newline.repeat(gap));
        return find(&extended)?.map(|_| extended.clone()).ok_or(BlockError::OpenFence);
    };
    let inside = || text[range.clone()].lines().map(str::trim).filter(|line| ![BEGIN, END].contains(line));
    let present = || inside().filter(|line| !line.starts_with(NOTE) && !line.is_empty());
    let sum = checksum(present());
    if sum == checksum(body.iter().map(String::as_str)) {
        return Ok(text.into());
    }
    if !overwrite && present().next().is_some() && !inside().any(|line| line.starts_with(NOTE) && line.contains(&sum)) {
        return Err(BlockError::HandEdited {
            lines: present().filter(|line| !body.iter().any(|ours| ours == line)).map(one_line).collect(),
        });
    }
    Ok(format!("{}{block}{}", &text[..range.start], &text[range.end..]))
}

/// Blind to what a markdown formatter changes.
fn checksum<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    short_hash(lines.flat_map(str::chars).filter(|c| !c.is_whitespace() && !"-*_\\".contains(*c)).collect::<String>())
}

impl fmt::Display for BlockError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            BlockError::Unpaired { line, missing } => {
                write!(formatter, "line {line}: this marker has no `{missing}`; put that back or remove both")
            }
            BlockError::Second { line } => write!(formatter, "line {line}: a second habitual block; remove one"),
            BlockError::OpenFence => write!(formatter, "the file ends inside a code fence; close it first"),
            BlockError::HandEdited { lines } => {
                writeln!(
                    formatter,
                    "the habitual block was edited by hand{}",
                    if lines.is_empty() { " (lines were removed)." } else { ":" }
                )?;
                lines.iter().take(20).try_for_each(|line| writeln!(formatter, "    {line}"))?;
                write!(formatter, "Move what you want to keep out of it, then run `habitual sync --overwrite`")
            }
        }
    }
}

impl std::error::Error for BlockError {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::instructions::{InstructionFile, Said};

    #[test]
    fn any_rule_text_stays_inside_the_block_and_imports_nothing() {
        let parts = [
            "```",
            "`",
            " ",
            "\n",
            "\r\n",
            BEGIN,
            END,
            "<!--",
            "-->",
            "@secret.md",
            "# ",
            "- ",
            "word",
            "é",
            "<pre>",
            "\\",
            "~~~",
        ];
        let files = ["", "# Mine\r\n\r\ntext\r\n", "no newline", "\u{feff}", "```\n<!-- habitual:begin -->\n```\n"];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let mut line = || {
                format!("{}x", (0..random.usize(..6)).map(|_| parts[random.usize(..parts.len())]).collect::<String>())
            };
            let (first, second) = ([line(), line()], [line()]);
            let before = files[random.usize(..files.len())];
            let synced = update(before, &first, &[], false).unwrap() + "after\n";
            assert!(synced.starts_with(before), "{synced}");
            assert_eq!(update(&synced, &first, &[], false).unwrap(), synced);
            assert_eq!(
                update(&synced, &second, &[], false).unwrap(),
                update(before, &second, &[], false).unwrap() + "after\n"
            );
            let file =
                InstructionFile { path: "a".into(), name: "a".into(), text: synced, loaded: true, shared: false };
            assert_eq!(file.imports(), Vec::<String>::new(), "{first:?}");
            assert!(first.iter().all(|line| Said::by([&file]).contains(line)), "{first:?}");
        }
    }
}
