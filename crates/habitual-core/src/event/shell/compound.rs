//! Lists, pipelines, branches and loops: what runs after what, and what a status proves.

use std::mem::replace;
use std::rc::Rc;

use rable::{ListOperator, Node, NodeKind};

use super::output::Shown;
use super::proof::{Outcome, Proof};
use super::reader::Reader;
use super::syntax::word;
use super::{Command, limits};

impl Reader {
    /// Reads `node`, which runs after something that ended as `before` says.
    pub fn walk(&mut self, node: &Node, before: &Outcome) -> Outcome {
        let entry = &before.either();
        self.deeper(entry, |reader| match &node.kind {
            NodeKind::Command { assignments, words, redirects } => {
                let outcome = reader.simple(assignments, words, redirects, before);
                reader.exit_on_error(outcome)
            }
            NodeKind::List { .. } => reader.list(node, before),
            NodeKind::Pipeline { commands, .. } => reader.pipeline(commands, entry),
            NodeKind::Negation { pipeline } => {
                let Outcome { ok, failed } = reader.test(|reader| reader.walk(pipeline, before));
                Outcome { ok: failed, failed: ok }
            }
            NodeKind::Time { pipeline, .. } => {
                let time = Command { program: "time".to_owned(), dir: reader.scope.dir.clone(), ..Command::default() };
                let index = reader.record(time, entry);
                let Outcome { ok, failed } = reader.walk(pipeline, before);
                Outcome { ok: ok.and(&[index]), failed }
            }
            NodeKind::Coproc { command, .. } => reader.background(entry, |reader| reader.walk(command, before)),
            NodeKind::Function { name, body } => {
                reader.afford(
                    reader.scope.functions.len() * limits::STEP + node.span.end.saturating_sub(node.span.start) * 64,
                );
                Rc::make_mut(&mut reader.scope.functions).insert(name.as_str().into(), Rc::new((**body).clone()));
                Outcome::success(entry.clone())
            }
            NodeKind::If { redirects, .. }
            | NodeKind::While { redirects, .. }
            | NodeKind::Until { redirects, .. }
            | NodeKind::For { redirects, .. }
            | NodeKind::ForArith { redirects, .. }
            | NodeKind::Select { redirects, .. }
            | NodeKind::Case { redirects, .. }
            | NodeKind::Subshell { redirects, .. }
            | NodeKind::BraceGroup { redirects, .. }
            | NodeKind::ConditionalExpr { redirects, .. }
            | NodeKind::ArithmeticCommand { redirects, .. } => {
                reader.redirected(redirects, entry, |reader| (None, reader.compound(node, before)))
            }
            _ => Outcome::unknown(entry),
        })
    }

    fn compound(&mut self, node: &Node, before: &Outcome) -> Outcome {
        let entry = &before.either();
        if !matches!(node.kind, NodeKind::BraceGroup { .. } | NodeKind::Subshell { .. } | NodeKind::For { .. }) {
            // What is printed depends on a test.
            self.output.shown = Shown::Partly;
        }
        match &node.kind {
            NodeKind::BraceGroup { body, .. } => self.walk(body, before),
            NodeKind::Subshell { body, .. } => {
                let outcome = self.subshell(|reader| reader.walk(body, before));
                self.exit_on_error(outcome)
            }
            NodeKind::If { condition, then_body, else_body, .. } => {
                let Outcome { ok, failed } = self.test(|reader| reader.walk(condition, before));
                let untouched = self.scope.clone();
                let then = self.branch(|reader| reader.walk(then_body, &Outcome::success(ok)));
                let Some(else_body) = else_body else { return then.or(&Outcome::success(failed)) };
                // Where the branches disagree on a folder or a value, the first is believed.
                let after_then = replace(&mut self.scope, untouched);
                let otherwise = self.branch(|reader| reader.walk(else_body, &Outcome::failure(failed)));
                if !then.either().unreachable {
                    let after_else = replace(&mut self.scope, after_then);
                    self.scope.errexit &= after_else.errexit;
                    self.scope.pipefail &= after_else.pipefail;
                }
                then.or(&otherwise)
            }
            NodeKind::While { condition, body, .. } => self.repeat(condition, body, true, before),
            NodeKind::Until { condition, body, .. } => self.repeat(condition, body, false, before),
            NodeKind::For { var, words, body, .. } | NodeKind::Select { var, words, body, .. } => {
                let values = match words {
                    Some(words) => words.iter().flat_map(|each| self.fields(word(each), entry)).collect(),
                    None => self.scope.parameters.as_ref().map_or(vec!["$@".to_owned()], |all| all[1..].to_vec()),
                };
                let outcome = self.each(var, values, body, entry);
                if matches!(node.kind, NodeKind::For { .. }) { outcome } else { Outcome::unknown(entry) }
            }
            NodeKind::ForArith { init, body, .. } => {
                self.text(init, entry);
                self.pass(body, entry);
                Outcome::unknown(entry)
            }
            NodeKind::Case { word: subject, patterns, .. } => {
                self.text(word(subject), entry);
                for body in patterns.iter().filter_map(|pattern| pattern.body.as_ref()) {
                    let dir = self.scope.dir.clone();
                    self.branch(|reader| reader.walk(body, &Outcome::unknown(entry)));
                    self.scope.dir = dir;
                }
                Outcome::unknown(entry)
            }
            NodeKind::ConditionalExpr { body, .. } => {
                terms(body).into_iter().for_each(|term| _ = self.text(term, entry));
                Outcome::unknown(entry)
            }
            NodeKind::ArithmeticCommand { raw_content, .. } => {
                self.text(raw_content, entry);
                Outcome::unknown(entry)
            }
            _ => Outcome::unknown(entry),
        }
    }

