//! A plugin folder with sources and no binary, and stand-ins that record how they are called.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::scratch::{Scratch, wait_until};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// What the stand-in binary's `hook` prints before its standard input.
pub const ANSWERED: &str = "answered: ";

pub struct Plugin {
    pub scratch: Scratch,
    pub root: PathBuf,
}

impl Plugin {
    pub fn from_git() -> Self {
        let scratch = Scratch::create();
        Self { root: scratch.checkout(), scratch }
    }

    pub fn binary(&self) -> PathBuf {
        self.root.join("libexec/habitual")
    }

    pub fn put_binary(&self, path: &Path, version: &str) {
        let script = format!(
            r#"case $1 in
                 --version) echo "habitual {version}" ;;
                 hook) printf '{ANSWERED}' && cat ;;
                 *) echo "$* in ${{PWD##*/}}" >>"$HOME/habitual.calls" ;;
               esac"#
        );
        self.scratch.write_program(path, &script);
    }

    /// Puts a cargo in `~/.cargo/bin` that runs `first`, and then builds a stand-in binary.
    pub fn put_cargo(&self, first: &str) {
        self.put_binary(&self.scratch.home.join("compiled"), VERSION);
        let script = format!(
            r#"echo "$* in ${{PWD##*/}}" >>"$HOME/cargo.calls"
               out=${{CARGO_TARGET_DIR:-$PWD/target}}/release
               mkdir -p "$out"
               {first}
               cp "$HOME/compiled" "$out/habitual"
               echo '{{"executable":null}}'
               echo "{{\"executable\":\"$out/habitual\",\"fresh\":false}}""#
        );
        self.scratch.write_program(&self.scratch.home.join(".cargo/bin/cargo"), &script);
    }

    pub fn calls(&self, program: &str) -> Vec<String> {
        let log = fs_err::read_to_string(self.scratch.home.join(format!("{program}.calls"))).unwrap_or_default();
        log.lines().map(String::from).collect()
    }

    pub fn script(&self, name: &str) -> Command {
        let mut command = self.scratch.command(self.scratch.bin.join("sh"));
        command.arg(self.root.join("scripts").join(name));
        command
    }

    /// Fires an event as hooks.json does, and returns what the hook printed.
    #[track_caller]
    pub fn fire(&self, event: &str) -> String {
        let start = (event == "SessionStart").then_some("start");
        hook(self.script("launch").arg("hook").args(start), &json!({"hook_event_name": event}))
    }

    #[track_caller]
    pub fn notice(&self, event: &str) -> String {
        notice_in(&self.fire(event))
    }

    #[track_caller]
    pub fn wait_until(&self, what: &str, done: impl FnMut() -> bool) {
        wait_until(what, Duration::from_secs(60), done);
    }

    #[track_caller]
    pub fn wait_for_build(&self) {
        self.wait_until("the build ends", || self.binary().exists() && !self.root.join("libexec/build").exists());
    }
}

/// Runs a hook, which must succeed with nothing on stderr, and returns what it printed.
#[track_caller]
pub fn hook(command: &mut Command, payload: &Value) -> String {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(payload.to_string().as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn notice_in(printed: &str) -> String {
    let answer: Value = serde_json::from_str(printed).unwrap_or_else(|_| panic!("not a notice: {printed:?}"));
    answer["systemMessage"].as_str().unwrap().into()
}
