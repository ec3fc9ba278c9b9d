//! From the words of an outline to arguments, reading each substitution on the way.

use std::mem::{replace, take};
use std::rc::Rc;

use super::outline::{CLOSE, OPEN, Part};
use super::output::Shown;
use super::proof::Proof;
use super::reader::Reader;
use super::{braces, limits, paths};

impl Reader {
    /// The arguments that a word becomes.
    pub fn fields(&mut self, word: &str, entry: &Proof) -> Vec<String> {
        let mut fields = Fields { splits: true, ..Fields::default() };
        let words = if braces::may_expand(word) { braces::expand(word) } else { vec![word.to_owned()] };
        for word in words {
            self.expand(&word, false, &mut fields, entry);
            fields.end();
        }
        fields.done
    }

    /// A word where the shell does not split, as in an assignment or a here-string.
    pub fn text(&mut self, word: &str, entry: &Proof) -> String {
        let mut fields = Fields::default();
        self.expand(word, true, &mut fields, entry);
        fields.current.unwrap_or_default()
    }

    /// For a program's name, a file or an assignment, a default is a better guess than none.
    pub fn with_defaults<T>(&mut self, expand: impl FnOnce(&mut Self) -> T) -> T {
        let outer = replace(&mut self.assumes_defaults, true);
        let expanded = expand(self);
        self.assumes_defaults = outer;
        expanded
    }

    fn expand(&mut self, mut rest: &str, quoted: bool, fields: &mut Fields, entry: &Proof) {
        while !rest.is_empty() && self.afford(0) {
            let (plain, marked) = rest.split_once(OPEN).unwrap_or((rest, ""));
            let (index, tail) = marked.split_once(CLOSE).unwrap_or_default();
            rest = tail;
            if !plain.is_empty() {
                self.add(plain, true, fields);
            }
            let Some(part) = index.parse().ok().and_then(|index: usize| self.parts.get(index)).cloned() else {
                continue;
            };
            match &*part {
                Part::Literal(text) => self.add(text, true, fields),
                Part::Quoted(inner) if inner.is_empty() => self.add("", true, fields),
                Part::Quoted(inner) => self.expand(inner, true, fields, entry),
                Part::Arithmetic { written, inner } => {
                    self.text(inner, entry);
                    self.add(written, true, fields);
                }
                Part::Substitution { written, outline } => match self.substitute(written, outline, entry) {
                    Some(output) => self.add(output.trim_end_matches('\n'), quoted, fields),
                    None => self.add(written, true, fields),
                },
                Part::Variable { written, name, operation } => match self.variable(name, operation, entry) {
                    Some(values) => {
                        for (position, value) in values.iter().enumerate() {
                            if position > 0 {
                                fields.separate();
                            }
                            self.add(value, quoted, fields);
                        }
                    }
                    None => self.add(written, true, fields),
                },
            }
        }
    }

    fn add(&mut self, text: &str, quoted: bool, fields: &mut Fields) {
        if quoted {
            if self.afford(text.len()) {
                fields.current.get_or_insert_default().push_str(text);
            }
            return;
        }
        for (position, piece) in split(text).enumerate() {
            if !self.afford(piece.len()) {
                return;
            }
            if position > 0 {
                fields.end();
            }
            if !piece.is_empty() {
                fields.current.get_or_insert_default().push_str(piece);
            }
        }
    }

    /// Reads the commands of a substitution, and gives their output if the line shows it.
    fn substitute(&mut self, written: &str, outline: &str, entry: &Proof) -> Option<String> {
        let assumes_defaults = take(&mut self.assumes_defaults);
        let (outcome, output) = self.capture(|reader| {
            reader.subshell(|reader| {
                reader.scope.errexit = false;
                reader.deeper(entry, |reader| reader.outline(outline, entry))
            })
        });
        self.assumes_defaults = assumes_defaults;
        if paths::is_process(written) {
            self.substituted = None;
            self.files.insert(written.to_owned(), Rc::new(output));
            return None;
        }
        self.substituted = Some(outcome);
        (output.shown != Shown::Partly && !self.script.unreadable).then_some(output.text)
    }

