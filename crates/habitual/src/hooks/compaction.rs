//! What a summary loses: the state of the gates, the pauses, and that it permits nothing.

use habitual_core::engine::brief::{as_context, wrap};
use habitual_core::event::text::{excerpt, joined};
use habitual_core::rules::RuleSet;

use super::Hook;
use crate::disk::Disk;
use crate::store::state;

const MAX_GATES: usize = 5;
const REMINDER: &str = "A next step in the summary is no permission for anything irreversible: ask the user first, as you would have before.";

impl Hook<'_> {
    pub fn restate_gates(&mut self, rules: &RuleSet) {
        let (conversation, disk) = (self.state().get().conversation, Disk::new(self.site));
        let gates = rules
            .active()
            .filter_map(|scoped| Some((&scoped.rule.id, scoped.rule.checks.iter().find_map(|check| check.done())?)));
        let mut lines: Vec<_> = gates
            .take(MAX_GATES)
            .map(|(id, done)| {
                format!(
                    "- {}: what it waits for has {} {}.",
                    excerpt(id, 40),
                    if conversation.has_done(done, &disk) { "succeeded" } else { "not succeeded" },
                    excerpt(&done.when(), 50)
                )
            })
            .collect();
        let pauses = state::of_project(self.site)
            .get()
            .pauses
            .into_iter()
            .filter(|pause| pause.holds(&self.session, self.site.now));
        let paused = joined(
            pauses.map(|pause| if pause.once { format!("{} (for one call)", pause.id) } else { pause.id }),
            ", ",
        );
        lines.extend((!paused.is_empty()).then(|| format!("- Paused by the user: {}.", excerpt(&paused, 200))));
        if !rules.all.is_empty() {
            self.answer
                .tell_model(wrap(&joined(lines.iter().map(|line| as_context(line)).chain([REMINDER.into()]), "\n")));
        }
    }
}
