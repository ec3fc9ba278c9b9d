//! After a tool call: note what conditions will ask about, and what the user decided.

use anyhow::Result;
use habitual_core::engine::activity::Activity;
use habitual_core::event::{Call, Outcome};
use habitual_core::rules::{Concern, Footprint};

use super::Hook;
use crate::disk::Disk;
use crate::host::dialog;
use crate::store::activity;
use crate::store::state::{self, Stamp};

const MAX_STAMPS: usize = 30;

impl Hook<'_> {
    pub fn after_call(&mut self, call: &Call, outcome: Outcome, result: &str) -> Result<()> {
        if call.tool == dialog::TOOL {
            self.after_dialog(call, result)?;
        }
        let (site, disk) = (self.site, Disk::new(self.site));
        let footprint = Footprint::of(call, &disk);
        let concern = Concern::of(call, &footprint);
        let rules = self.rules(site, &|json| json.contains("\"done\"") && concern.may_apply(json));
        let (results, overridden) = self.state().update(|state| {
            let overridden = state
                .asking
                .extract_if(.., |(id, _)| *id == call.id)
                .map(|(_, rule)| Activity::Overridden { rule, at: site.now })
                .collect::<Vec<_>>();
            (state.conversation.ran(call, outcome, &footprint, &rules.checks(), site.now), overridden)
        })?;
        activity::log(site).append(&overridden)?;
        let learned = self.learn_from_call(call, outcome, result, &footprint);
        self.attempt(learned);

        if !results.is_empty()
            && let Some(content) = disk.content()
        {
            state::of_project(site).update(|state| {
                for (trigger, passed) in &results {
                    state.stamps.retain(|stamp| stamp.trigger != *trigger || stamp.content != content);
                    if *passed {
                        state::push_bounded(
                            &mut state.stamps,
                            Stamp { trigger: trigger.clone(), content: content.into(), at: site.now },
                            MAX_STAMPS,
                        );
                    }
                }
            })?;
        }
        let commands = call.shell().map_or(&[][..], |shell| &shell.script().commands);
        let has_committed = outcome == Outcome::Succeeded
            && commands.iter().any(|command| command.program == "git" && command.has_subcommand("commit"));
        if has_committed { self.notice_waiting("commit") } else { Ok(()) }
    }
}
