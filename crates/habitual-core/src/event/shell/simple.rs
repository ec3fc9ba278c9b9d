//! One simple command: its assignments and words.

use std::mem::replace;
use std::rc::Rc;

use rable::{Node, NodeKind};

use super::arguments::Arguments;
use super::output::{Shown, Stream};
use super::proof::{Outcome, Proof};
use super::reader::Reader;
use super::syntax::{assignment, word};
use super::{Command, Write, WriteKind, files, limits, paths};

/// Builtins whose `NAME=value` arguments are assignments.
pub const DECLARATIONS: [&str; 5] = ["export", "local", "declare", "readonly", "typeset"];

impl Reader {
    pub fn simple(&mut self, prefixes: &[Node], words: &[Node], redirects: &[Node], before: &Outcome) -> Outcome {
        let entry = &before.either();
        self.substituted = None;
        let declares = words.first().is_some_and(|first| DECLARATIONS.contains(&word(first)));
        let mut argv = Vec::new();
        for word in words.iter().map(word) {
            if declares && assignment(word).is_some() {
                argv.push(self.assign(word, entry));
            } else if argv.is_empty() {
                argv = self.with_defaults(|reader| reader.fields(word, entry));
            } else {
                argv.extend(self.fields(word, entry));
            }
        }
        let variables = (!argv.is_empty() && !prefixes.is_empty()).then(|| self.scope.variables.clone());
        let assignments: Vec<String> = prefixes.iter().map(|prefix| self.assign(word(prefix), entry)).collect();
        let prefixed = variables.map(|outer| replace(&mut self.scope.variables, outer));
        self.last_argument = argv.last().cloned().unwrap_or_default();
        let substituted = self.substituted.take().filter(|_| redirects.is_empty());
        self.redirected(redirects, entry, |reader| {
            let Some(name) = argv.first() else {
                if prefixes.is_empty() && !redirects.is_empty() {
                    // `$(< file)` prints the file.
                    let input = reader.scope.input.clone();
                    let reads = redirects
                        .iter()
                        .any(|redirect| matches!(&redirect.kind, NodeKind::Redirect { op, .. } if op == "<"));
                    if reads && reader.afford(input.text.len()) {
                        reader.output.append((*input).clone());
                    }
                }
                return (None, substituted.unwrap_or_else(|| Outcome::unknown(entry)));
            };
            // Prefixes hold inside a function or an inner shell, but not for the command's own words.
            let outer = prefixed.filter(|_| name != "read").map(|inner| replace(&mut reader.scope.variables, inner));
            let ran = match reader.scope.functions.get(name.as_str()).cloned() {
                Some(body) => (None, reader.call(&body, argv, before)),
                None => (Some(reader.script.commands.len()), reader.run(argv, assignments, before)),
            };
            if let Some(outer) = outer {
                reader.scope.variables = outer;
            }
            ran
        })
    }

    /// Lists a program or a builtin, and then whatever it runs in turn.
    pub fn run(&mut self, mut argv: Vec<String>, assignments: Vec<String>, before: &Outcome) -> Outcome {
        let entry = &before.either();
        let size = |words: &[String]| words.iter().map(|word| word.len() + limits::STEP).sum::<usize>();

        if argv.is_empty() || !self.afford(size(&argv) + size(&assignments) + self.scope.input.text.len()) {
            return Outcome::unknown(entry);
        }
        let name = argv.remove(0);
        let program = program(&name);
        let arguments = Arguments::new(program, &argv);
        let work_tree = assignments.iter().rev().find_map(|pair| pair.strip_prefix("GIT_WORK_TREE="));
        let work_tree = work_tree.filter(|_| program == "git" && !arguments.has("--work-tree"));
        let dir = arguments
            .directories()
            .chain(work_tree)
            .take(limits::NESTING)
            .fold(self.scope.dir.clone(), |dir, step| paths::folder(&dir, step));
        if !self.afford(argv.len() * dir.as_str().len()) {
            return Outcome::unknown(entry);
        }
        let input = self.scope.input.content().unwrap_or_default().to_owned();
        let mut command = Command { program: program.to_owned(), input, dir, ..Command::default() };
        files::add_effects(&mut command, &arguments);
        self.use_known_files(&mut command);
        command.args = argv.clone();
        command.assignments = assignments;
        let index = self.record(command, entry);
        let outcome = match self.builtin(&arguments, before) {
            Some(outcome) => outcome,
            None => self.unwrap(&name, index, &arguments, entry).unwrap_or_else(|| {
                let printed = self.printed(&arguments);
                self.output.append(printed);
                Outcome::unknown(entry)
            }),
        };
        Outcome { ok: outcome.ok.and(&[index]), ..outcome }
    }

