//! The state of the shell while a line is read, and what a subshell keeps to itself.

use std::collections::BTreeMap;
use std::mem::{replace, take};
use std::rc::Rc;

use camino::Utf8PathBuf;
use rable::Node;

use super::outline::{self, Part};
use super::output::Stream;
use super::proof::{Outcome, Proof};
use super::{Script, limits, syntax};
use crate::event::text::head_bytes;

pub fn read(line: &str) -> Script {
    let mut reader = Reader::default();
    let within = head_bytes(line, limits::LINE_BYTES);
    let outcome = reader.subshell(|reader| reader.code(within, &Proof::default()));
    let mut script = reader.script;
    script.unreadable |= within.len() < line.len();
    if script.unreadable {
        script.commands.iter_mut().for_each(|command| command.after.clear());
    } else if !outcome.ok.unreachable {
        outcome.ok.succeeded.iter().for_each(|index| script.commands[*index].decides_status = true);
    }
    script
}

#[derive(Default)]
pub struct Reader {
    pub script: Script,
    pub parts: Vec<Rc<Part>>,
    pub scope: Scope,
    /// Standard output so far.
    pub output: Stream,
    /// The content of the files that the line wrote, and of its process substitutions.
    pub files: BTreeMap<String, Rc<Stream>>,
    /// The ways out of the current shell, function and loop.
    pub exits: Option<Outcome>,
    pub returns: Option<Outcome>,
    pub jumps: Option<Proof>,
    pub traps: Vec<(String, Proof)>,
    /// The functions being called.
    pub calls: Vec<String>,
    /// The last `$(…)` of the current command, which gives a bare assignment its status.
    pub substituted: Option<Outcome>,
    /// Whether `${NAME:-default}` is read as its default when NAME is unknown.
    pub assumes_defaults: bool,
    /// `$_`.
    pub last_argument: String,
    depth: usize,
    work: usize,
}

/// What a subshell inherits and cannot hand back.
#[derive(Clone, Default)]
pub struct Scope {
    pub dir: Utf8PathBuf,
    pub previous_dir: Option<Utf8PathBuf>,
    pub pushed_dirs: Rc<Vec<Utf8PathBuf>>,
    /// Those whose value the line shows. A plain variable is an array of one.
    pub variables: Rc<BTreeMap<Rc<str>, Rc<[String]>>>,
    /// `$0` and the positional parameters, if known.
    pub parameters: Option<Rc<[String]>>,
    pub functions: Rc<BTreeMap<Rc<str>, Rc<Node>>>,
    pub input: Rc<Stream>,
    pub errexit: bool,
    pub pipefail: bool,
    /// Inside a condition, where `set -e` does not apply.
    pub tested: bool,
}

impl Reader {
    /// Reads shell text in the current shell.
    pub fn code(&mut self, text: &str, entry: &Proof) -> Outcome {
        // Scanning costs several times what copying does.
        if !self.afford(text.len() * 4) {
            return Outcome::unknown(entry);
        }
        let (outline, whole) = outline::lift(text, &mut self.parts);
        self.script.unreadable |= !whole;
        self.outline(&outline, entry)
    }

    pub fn outline(&mut self, outline: &str, entry: &Proof) -> Outcome {
        const PARSING_COST: usize = 64;
        let outline = outline.trim_start();
        let mut outcome = Outcome::success(entry.clone());
        if !self.afford(outline.len().min(limits::OUTLINE_BYTES) * PARSING_COST) {
            return outcome;
        }
        if let Some(nodes) = syntax::parse(outline) {
            return nodes.iter().fold(outcome, |before, node| self.walk(node, &before));
        }
        self.script.unreadable = true;
        for node in syntax::salvage(head_bytes(outline, limits::OUTLINE_BYTES)) {
            outcome = self.walk(&node, &outcome);
        }
        outcome
    }

    pub fn subshell(&mut self, run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let scope = self.scope.clone();
        let outer = (self.exits.take(), self.returns.take(), self.jumps.take(), take(&mut self.traps));
        let outcome = run(self);
        // A trap's own status counts for nothing, but its `exit` does.
        for (code, entry) in take(&mut self.traps) {
            self.scope.errexit = false;
            self.deeper(&entry, |reader| reader.code(&code, &entry));
        }
        let jumps = self.jumps.take().map(Outcome::success);
        let ways_out = [self.exits.take(), self.returns.take(), jumps];
        (self.exits, self.returns, self.jumps, self.traps) = outer;
        self.scope = scope;
        ways_out.iter().flatten().fold(outcome, |all, way| all.or(way))
    }

    /// Runs something and takes what it prints.
    pub fn capture<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> (T, Stream) {
        let outer = replace(&mut self.output, Stream::exact(String::new()));
        let result = run(self);
        (result, replace(&mut self.output, outer))
    }

    /// Every recursion goes through here.
    pub fn deeper(&mut self, entry: &Proof, run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        if self.depth >= limits::DEPTH || !self.afford(limits::STEP * 4 + size_of_val(entry.succeeded.as_slice())) {
            self.script.unreadable = true;
            return Outcome::unknown(entry);
        }
        self.depth += 1;
        let outcome = run(self);
        self.depth -= 1;
        outcome
    }

    /// Counts one step that copies `bytes`. False once the work or the commands are past their limit.
    pub fn afford(&mut self, bytes: usize) -> bool {
        self.work = self.work.saturating_add(limits::STEP).saturating_add(bytes);
        let within = self.work <= limits::WORK && self.script.commands.len() <= limits::COMMANDS;
        self.script.unreadable |= !within;
        within
    }

    /// Gives a variable its values, or makes it unknown.
    pub fn set(&mut self, name: &str, values: Option<Vec<String>>) {
        self.afford(self.scope.variables.len() * size_of::<Scope>());
        let variables = Rc::make_mut(&mut self.scope.variables);
        variables.remove(name);
        if let Some(values) = values.filter(|_| variables.len() < limits::VARIABLES) {
            variables.insert(name.into(), values.into());
        }
    }
}
