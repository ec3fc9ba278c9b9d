//! What the user types: prompts, and the reasons for which they reject a call.

use anyhow::Result;
use habitual_core::engine::activity::{Activity, Prompts};
use habitual_core::engine::capture::{hear, remembered};
use habitual_core::engine::ledger::Source;
use habitual_core::event::text::short_hash;
use habitual_core::event::{Call, Message, Via, push_bounded};
use habitual_core::signals::own_words;

use super::Hook;
use super::preferences::close_offers;
use crate::store::ledger::Ledger;
use crate::store::lock::Lock;
use crate::store::settings::Settings;
use crate::store::{activity, state};
use crate::{env, host};

const MAX_SCHEDULED: usize = 50;

impl Hook<'_> {
    pub fn prompt(&mut self, prompt: Option<String>) -> Result<()> {
        let scheduled = state::of_project(self.site).get().scheduled;
        let typed = prompt.filter(|prompt| scheduled.is_empty() || !scheduled.contains(&short_hash(prompt.trim())));

        let rules = self.rules_with_key("\"asked\"");
        let words = typed.as_deref().filter(|_| !rules.all.is_empty()).map(own_words).unwrap_or_default();
        // The host sends a slash command here just after we have opened its review.
        let ends_review = typed.as_deref().is_some_and(|prompt| !prompt.starts_with('/'));
        let noted = self.state().update(|state| {
            state.conversation.prompted(&self.turn, typed.as_ref().map(|_| words.as_str()), &rules.checks());
            state.review = state.review.take().filter(|_| !ends_review);
            typed.as_ref().and_then(|_| close_offers(state))
        });
        if let Some((offer, words)) = self.attempt(noted).flatten().zip(typed.as_deref()) {
            let reacted = self.react(offer, words);
            self.attempt(reacted);
        }
        if let Some(call) = typed.as_deref().and_then(|prompt| host::typed_skill(prompt, &self.site.launch)) {
            self.after_typed_skill(&call)?;
        }
        typed.map_or(Ok(()), |text| self.capture(text, &self.turn.clone(), None))
    }

    pub fn rejections(&mut self, rejections: Vec<(Call, String)>) -> Result<()> {
        let rules = self.rules_with_key("\"asked\"");
        for (call, reason) in rejections {
            self.attempt(self.state().update(|state| state.conversation.told(&own_words(&reason), &rules.checks())));
            self.capture(reason, &call.id, Some(call.summary()))?;
        }
        Ok(())
    }

    /// A prompt that the model schedules comes back looking as if it were typed.
    pub fn note_scheduled(&mut self, prompt: Option<String>) {
        let Some(mark) = prompt.map(|prompt| short_hash(prompt.trim())) else { return };
        self.attempt(state::of_project(self.site).update(|state| {
            state.scheduled.retain(|known| *known != mark);
            push_bounded(&mut state.scheduled, mark.clone(), MAX_SCHEDULED);
        }));
    }

    /// `occasion` is the host's id for the turn or the call, by which a payload that comes twice counts once.
    fn capture(&mut self, text: String, occasion: &str, rejected: Option<String>) -> Result<()> {
        let site = self.site;
        let settings = Settings::load(site)?;
        if !settings.captures(site) {
            if remembered(&text).is_some() {
                self.answer
                    .notify("not remembered, because capture is off. `habitual rule add TEXT` keeps it as a rule.");
            }
            return Ok(());
        }
        let mark =
            short_hash(if occasion.is_empty() { site.now.to_rfc3339() } else { format!("{occasion} {}", text.len()) });
        let message = Message {
            session: self.session.clone(),
            at: site.now,
            via: Via::Hook,
            mark,
            text,
            attended: env::is_attended(),
            rejected,
        };
        let heard = hear(&message, site.now);
        let best = heard.sayings.first().cloned().filter(|_| message.attended);

        let lock = Lock::to_append(site)?;
        Ledger::of(site).add(heard.sayings)?;
        activity::log(site).append(Prompts::one(&message, heard.cues).map(Activity::Prompts).as_slice())?;
        self.learn_from_prompt(&settings, &heard.own_words)?;
        self.note_mood(heard.cues.correction || heard.cues.repetition || heard.cues.failure);
        drop(lock);
        match best {
            Some(saying) if saying.source != Source::Remember => self.notice_repeat(&saying),
            _ => Ok(()),
        }
    }
}
