//! The hook calls of one turn, in the order that the host makes them, and what each must be answered with.

use fastrand::Rng;
use serde_json::{Value, json};

use super::home::Home;
use super::prose;
use super::transcripts::joined;

/// What the answer must be where the rules are kept. Without them, no call may be stopped.
#[derive(Clone, Copy)]
pub enum Expect {
    Silence,
    /// A notice or a recalled rule is fine.
    NotStopped,
    Denial,
    Brief,
}

pub struct Call {
    pub name: &'static str,
    pub payload: Value,
    pub expect: Expect,
}

/// A turn of the conversation `session`, different each time. Its SessionStart belongs to another, new one.
pub fn turn(home: &Home, rng: &mut Rng, session: &str) -> Vec<Call> {
    use Expect::{Brief, Denial, NotStopped, Silence};

    let event = |session: &str, event: &str, own: Value| {
        let transcript = home.transcripts().join(format!("{session}.jsonl"));
        let common = json!({"session_id": session, "transcript_path": transcript, "cwd": home.project, "hook_event_name": event});
        joined([common, own])
    };
    let (first_prompt, prompt_id) = (prose::uuid(rng), prose::uuid(rng));
    let in_turn =
        json!({"prompt_id": prompt_id, "permission_mode": "default", "effort": {"level": "medium"}, "model": "claude"});
    let call = |name: &'static str, expect, own: Value| {
        let event_name = name.split(':').next().unwrap_or(name);
        Call { name, expect, payload: event(session, event_name, joined([in_turn.clone(), own])) }
    };

    let mut ids = rng.fork();
    let mut tool = |name: &str, input: Value| json!({"tool_name": name, "tool_input": input, "tool_use_id": prose::tool_use_id(&mut ids)});
    let file = home.project.join("src/cart.ts");
    let (old, new, original) = ("export const total = 0;", prose::code(rng, 8), prose::code(rng, 100));
    let edit = tool("Edit", json!({"file_path": file, "old_string": old, "new_string": new, "replace_all": false}));
    let read = tool("Read", json!({"file_path": file}));
    let mut bash = |command: String| tool("Bash", json!({"command": command, "description": "Run a command"}));
    let done = |call: &Value, response: Value| joined([call.clone(), json!({"tool_response": response})]);
    let printed = |stdout: &str| json!({"stdout": stdout, "stderr": "", "interrupted": false, "isImage": false});
    let edited =
        json!({"filePath": file, "oldString": old, "newString": new, "originalFile": original, "userModified": false});
    let failure = json!({"error": "Exit code 2\nNo such file or directory", "is_interrupt": false});
    let name = prose::name(rng);

    vec![
        call(
            "UserPromptSubmit: a correction",
            NotStopped,
            json!({"prompt": prose::correction(rng), "prompt_id": first_prompt}),
        ),
        call("UserPromptSubmit: plain", NotStopped, json!({"prompt": prose::task(rng)})),
        call("PreToolUse: Bash, no rule concerned", Silence, bash(prose::harmless_command(rng))),
        call("PreToolUse: Bash, denied", Denial, bash(format!("cd web && npm install {name}"))),
        call("PreToolUse: Read", NotStopped, read.clone()),
        call("PostToolBatch", NotStopped, json!({"tool_calls": [done(&read, json!(original))]})),
        call("PreToolUse: Edit", NotStopped, edit.clone()),
        call("PostToolUse: Edit", NotStopped, done(&edit, edited)),
        call("PostToolUseFailure", NotStopped, joined([bash(format!("ls src/{name}")), failure])),
        call("PostToolUse: Bash", NotStopped, done(&bash(format!("pnpm test {name}")), printed(&prose::code(rng, 30)))),
        call(
            "PostToolUse: git commit",
            NotStopped,
            done(&bash(format!("git commit -m 'Fix {name}'")), printed("1 file changed")),
        ),
        call(
            "SubagentStart",
            Brief,
            json!({"agent_id": format!("a{:016x}", rng.u64(..)), "agent_type": "general-purpose"}),
        ),
        call("Stop", NotStopped, json!({"stop_hook_active": false, "last_assistant_message": prose::task(rng)})),
        Call {
            name: "SessionStart",
            expect: Brief,
            payload: event(&prose::uuid(rng), "SessionStart", json!({"source": "startup"})),
        },
    ]
}

impl Expect {
    pub fn is_met_by(self, printed: &str, with_rules: bool) -> bool {
        let Ok(answer) = serde_json::from_str::<Value>(if printed.is_empty() { "null" } else { printed }) else {
            return false;
        };
        let specific = |field: &str| answer["hookSpecificOutput"][field].as_str().unwrap_or_default();
        match self {
            Self::Silence => printed.is_empty(),
            Self::Denial if with_rules => {
                specific("permissionDecision") == "deny" && specific("permissionDecisionReason").contains("pnpm")
            }
            Self::Brief if with_rules => !specific("additionalContext").is_empty(),
            _ => specific("permissionDecision").is_empty() && answer["decision"].is_null(),
        }
    }
}
