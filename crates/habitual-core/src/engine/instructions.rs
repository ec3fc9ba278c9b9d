//! What the user's instruction files (CLAUDE.md and its kin) already say.

use std::ops::{Range, RangeInclusive};

use camino::Utf8PathBuf;
use foldhash::HashSet;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::block;

#[derive(Debug, Clone)]
pub struct InstructionFile {
    pub path: Utf8PathBuf,
    /// How it is shown, and how a proposal names it.
    pub name: String,
    pub text: String,
    /// The host loads it, which it does not do with an AGENTS.md beside a CLAUDE.md.
    pub loaded: bool,
    /// It lies in the repository, so others see a change to it.
    pub shared: bool,
}

/// A paragraph or list item, which may be wrapped over several lines.
#[derive(Debug, Clone, PartialEq)]
pub struct Statement {
    /// The number of its first line, from 1.
    pub line: usize,
    pub text: String,
    /// Its bytes in the file, without the list marker.
    pub range: Range<usize>,
}

/// For asking whether a rule is already said.
#[derive(Default)]
pub struct Said(HashSet<String>);

impl InstructionFile {
    /// What people wrote: the statements outside our own block.
    pub fn own_statements(&self) -> Vec<Statement> {
        let managed = block::find(&self.text).ok().flatten().unwrap_or_default();
        statements(&self.text).into_iter().filter(|statement| !managed.contains(&statement.range.start)).collect()
    }

    /// The lines from each heading to the next, with its title.
    pub fn sections(&self) -> Vec<(RangeInclusive<usize>, String)> {
        let end = block::find(&self.text)
            .ok()
            .flatten()
            .filter(|block| self.text[block.end..].trim().is_empty())
            .map_or(self.text.len(), |block| block.start);
        let own = self.text[..end].trim_start_matches('\u{feff}');
        let headings =
            Parser::new(own).into_offset_iter().filter(|(event, _)| matches!(event, Event::Start(Tag::Heading { .. })));
        let starts: Vec<_> =
            headings.map(|(_, range)| (own[..range.start].matches('\n').count() + 1, own[range].trim())).collect();
        let ends = starts.iter().skip(1).map(|(line, _)| line - 1).chain([own.lines().count()]);
        starts.iter().zip(ends).map(|((first, title), last)| (*first..=last, (*title).into())).collect()
    }

    /// These lines with their endings, unless they are not all there, reach into our block or cut a code block in two.
    pub fn passage(&self, lines: RangeInclusive<usize>) -> Option<&str> {
        let ends: Vec<_> = self
            .text
            .split_inclusive('\n')
            .scan(0, |end, line| Some(std::mem::replace(end, *end + line.len())))
            .chain([self.text.len()])
            .collect();
        let passage = self.text.get(*ends.get(lines.start().checked_sub(1)?)?..*ends.get(*lines.end())?)?;
        let start = ends[lines.start() - 1];
        let is_clear = block::find(&self.text)
            .ok()?
            .is_none_or(|block| block.end <= start || start + passage.len() <= block.start);
        let cuts = |range: Range<usize>| {
            [start, start + passage.len()].iter().any(|edge| range.start < *edge && *edge < range.end)
        };
        let cuts_code = Parser::new(&self.text)
            .into_offset_iter()
            .any(|(event, range)| matches!(event, Event::Start(Tag::CodeBlock(_))) && cuts(range));
        (is_clear && !cuts_code && !passage.trim().is_empty()).then_some(passage)
    }

    /// The paths of its `@` imports, as written.
    pub fn imports(&self) -> Vec<String> {
        if !self.text.contains('@') {
            return Vec::new();
        }
        let prose = |statement: &Statement| statement.text.split('`').step_by(2).collect::<Vec<_>>().join(" ");
        let prose: Vec<_> = statements(&self.text).iter().map(prose).collect();
        prose
            .iter()
            .flat_map(|text| text.split_whitespace())
            .filter_map(|word| word.strip_prefix('@'))
            .map(String::from)
            .collect()
    }
}

