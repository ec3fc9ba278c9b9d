//! Programs that run another command: `sudo`, `npx`, `bash -c`, `xargs` and their like.

use std::rc::Rc;

use super::arguments::Arguments;
use super::output::Shown;
use super::proof::{Outcome, Proof};
use super::reader::Reader;
use super::{expand, limits, options, syntax};

/// These can succeed though what they run fails, or never runs.
const HIDE_STATUS: [&str; 11] =
    ["xargs", "parallel", "find", "watch", "setsid", "script", "entr", "concurrently", "hyperfine", "git", "tmux"];

/// What a wrapper runs.
enum Inner {
    Words(Vec<String>),
    /// Shell text, with `$0` and its parameters.
    Code(String, Vec<String>),
}

impl Reader {
    /// Reads what command number `index`, started as `name`, runs in turn. `None` if that is nothing.
    pub fn unwrap(&mut self, name: &str, index: usize, arguments: &Arguments, entry: &Proof) -> Option<Outcome> {
        let program = options::family(arguments.program);
        let inner = match program {
            "bash" | "sh" | "zsh" | "dash" | "ksh" | "ash" | "fish" => vec![self.shell_code(arguments)?],
            "xargs" | "parallel" => self.batches(arguments)?,
            "find" => self.find(index, arguments).into_iter().map(Inner::Words).collect(),
            "concurrently" | "hyperfine" => arguments.operands.iter().map(|text| code(text)).collect(),
            _ => vec![wrapped(program, arguments).or_else(|| self.written_script(name, arguments))?],
        };
        let (dir, assignments) =
            (self.script.commands[index].dir.clone(), self.script.commands[index].assignments.clone());
        let mut outcome = Outcome::unknown(entry);
        for inner in inner {
            let run =
                |reader: &mut Self| reader.deeper(entry, |reader| reader.inner(inner, arguments, &assignments, entry));
            outcome = match program {
                "command" | "builtin" => run(self),
                _ => self.subshell(|reader| {
                    reader.scope.dir = dir.clone();
                    if matches!(program, "xargs" | "parallel") {
                        reader.scope.input = Rc::default();
                    }
                    run(reader)
                }),
            };
        }
        let ok = if HIDE_STATUS.contains(&program) { entry.clone() } else { outcome.ok };
        let outcome = Outcome { ok, failed: entry.clone() };
        if program == "exec" {
            let last = Outcome { ok: outcome.ok.and(&[index]), ..outcome };
            self.exits = Some(self.exits.take().unwrap_or_else(Outcome::never).or(&last));
            return Some(Outcome::never());
        }
        Some(outcome)
    }

    fn inner(&mut self, inner: Inner, wrapper: &Arguments, assignments: &[String], entry: &Proof) -> Outcome {
        match inner {
            Inner::Words(mut argv) => {
                let own = argv.iter().take_while(|word| syntax::assignment(word).is_some()).count();
                let own: Vec<String> = argv.drain(..own).collect();
                for (name, value) in own.iter().filter_map(|word| syntax::assignment(word)) {
                    self.set(name, Some(vec![value.to_owned()]));
                }
                self.run(argv, [assignments, &own].concat(), &Outcome::unknown(entry))
            }
            Inner::Code(text, parameters) => {
                (self.scope.errexit, self.scope.pipefail, self.scope.tested) = (false, false, false);
                if wrapper.program.ends_with("sh") {
                    self.set_options(wrapper.args);
                }
                self.scope.parameters = (!parameters.is_empty()).then(|| parameters.into());
                if self.scope.input.text == text {
                    self.scope.input = Rc::default();
                }
                self.code(&text, entry)
            }
        }
    }

    /// The code of `-c`, of standard input, or of a script that the line itself wrote.
    fn shell_code(&self, arguments: &Arguments) -> Option<Inner> {
        let given = |options| arguments.before(0, options).next().is_some();
        let rest = &arguments.args[arguments.positions.first().copied().unwrap_or(arguments.args.len())..];
        match rest {
            _ if given("-n --version --help") => None,
            [text, parameters @ ..] if given("-c") => Some(Inner::Code(text.clone(), parameters.to_vec())),
            [script, ..] if !given("-s") => {
                Some(Inner::Code(self.content_of(script).content()?.to_owned(), rest.to_vec()))
            }
            _ => Some(Inner::Code(self.scope.input.content()?.to_owned(), [&["sh".to_owned()], rest].concat())),
        }
    }

