//! Reads a transcript into the same events that hooks see. Most lines are passed over without being parsed.

mod record;

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use anyhow::Result;
use camino::Utf8Path;
use habitual_core::engine::capture::Failure;
use habitual_core::event::{Act, Call, Event, Message, Outcome, Ran};
use memchr::memmem::Finder;
use record::Record;

use super::{json, lines, tools};

const BUFFER: usize = 128 << 10;
/// How far before a rejection its call is looked for.
const LOOK_BACK: u64 = 512 << 10;

/// A quote inside a string is escaped, so these match only keys and whole values, however the JSON is spaced.
struct Needles {
    result: Finder<'static>,
    reason: Finder<'static>,
    error: Finder<'static>,
    /// These alone take the JSON to be compact; a spaced line is parsed in full.
    id: Finder<'static>,
    failed: Finder<'static>,
    /// What a shell call's result holds if its status is not known.
    unsettled: [Finder<'static>; 3],
    user: Finder<'static>,
    queued: Finder<'static>,
    assistant: Finder<'static>,
}

static NEEDLES: LazyLock<Needles> = LazyLock::new(|| Needles {
    result: Finder::new("\"tool_result\""),
    reason: Finder::new("he user said:"),
    error: Finder::new("Exit code "),
    id: Finder::new("\"tool_use_id\":\""),
    failed: Finder::new("\"is_error\":true"),
    unsettled: ["\"interrupted\":true", "\"backgroundTaskId\"", "\"returnCodeInterpretation\""].map(Finder::new),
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
    let mut running = HashMap::<String, Ran>::new();
    let read_line = |line: &[u8], _| {
        if let Some(ran) = take_plain_success(line, &mut running) {
            let outcome = if tools::hides_status(&ran.call, "null") { Outcome::Unknown } else { Outcome::Succeeded };
            visit(Event::Ran(Box::new(Ran { outcome: Some(outcome), ..ran })));
            return ControlFlow::Continue(());
        }
        if ![&NEEDLES.assistant, &NEEDLES.user, &NEEDLES.queued].iter().any(|needle| needle.find(line).is_some()) {
            return ControlFlow::Continue(());
        }
        let text = json::text(line);
        let Ok(record) = serde_json::from_str::<Record>(&text) else { return ControlFlow::Continue(()) };
        let (at, branch) = (record.at(), || record.branch.clone().filter(|branch| !branch.is_empty()));
        record.reply().into_iter().for_each(|text| visit(Event::Reply { text, at, branch: branch() }));
        let started = |call: Call| {
            (call.id.clone(), Ran { call, outcome: None, at, branch: branch(), replaced: None, error: String::new() })
        };
        running.extend(record.calls().map(started));
        let message = record.message(path, |id| running.get(id).map(|ran| ran.call.summary()));
        for result in record.results() {
            let Some(ran) = result.tool_use_id.as_ref().and_then(|id| running.remove(id)) else { continue };
            let (outcome, error) = record.outcome(&ran.call, result);
            visit(Event::Ran(Box::new(Ran { replaced: record.replaced(&ran.call), outcome, error, ..ran })));
        }
        message.into_iter().for_each(|message| visit(Event::Message(message)));
        ControlFlow::Continue(())
    };
    lines::read(path, 0, BUFFER, read_line).map(drop)
}

/// The call that the line ends, if it is one tool result with nothing to note. Such lines are most of a transcript's bytes.
fn take_plain_success(line: &[u8], running: &mut HashMap<String, Ran>) -> Option<Ran> {
    let (_, rest) = line.split_at(NEEDLES.id.find(&line[..line.len().min(600)])? + NEEDLES.id.needle().len());
    let id = std::str::from_utf8(&rest[..memchr::memchr(b'"', rest)?]).ok()?;
    let has = |needle: &Finder| needle.find(line).is_some();
    let is_plain = match running.get(id)?.call.act {
        // What it replaced is in its result.
        Act::Write { .. } => false,
        Act::Shell(_) => !NEEDLES.unsettled.iter().any(has),
        _ => true,
    };
    (is_plain && !has(&NEEDLES.failed) && NEEDLES.id.find(rest).is_none()).then(|| running.remove(id))?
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
