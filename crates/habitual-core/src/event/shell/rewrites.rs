//! Commands that change files of the working tree without naming them.

use super::arguments::Arguments;
use super::{Command, files, options};
use crate::event::paths::base_name;
use crate::event::text::among;

const ONLY_LOOKS: &str = "--check --dry-run --diff --list-different --version --help";

impl Command {
    /// Whether it is known to rewrite files of the working tree that [`Command::writes`] cannot name. What a wrapper
    /// or `bash -c` runs is a command of its own, and answers for itself.
    pub fn may_change_files(&self) -> bool {
        let arguments = Arguments::new(&self.program, &self.args);
        // Also after `--`, as in `cargo fmt -- --check`.
        let given = |options| self.args.iter().any(|arg| among(options, arg)) || arguments.has(options);
        let operands = arguments.operands.as_slice();
        let does = |verbs| operands.first().is_some_and(|verb| among(verbs, verb));
        if given(ONLY_LOOKS) {
            return false;
        }
        if let Some(targets) = files::formatted(&arguments) {
            let is_file =
                |word: &&str| !word.contains(['*', '$', '{']) && camino::Utf8Path::new(word).extension().is_some();
            return targets.is_empty() || !targets.iter().all(|word| is_file(word) && !word.ends_with('.'));
        }
        match options::family(&self.program) {
            "git" => match operands {
                ["stash", verb, ..] => among("pop apply", verb),
                ["apply", ..] => given("--apply") || !given("--stat --numstat --summary --cached"),
                ["reset", ..] => given("--hard --merge --keep"),
                _ => does("am merge rebase pull cherry-pick revert"),
            },
            "patch" => true,
            "cargo" => does("fmt fix add remove update") || does("clippy") && given("--fix"),
            "go" => does("fmt fix generate get") || operands.starts_with(&["mod", "tidy"]),
            "npm" | "pnpm" | "yarn" | "bun" => {
                let operands = match operands {
                    ["workspace", _, rest @ ..] | ["recursive", rest @ ..] => rest,
                    _ => operands,
                };
                let installs = !given("-g --global --frozen-lockfile --immutable --no-save -v");
                match operands {
                    [] => self.program == "yarn" && installs,
                    ["version", level @ ..] => !level.is_empty() || given("--major --minor --patch --new-version"),
                    [verb, ..] if among("install i add uninstall remove rm update up upgrade", verb) => installs,
                    ["exec" | "dlx" | "x", ..] => false,
                    ["run" | "run-script", script, ..] | [script, ..] => {
                        is_rewriting_task(script)
                            || given("--fix --write")
                            || self.program == "bun" && is_script(script) && !runs_tests(&[script])
                    }
                }
            }
            "make" | "just" | "task" => operands.iter().any(|task| is_rewriting_task(task)),
            "bash" | "sh" | "zsh" | "dash" | "ksh" | "ash" | "fish" => match operands {
                _ if arguments.before(0, "-n").next().is_some() => false,
                [code, ..] if arguments.before(0, "-c").next().is_some() => code.starts_with('$'),
                _ => !operands.is_empty() && !runs_tests(operands),
            },
            "deno" if does("fmt") => true,
            "deno" => does("run eval") && !runs_tests(&operands[1..]),
            "python" | "py" | "node" | "tsx" | "ts-node" | "ruby" | "perl" | "php" => self.interprets(&arguments),
            program => is_script(program) && !runs_tests(&[&[program], operands].concat()),
        }
    }

    fn interprets(&self, arguments: &Arguments) -> bool {
        // A module is a command of its own, a filter names its files, and the rest run tests or check syntax.
        let (harmless, inline) = match options::family(&self.program) {
            "python" | "py" => ("-m -V", "-c"),
            "perl" | "ruby" => ("-n -p -c -v", "-e -E"),
            "php" => ("-l -v", "-r"),
            _ => ("--test -c -v", "-e -p --eval --print"),
        };
        let is_test = |code: &str| code.contains("pytest.main") || code.contains("unittest.main");
        match (arguments.before(0, inline).next(), arguments.operands.as_slice()) {
            _ if arguments.before(0, harmless).next().is_some() => false,
            (Some(code), _) => !code.is_some_and(is_test),
            (None, [] | ["-", ..]) => !is_test(&self.input),
            (None, operands) => !runs_tests(operands),
        }
    }
}

/// `format`, `lint:fix`, `generate-types`, but not `format:check`.
fn is_rewriting_task(name: &str) -> bool {
    let has = |words| name.split([':', '-', '_']).any(|part| among(words, part));
    has("format fmt fix generate codegen") && !has("check verify test dry")
}

fn is_script(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| among("sh bash py js mjs cjs ts rb pl", extension))
}

/// Of a script and its operands: `run_tests.sh`, `a.test.js`, `manage.py test`, but not `update_tests.py`.
fn runs_tests(words: &[&str]) -> bool {
    const TESTS: &str = "test tests spec runtests pytest jest vitest mocha rspec phpunit";
    let Some((script, operands)) = words.split_first() else { return false };
    let has = |words| base_name(script).split(['.', '-', '_']).any(|part| among(words, part));
    has(TESTS) && !has("update gen generate fix make add") || operands.first() == Some(&"test")
}