    /// `./run.sh`, where the line itself wrote that shell script.
    fn written_script(&self, name: &str, arguments: &Arguments) -> Option<Inner> {
        let content = name.contains('/').then(|| self.content_of(name))?;
        let text = content.content()?;
        let interpreter = text.lines().next()?.strip_prefix("#!").unwrap_or("sh");
        let is_shell = interpreter.split(' ').any(|word| word.ends_with("sh"));
        is_shell.then(|| Inner::Code(text.to_owned(), [&[name.to_owned()], arguments.args].concat()))
    }

    /// The commands that `xargs` or `parallel` builds from the input that the line shows.
    fn batches(&mut self, arguments: &Arguments) -> Option<Vec<Inner>> {
        let start = arguments.positions.first()?;
        let mut groups = arguments.args[*start..].split(|word| word == ":::");
        let argv = groups.next().unwrap_or_default();
        let input = self.scope.input.clone();
        let text = if input.shown == Shown::Partly { "" } else { input.text.as_str() };
        let is_parallel = arguments.program == "parallel";
        let placeholder = arguments.before(0, "-I -J -i --replace").next().map(|given| given.unwrap_or("{}"));
        let placeholder = placeholder.or(is_parallel.then_some("{}")).filter(|placeholder| !placeholder.is_empty());
        let Some(placeholder) = placeholder else {
            let items = expand::split(text).filter(|item| !item.is_empty()).take(limits::BRACE_WORDS);
            return Some(vec![Inner::Words(argv.iter().cloned().chain(items.map(str::to_owned)).collect())]);
        };
        let items =
            groups.flatten().map(String::as_str).chain(text.split(['\n', '\0']).filter(|line| !line.is_empty()));
        let mut items: Vec<&str> = items.take(limits::LOOP_PASSES).collect();
        if items.is_empty() {
            items.push(placeholder);
        }
        let appends = is_parallel && !argv.iter().any(|word| word.contains(placeholder));
        let batches = items.into_iter().map(|item| {
            let mut words = self.fill(argv, placeholder, item);
            words.extend(appends.then(|| item.to_owned()));
            if is_parallel { code(&words.join(" ")) } else { Inner::Words(words) }
        });
        Some(batches.collect())
    }

    /// `argv` with `item` in the place of each `placeholder`.
    pub fn fill(&mut self, argv: &[String], placeholder: &str, item: &str) -> Vec<String> {
        let size = |word: &String| word.len() + word.matches(placeholder).count() * item.len();
        argv.iter().map_while(|word| self.afford(size(word)).then(|| word.replace(placeholder, item))).collect()
    }
}

fn code(text: &str) -> Inner {
    Inner::Code(text.to_owned(), Vec::new())
}

