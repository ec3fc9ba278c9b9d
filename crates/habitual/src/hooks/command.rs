//! Our slash commands. Their arguments go to the same parser as a terminal's, never through a shell.

use anyhow::Result;
use indicatif::ProgressBar;

use super::Hook;
use crate::cli::{self, Typed};
use crate::jobs::review::{Review, Subject};
use crate::jobs::scan::{Request, gather_notes, scan};
use crate::jobs::{habits, recall};
use crate::store::settings::Settings;
use crate::store::{preferences, rules, state};

const SCAN_OFFER: &str = "This is the first review in this project. Add a question with the proposal {\"scan\": true}, \
    which offers to look through past conversations.";

impl Hook<'_> {
    pub fn command(&mut self, name: &str, arguments: &str) -> Result<()> {
        let reply = match cli::run_typed(self.site, &self.session, name, arguments) {
            Typed::Answered(text) => Ok(Some(text)),
            Typed::Review { review, scan } => self.open_review(review, scan),
            Typed::Brief => self.load_brief(),
            Typed::ForModel(context) => {
                self.answer.tell_model(context);
                Ok(None)
            }
            Typed::NotOurs => Ok(None),
        };
        reply
            .unwrap_or_else(|error| Some(format!("habitual: {error:#}")))
            .iter()
            .for_each(|text| self.answer.reply(text));
        // Looking at the figures is not one of them.
        if name == "preferences" { Ok(()) } else { self.note_use(&format!("habitual:{name}")) }
    }

    /// Hands the brief to the model, or returns why there is none.
    fn load_brief(&mut self) -> Result<Option<String>> {
        let (rules, preferences) = (rules::load(self.site), preferences::load(self.site).preferences);
        let brief = recall::brief(self.site, &rules, &preferences, &self.session, true)?.text;
        self.answer.tell_model(&brief);
        Ok(brief
            .is_empty()
            .then(|| "There is nothing to load: no rule or habit is missing from this conversation.".into()))
    }

    /// Hands the review to the model, or returns why there is none.
    fn open_review(&mut self, mut review: Review, history: Option<Request>) -> Result<Option<String>> {
        let site = self.site;
        let scanned = history
            .map(|request| scan(site, request, &ProgressBar::hidden()))
            .transpose()?
            .map(|scanned| cli::describe_scan(&scanned));
        gather_notes(site)?;
        if review.subject == Subject::Habits {
            habits::update(site, false)?;
        }
        let may_offer =
            review.subject == Subject::Candidates && !review.dry_run && Settings::load(site)?.captures(site);
        let offers_scan = may_offer
            && !state::of_project(site).update(|state| std::mem::replace(&mut state.scan_offered, true))?
            && history.is_none();
        let page = review.page(site, 1)?;
        if page.is_none() && !offers_scan {
            return Ok(Some(
                scanned.map_or(review.subject.when_empty().into(), |scanned| format!("{scanned} Nothing to review.")),
            ));
        }
        self.answer.tell_model(page.unwrap_or("No candidates are waiting yet.".into()));
        self.answer.tell_model(if offers_scan { SCAN_OFFER } else { "" });
        scanned.iter().for_each(|scanned| self.answer.notify(scanned));
        self.state().update(|state| state.review = Some(review.clone()))?;
        Ok(None)
    }
}