    fn list(&mut self, list: &Node, before: &Outcome) -> Outcome {
        let items = flatten(list);
        let ends_chain = |(_, operator): &Item| !matches!(operator, Some(ListOperator::And | ListOperator::Or));
        items.split_inclusive(ends_chain).fold(before.clone(), |before, chain| match chain.last() {
            Some((_, Some(ListOperator::Background))) => {
                self.background(&before.either(), |reader| reader.chain(chain, &before))
            }
            _ => self.chain(chain, &before),
        })
    }

    /// Commands joined by `&&` and `||`.
    fn chain(&mut self, chain: &[Item], before: &Outcome) -> Outcome {
        let (tested, start) = (self.scope.tested, self.scope.dir.clone());
        let mut outcome = before.clone();
        let mut operator = None;
        for (position, (node, next)) in chain.iter().enumerate() {
            self.scope.tested = tested || position + 1 < chain.len();
            let Outcome { ok, failed } = outcome;
            outcome = match operator {
                None => self.walk(node, before),
                Some(ListOperator::And) => {
                    self.branch(|reader| reader.walk(node, &Outcome::success(ok))).or(&Outcome::failure(failed))
                }
                Some(_) => {
                    // In `cd a || cd b` and `which a || which b`, the first is believed.
                    let moved = (self.scope.dir != start).then(|| self.scope.dir.clone());
                    let (fallback, printed) =
                        self.capture(|reader| reader.branch(|reader| reader.walk(node, &Outcome::failure(failed))));
                    if self.output.text.is_empty() || self.output.shown == Shown::Partly {
                        self.output.append(printed);
                    }
                    self.scope.dir = moved.unwrap_or_else(|| self.scope.dir.clone());
                    fallback.or(&Outcome::success(ok))
                }
            };
            operator = *next;
        }
        self.scope.tested = tested;
        outcome
    }

    fn pipeline(&mut self, stages: &[Node], entry: &Proof) -> Outcome {
        let mut input = self.scope.input.clone();
        let mut ok = entry.clone();
        let mut printed = None;
        // The parser puts a redirection between the stages for `|&`.
        for stage in stages.iter().filter(|stage| !matches!(stage.kind, NodeKind::Redirect { .. })) {
            input = printed.map_or(input, Rc::new);
            let (outcome, output) = self.capture(|reader| {
                reader.subshell(|reader| {
                    reader.scope.input = input.clone();
                    reader.walk(stage, &Outcome::unknown(entry))
                })
            });
            ok = if self.scope.pipefail { ok.and(&outcome.ok.succeeded) } else { outcome.ok };
            printed = Some(output);
        }
        self.output.append(printed.unwrap_or_default());
        self.exit_on_error(Outcome { ok, failed: entry.clone() })
    }

