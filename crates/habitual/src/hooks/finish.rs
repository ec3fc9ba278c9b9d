//! The end of a turn, or of a subagent's work.

use anyhow::Result;
use habitual_core::engine::brief::wrap;
use habitual_core::rules::{Judge, may_offer};

use super::Hook;
use crate::disk::Disk;

impl Hook<'_> {
    pub fn finish(&mut self, agent: &str, reply: &str, was_sent_back: bool) -> Result<()> {
        let may_offer = may_offer(reply);
        let rules =
            self.rules(self.site, &|json| json.contains("\"finish\"") || (may_offer && json.contains("\"asked\"")));
        let conversation = self.state().get().conversation;
        if !was_sent_back && !conversation.was_sent_back(agent) {
            let judge = Judge { conversation: &conversation, world: &Disk::new(self.site) };
            let hits = rules.active().filter_map(|scoped| judge.finish(&scoped.rule, reply, agent)).collect();
            if let Some(verdict) = self.rule_on(hits, "") {
                self.answer.tell_model(wrap(&verdict.reason));
                return self.state().update(|state| state.conversation.send_back(agent));
            }
        }
        if !agent.is_empty() {
            return self.skill_ended(agent);
        }
        self.state().update(|state| state.conversation.replied(reply, &rules.checks()))
    }
}