    pub fn record(&mut self, mut command: Command, entry: &Proof) -> usize {
        command.after = entry.succeeded.clone();
        self.remember(&command.writes);
        self.script.commands.push(command);
        self.script.commands.len() - 1
    }

    /// Sets a variable, and gives the assignment as an argument would show it.
    fn assign(&mut self, word: &str, entry: &Proof) -> String {
        let Some((target, value)) = assignment(word) else {
            self.set(word.split('[').next().unwrap_or(word), None);
            return self.text(word, entry);
        };
        let name = target.trim_end_matches('+');
        let array = value.strip_prefix('(').and_then(|value| value.strip_suffix(')'));
        let mut values: Vec<String> = self.with_defaults(|reader| match array {
            Some(items) => items.split_ascii_whitespace().flat_map(|item| reader.fields(item, entry)).collect(),
            None => vec![reader.text(value, entry)],
        });
        let shown = format!("{target}={}", values.join(" "));
        if name != target {
            let old = self.scope.variables.get(name).map_or(vec![format!("${name}")], |old| old.to_vec());
            self.afford(old.iter().map(|value| value.len() + limits::STEP).sum());
            values = if array.is_some() { [old, values].concat() } else { vec![old.concat() + &values[0]] };
        }
        self.set(name, Some(values));
        shown
    }

    fn call(&mut self, body: &Node, argv: Vec<String>, before: &Outcome) -> Outcome {
        if self.calls.contains(&argv[0]) {
            return Outcome::unknown(&before.either());
        }
        self.calls.push(argv[0].clone());
        let outer = (self.scope.parameters.replace(argv.into()), self.returns.take());
        let outcome = self.walk(body, before);
        let returned = self.returns.take().unwrap_or_else(Outcome::never);
        (self.scope.parameters, self.returns) = outer;
        self.calls.pop();
        outcome.or(&returned)
    }

    /// What the line has shown of a file or a process substitution.
    pub fn content_of(&self, word: &str) -> Rc<Stream> {
        if matches!(word, "-" | "/dev/stdin") {
            return self.scope.input.clone();
        }
        let path = paths::file(&self.scope.dir, word);
        self.files.get(path.as_ref().map_or(word, |path| path.as_str())).cloned().unwrap_or_default()
    }

    pub fn remember(&mut self, writes: &[Write]) {
        for write in writes {
            self.afford(write.text.as_ref().map_or(0, String::len));
            let old = self.files.remove(write.path.as_str());
            let mut content = match write.kind {
                WriteKind::Replace => Stream::exact(String::new()),
                WriteKind::Append | WriteKind::Modify => old.map(Rc::unwrap_or_clone).unwrap_or_default(),
                WriteKind::Remove => continue,
            };
            let added = write.text.clone().filter(|_| write.kind != WriteKind::Modify);
            content.append(Stream { text: added.unwrap_or_default(), shown: Shown::Partly });
            self.files.insert(write.path.to_string(), Rc::new(content));
        }
    }

    /// A message or a copy taken from a file that the line wrote is as good as shown.
    fn use_known_files(&mut self, command: &mut Command) {
        let mut known = |path: &camino::Utf8Path| {
            let content = self.files.get(path.as_str())?.clone();
            self.afford(content.text.len()).then(|| content.content().map(str::to_owned))?
        };
        if matches!(command.program.as_str(), "git" | "gh" | "glab") {
            command.input.extend(command.reads.iter().filter_map(|path| known(path)));
        }
        for write in &mut command.writes {
            write.text = write.text.take().or_else(|| known(write.from.as_ref()?));
        }
    }
}

fn program(name: &str) -> &str {
    let base = name.rsplit(['/', '\\']).next().unwrap_or(name);
    if base.contains(['$', '`', ')', '}']) {
        return "";
    }
    base.strip_suffix(".exe").or(base.strip_suffix(".cmd")).unwrap_or(base)
}
