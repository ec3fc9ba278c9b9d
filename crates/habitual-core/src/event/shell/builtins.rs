//! The builtins that change the shell's own state.

use std::mem::replace;
use std::rc::Rc;

use camino::Utf8PathBuf;

use super::arguments::Arguments;
use super::output::{Shown, Stream};
use super::paths;
use super::proof::{Outcome, Proof};
use super::reader::Reader;
use super::simple::DECLARATIONS;

impl Reader {
    /// `None` if the command is not one of them.
    pub fn builtin(&mut self, arguments: &Arguments, before: &Outcome) -> Option<Outcome> {
        let entry = &before.either();
        let operands = &arguments.operands;
        let first = operands.first().copied();
        match arguments.program {
            "cd" => {
                let previous = self.scope.previous_dir.clone().unwrap_or_else(|| "$OLDPWD".into());
                let target = first.unwrap_or("~");
                self.enter(if target == "-" { previous } else { paths::folder(&self.scope.dir, target) });
            }
            "pushd" | "popd" => {
                let dir = self.scope.dir.clone();
                self.afford(self.scope.pushed_dirs.iter().map(|dir| dir.as_str().len() + size_of_val(dir)).sum());
                let pushed = Rc::make_mut(&mut self.scope.pushed_dirs);
                let target = first.map(|target| paths::folder(&dir, target)).or_else(|| pushed.pop());
                pushed.extend((arguments.program == "pushd").then(|| dir.clone()));
                self.enter(target.unwrap_or(dir));
            }
            "set" => self.set_options(arguments.args),
            "shift" => {
                let count = first.map_or(Some(1), |count| count.parse().ok());
                self.scope.parameters =
                    self.scope.parameters.take().zip(count).map(|(all, count)| {
                        all.iter().take(1).chain(all.iter().skip(1).skip(count)).cloned().collect()
                    });
                self.afford(self.scope.parameters.iter().flat_map(|all| all.iter()).map(String::len).sum());
            }
            "unset" if arguments.has("-f") => {
                Rc::make_mut(&mut self.scope.functions).retain(|name, _| !operands.contains(&&**name));
            }
            "unset" | "mapfile" | "readarray" | "getopts" => operands.iter().for_each(|name| self.set(name, None)),
            "read" => self.read_line(operands, arguments.values("-d").next()),
            "printf" if arguments.has("-v") => arguments.values("-v").for_each(|name| self.set(name, None)),
            "eval" => return Some(self.deeper(entry, |reader| reader.code(&operands.join(" "), entry))),
            "source" | "." => {
                let (script, outer) = (self.content_of(first?), self.returns.take());
                self.deeper(entry, |reader| reader.code(script.content().unwrap_or_default(), entry));
                self.returns = outer;
            }
            "trap" if operands.len() > 1 && first != Some("-") => self.traps.push((first?.to_owned(), entry.clone())),
            "exit" | "return" => {
                let status = match first.map(str::parse::<u8>) {
                    None => before.clone(),
                    Some(_) if first == Some("$?") => before.clone(),
                    Some(Ok(0)) => Outcome::success(entry.clone()),
                    Some(Ok(_)) => Outcome::failure(entry.clone()),
                    Some(Err(_)) => Outcome::unknown(entry),
                };
                // Outside a function, `return` is an error and the line goes on.
                if arguments.program == "return" && self.calls.is_empty() {
                    return Some(Outcome::unknown(entry));
                }
                let ways = if arguments.program == "exit" { &mut self.exits } else { &mut self.returns };
                *ways = Some(ways.take().unwrap_or_else(Outcome::never).or(&status));
                return Some(Outcome::never());
            }
            "break" | "continue" => self.jumps = Some(self.jumps.take().unwrap_or_else(Proof::never).or(entry)),
            "false" => return Some(Outcome::failure(entry.clone())),
            "true" | ":" => {}
            program if DECLARATIONS.contains(&program) => {}
            _ => return None,
        }
        Some(Outcome::unknown(entry))
    }

    /// The arguments of `set`, or the options of an inner shell.
    pub fn set_options(&mut self, args: &[String]) {
        let mut rest = args;
        while let Some((option, tail)) = rest.split_first() {
            let on = option.starts_with('-');
            if option == "--" || !on && !option.starts_with('+') {
                let zero = self.scope.parameters.as_ref().map_or("$0".to_owned(), |all| all[0].clone());
                self.scope.parameters = Some([&[zero][..], if on { tail } else { rest }].concat().into());
                return;
            }
            let letters = if option.starts_with("--") { "" } else { option.as_str() };
            let name = tail.first().filter(|_| letters.contains('o'));
            if letters.contains('e') || name.is_some_and(|name| name == "errexit") {
                self.scope.errexit = on;
            }
            if name.is_some_and(|name| name == "pipefail") {
                self.scope.pipefail = on;
            }
            rest = &tail[usize::from(name.is_some())..];
        }
    }

    fn enter(&mut self, dir: Utf8PathBuf) {
        self.scope.previous_dir = Some(replace(&mut self.scope.dir, dir));
    }

    fn read_line(&mut self, names: &[&str], delimiter: Option<&str>) {
        let input = self.scope.input.clone();
        let delimiter = delimiter.filter(|_| input.shown != Shown::AsPaths);
        let end = delimiter.map_or('\n', |given| given.chars().next().unwrap_or('\0'));
        let (line, rest) = input.text.split_once(end).unwrap_or((&input.text, ""));
        let mut values = line.trim().splitn(names.len(), [' ', '\t']);
        for name in names {
            self.set(name, values.next().filter(|value| !value.is_empty()).map(|value| vec![value.to_owned()]));
        }
        self.scope.input = Rc::new(Stream { text: rest.to_owned(), shown: input.shown });
    }
}
