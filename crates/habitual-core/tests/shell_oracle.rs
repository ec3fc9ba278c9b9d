//! Random lines are run by real bash with stub programs, and what happened is compared with what was read.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{self, Stdio};

use fastrand::Rng;
use habitual_core::event::shell::{Command, Script, read};

const CASES: u64 = 300;

/// Logs its arguments in one write, and fails if `FAILING` holds the first.
const STUB: &str = r#"#!/bin/sh
entry=; for arg; do entry="$entry$arg$UNIT"; done
printf '%s' "$entry$RECORD" >> "$LOG"
case "$FAILING" in *" $1 "*) exit 1;; esac
"#;

struct Run {
    calls: BTreeSet<Vec<String>>,
    files: BTreeSet<String>,
    succeeded: bool,
}

fn run(line: &str, failing: &str) -> Run {
    let root = tempfile::tempdir().unwrap();
    let (work, log, stub) = (root.path().join("work"), root.path().join("log"), root.path().join("stub"));
    fs::create_dir(&work).unwrap();
    fs::write(&log, "").unwrap();
    // A link, since a script written while another thread forks may be busy.
    std::os::unix::fs::symlink(stub_script(), stub).unwrap();
    // Reading the output to its end waits for background jobs too.
    let output = process::Command::new("bash")
        .args(["-c", line])
        .current_dir(&work)
        .env_clear()
        .env("PATH", format!("{}:/usr/bin:/bin", root.path().display()))
        .envs([("LOG", log.to_str().unwrap()), ("FAILING", failing), ("UNIT", "\x1f"), ("RECORD", "\x1e")])
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let log = fs::read_to_string(log).unwrap();
    let calls = log.split_terminator('\x1e').map(|call| call.split_terminator('\x1f').map(str::to_owned).collect());
    Run { calls: calls.collect(), files: files_under(&work, ""), succeeded: output.status.success() }
}

fn stub_script() -> &'static Path {
    static SCRIPT: std::sync::LazyLock<std::path::PathBuf> = std::sync::LazyLock::new(|| {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("shell-stub");
        fs::write(&path, STUB).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    });
    &SCRIPT
}

fn files_under(folder: &Path, prefix: &str) -> BTreeSet<String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| {
        let name = format!("{prefix}{}", path.file_name().unwrap().to_str().unwrap());
        if path.is_dir() { files_under(&path, &format!("{name}/")) } else { BTreeSet::from([name]) }
    });
    files.collect()
}

fn stubs(script: &Script) -> impl Iterator<Item = &Command> {
    script.commands.iter().filter(|command| command.program == "stub")
}

struct Lines {
    random: Rng,
    count: usize,
}

impl Lines {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }

    fn quote(&mut self, text: &str) -> String {
        let escape = |special: &str| -> String {
            text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
        };
        match self.random.usize(..4) {
            0 => format!("\"{}\"", escape("\"$`\\")),
            1 => format!("$'{}'", escape("'\\").replace('\n', "\\n")),
            2 if !text.is_empty() && !text.contains('\n') => escape(" \"'$`\\;&|()<>#*?[]{}!~"),
            _ => format!("'{}'", text.replace('\'', r"'\''")),
        }
    }

    /// Fills in a template: `<A>` is a line, `<Q>` a quoted line, `<S>` a stub call and `<N>` a fresh number.
    fn line(&mut self, templates: &[&str], depth: usize) -> String {
        self.count += 1;
        let template = if depth == 0 { "<S>" } else { self.pick(templates) };
        let mut rest = template.replace("<N>", &self.count.to_string());
        let mut line = String::new();
        while let Some(at) = ["<A>", "<Q>", "<S>"].iter().filter_map(|slot| rest.find(slot)).min() {
            let filling = match &rest[at..at + 3] {
                "<S>" => self.call(),
                slot => {
                    let lower = self.random.usize(depth.saturating_sub(2)..depth);
                    let inner = self.line(templates, lower);
                    if slot == "<Q>" { self.quote(&inner) } else { inner }
                }
            };
            line += &(rest[..at].to_owned() + &filling);
            rest = rest.split_off(at + 3);
        }
        line + &rest
    }

    fn call(&mut self) -> String {
        self.count += 1;
        let arg =
            self.pick(&["-f", "a b", "it's", "\"", "$(stub no)", "`", ")", "#", "", "é", "a\nb", "\\", "{a,b}", ";"]);
        let name = self.pick(&["stub", "stub", "\"stub\"", "s\\tub", "st'u'b", "X=1 stub", "env stub", "command stub"]);
        let arg = self.quote(arg);
        format!("{name} {} {arg}", self.count)
    }
}

