//! One-line notices. Each kind is shown at most once a day, and only when it has news.

use anyhow::Result;
use habitual_core::engine::ledger::Saying;
use habitual_core::event::text::{counted, excerpt};

use super::Hook;
use crate::env;
use crate::store::ledger::Ledger;
use crate::store::state::{self, Shown};

impl Hook<'_> {
    /// `look` gives what stands for the news, and the line. It is called only if `data` has changed since the last look.
    pub fn notice(
        &mut self,
        kind: &str,
        data: u64,
        look: impl FnOnce() -> Result<Option<(String, String)>>,
    ) -> Result<()> {
        // A script's run must not use up the notice that a person would have seen.
        let kind = if env::is_attended() { kind.into() } else { format!("{kind} (scripted)") };
        let (slot, today) = (state::of_project(self.site), Some(self.site.now.date_naive()));
        let last = slot.get().notices.remove(&kind).unwrap_or_default();
        if last.day == today || (last.looked_at == data && data != 0) {
            return Ok(());
        }
        let (shown, line) = match look()?.filter(|(news, _)| *news != last.news) {
            Some((news, line)) => (Shown { day: today, news, looked_at: data }, Some(line)),
            None if data == 0 => return Ok(()),
            None => (Shown { looked_at: data, ..last }, None),
        };
        slot.update(|state| drop(state.notices.insert(kind.clone(), shown.clone())))?;
        line.iter().for_each(|line| self.answer.notify(line));
        Ok(())
    }

    pub fn notice_repeat(&mut self, saying: &Saying) -> Result<()> {
        let ledger = Ledger::of(self.site);
        self.notice("repeat", 0, || {
            let queue = ledger.queue_around(saying.focus())?;
            let repeated = queue.waiting().find(|candidate| {
                candidate.count > 1
                    && candidate.confidence >= ledger.thresholds().notice
                    && candidate.sayings.contains(saying)
            });
            Ok(repeated.map(|candidate| {
                let words = excerpt(candidate.focus(), 40);
                let line = match candidate.kept_as() {
                    Some(rule) => {
                        format!("you had to repeat the rule {rule}. /reflect can make it stronger.")
                    }
                    None => format!("said again: \"{words}\". /reflect keeps it."),
                };
                (candidate.id.clone(), line)
            }))
        })
    }

    /// For a natural break: a commit, or a compaction.
    pub fn notice_waiting(&mut self, occasion: &str) -> Result<()> {
        let ledger = Ledger::of(self.site);
        self.notice(occasion, ledger.length(), || {
            let (queue, is_whole) = ledger.recent_queue()?;
            let worth_it = queue.waiting().filter(|candidate| candidate.confidence >= ledger.thresholds().reminder);
            let newest = worth_it.map(|candidate| candidate.last_said).max();
            let line = format!(
                "{}{} waiting. /reflect reviews them.",
                if is_whole { "" } else { "at least " },
                counted(queue.waiting().count(), "candidate")
            );
            Ok(newest.map(|newest| (newest.to_rfc3339(), line)))
        })
    }
}
