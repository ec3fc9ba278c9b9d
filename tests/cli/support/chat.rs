//! Plays the host: sends the hook the payloads of one conversation.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use super::User;

pub struct Chat<'a> {
    user: &'a User,
    pub session: String,
    pub cwd: PathBuf,
    pub agent: Option<&'static str>,
    pub env: Vec<(&'static str, String)>,
    turn: Cell<usize>,
}

/// What the hook printed: null if nothing.
#[derive(Debug)]
pub struct Answer(pub Value);

pub fn unique() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl User {
    pub fn chat(&self) -> Chat<'_> {
        Chat {
            user: self,
            session: format!("session-{}", unique()),
            cwd: self.project.clone(),
            agent: None,
            env: Vec::new(),
            turn: Cell::new(0),
        }
    }
}

impl Chat<'_> {
    pub fn payload(&self, event: &str, mut fields: Value) -> Value {
        let common = json!({"hook_event_name": event, "session_id": self.session, "cwd": self.cwd, "prompt_id": self.turn.get().to_string(), "agent_id": self.agent});
        common.as_object().unwrap().iter().for_each(|(key, value)| fields[key] = value.clone());
        fields
    }

    #[track_caller]
    pub fn send(&self, event: &str, fields: Value) -> Answer {
        self.send_bytes(self.payload(event, fields).to_string().into_bytes())
    }

    /// The hook runs in a folder that has nothing to do with the project, and must always exit 0.
    #[track_caller]
    pub fn send_bytes(&self, payload: Vec<u8>) -> Answer {
        let mut command = self.user.binary();
        command.arg("hook").current_dir(&self.user.root).envs(self.env.clone());
        let done = assert_cmd::Command::from_std(command).write_stdin(payload).assert().success().stderr("");
        let printed = &done.get_output().stdout;
        let answer = Answer(if printed.is_empty() { Value::Null } else { serde_json::from_slice(printed).unwrap() });
        assert_ne!(answer.decision(), "allow");
        answer
    }

    pub fn start(&self) -> Answer {
        self.send("SessionStart", json!({"source": "startup"}))
    }

    /// Starts a turn.
    pub fn say(&self, prompt: &str) -> Answer {
        self.turn.set(unique());
        self.interject(prompt)
    }

    /// A prompt in mid-turn.
    pub fn interject(&self, prompt: &str) -> Answer {
        self.send("UserPromptSubmit", json!({"prompt": prompt}))
    }

    pub fn slash(&self, name: &str, arguments: &str) -> Answer {
        self.send("UserPromptExpansion", json!({"command_name": format!("habitual:{name}"), "command_args": arguments}))
    }

    pub fn before(&self, tool: &str, input: Value) -> Answer {
        self.send("PreToolUse", json!({"tool_name": tool, "tool_input": input, "tool_use_id": "call"}))
    }

    pub fn after(&self, tool: &str, input: Value) -> Answer {
        self.send(
            "PostToolUse",
            json!({"tool_name": tool, "tool_input": input, "tool_use_id": "call", "tool_response": {}}),
        )
    }

    pub fn before_bash(&self, command: &str) -> Answer {
        self.before("Bash", json!({"command": command}))
    }

    pub fn ran(&self, command: &str) -> Answer {
        self.after("Bash", json!({"command": command}))
    }

    pub fn failed(&self, command: &str, error: &str) -> Answer {
        self.send(
            "PostToolUseFailure",
            json!({"tool_name": "Bash", "tool_input": {"command": command}, "error": format!("Exit code 1\n{error}")}),
        )
    }

    pub fn before_write(&self, path: &str, content: &str) -> Answer {
        self.before("Write", json!({"file_path": self.cwd.join(path), "content": content}))
    }

    pub fn before_edit(&self, path: &str, old: &str, new: &str) -> Answer {
        self.before("Edit", json!({"file_path": self.cwd.join(path), "old_string": old, "new_string": new}))
    }

    /// Really changes a file, and tells the hook.
    pub fn edited(&self, path: &str) {
        let content = unique().to_string();
        self.user.write(path, &content);
        self.after("Write", json!({"file_path": self.cwd.join(path), "content": content}));
    }

    pub fn reject(&self, command: &str, reason: &str) -> Answer {
        let result = format!(
            "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n{reason}"
        );
        let call = json!({"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": unique().to_string(), "tool_response": result});
        self.send("PostToolBatch", json!({"tool_calls": [call]}))
    }

    pub fn stop(&self, reply: &str) -> Answer {
        self.send("Stop", json!({"last_assistant_message": reply, "stop_hook_active": false}))
    }

    /// Puts one question of ours, as the model does.
    pub fn propose(&self, proposal: Value) -> Answer {
        let options = json!([{"label": "a", "description": proposal.to_string()}, {"label": "b", "description": "-"}]);
        self.before(
            "AskUserQuestion",
            json!({"questions": [{"question": "1", "header": "habitual", "multiSelect": false, "options": options}]}),
        )
    }

    /// Answers the question in `asked` with a label or with free text.
    #[track_caller]
    pub fn answer(&self, asked: &Answer, label: &str) -> Answer {
        let response = json!({"answers": {asked.question(): label}});
        self.send("PostToolUse", json!({"tool_name": "AskUserQuestion", "tool_input": asked.specific("updatedInput"), "tool_use_id": "call", "tool_response": response}))
    }

    #[track_caller]
    pub fn decide(&self, proposal: Value, label: &str) -> Answer {
        let asked = self.propose(proposal);
        assert!(asked.labels().contains(&label), "{asked:#?}");
        self.answer(&asked, label)
    }
}

impl Answer {
    fn specific(&self, key: &str) -> &Value {
        &self.0["hookSpecificOutput"][key]
    }

    pub fn is_silent(&self) -> bool {
        self.0.is_null()
    }

    pub fn decision(&self) -> &str {
        self.specific("permissionDecision").as_str().unwrap_or_default()
    }

    pub fn reason(&self) -> &str {
        self.specific("permissionDecisionReason").as_str().unwrap_or_default()
    }

    pub fn context(&self) -> &str {
        self.specific("additionalContext").as_str().unwrap_or_default()
    }

    pub fn notice(&self) -> &str {
        self.0["systemMessage"].as_str().unwrap_or_default()
    }

    /// What a slash command printed, with no model call.
    #[track_caller]
    pub fn reply(&self) -> &str {
        assert_eq!(self.0["decision"], "block", "{self:?}");
        self.0["reason"].as_str().unwrap()
    }

    #[track_caller]
    pub fn question(&self) -> &str {
        self.specific("updatedInput")["questions"][0]["question"]
            .as_str()
            .unwrap_or_else(|| panic!("no question in {self:?}"))
    }

    pub fn labels(&self) -> Vec<&str> {
        let options = self.specific("updatedInput")["questions"][0]["options"].as_array();
        options.into_iter().flatten().map(|option| option["label"].as_str().unwrap()).collect()
    }
}
