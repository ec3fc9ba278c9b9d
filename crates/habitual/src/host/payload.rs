//! What the host sends a hook.

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use habitual_core::event::{Call, Outcome};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{json, prompts, tools};
use crate::jobs::suggestions::RECEIPT;

pub struct Payload {
    /// The host's name for the event, which an answer has to repeat.
    pub name: String,
    pub session: String,
    pub cwd: Option<Utf8PathBuf>,
    /// Shared by all that happens in one turn.
    pub turn: String,
    pub happening: Happening,
}

pub enum Happening {
    Start {
        context_is_new: bool,
        was_compacted: bool,
    },
    SubagentStart {
        loads_instructions: bool,
    },
    /// `None` for a prompt that the host made.
    Prompt(Option<String>),
    /// One of our slash commands.
    Command {
        name: String,
        arguments: String,
    },
    /// Anyone else's slash command.
    OtherCommand(String),
    BeforeCall {
        call: Call,
        scheduled: Option<String>,
    },
    AfterCall {
        call: Call,
        outcome: Outcome,
        result: String,
        scheduled: Option<String>,
    },
    SkillStarted {
        agent: String,
        skill: String,
    },
    /// Calls that the user turned down, each with their reason.
    Rejections(Vec<(Call, String)>),
    Finish {
        agent: String,
        reply: String,
        was_sent_back: bool,
    },
    PermissionPrompt(Call),
    BeforeCompaction,
    /// Nobody is waiting for the hook. At the end of a conversation it is the last chance for a while.
    Idle {
        is_end: bool,
    },
    Other,
}

#[derive(Deserialize)]
struct Wire<'a> {
    hook_event_name: Option<String>,
    session_id: Option<String>,
    cwd: Option<Utf8PathBuf>,
    prompt_id: Option<String>,
    source: Option<String>,
    prompt: Option<String>,
    command_name: Option<String>,
    command_args: Option<String>,
    agent_id: Option<String>,
    agent_type: Option<String>,
    tool_name: Option<String>,
    tool_use_id: Option<String>,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_response: Option<&'a RawValue>,
    tool_calls: Option<Vec<Wire<'a>>>,
    error: Option<String>,
    is_interrupt: Option<bool>,
    last_assistant_message: Option<String>,
    stop_hook_active: Option<bool>,
}

impl Payload {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = json::text(bytes);
        let mut wire: Wire = serde_json::from_str(&text).context("the hook's input is not a Claude Code payload")?;
        let name = wire.hook_event_name.take().unwrap_or_default();
        let happening = wire.happening(&name);
        Ok(Self {
            name,
            session: wire.session_id.unwrap_or_default(),
            cwd: wire.cwd,
            turn: wire.prompt_id.unwrap_or_default(),
            happening,
        })
    }
}

impl Wire<'_> {
    fn happening(&mut self, name: &str) -> Happening {
        let (source, agent_type) = (self.source.as_deref(), self.agent_type.as_deref());
        match name {
            "SessionStart" => Happening::Start {
                context_is_new: !matches!(source, Some("resume" | "fork")),
                was_compacted: source == Some("compact"),
            },
            "SubagentStart" => {
                Happening::SubagentStart { loads_instructions: !matches!(agent_type, Some("Explore" | "Plan")) }
            }
            "UserPromptSubmit" => {
                let is_typed =
                    |prompt: &String| matches!(source, None | Some("user" | "sdk")) && !prompts::is_host_made(prompt);
                Happening::Prompt(self.prompt.take().filter(is_typed))
            }
            "UserPromptExpansion" => match self.command_name.as_deref().and_then(|name| name.strip_prefix("habitual:"))
            {
                Some(name) => {
                    Happening::Command { name: name.into(), arguments: self.command_args.take().unwrap_or_default() }
                }
                None => self.command_name.take().map_or(Happening::Other, Happening::OtherCommand),
            },
            "PreToolUse" => {
                let call = self.call(self);
                Happening::BeforeCall { scheduled: tools::scheduled_prompt(&call), call }
            }
            "PostToolUse" => {
                let (call, result) = (self.call(self), self.tool_response.map_or("null", RawValue::get));
                if let Some((agent, skill)) = tools::background_skill(&call, result) {
                    return Happening::SkillStarted { agent, skill };
                }
                let outcome = if tools::hides_status(&call, result) { Outcome::Unknown } else { Outcome::Succeeded };
                // Only a dialog's result and our own receipts are of use, and others can be megabytes.
                let has_receipt =
                    call.shell().is_some() && memchr::memmem::find(result.as_bytes(), RECEIPT.as_bytes()).is_some();
                let result =
                    if call.tool == super::dialog::TOOL || has_receipt { result.into() } else { String::new() };
                Happening::AfterCall { scheduled: tools::scheduled_prompt(&call), call, outcome, result }
            }
            "PostToolUseFailure" => {
                let outcome = if self.is_interrupt == Some(true) { Outcome::Unknown } else { Outcome::Failed };
                Happening::AfterCall {
                    call: self.call(self),
                    outcome,
                    result: self.error.take().unwrap_or_default(),
                    scheduled: None,
                }
            }
            "PostToolBatch" => Happening::Rejections(
                self.tool_calls.iter().flatten().filter_map(|entry| self.rejection(entry)).collect(),
            ),
            // Compaction is a subagent without a type.
            "SubagentStop" if agent_type.is_none_or(str::is_empty) => Happening::Other,
            "Stop" | "SubagentStop" => Happening::Finish {
                agent: self.agent_id.take().filter(|_| name != "Stop").unwrap_or_default(),
                reply: self.last_assistant_message.take().unwrap_or_default(),
                was_sent_back: self.stop_hook_active == Some(true),
            },
            "SessionEnd" => Happening::Idle { is_end: true },
            "PermissionRequest" if self.tool_name.as_deref() != Some(super::dialog::TOOL) => {
                Happening::PermissionPrompt(self.call(self))
            }
            "PreCompact" => Happening::BeforeCompaction,
            _ => Happening::Other,
        }
    }

    fn call(&self, entry: &Wire) -> Call {
        let text = |field: &Option<String>| field.clone().unwrap_or_default();
        let cwd = self.cwd.clone().or_else(|| crate::env::current_folder().ok()).unwrap_or_default();
        tools::call(&text(&entry.tool_use_id), &text(&entry.tool_name), entry.tool_input, &cwd, &text(&self.agent_id))
    }

    fn rejection(&self, entry: &Wire) -> Option<(Call, String)> {
        let result = entry.tool_response.map(RawValue::get).filter(|result| result.contains("he user said:"))?;
        let result: String = serde_json::from_str(result).ok()?;
        Some((self.call(entry), prompts::rejection_reason(&result)?.into()))
    }
}
