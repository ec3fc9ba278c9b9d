//! Where the work rubs: permission prompts, and runs of refusals, failures and corrections.

use anyhow::Result;
use habitual_core::engine::activity::Activity;
use habitual_core::event::{Call, quotable};
use habitual_core::habits::command_name;

use super::Hook;
use crate::store::activity;
use crate::store::settings::Settings;

/// This much trouble makes a run. A prompt that is no correction takes two away.
const RUN: u8 = 5;

impl Hook<'_> {
    pub fn permission_prompt(&mut self, call: &Call) -> Result<()> {
        if !Settings::load(self.site)?.captures(self.site) {
            return Ok(());
        }
        let commands = call.commands();
        let plain = || {
            commands
                .iter()
                .map(|command| command.program.clone())
                .find(|program| !program.is_empty() && program != "cd")
        };
        let what = commands.iter().find_map(command_name).or_else(plain).unwrap_or(call.tool.clone());
        activity::log(self.site).append(&[Activity::Prompted { what: quotable(&what), at: self.site.now }]).map(drop)
    }

    pub fn note_mood(&mut self, is_trouble: bool) {
        let reached = self.state().update(|state| {
            // It stays at the top, so the suggestion comes once in a conversation.
            let before = state.trouble;
            state.trouble = if before == RUN {
                RUN
            } else if is_trouble {
                before + 1
            } else {
                before.saturating_sub(2)
            };
            before < RUN && state.trouble == RUN
        });
        if self.attempt(reached) == Some(true) {
            let news = (
                self.session.clone(),
                "this conversation has had a run of corrections and failures. /reflect can turn them into rules."
                    .to_owned(),
            );
            let shown = self.notice("friction", 0, || Ok(Some(news)));
            self.attempt(shown);
        }
    }
}