    /// `while` and `until`. The body is read once, or once for each known line that `read` takes.
    fn repeat(&mut self, condition: &Node, body: &Node, on_success: bool, before: &Outcome) -> Outcome {
        for _ in 0..limits::LOOP_PASSES {
            let unread = self.scope.input.text.len();
            let Outcome { ok, failed } = self.test(|reader| reader.walk(condition, before));
            self.pass(body, if on_success { &ok } else { &failed });
            if !(1..unread).contains(&self.scope.input.text.len()) || self.crowded() {
                break;
            }
        }
        Outcome::unknown(&before.either())
    }

    fn each(&mut self, name: &str, values: Vec<String>, body: &Node, entry: &Proof) -> Outcome {
        let mut outcome = Outcome::success(entry.clone());
        let mut certain = true;
        for (position, value) in values.into_iter().enumerate() {
            let last = position == limits::LOOP_PASSES || self.crowded();
            // A pattern or an unknown word may stand for no word at all.
            certain &= !last && !value.contains(['$', '`', '*', '?', '[']);
            self.set(name, (!last).then(|| vec![value]));
            let jumped;
            (outcome, jumped) = self.pass(body, &if certain { outcome.either() } else { entry.clone() });
            certain &= !jumped;
            if last {
                break;
            }
        }
        if certain { outcome } else { Outcome::unknown(entry) }
    }

    /// One pass through a loop's body, and whether it holds a `break` or a `continue`.
    fn pass(&mut self, body: &Node, entry: &Proof) -> (Outcome, bool) {
        let outer = self.jumps.take();
        let outcome = self.branch(|reader| reader.walk(body, &Outcome::unknown(entry)));
        let jumped = self.jumps.is_some();
        // `break 2` leaves the outer loop too.
        self.jumps = outer.into_iter().chain(self.jumps.take()).reduce(|a, b| a.or(&b));
        (outcome, jumped)
    }

    /// Whether further passes through loops would risk the limit on commands.
    fn crowded(&self) -> bool {
        self.script.commands.len() > limits::COMMANDS / 4
    }

    /// Something that may not run: the options it sets cannot be relied on, and if it exits it leaves no trace.
    fn branch(&mut self, run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let before = self.scope.clone();
        let outcome = run(self);
        self.scope.errexit &= before.errexit;
        self.scope.pipefail &= before.pipefail;
        if outcome.ok.unreachable && outcome.failed.unreachable && self.jumps.is_none() {
            self.scope = before;
        }
        outcome
    }

    fn test(&mut self, run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let tested = replace(&mut self.scope.tested, true);
        let outcome = run(self);
        self.scope.tested = tested;
        outcome
    }

    fn background(&mut self, entry: &Proof, run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.subshell(run);
        Outcome::success(entry.clone())
    }

    fn exit_on_error(&mut self, mut outcome: Outcome) -> Outcome {
        if self.scope.errexit && !self.scope.tested {
            let failed = Outcome::failure(replace(&mut outcome.failed, Proof::never()));
            self.exits = Some(self.exits.take().unwrap_or_else(Outcome::never).or(&failed));
        }
        outcome
    }
}

/// A command and the operator after it.
type Item<'a> = (&'a Node, Option<ListOperator>);

/// The parser nests a list to the left, one level for each operator.
fn flatten(mut node: &Node) -> Vec<Item<'_>> {
    let mut items = Vec::new();
    let mut operator = None;
    while let NodeKind::List { items: pair } = &node.kind
        && let Some((left, right)) = pair.split_first()
    {
        items.extend(right.first().map(|right| (&right.command, operator)));
        (node, operator) = (&left.command, left.operator);
    }
    items.push((node, operator));
    items.reverse();
    items
}

/// The words of a `[[ … ]]`, in order.
fn terms(expression: &Node) -> Vec<&str> {
    let (mut terms, mut pending) = (Vec::new(), vec![expression]);
    while let Some(node) = pending.pop() {
        match &node.kind {
            NodeKind::UnaryTest { operand: inner, .. }
            | NodeKind::CondNot { operand: inner }
            | NodeKind::CondParen { inner } => pending.push(inner),
            NodeKind::BinaryTest { left, right, .. }
            | NodeKind::CondAnd { left, right }
            | NodeKind::CondOr { left, right } => pending.extend([&**right, &**left]),
            _ => terms.push(word(node)),
        }
    }
    terms
}
