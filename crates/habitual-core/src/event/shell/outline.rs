//! Lifts quotes, expansions and heredocs out of shell text in one pass, leaving numbered marks.
//!
//! The parser then sees only grammar. It is slow on nested substitutions, misses those in heredocs and `${…}`, and
//! accepts a heredoc that never ends.

use std::rc::Rc;

use super::{escapes, limits};

/// A mark is `OPEN`, an index into the parts, and `CLOSE`.
pub const OPEN: char = '\u{1}';
pub const CLOSE: char = '\u{2}';

/// What a mark stands for. Every string but `Literal` and `written` may hold marks itself.
pub enum Part {
    Literal(String),
    /// The inside of double quotes, or of a heredoc that expands.
    Quoted(String),
    Variable {
        written: String,
        name: String,
        operation: String,
    },
    Substitution {
        written: String,
        outline: String,
    },
    Arithmetic {
        written: String,
        inner: String,
    },
}

/// The outline of `text`, and whether all of it could be read. Its parts are added to `parts`.
pub fn lift(text: &str, parts: &mut Vec<Rc<Part>>) -> (String, bool) {
    let text = text.replace([OPEN, CLOSE], "\u{fffd}");
    let mut scanner = Scanner { rest: &text, parts, heredocs: Vec::new(), depth: 0, whole: true };
    let outline = scanner.commands(false);
    (outline, scanner.whole && scanner.heredocs.is_empty())
}

