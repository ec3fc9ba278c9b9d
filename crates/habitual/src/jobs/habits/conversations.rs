//! Brings the digest of each conversation up to date, from its transcript or else from the steps that hooks stored.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use anyhow::Result;
use habitual_core::engine::capture::is_command;
use habitual_core::event::text::short_hash;
use habitual_core::event::{Event, Time};
use habitual_core::habits::recovery::{Recovery, Struggle};
use habitual_core::habits::{Deed, Digest, Source, Step};
use habitual_core::signals::own_words;

use crate::host::transcript;
use crate::host::transcripts::{self, Transcript};
use crate::jobs::parallel::in_parallel;
use crate::jobs::scan::Owners;
use crate::site::Site;
use crate::store::files;
use crate::store::habits::{Digested, Digests, Habits};
use crate::store::log::Log;
use crate::store::settings::Settings;

/// By then a conversation's steps are in its digest, and in its transcript.
const STEPS_LIFE: Duration = Duration::from_secs(3 * 24 * 3600);
/// By then it weighs a quarter.
const DIGEST_DAYS: i64 = 400;

/// What one transcript holds.
#[derive(Default)]
struct Reading {
    /// Each with the mark of the message that began its turn.
    steps: Vec<(String, Step)>,
    recoveries: Vec<Recovery>,
}

/// All digests, and the recoveries in the conversations that were read.
pub fn digest(site: &Site, habits: &Habits, settings: &Settings) -> Result<(Digests, Vec<Recovery>)> {
    let mut digests = habits.digests()?;
    if ![Source::Prompts, Source::Tools, Source::Recoveries]
        .into_iter()
        .any(|source| settings.learns_from(site, source))
    {
        return Ok((digests, Vec::new()));
    }
    let (since, mut owners) = (habits.since.max(digests.steps_from), Owners::new(site));
    let mut all = transcripts::find(&site.config, |folder| owners.of(folder).main == site.project.main);
    all.retain(|found| !found.is_subagent);
    let key = |found: &Transcript| short_hash(found.path.file_stem().unwrap_or_default());
    let is_current = |key: &str, size, digests: &Digests| {
        // After a reset, a conversation that ended before it stays as it is, in case the reset is undone.
        digests.conversations.get(key).is_some_and(|known| {
            known.size == size && (known.since == since || known.since < since && known.digest.last < since)
        })
    };

    let changed: Vec<_> = all.iter().filter(|found| !is_current(&key(found), found.size, &digests)).collect();
    let summarise = |found: &&Transcript| {
        let Reading { steps, recoveries } = read(site, found, since);
        let opening = steps.first().map(|(turn, _)| turn.clone()).unwrap_or_default();
        (
            Digested {
                digest: Digest::of(&steps.into_iter().map(|(_, step)| step).collect::<Vec<_>>()),
                size: found.size,
                since,
                opening,
            },
            recoveries,
        )
    };
    let (mut recoveries, mut openings) = (Vec::new(), HashSet::new());
    for (found, (digested, mut more)) in changed.iter().zip(in_parallel(&changed, summarise)) {
        openings.extend(Some(digested.opening.clone()).filter(|opening| !opening.is_empty()));
        digests.conversations.insert(key(found), digested);
        recoveries.append(&mut more);
    }

    // A fork starts with a copy of its parent's turns, which count for the first of the family only.
    let mut families = BTreeMap::<String, Vec<&Transcript>>::new();
    for found in &all {
        let opening = digests
            .conversations
            .get(&key(found))
            .map(|known| &known.opening)
            .filter(|opening| openings.contains(*opening));
        opening.into_iter().for_each(|opening| families.entry(opening.clone()).or_default().push(found));
    }
    for mut family in families.into_values().filter(|family| family.len() > 1) {
        family.sort_by_key(|found| &found.path);
        let mut counted = HashSet::new();
        for found in family {
            let (turns, steps): (Vec<_>, Vec<_>) =
                read(site, found, since).steps.into_iter().filter(|(turn, _)| !counted.contains(turn)).unzip();
            counted.extend(turns);
            digests.conversations.entry(key(found)).and_modify(|known| known.digest = Digest::of(&steps));
        }
    }

    let transcribed: HashSet<_> = all.iter().map(key).collect();
    for path in files::below(&habits.path("steps")).filter(|path| path.extension() == Some("jsonl")) {
        let (key, log) = (path.file_stem().unwrap_or_default().to_owned(), Log::<Step>::new(site, path));
        if !transcribed.contains(&key) && !is_current(&key, log.length(), &digests) {
            let steps: Vec<_> = log.read()?.records.into_iter().filter(|step| step.at > since).collect();
            // A digest made from a transcript that is gone now knows more than the last few days' steps.
            if digests.conversations.get(&key).is_none_or(|known| {
                known.since != since || (known.opening.is_empty() && known.digest.steps <= steps.len())
            }) {
                digests.conversations.insert(
                    key,
                    Digested { digest: Digest::of(&steps), size: log.length(), since, opening: String::new() },
                );
            }
        }
    }
    digests
        .conversations
        .retain(|key, known| transcribed.contains(key) || (site.now - known.digest.last).num_days() < DIGEST_DAYS);
    recoveries.sort_by_key(|recovery| recovery.at);
    Ok((digests, recoveries))
}

fn read(site: &Site, found: &Transcript, since: Time) -> Reading {
    let (mut reading, mut struggle, mut turn, mut is_scripted) =
        (Reading::default(), Struggle::default(), String::new(), false);
    let roots = [&*site.project.root, &site.project.main, &found.folder];
    let visit = |event| {
        let (at, deed) = match event {
            Event::Message(message) => {
                (turn, is_scripted) = (message.mark, !message.attended);
                (
                    message.at,
                    Some(Deed::of_prompt(&if is_command(&message.text) {
                        String::new()
                    } else {
                        own_words(&message.text)
                    })),
                )
            }
            Event::Ran(ran) => {
                let Some(outcome) = ran.outcome.filter(|_| ran.at > since) else { return };
                reading.recoveries.extend(struggle.feed(&ran.call, outcome, &ran.error, ran.at));
                (ran.at, Deed::of_call(&ran.call, outcome).map(|deed| deed.within(&roots, &ran.call)))
            }
            Event::Reply { .. } => return,
        };
        reading.steps.extend(deed.filter(|_| at > since && !is_scripted).map(|deed| (turn.clone(), Step { at, deed })));
    };
    // The host may delete a transcript at any time.
    transcript::events(&found.path, visit).ok();
    reading
}

pub fn drop_old_steps(habits: &Habits) {
    files::remove_older_than(&habits.path("steps"), STEPS_LIFE);
}
