//! history.jsonl: every typed prompt of every project. It outlives the transcripts.

use std::ops::ControlFlow;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::event::{Message, Time, Via};
use serde::Deserialize;

use super::{json, lines, prompts};

#[derive(Deserialize)]
struct Line {
    display: String,
    timestamp: i64,
    project: Utf8PathBuf,
    #[serde(rename = "sessionId")]
    session: Option<String>,
}

pub fn path(config: &Utf8Path) -> Utf8PathBuf {
    config.join("history.jsonl")
}

/// Calls `visit` with each prompt from byte `from` on, the folder that it was typed in and where its line starts.
/// Returns where it stopped.
pub fn read(path: &Utf8Path, from: u64, mut visit: impl FnMut(&Utf8Path, u64, Message) -> Result<()>) -> Result<u64> {
    let mut visited = Ok(());
    let end = lines::read(path, from, 64 << 10, |line, start| {
        if let Ok(Line { display, timestamp, project, session }) = serde_json::from_str(&json::text(line))
            && let Some(at) = Time::from_timestamp_millis(timestamp)
            && !display.starts_with('!')
            && !prompts::is_host_made(&display)
        {
            let (session, mark) = (session.unwrap_or_default(), timestamp.to_string());
            visited = visit(
                &project,
                start,
                Message { session, at, via: Via::History, mark, text: display, attended: true, rejected: None },
            );
        }
        if visited.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    visited.and(end)
}
