//! Writes past conversations as the host does.

use std::io::Write;
use std::path::{Path, PathBuf};

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};

use super::User;
use super::chat::unique;

pub struct Transcript {
    pub path: PathBuf,
    pub session: String,
    folder: PathBuf,
    history: PathBuf,
    at: DateTime<Utc>,
}

impl User {
    /// A conversation in the project, this many days ago.
    pub fn past(&self, days: i64) -> Transcript {
        self.past_in(&self.project, &format!("past-{}", unique()), days)
    }

    pub fn past_in(&self, folder: &Path, session: &str, days: i64) -> Transcript {
        let slug: String =
            folder.to_str().unwrap().chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
        let path = self.config.join("projects").join(slug).join(format!("{session}.jsonl"));
        let at = Utc::now() - TimeDelta::days(days) - TimeDelta::minutes(5);
        Transcript {
            path,
            session: session.into(),
            folder: folder.into(),
            history: self.config.join("history.jsonl"),
            at,
        }
    }
}

impl Transcript {
    pub fn record(&mut self, mut record: Value) -> &mut Self {
        self.at += TimeDelta::milliseconds(10);
        let common = json!({"uuid": unique().to_string(), "timestamp": self.at, "cwd": self.folder, "sessionId": self.session, "gitBranch": "main"});
        common.as_object().unwrap().iter().for_each(|(key, value)| record[key] = value.clone());
        append(&self.path, &record);
        self
    }

    pub fn typed(&mut self, text: &str) -> &mut Self {
        self.record(json!({"type": "user", "message": {"role": "user", "content": text}, "origin": {"kind": "human"}, "promptSource": "typed"}))
    }

    pub fn in_history(&mut self, text: &str) -> &mut Self {
        self.at += TimeDelta::milliseconds(10);
        append(
            &self.history,
            &json!({"display": text, "timestamp": self.at.timestamp_millis(), "project": self.folder, "sessionId": self.session}),
        );
        self
    }

    pub fn reply(&mut self, text: &str) -> &mut Self {
        self.record(
            json!({"type": "assistant", "message": {"role": "assistant", "content": [{"type": "text", "text": text}]}}),
        )
    }

    pub fn call(&mut self, tool: &str, input: Value, error: Option<&str>) -> &mut Self {
        let id = format!("toolu_{}", unique());
        self.record(json!({"type": "assistant", "message": {"role": "assistant", "content": [{"type": "tool_use", "id": id, "name": tool, "input": input}]}}));
        let result = json!({"type": "tool_result", "tool_use_id": id, "content": error.unwrap_or("ok"), "is_error": error.is_some()});
        self.record(json!({"type": "user", "message": {"role": "user", "content": [result]}}))
    }

    pub fn ran(&mut self, command: &str) -> &mut Self {
        self.call("Bash", json!({"command": command}), None)
    }

    pub fn failed(&mut self, command: &str, error: &str) -> &mut Self {
        self.call("Bash", json!({"command": command}), Some(&format!("Exit code 1\n{error}")))
    }

    pub fn edited(&mut self, path: &str) -> &mut Self {
        self.call("Edit", json!({"file_path": self.folder.join(path), "old_string": "a", "new_string": "b"}), None)
    }
}

fn append(path: &Path, line: &Value) {
    fs_err::create_dir_all(path.parent().unwrap()).unwrap();
    fs_err::OpenOptions::new()
        .append(true)
        .create(true)
        .open(path)
        .unwrap()
        .write_all(format!("{line}\n").as_bytes())
        .unwrap();
}