/// What a program that takes a command as its last arguments runs.
fn wrapped(program: &str, arguments: &Arguments) -> Option<Inner> {
    let Arguments { args, operands, positions, .. } = arguments;
    let from = |operand: usize| positions.get(operand).map(|start| &args[*start..]);
    let words = |operand: usize| from(operand).map(|argv| Inner::Words(argv.to_vec()));
    let given = |operand: usize, options| arguments.before(operand, options).next().is_some();
    let value = |operand: usize, options| arguments.before(operand, options).flatten().next();
    let package = |operand: usize| {
        let (name, rest) = from(operand)?.split_first()?;
        let rest = rest.iter().skip(usize::from(rest.first().is_some_and(|word| word == "--")));
        Some(Inner::Words(std::iter::once(without_version(name).to_owned()).chain(rest.cloned()).collect()))
    };
    let after_dashes = || args.iter().position(|arg| arg == "--").map(|at| Inner::Words(args[at + 1..].to_vec()));
    match (program, operands.as_slice()) {
        ("command", _) if given(0, "-v -V") => None,
        ("sudo", _) if given(0, "-l -e -v --list --edit") => None,
        ("env", _) if given(0, "-S --split-string") => {
            Some(code(&format!("{} {}", value(0, "-S --split-string")?, from(0).unwrap_or_default().join(" "))))
        }
        ("env", ["-", ..]) => words(1),
        (
            "env" | "sudo" | "doas" | "time" | "nice" | "ionice" | "nohup" | "command" | "builtin" | "exec" | "stdbuf"
            | "setsid" | "unbuffer" | "chronic" | "caffeinate" | "strace" | "ltrace" | "valgrind" | "xvfb-run"
            | "busybox" | "cross-env" | "entr" | "fakeroot" | "proxychains" | "arch" | "noglob",
            _,
        ) => words(0),
        ("timeout" | "taskset" | "chrt", _) => words(1),
        ("flock", _) => value(1, "-c --command").map(code).or_else(|| words(1)),
        ("su" | "runuser" | "script", _) => value(1, "-c --command").map(code).or_else(after_dashes),
        ("git", [name, ..]) if arguments.before(0, "-c").flatten().any(|setting| alias(setting, name).is_some()) => {
            git_alias(arguments)
        }
        ("git", ["rebase", ..]) => value(usize::MAX, "-x --exec").map(code),
        ("git", ["bisect", "run", ..]) => words(2),
        ("git", ["submodule", "foreach", ..]) => Some(code(&from(2)?.join(" "))),
        ("tmux", ["new" | "new-session" | "new-window" | "split-window", ..]) => Some(code(&from(1)?.join(" "))),
        ("nix-shell", _) => value(usize::MAX, "--run --command").map(code),
        ("watch", _) if given(0, "-x --exec") => words(0),
        ("watch", _) => Some(code(&from(0)?.join(" "))),
        ("python" | "py", _) => {
            let module = value(0, "-m")?;
            let at = args.iter().position(|arg| arg.ends_with(module))?;
            Some(Inner::Words([&[module.to_owned()], &args[at + 1..]].concat()))
        }
        ("npx", _) => value(0, "-c --call").map(code).or_else(|| package(0)),
        ("npm", ["exec" | "x", ..]) => value(1, "-c --call").map(code).or_else(|| package(1)),
        ("pnpm", ["exec", ..]) if given(1, "-c --shell-mode") => Some(code(&from(1)?.join(" "))),
        ("pnpx" | "bunx" | "uvx", _) => package(0),
        ("corepack", [manager, ..]) if matches!(without_version(manager), "npm" | "npx" | "pnpm" | "yarn") => {
            package(0)
        }
        ("pnpm" | "yarn", ["exec" | "dlx", ..]) | ("bun", ["x", ..]) | ("pipx", ["run", ..]) => package(1),
        ("uv", ["tool", "run", ..]) => package(2),
        (
            "uv" | "poetry" | "pipenv" | "pdm" | "hatch" | "rye" | "pixi" | "conda" | "mamba" | "micromamba",
            ["run", ..],
        )
        | ("bundle" | "rbenv" | "pyenv" | "asdf" | "composer", ["exec", ..]) => words(1),
        ("rustup", ["run", ..]) | ("direnv", ["exec", ..]) => words(2),
        ("nvm", ["exec", version, ..]) => words(1 + usize::from(version.contains(|c: char| c.is_ascii_digit()))),
        ("volta", ["run", ..]) => {
            words(operands.iter().skip(1).position(|word| word.starts_with(char::is_alphabetic))? + 1)
        }
        ("mise" | "fnm" | "aws-vault", ["exec" | "x", ..])
        | ("dotenvx" | "op" | "doppler" | "infisical", ["run", ..]) => after_dashes(),
        ("dotenv", _) => after_dashes().or_else(|| words(0)),
        ("nix", ["develop" | "shell", ..]) => args
            .iter()
            .position(|arg| arg == "-c" || arg == "--command")
            .map(|at| Inner::Words(args[at + 1..].to_vec())),
        _ => None,
    }
}

/// What `git -c alias.p=push p` runs. The other settings go along, since one alias may name another.
fn git_alias(arguments: &Arguments) -> Option<Inner> {
    let parameters = &arguments.args[*arguments.positions.first()?..];
    let settings = || arguments.before(0, "-c").flatten();
    let meaning = settings().filter_map(|setting| alias(setting, &parameters[0])).last()?;
    let others = settings().filter(|setting| alias(setting, &parameters[0]).is_none());
    let others: String = others.map(|setting| format!("-c '{}' ", setting.replace('\'', r"'\''"))).collect();
    let line = meaning.strip_prefix('!').map_or_else(|| format!("git {others}{meaning}"), str::to_owned);
    Some(Inner::Code(format!("{line} \"$@\""), parameters.to_vec()))
}

/// What the git `setting` makes `name` stand for.
fn alias<'a>(setting: &'a str, name: &str) -> Option<&'a str> {
    let (key, meaning) = setting.split_once('=')?;
    let (section, alias) = key.split_once('.')?;
    (section.eq_ignore_ascii_case("alias") && alias.eq_ignore_ascii_case(name)).then_some(meaning)
}

/// `prettier@3` and `ruff==0.5` without their versions. The `@` of a scope stays.
fn without_version(package: &str) -> &str {
    package.char_indices().skip(1).find(|(_, c)| matches!(c, '@' | '=')).map_or(package, |(at, _)| &package[..at])
}
