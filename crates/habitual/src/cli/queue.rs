//! `queue`, `drop` and `review`.

use anyhow::{Result, bail};
use habitual_core::engine::change::Change;
use habitual_core::engine::ledger::{Fate, Source};
use habitual_core::engine::queue::{Candidate, Status};
use habitual_core::event::text::{counted, excerpt, joined};
use habitual_core::event::{Time, decay};

use super::console::{Console, Output, Presence};
use crate::cli::layout::ago;
use crate::jobs::review::{Review, Subject};
use crate::store::ledger::Ledger;

/// A slash command's answer stays on the screen, where nobody can scroll it away with a pager.
const MAX_TYPED_ROWS: usize = 40;

pub fn list(console: &Console, all: bool) -> Result<Output> {
    let (ledger, now) = (Ledger::of(console.site), console.site.now);
    let (queue, damaged) = ledger.queue_and_damage()?;
    let listed: Vec<_> = queue.open().filter(|candidate| all || candidate.status == Status::Queue).collect();
    let (waiting, open) = (queue.waiting().count(), queue.open().count());

    let most = if console.presence == Presence::Typed { MAX_TYPED_ROWS } else { usize::MAX };
    let mut lines = vec![if waiting == 0 {
        "The queue is empty.".into()
    } else {
        format!("{} waiting for /reflect:", counted(waiting, "candidate"))
    }];
    for (index, candidate) in listed.iter().enumerate().take(most) {
        lines.extend((index == waiting).then(|| "Shortlist (weaker; /reflect looks at these too):".into()));
        lines.push(row(candidate, now));
    }
    if listed.len() > most {
        lines.push(format!("{} more: `habitual queue --all`", listed.len() - most));
    } else if !all && open > waiting {
        lines.push(format!("{} more on the shortlist; --all shows them.", open - waiting));
    }
    let warnings = (damaged > 0).then(|| {
        format!("{} of the queue could not be read; `habitual doctor` sets the file aside", counted(damaged, "line"))
    });
    Ok(Output { warnings: warnings.into_iter().collect(), ..Output::new(lines.join("\n"), listed) })
}

fn row(candidate: &Candidate, now: Time) -> String {
    let mut notes = vec![format!(
        "{}, {}{}",
        candidate.evidence(),
        if candidate.count > 1 { "last " } else { "" },
        ago(candidate.last_said, now)
    )];
    let faded = ((1.0 - decay(candidate.last_said, now)) * 100.0).round();
    match candidate.expires {
        _ if candidate.source == Source::Remember => notes.push("never expires".into()),
        Some(expires) => notes.push(format!("expires in {}", counted((expires - now).num_days() as usize + 1, "day"))),
        None => notes.extend((faded > 0.0).then(|| format!("decayed by {faded}%"))),
    }
    notes.extend(candidate.rejected.iter().map(|call| format!("when rejecting `{call}`")));
    notes.extend(candidate.kept_as().map(|rule| format!("said again since the rule {rule}")));
    notes.extend(
        (!candidate.conflicts.is_empty())
            .then(|| format!("conflicts with {}", joined(candidate.conflicts.iter().take(3), ", "))),
    );
    format!(
        "{:>4}%  {}\n       {} · {}",
        candidate.confidence,
        excerpt(&candidate.text, 200),
        candidate.id,
        notes.join(" · ")
    )
}

pub fn drop(console: &Console, ids: Vec<String>, all: bool) -> Result<Output> {
    let queue = Ledger::of(console.site).queue()?;
    if let Some(unknown) = ids.iter().find(|id| !queue.get(id).is_some_and(Candidate::is_open)) {
        bail!("there is no candidate `{unknown}`; `habitual queue --all` lists them");
    }
    console.change(&[match all {
        true => {
            Change::Settle { ids: queue.open().map(|candidate| candidate.id.clone()).collect(), outcome: Fate::Cleared }
        }
        false => Change::Settle { ids, outcome: Fate::Dropped },
    }])
}

pub fn review(console: &Console, subject: Subject, page: usize) -> Result<Output> {
    let text = Review { subject: subject.clone(), ..Review::default() }.page(console.site, page)?;
    Ok(Output::new(text.as_deref().unwrap_or(subject.when_empty()), serde_json::json!({"text": text})))
}