    /// The values of `${name…}`, if the line shows them.
    fn variable(&mut self, name: &str, operation: &str, entry: &Proof) -> Option<Vec<String>> {
        let (subscript, operation) = match operation.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            Some(subscripted) => subscripted,
            None => ("0", operation),
        };
        let (operator, argument) = operation.split_at(operator_length(operation));
        let last = self.substituted.take();
        let subscript = self.text(subscript, entry);
        let argument = self.text(argument, entry);
        // The argument may not be expanded at all, so its status proves nothing.
        self.substituted = last.filter(|_| self.substituted.is_none());
        let values = self.lookup(name, &subscript);
        self.afford(values.iter().flatten().map(|value| value.len() + limits::STEP).sum());
        match (operator, values) {
            (":-" | ":=", Some(values)) if values.concat().is_empty() => Some(vec![argument]),
            (":-" | ":=" | "-" | "=", None) => self.assumes_defaults.then(|| vec![argument]),
            (":-" | ":=" | ":?" | "-" | "=" | "?", values) => values,
            ("", values) => values.filter(|_| argument.is_empty()),
            (_, values) => values?.iter().map(|value| edit(value, operator, &argument)).collect(),
        }
    }

    fn lookup(&self, name: &str, subscript: &str) -> Option<Vec<String>> {
        let scope = &self.scope;
        let (all, subscript) = match name {
            "PWD" => return Some(vec![paths::pinned(&scope.dir)]),
            "_" => return Some(vec![self.last_argument.clone()]),
            "OLDPWD" => return scope.previous_dir.as_ref().map(|dir| vec![paths::pinned(dir)]),
            "@" | "*" => (scope.parameters.as_ref()?.get(1..)?, name),
            _ if name.starts_with(|c: char| c.is_ascii_digit()) => (&**scope.parameters.as_ref()?, name),
            _ => (&**scope.variables.get(name)?, subscript),
        };
        Some(match subscript {
            "@" => all.to_vec(),
            "*" => vec![all.join(" ")],
            index => vec![all.get(index.parse::<usize>().ok()?).cloned().unwrap_or_default()],
        })
    }
}

/// Splits at white space, except inside an expansion that stayed as written. Pieces may be empty.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    let (mut open, mut previous) = (0, ' ');
    text.split(move |c: char| {
        match c {
            '(' | '{' if open > 0 || previous == '$' => open += 1,
            ')' | '}' if open > 0 => open -= 1,
            _ => {}
        }
        previous = c;
        open == 0 && matches!(c, ' ' | '\t' | '\n' | '\0')
    })
}

#[derive(Default)]
struct Fields {
    done: Vec<String>,
    current: Option<String>,
    splits: bool,
}

impl Fields {
    fn end(&mut self) {
        self.done.extend(self.current.take());
    }

    /// Between two elements of an array.
    fn separate(&mut self) {
        if self.splits { self.end() } else { self.current.get_or_insert_default().push(' ') }
    }
}

fn operator_length(operation: &str) -> usize {
    match operation.as_bytes() {
        [b':', b'-' | b'=' | b'?' | b'+', ..] | [b'%', b'%', ..] | [b'#', b'#', ..] | [b'/', b'/', ..] => 2,
        [b'-' | b'=' | b'?' | b'+' | b'%' | b'#' | b'/', ..] => 1,
        _ => 0,
    }
}

/// `${f%.js}`, `${f##*/}`, `${f/a/b}` and their like, for patterns that are plain but for a `*` at the open end.
fn edit(value: &str, operator: &str, pattern: &str) -> Option<String> {
    let open_end = if operator.starts_with('%') { pattern.strip_suffix('*') } else { pattern.strip_prefix('*') };
    let plain = open_end.unwrap_or(pattern);
    if plain.contains(['*', '?', '[', '$']) || value.len() + plain.len() > limits::BRACE_BYTES {
        return None;
    }
    let (from, to) = plain.split_once('/').unwrap_or((plain, ""));
    let kept = match (operator, open_end.is_some()) {
        ("%" | "%%", false) => value.strip_suffix(plain),
        ("#" | "##", false) => value.strip_prefix(plain),
        ("%", true) => value.rsplit_once(plain).map(|(head, _)| head),
        ("%%", true) => value.split_once(plain).map(|(head, _)| head),
        ("#", true) => value.split_once(plain).map(|(_, tail)| tail),
        ("##", true) => value.rsplit_once(plain).map(|(_, tail)| tail),
        ("/", false) if !from.is_empty() => return Some(value.replacen(from, to, 1)),
        ("//", false) if !from.is_empty() => return Some(value.replace(from, to)),
        _ => return None,
    };
    // What the pattern would take from an unknown value is unknown too.
    kept.or((!value.contains('$')).then_some(value)).map(str::to_owned)
}