/// The length of the variable name that `text` starts with.
pub fn name_length(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

struct Scanner<'t, 'p> {
    rest: &'t str,
    parts: &'p mut Vec<Rc<Part>>,
    /// Those whose bodies start on the next line.
    heredocs: Vec<Heredoc>,
    depth: usize,
    whole: bool,
}

struct Heredoc {
    part: usize,
    delimiter: String,
    expands: bool,
    strips_tabs: bool,
}

impl<'t> Scanner<'t, '_> {
    /// Reads to the end, or past the `)` that closes a substitution.
    fn commands(&mut self, substitution: bool) -> String {
        let mut out = String::new();
        let outer_heredocs = self.heredocs.len();
        // In a `case`, `)` ends a pattern and closes nothing.
        let mut open: Vec<&str> = Vec::new();
        while let Some(next) = self.rest.chars().next() {
            let word_start = out.chars().next_back().is_none_or(ends_word);
            match next {
                '#' if word_start => _ = self.take(self.rest.find('\n').unwrap_or(self.rest.len())),
                '<' if self.eat("<<<") => out.push_str("<<<"),
                '<' if self.eat("<<") => self.heredoc_operator(&mut out),
                '<' | '>' if self.rest[1..].starts_with('(') => self.substitution(&mut out),
                '(' if self.rest.starts_with("((") && self.arithmetic_command(&mut out) => {}
                ')' if substitution && open.is_empty() => {
                    self.take(1);
                    return out;
                }
                'c' | 'e' if word_start => {
                    let word = self.take(name_length(self.rest));
                    if matches!(word, "case" | "esac") && self.rest.starts_with(ends_word) && expects_command(&out) {
                        match word {
                            "case" => open.push(word),
                            _ => _ = open.pop_if(|last| *last == "case"),
                        }
                    }
                    out.push_str(word);
                }
                _ => {
                    self.bare(next, &mut out);
                    match next {
                        '(' => open.push("("),
                        ')' => _ = open.pop_if(|last| *last == "("),
                        '\n' => self.heredoc_bodies(outer_heredocs, substitution),
                        _ => {}
                    }
                }
            }
        }
        self.whole &= !substitution;
        out
    }

    /// One unquoted character, or the quote or expansion that it starts.
    fn bare(&mut self, next: char, out: &mut String) {
        match next {
            '\\' if self.eat("\\\n") => {}
            '\\' => {
                self.take(1);
                let escaped = self.take(self.rest.chars().next().map_or(0, char::len_utf8));
                self.mark(Part::Literal(escaped.to_owned()), out);
            }
            '\'' => {
                self.take(1);
                let text = self.close(self.rest.find('\''));
                self.mark(Part::Literal(text.to_owned()), out);
            }
            '$' if self.eat("$'") => {
                let text = self.close(escapes::find_unescaped(self.rest, b'\''));
                self.mark(Part::Literal(escapes::decode(text)), out);
            }
            '"' | '$' if self.eat("\"") || self.eat("$\"") => {
                let inner = self.nested(|scanner| scanner.quoted(Some('"')));
                self.mark(Part::Quoted(inner), out);
            }
            '$' => self.dollar(false, out),
            '`' => self.backticks(false, out),
            _ => out.push_str(self.take(next.len_utf8())),
        }
    }

    /// Text in which only `$`, backticks and backslashes are special.
    fn quoted(&mut self, end: Option<char>) -> String {
        let mut out = String::new();
        while let Some(plain) = self.rest.find(|c| matches!(c, '$' | '`' | '\\') || Some(c) == end) {
            out.push_str(self.take(plain));
            match self.rest.as_bytes() {
                [b'$', ..] => self.dollar(true, &mut out),
                [b'`', ..] => self.backticks(end.is_some(), &mut out),
                [b'\\', b'\n', ..] => _ = self.take(2),
                [b'\\', b'$' | b'`' | b'\\', ..] => out.push_str(&self.take(2)[1..]),
                [b'\\', b'"', ..] if end.is_some() => out.push_str(&self.take(2)[1..]),
                [b'\\', ..] => out.push_str(self.take(1)),
                _ => {
                    self.take(1);
                    return out;
                }
            }
        }
        self.whole &= end.is_none();
        out + self.take(self.rest.len())
    }

    fn dollar(&mut self, quoted: bool, out: &mut String) {
        let start = self.rest;
        if start.starts_with("$(") {
            let Some(length) = arithmetic_length(&start[1..]) else { return self.substitution(out) };
            let written = self.take(1 + length);
            let inner = self.apart(&written[3..written.len() - 2], |scanner| scanner.quoted(None));
            return self.mark(Part::Arithmetic { written: written.to_owned(), inner }, out);
        }
        self.take(1);
        let braced = self.eat("{");
        let special = self.rest.starts_with(|c: char| c.is_ascii_digit() || "@*#?$!-".contains(c));
        let name = self.take(if special { 1 } else { name_length(self.rest) }).to_owned();
        if name.is_empty() && !braced {
            return if quoted { out.push('$') } else { self.mark(Part::Literal("$".to_owned()), out) };
        }
        let operation = if braced { self.nested(|scanner| scanner.operation(quoted)) } else { String::new() };
        self.mark(Part::Variable { written: self.since(start), name, operation }, out);
    }

    /// What follows the name in `${…}`.
    fn operation(&mut self, quoted: bool) -> String {
        let plain_apostrophes = quoted && self.rest.starts_with([':', '-', '=', '+', '?']);
        let mut out = String::new();
        while let Some(next) = self.rest.chars().next() {
            match next {
                '}' if self.eat("}") => return out,
                '\'' if plain_apostrophes => out.push_str(self.take(1)),
                _ => self.bare(next, &mut out),
            }
        }
        self.whole = false;
        out
    }

    /// `$(…)`, `<(…)` or `>(…)`.
    fn substitution(&mut self, out: &mut String) {
        let start = self.rest;
        self.take(2);
        let outline = self.nested(|scanner| scanner.commands(true));
        self.mark(Part::Substitution { written: self.since(start), outline }, out);
    }

    fn backticks(&mut self, in_double_quotes: bool, out: &mut String) {
        let start = self.rest;
        self.take(1);
        let body = self.close(escapes::find_unescaped(self.rest, b'`'));
        let body = escapes::drop_before(body, if in_double_quotes { "$`\\\"" } else { "$`\\" });
        let outline = self.apart(&body, |scanner| scanner.commands(false));
        self.mark(Part::Substitution { written: self.since(start), outline }, out);
    }

    /// False if the `((` ahead opens two subshells.
    fn arithmetic_command(&mut self, out: &mut String) -> bool {
        let Some(length) = arithmetic_length(self.rest) else { return false };
        let expression = &self.take(length)[2..length - 2];
        let inner = self.apart(expression, |scanner| scanner.quoted(None));
        let tail = if out.trim_end_matches(' ').ends_with("for") { ";;))" } else { "))" };
        out.push_str("((");
        self.mark(Part::Quoted(inner), out);
        out.push_str(tail);
        true
    }

    /// Rewrites `<<WORD` as a here-string, whose part is filled in at the end of the line.
    fn heredoc_operator(&mut self, out: &mut String) {
        let strips_tabs = self.eat("-");
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        let mut quote = None;
        let end = self.rest.find(|c| {
            match quote {
                None if c == '\'' || c == '"' => quote = Some(c),
                Some(open) if c == open => quote = None,
                _ => {}
            }
            quote.is_none() && ends_word(c)
        });
        let word = self.take(end.unwrap_or(self.rest.len()));
        let delimiter = word.replace(['\'', '"', '\\'], "");
        self.whole &= !word.is_empty();
        let expands = delimiter == word;
        self.heredocs.push(Heredoc { part: self.parts.len(), delimiter, expands, strips_tabs });
        out.push_str("<<<");
        self.mark(Part::Literal(String::new()), out);
    }

    fn heredoc_bodies(&mut self, first: usize, substitution: bool) {
        for heredoc in self.heredocs.split_off(first) {
            let mut body = String::new();
            loop {
                if self.rest.is_empty() {
                    self.whole = false;
                    break;
                }
                if heredoc.strips_tabs {
                    self.rest = self.rest.trim_start_matches('\t');
                }
                let tail = self.rest.strip_prefix(&heredoc.delimiter);
                let ends =
                    |tail: &&str| tail.is_empty() || tail.starts_with('\n') || substitution && tail.starts_with(')');
                if let Some(tail) = tail.filter(ends) {
                    self.rest = tail.strip_prefix('\n').unwrap_or(tail);
                    break;
                }
                body.push_str(self.take(self.rest.find('\n').map_or(self.rest.len(), |end| end + 1)));
            }
            // A here-string gets its last newline back.
            body.truncate(body.strip_suffix('\n').unwrap_or(&body).len());
            self.parts[heredoc.part] = Rc::new(match heredoc.expands {
                true => Part::Quoted(self.apart(&body, |scanner| scanner.quoted(None))),
                false => Part::Literal(body),
            });
        }
    }

    fn nested(&mut self, scan: impl FnOnce(&mut Self) -> String) -> String {
        if self.depth >= limits::NESTING {
            self.give_up();
        }
        self.depth += 1;
        let outline = scan(self);
        self.depth -= 1;
        outline
    }

    /// Scans text whose end is already known.
    fn apart(&mut self, text: &str, scan: impl FnOnce(&mut Scanner) -> String) -> String {
        let mut inner = Scanner { rest: text, parts: self.parts, heredocs: Vec::new(), depth: self.depth, whole: true };
        let outline = inner.nested(scan);
        self.whole &= inner.whole && inner.heredocs.is_empty();
        outline
    }

    fn mark(&mut self, part: Part, out: &mut String) {
        out.push(OPEN);
        out.push_str(&self.parts.len().to_string());
        out.push(CLOSE);
        self.parts.push(Rc::new(part));
        if self.parts.len() > limits::WORK / limits::STEP {
            self.give_up();
        }
    }

    fn give_up(&mut self) {
        self.whole = false;
        self.rest = "";
    }

    /// The text up to a closing quote, which is skipped; without one, all that is left.
    fn close(&mut self, quote: Option<usize>) -> &'t str {
        self.whole &= quote.is_some();
        match quote {
            Some(length) => &self.take(length + 1)[..length],
            None => self.take(self.rest.len()),
        }
    }

    fn take(&mut self, length: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn since(&self, start: &str) -> String {
        if self.whole { start[..start.len() - self.rest.len()].to_owned() } else { "$(…)".to_owned() }
    }
}

fn ends_word(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>')
}

fn expects_command(outline: &str) -> bool {
    let before = outline.trim_end_matches([' ', '\t']);
    let word = before.rsplit(ends_word).next().unwrap_or_default();
    matches!(word, "" | "{" | "}" | "!" | "if" | "then" | "elif" | "else" | "fi" | "while" | "until" | "do" | "done")
}

/// The length of the `((…))` that `text` starts with. As in bash, `((a) | b)` is not one.
fn arithmetic_length(text: &str) -> Option<usize> {
    const LONGEST: usize = 1_024;
    let inner = text.strip_prefix("((")?;
    let mut open = 1;
    let end = inner.bytes().take(LONGEST).position(|byte| {
        open += i32::from(byte == b'(') - i32::from(byte == b')');
        open == 0 || open > limits::NESTING as i32
    })?;
    inner[end..].starts_with("))").then_some(end + 4)
}