impl Said {
    pub fn by<'a>(files: impl IntoIterator<Item = &'a InstructionFile>) -> Self {
        Self::of(files.into_iter().flat_map(|file| statements(&file.text)).map(|statement| statement.text))
    }

    pub fn of(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut sentences = HashSet::default();
        for text in texts {
            sentences.extend(comparable(text.as_ref()).split(". ").map(String::from));
        }
        Self(sentences)
    }

    /// Whole sentences only: "Use npm" is not said by "Never use npm".
    pub fn contains(&self, text: &str) -> bool {
        !self.0.is_empty() && comparable(text).split(". ").all(|sentence| self.0.contains(sentence))
    }
}

/// Without what markdown and typing habits add.
pub fn comparable(text: &str) -> String {
    let plain = text.to_lowercase().replace(['`', '*', '\\'], "").replace('’', "'");
    plain.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches(['.', '!']).into()
}

/// Code blocks, headings, comments and front matter instruct nobody.
pub fn statements(text: &str) -> Vec<Statement> {
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let (mut ranges, mut current, mut ignoring) = (Vec::new(), None::<Range<usize>>, false);
    for (event, range) in Parser::new_ext(&text[start..], Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter()
    {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Heading { .. } | Tag::HtmlBlock | Tag::MetadataBlock(_)) => {
                ranges.extend(current.take());
                ignoring = true;
            }
            Event::End(TagEnd::CodeBlock | TagEnd::Heading(_) | TagEnd::HtmlBlock | TagEnd::MetadataBlock(_)) => {
                ignoring = false
            }
            Event::Start(Tag::Paragraph | Tag::Item | Tag::List(_) | Tag::BlockQuote(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::List(_) | TagEnd::BlockQuote(_))
            | Event::Rule => ranges.extend(current.take()),
            _ if ignoring => {}
            _ => {
                // An escaped first character starts after its backslash.
                let first = start + range.start - usize::from(text[..start + range.start].ends_with('\\'));
                let known = current.get_or_insert(first..start + range.end);
                known.end = known.end.max(start + range.end);
            }
        }
    }
    let (mut line, mut counted_to) = (1, 0);
    let statement = |range: Range<usize>| {
        line += text[counted_to..range.start].matches('\n').count();
        counted_to = range.start;
        Statement { line, text: crate::event::text::one_line(&text[range.clone()]), range }
    };
    ranges.into_iter().map(statement).collect()
}

/// `text` with a statement reworded or, given no wording, with its lines removed.
pub fn rewrite(text: &str, statement: &Statement, wording: Option<&str>) -> String {
    let Range { start, end } = statement.range;
    match wording {
        Some(wording) => format!("{}{}{}", &text[..start], block::as_markdown(wording), &text[end..]),
        None => {
            let line_start = text[..start]
                .rfind(['\n', '\u{feff}'])
                .map_or(0, |at| at + text[at..].chars().next().map_or(0, char::len_utf8));
            let line_end = text[end..].find('\n').map_or(text.len(), |newline| end + newline + 1);
            format!("{}{}", &text[..line_start], &text[line_end..])
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "\u{feff}# Notes\r\n\r\n- Never use **npm**. Ask\r\n  first.\r\n- Keep it short\r\n\r\n```\r\nUse yarn\r\n```\r\n";

    #[test]
    fn only_whole_sentences_of_prose_are_said() {
        let file =
            InstructionFile { path: "a".into(), name: "a".into(), text: FILE.into(), loaded: true, shared: false };
        let said = Said::by([&file]);
        assert!(
            ["never use npm", "Ask first.", "Never use `npm`. Ask first", "Keep it short."]
                .iter()
                .all(|text| said.contains(text))
        );
        assert!(!["use npm", "Use yarn", "Notes"].iter().any(|text| said.contains(text)));
    }

    #[test]
    fn rewriting_touches_one_statement() {
        let wrapped = &statements(FILE)[0];
        assert_eq!(wrapped.line, 3);
        assert_eq!(rewrite(FILE, wrapped, None), FILE.replace("- Never use **npm**. Ask\r\n  first.\r\n", ""));
        assert_eq!(
            rewrite(FILE, wrapped, Some("Use pnpm.")),
            FILE.replace("Never use **npm**. Ask\r\n  first.", "Use pnpm.")
        );
    }
}
