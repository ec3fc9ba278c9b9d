//! Drives the real Claude Code with no account and no network: a scratch home, and a mock API that follows a script.
//!
//! ```ignore
//! let host = Host::installed();
//! let turn = host.run("add lodash", [bash("npm i lodash"), text("I will use pnpm.")]);
//! assert!(turn.tool_results()[0].is_error);
//!
//! let mut talk = host.converse(|dialog| dialog.choose("Keep"));
//! talk.say("use pnpm, not npm", []);
//! talk.say("/reflect", [computed(|request| tool("AskUserQuestion", questions_from(request.text())))]);
//! ```

mod api;
mod dialog;
mod git_server;
mod install;
mod process;
pub mod scratch;
mod turn;

use std::ops::Deref;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

pub use api::{Reply, bash, computed, text, tool};
pub use dialog::{Answer, Dialog};
pub use process::Conversation;
use scratch::{Scratch, link, succeed};
pub use turn::{HookRun, Request, ToolResult, Turn};

/// Claude Code in a [`Scratch`] home, whose paths and helpers it derefs to.
pub struct Host {
    scratch: Scratch,
    api: api::MockApi,
}

impl Host {
    /// Claude Code without the plugin.
    pub fn bare() -> Self {
        let claude = std::env::var_os("CLAUDE_BIN").expect("CLAUDE_BIN names Claude Code: run scripts/test");
        let mut scratch = Scratch::create();
        link(&fs_err::canonicalize(claude).unwrap(), &scratch.bin.join("claude"));

        let api = api::MockApi::start(scratch.root.join("served"));
        scratch.set_env("ANTHROPIC_API_KEY", "dummy-key-for-the-mock-api");
        scratch.set_env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
        scratch.set_env("DISABLE_AUTOUPDATER", "1");
        // With the mock as its proxy too, whatever else the host might ask for is refused on this machine.
        for name in ["ANTHROPIC_BASE_URL", "HTTP_PROXY", "HTTPS_PROXY"] {
            scratch.set_env(name, api.url());
        }
        scratch.set_env("NO_PROXY", "127.0.0.1");
        Self { scratch, api }
    }

    /// Claude Code with the plugin, as `scripts/install` leaves it.
    pub fn installed() -> Self {
        let host = Self::bare();
        host.install_staged();
        host
    }

    /// Turns the host's sandbox on, and lets Bash run in it without asking.
    pub fn sandboxed(self) -> Self {
        // The weaker kind does without a new /proc, which containers do not allow. Files are guarded the same.
        self.set("sandbox", json!({"enabled": true, "failIfUnavailable": true, "enableWeakerNestedSandbox": true}));
        self
    }

    /// Lets these tools run without asking: `["Bash", "Edit"]`.
    pub fn allowing(self, tools: &[&str]) -> Self {
        self.set("permissions", json!({"allow": tools}));
        self
    }

    /// Sets one key of the user's settings.json.
    pub fn set(&self, key: &str, value: Value) {
        let path = self.config.join("settings.json");
        let mut settings = fs_err::read(&path).map_or(json!({}), |bytes| serde_json::from_slice(&bytes).unwrap());
        settings[key] = value;
        fs_err::write(path, settings.to_string()).unwrap();
    }

    /// Runs `claude ARGS` in the project, and returns what it printed. It must succeed.
    pub fn claude(&self, args: &[&str]) -> String {
        succeed(self.command("claude").args(args))
    }

    /// Runs `habitual ARGS` in the project as the user's terminal would, and returns what it printed. It must succeed.
    pub fn habitual(&self, args: &[&str]) -> String {
        succeed(self.command(self.terminal_link()).args(args))
    }

    pub fn terminal_link(&self) -> PathBuf {
        self.home.join(".local/bin/habitual")
    }

    /// `claude -p PROMPT`: a new conversation of one turn, with nobody there to ask.
    /// The model gives the script's replies in order, and then says "Done."
    pub fn run(&self, prompt: &str, script: impl IntoIterator<Item = Reply>) -> Turn {
        self.run_with(&[], prompt, script)
    }

    /// The same with more flags, such as `["--resume", turn.session_id()]`.
    pub fn run_with(&self, flags: &[&str], prompt: &str, script: impl IntoIterator<Item = Reply>) -> Turn {
        process::run(self.printing(flags), &self.api, prompt, script.into_iter().collect())
    }

    /// A new conversation of several turns, in which `user` answers each question and permission dialog.
    pub fn converse<'a>(&'a self, user: impl FnMut(&Dialog) -> Answer + 'a) -> Conversation<'a> {
        self.converse_with(&[], user)
    }

    pub fn converse_with<'a>(&'a self, flags: &[&str], user: impl FnMut(&Dialog) -> Answer + 'a) -> Conversation<'a> {
        Conversation::start(self.printing(flags), &self.api, Box::new(user))
    }

    pub fn transcript(&self, session_id: &str) -> PathBuf {
        let projects = fs_err::read_dir(self.config.join("projects")).unwrap();
        let mut paths = projects.map(|project| project.unwrap().path().join(format!("{session_id}.jsonl")));
        paths.find(|path| path.exists()).expect("the conversation has a transcript")
    }

    fn printing(&self, flags: &[&str]) -> Command {
        let mut command = self.command("claude");
        command.args(flags).args(["-p", "--verbose", "--output-format", "stream-json", "--include-hook-events"]);
        command
    }
}

impl Deref for Host {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}