/// In each of these, everything runs when nothing fails. Inside `$(…)`, bash 5.2 loses the first `;` after a
/// heredoc, hence the two `:` lines.
const WRAPPINGS: &[&str] = &[
    "<A> && <A>",
    "<A>; <A>",
    "<A> # it's; stub no\n<A>",
    "{ <A>; } | { <A>; }",
    "( <A> )",
    "{ <A>; } & wait",
    "if <A>; then <A>; fi",
    "for v<N> in a 'b c'; do <S> \"$v<N>\"; <A>; done",
    "while <A>; do <A>; break; done",
    "case a in a) <A>;; esac",
    "f<N>() { <A>; }; f<N>",
    "g<N>() { <A>; }; <A>",
    ": $( <A> )",
    ": \"${unset:-$( <A> )}\"",
    "v=\"$( <A> )\"",
    "cat <( <A> )",
    "cat <<E<N> >/dev/null && true\nit's $( <A> )\nE<N>\n:\n:",
    "cat <<'E<N>' >/dev/null\n<A>\nE<N>\n:\n:",
    "bash <<'E<N>'\n<A>\nE<N>\n:\n:",
    "<S> \"$(cat <<'E<N>'\nit's (a) `b`\nE<N>\n)\"",
    "bash -c <Q>",
    "env A=1 nice -n 1 bash -c <Q>",
    "eval <Q>",
    "c<N>=<Q>; eval \"$c<N>\"",
    "printf '%s\\n' <Q> | bash",
    "( trap <Q> EXIT; : )",
    "echo <Q> >/dev/null",
    "echo a b | xargs stub <N>",
    "p=stub; $p <N> {a,b}c",
    "( mkdir -p d<N> && cd d<N> && <A> )",
    "<S> > f<N>",
    "{ <A>; } >> 'f <N>'",
    "echo x | tee f<N> >/dev/null",
    "touch f<N>.{a,b} && cp f<N>.a \"$PWD/g<N>\"",
];

const BRANCHES: &[&str] = &[
    "<A> && <A>",
    "<A> && <A>",
    "<A> || <A>",
    "<A>; <A>",
    "<A>\n<A>",
    "{ <A>; } | { <A>; }",
    "( <A> )",
    "{ <A>; }",
    "{ <A>; } 2>&1",
    "{ ! { <A>; }; }",
    "{ { <A>; } & wait; }",
    "if <A>; then <A>; fi",
    "if <A>; then <A>; else <A>; fi",
    "for v in a; do <A> || continue; <A>; done",
    "while <A>; do <A>; break; done",
    "f<N>() { <A> || return; <A>; }; f<N>",
    "set -e; <A>; <A>",
    "set +e; <A>",
    "set -o pipefail; <A>",
    "set +o pipefail; <A>",
    "<A> || exit",
    "<A> || exit 1",
    "<A> && exit 0",
    "<A> || true",
    "<A> || false",
    "v=$( <A> )",
    ": $( <A> )",
    "bash -c <Q>",
    "bash -ec <Q>",
    "eval <Q>",
];

fn cases(templates: &'static [&'static str]) -> impl Iterator<Item = (String, Script, Lines)> {
    (0..CASES).map(|seed| {
        let mut lines = Lines { random: Rng::with_seed(seed), count: 0 };
        let line = lines.line(templates, 4);
        let script = read(&line);
        assert!(!script.unreadable, "{line}");
        (line, script, lines)
    })
}

#[test]
fn calls_and_files_are_those_of_bash() {
    for (line, script, _) in cases(WRAPPINGS) {
        let real = run(&line, "");
        assert_eq!(stubs(&script).map(|stub| stub.args.clone()).collect::<BTreeSet<_>>(), real.calls, "\n{line}");
        let writes = script.commands.iter().flat_map(|command| &command.writes);
        assert_eq!(writes.map(|write| write.path.to_string()).collect::<BTreeSet<_>>(), real.files, "\n{line}");
    }
}

#[test]
fn claimed_successes_happened() {
    let mut claims = 0;
    for (line, script, mut lines) in cases(BRANCHES) {
        let failing: String =
            (0..=lines.count).filter(|_| lines.random.u8(..3) == 0).map(|n| format!(" {n} ")).collect();
        let real = run(&line, &failing);
        let ran = |stub: &&Command| real.calls.contains(&stub.args);
        assert_eq!(stubs(&script).filter(ran).count(), real.calls.len(), "\n{line}");
        let earlier = stubs(&script).filter(ran).flat_map(|stub| &stub.after).map(|index| &script.commands[*index]);
        let deciding = stubs(&script).filter(|stub| real.succeeded && stub.decides_status);
        for stub in earlier.filter(|command| command.program == "stub").chain(deciding) {
            claims += 1;
            let id = &stub.args[0];
            assert!(ran(&stub) && !failing.contains(&format!(" {id} ")), "stub {id}, failing {failing}\n{line}");
        }
    }
    assert!(claims > CASES / 2, "only {claims} claims were checked");
}
