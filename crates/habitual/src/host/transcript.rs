//! Reads a transcript into the same events that hooks see. Most lines are passed over without being parsed.

mod record;

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use anyhow::Result;
use camino::Utf8Path;
use habitual_core::engine::capture::Failure;
use habitual_core::event::{Call, Event, Message, Ran};
use memchr::memmem::Finder;
use record::Record;

use super::{json, lines};

const BUFFER: usize = 128 << 10;
/// How far before a rejection its call is looked for.
const LOOK_BACK: u64 = 512 << 10;

/// A quote inside a string is escaped, so these match only keys and whole values, however the JSON is spaced.
struct Needles {
    result: Finder<'static>,
    reason: Finder<'static>,
    error: Finder<'static>,
    user: Finder<'static>,
    queued: Finder<'static>,
    assistant: Finder<'static>,
}

static NEEDLES: LazyLock<Needles> = LazyLock::new(|| Needles {
    result: Finder::new("\"tool_result\""),
    reason: Finder::new("he user said:"),
    error: Finder::new("Exit code "),
    user: Finder::new("\"user\""),
    queued: Finder::new("\"queued_command\""),
    assistant: Finder::new("\"assistant\""),
});

pub enum Remark {
    Typed(Message),
    Failed(Failure),
}

/// Calls `visit` with what the user typed and what failed commands printed, from byte `from` on. Returns where it stopped.
pub fn remarks(path: &Utf8Path, from: u64, mut visit: impl FnMut(Remark)) -> Result<u64> {
    lines::read(path, from, BUFFER, |line, start| {
        let has = |needle: &Finder| needle.find(line).is_some();
        let is_of_interest = match NEEDLES.result.find(line) {
            // A failure says so at the start of its result.
            Some(at) => NEEDLES.error.find(&line[at..line.len().min(at + 200)]).is_some() || has(&NEEDLES.reason),
            None => has(&NEEDLES.user) || has(&NEEDLES.queued),
        };
        if is_of_interest && let Ok(record) = serde_json::from_str::<Record>(&json::text(line)) {
            let rejected = |id: &str| earlier_call(path, start, id).map(|call| call.summary());
            record
                .message(path, rejected)
                .map(Remark::Typed)
                .into_iter()
                .chain(record.failure(path).map(Remark::Failed))
                .for_each(&mut visit);
        }
        ControlFlow::Continue(())
    })
}

/// Calls `visit` with every message, finished tool call and reply.
pub fn events(path: &Utf8Path, mut visit: impl FnMut(Event)) -> Result<()> {
    let mut running = HashMap::<String, Call>::new();
    let read_line = |line: &[u8], _| {
        let needles = [&NEEDLES.user, &NEEDLES.assistant, &NEEDLES.queued];
        // The record's kind is nearly always at its start, and a tool's output can be long.
        let is_in = |bytes: &[u8]| needles.iter().any(|needle| needle.find(bytes).is_some());
        if !(is_in(&line[..line.len().min(400)]) || is_in(line)) {
            return ControlFlow::Continue(());
        }
        let text = json::text(line);
        let Ok(record) = serde_json::from_str::<Record>(&text) else { return ControlFlow::Continue(()) };
        let (at, branch) = (record.at(), || record.branch.clone().filter(|branch| !branch.is_empty()));
        record.reply().into_iter().for_each(|text| visit(Event::Reply { text, at, branch: branch() }));
        running.extend(record.calls().map(|call| (call.id.clone(), call)));
        let message = record.message(path, |id| running.get(id).map(Call::summary));
        for result in record.results() {
            let Some(call) = result.tool_use_id.as_ref().and_then(|id| running.remove(id)) else { continue };
            let (outcome, error) = record.outcome(&call, result);
            visit(Event::Ran(Box::new(Ran {
                replaced: record.replaced(&call),
                call,
                outcome,
                at,
                branch: branch(),
                error,
            })));
        }
        message.into_iter().for_each(|message| visit(Event::Message(message)));
        ControlFlow::Continue(())
    };
    lines::read(path, 0, BUFFER, read_line).map(drop)
}

fn earlier_call(path: &Utf8Path, before: u64, id: &str) -> Option<Call> {
    let (needle, mut found) = (Finder::new(id), None);
    let visit = |line: &[u8], start| {
        if start < before && needle.find(line).is_some() {
            found = serde_json::from_str::<Record>(&json::text(line))
                .ok()
                .and_then(|record| record.calls().find(|call| call.id == id));
        }
        if found.is_some() || start >= before { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    lines::read(path, before.saturating_sub(LOOK_BACK), BUFFER, visit).ok()?;
    found
}
