//! Where a command's input comes from and its output goes.

use std::mem::replace;
use std::rc::Rc;

use rable::{Node, NodeKind};

use super::output::Stream;
use super::proof::{Outcome, Proof};
use super::reader::Reader;
use super::syntax::word;
use super::{Command, Write, WriteKind, paths};

#[derive(Default)]
struct Redirections {
    input: Option<Rc<Stream>>,
    output: Sink,
    writes: Vec<Write>,
    reads: Vec<camino::Utf8PathBuf>,
}

/// Where standard output goes.
#[derive(Default)]
enum Sink {
    #[default]
    Inherited,
    /// An index into the writes.
    File(usize),
    Elsewhere,
}

impl Reader {
    /// Applies redirections around `run`. They belong to the command whose index it gives, or else to a nameless one.
    pub fn redirected(
        &mut self,
        redirects: &[Node],
        entry: &Proof,
        run: impl FnOnce(&mut Self) -> (Option<usize>, Outcome),
    ) -> Outcome {
        if redirects.is_empty() {
            return run(self).1;
        }
        let Redirections { input, mut writes, reads, output } = self.redirections(redirects, entry);
        let dir = self.scope.dir.clone();
        let outer = input.map(|input| replace(&mut self.scope.input, input));
        let ((owner, outcome), printed) = self.capture(run);
        if let Some(outer) = outer {
            self.scope.input = outer;
        }
        match output {
            Sink::Inherited => self.output.append(printed),
            Sink::File(index) => writes[index].text = printed.content().map(str::to_owned),
            Sink::Elsewhere => {}
        }
        self.remember(&writes);
        match owner.and_then(|index| self.script.commands.get_mut(index)) {
            Some(command) => {
                command.writes.extend(writes);
                command.reads.extend(reads);
            }
            None if writes.is_empty() && reads.is_empty() => {}
            None => {
                let after = entry.succeeded.clone();
                self.script.commands.push(Command { dir, writes, reads, after, ..Command::default() });
            }
        }
        // A redirection can fail before anything has run.
        Outcome { failed: outcome.failed.or(entry), ..outcome }
    }

    fn redirections(&mut self, redirects: &[Node], entry: &Proof) -> Redirections {
        let mut all = Redirections::default();
        for redirect in redirects {
            let NodeKind::Redirect { op, target, fd, varfd } = &redirect.kind else { continue };
            let standard = |number: i32| varfd.is_none() && (*fd == -1 || *fd == number);
            if op == "<<<" {
                let text = self.text(word(target), entry) + "\n";
                all.input = standard(0).then(|| Rc::new(Stream::exact(text))).or(all.input);
                continue;
            }
            let target = self.with_defaults(|reader| reader.text(word(target), entry));
            self.afford(self.scope.dir.as_str().len());
            let duplicates = op.contains(">&") && (target.starts_with('$') || target.parse::<u32>().is_ok());
            let path = paths::file(&self.scope.dir, &target).filter(|_| !duplicates && op != "<&");
            if op.starts_with('<') {
                all.input = standard(0).then(|| self.content_of(&target)).or(all.input);
                all.reads.extend(path.clone());
                all.writes.extend(path.filter(|_| op == "<>").map(|path| Write::new(path, WriteKind::Modify)));
                continue;
            }
            if standard(1) {
                all.output = if path.is_some() { Sink::File(all.writes.len()) } else { Sink::Elsewhere };
            }
            let kind = if op.ends_with(">>") { WriteKind::Append } else { WriteKind::Replace };
            all.writes.extend(path.map(|path| Write::new(path, kind)));
        }
        all
    }
}
