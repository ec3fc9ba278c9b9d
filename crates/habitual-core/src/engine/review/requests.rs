//! Requests that come up in several conversations, and so could be a skill.

use std::collections::{BTreeMap, BTreeSet};

use super::Row;
use crate::engine::capture::is_command;
use crate::event::text::{counted, excerpt, head, joined};
use crate::event::{Event, Message, Outcome, redact::redact};
use crate::signals::{Stance, StanceIndex, cues, own_words};

const MAX_ROWS: usize = 20;
/// The share of all their terms that two requests must have in common.
const ALIKE: f32 = 0.45;
/// Steering, which recurs in every conversation and describes no task.
const STEERING: &str = "continue proceed next step try retry ahead carry thanks thank good great fix work works done still look looks check start resume same 继续";

/// A prompt, and the commands that the agent ran for it.
pub struct Request {
    session: String,
    text: String,
    commands: Vec<String>,
}

/// Gathers the requests of one conversation from its events.
#[derive(Default)]
pub struct Requests {
    pub all: Vec<Request>,
    is_open: bool,
}

impl Requests {
    pub fn feed(&mut self, event: Event) {
        match event {
            Event::Message(message) if message.rejected.is_none() => {
                let request = Request::of(&message);
                self.is_open = request.is_some();
                self.all.extend(request);
            }
            Event::Ran(ran)
                if self.is_open && ran.outcome == Some(Outcome::Succeeded) && ran.call.shell().is_some() =>
            {
                self.all
                    .last_mut()
                    .filter(|request| request.commands.len() < 12)
                    .into_iter()
                    .for_each(|request| request.commands.push(excerpt(&ran.call.summary(), 70)));
            }
            _ => {}
        }
    }
}

impl Request {
    pub fn of(message: &Message) -> Option<Self> {
        let words = own_words(&message.text);
        let cues = cues(&words);
        let is_request = message.attended && !is_command(&message.text) && !(cues.correction || cues.failure);
        is_request.then(|| Self {
            session: message.session.clone(),
            text: excerpt(&redact(head(&words, 1000)), 300),
            commands: Vec::new(),
        })
    }

    pub fn session(&self) -> &str {
        &self.session
    }
}

/// The most widespread first.
pub fn request_rows(requests: &[Request]) -> Vec<Row> {
    let steering: BTreeSet<_> = Stance::of(STEERING).terms().collect();
    let (mut groups, mut index) = (Vec::<(Stance, Vec<&Request>)>::new(), StanceIndex::default());
    for request in requests {
        let stance = Stance::of(&request.text);
        if stance.terms().filter(|term| !steering.contains(term)).count() < 2 {
            continue;
        }
        let likeness = index.near(&stance).into_iter().map(|group| (group, groups[group].0.likeness(&stance)));
        match likeness.filter(|(_, likeness)| *likeness >= ALIKE).max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((group, _)) => groups[group].1.push(request),
            None => {
                index.insert(&stance, groups.len());
                groups.push((stance, vec![request]));
            }
        }
    }
    let conversations =
        |members: &[&Request]| members.iter().map(|request| &request.session).collect::<BTreeSet<_>>().len();
    let mut repeated: Vec<_> = groups
        .into_iter()
        .map(|(_, members)| (conversations(&members), members))
        .filter(|(count, _)| *count > 1)
        .collect();
    repeated.sort_by_key(|(count, members)| std::cmp::Reverse((*count, members.len())));
    repeated
        .into_iter()
        .take(MAX_ROWS)
        .map(|(count, members)| Row::new("Repeated requests:", describe(count, &members)))
        .collect()
}

fn describe(conversations: usize, members: &[&Request]) -> String {
    let mut wordings: Vec<_> =
        members.iter().map(|request| &request.text).collect::<BTreeSet<_>>().into_iter().collect();
    wordings.sort_by_key(|text| std::cmp::Reverse(text.len()));
    let quotes = wordings.iter().zip([300, 100]).map(|(text, limit)| format!("\"{}\"", excerpt(text, limit)));

    // For each command, in how many of the requests it ran, and how early.
    let mut runs = BTreeMap::<&str, (usize, usize)>::new();
    for request in members {
        for (position, command) in request
            .commands
            .iter()
            .enumerate()
            .filter(|(position, command)| !request.commands[..*position].contains(command))
        {
            runs.entry(command).or_insert((0, position)).0 += 1;
        }
    }
    let mut usual: Vec<_> = runs.into_iter().filter(|(_, (count, _))| *count > 1).collect();
    usual.sort_by_key(|(_, (_, position))| *position);
    let ran = joined(usual.iter().take(6).map(|(command, _)| format!("`{command}`")), ", ");
    format!(
        "{}: {}{}",
        counted(conversations, "conversation"),
        joined(quotes, " / "),
        if ran.is_empty() { ran } else { format!(" [the agent ran {ran}]") }
    )
}
