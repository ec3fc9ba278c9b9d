//! The model's proposals: checked and worded before the dialog opens, and applied as the user answered.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use habitual_core::engine::brief::{as_context, wrap};
use habitual_core::engine::proposal::{Facts, Proposal, Question, Then, question};
use habitual_core::event::Call;
use habitual_core::event::text::{excerpt, hash, joined};
use habitual_core::rules::Scope;
use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};

use super::Hook;
use crate::cli;
use crate::host::dialog::{self, Dialog};
use crate::host::instructions;
use crate::jobs::measure;
use crate::jobs::replay::replay;
use crate::jobs::review::Subject;
use crate::jobs::scan::{Request, scan};
use crate::store::apply::apply;
use crate::store::{files, rules};

/// The user is waiting for the dialog.
const REPLAY_PATIENCE: Duration = Duration::from_secs(2);

/// What each answer to an open dialog stands for.
#[derive(Serialize, Deserialize)]
struct Pending {
    call: String,
    questions: Vec<Question>,
}

impl Hook<'_> {
    /// Whatever goes wrong, a question of ours never reaches the user in the model's words.
    pub fn before_dialog(&mut self, call: &Call, dialog: Dialog) -> Result<()> {
        let stored = self.questions(&dialog).and_then(|questions| {
            let pending = Pending { call: call.id.clone(), questions };
            files::write_json(&self.pending_path(), &pending).map(|()| pending.questions)
        });
        match stored {
            Ok(questions) => self.answer.replace_input(dialog.reworded(&questions)),
            Err(error) => self.answer.deny(format!("habitual did not ask the user: {error:#}")),
        }
        Ok(())
    }

    fn questions(&self, dialog: &Dialog) -> Result<Vec<Question>> {
        let site = self.site;
        let review = self.state().get().review.unwrap_or_default();
        ensure!(!review.dry_run, "this is a dry run; show the proposals as a table instead");
        let proposals = numbered(dialog.proposals().map(Proposal::parse))?;
        let all = || proposals.iter().flatten();

        let checked: Vec<_> =
            all().filter_map(Proposal::rule).filter(|rule| !rule.checks.is_empty()).cloned().collect();
        let tallies = if checked.is_empty() { Vec::new() } else { replay(site, &checked, false, REPLAY_PATIENCE) };
        let (records, rules) = (measure::records(site)?, rules::load(site).set);
        let queue = &records.queue;
        let is_left = |id: &&String| {
            queue.get(id).is_some_and(|candidate| candidate.is_open())
                && !all().any(|proposal| proposal.sources().contains(id))
        };
        let facts = Facts {
            queue,
            rules: &rules,
            measures: &measure::measure(site, &records, rules.active())?,
            elsewhere: &|| rules::local_elsewhere(site),
            root: &site.project.root,
            config: &site.config,
            files: &instructions::find(site),
            rest: &review.shown.iter().filter(is_left).cloned().collect::<Vec<_>>(),
            replays: &checked.into_iter().zip(tallies).collect::<Vec<_>>(),
            has_project_scope: rules::path(site, Scope::Project).is_some(),
            quoting: review.subject == Subject::Enforce,
            rehearse: &|command| cli::rehearse(site, &self.session, command).map_err(|error| format!("{error:#}")),
            session: &self.session,
            now: site.now,
        };
        let questions = numbered(proposals.iter().map(|proposals| question(proposals, &facts)))?;

        // The host files answers under the question's text, so a twin could take the answer meant for ours.
        let mut texts: Vec<_> =
            questions.iter().map(|question| question.text.as_str()).chain(dialog.other_questions()).collect();
        texts.sort_unstable();
        ensure!(texts.windows(2).all(|pair| pair[0] != pair[1]), "two questions are the same");
        Ok(questions)
    }

    pub fn after_dialog(&mut self, call: &Call, result: &str) -> Result<()> {
        let mut answers: BTreeMap<_, _> = dialog::answers(result).into_iter().collect();
        let path = self.pending_path();
        let pending = files::read_json::<Pending>(&path)?.filter(|pending| pending.call == call.id);
        if let Some(Pending { questions, .. }) = pending {
            fs_err::remove_file(path)?;
            let answered: Vec<_> =
                questions.iter().filter_map(|question| Some((question, answers.remove(&question.text)?))).collect();
            self.carry_out(&answered)?;
        }
        let rules = self.rules_with_key("\"asked\"");
        self.state().update(|state| {
            answers.iter().for_each(|(question, answer)| state.conversation.answered(question, answer, &rules.checks()))
        })
    }

    fn carry_out(&mut self, answered: &[(&Question, String)]) -> Result<()> {
        let (mut report, mut changes, mut next) = (Vec::new(), Vec::new(), Vec::new());
        for (question, answer) in answered {
            match question.choices.iter().find(|choice| choice.label == *answer) {
                Some(choice) => {
                    changes.extend(choice.changes.iter().cloned());
                    next.extend(choice.then);
                }
                None => report.push(format!(
                    "Nothing was changed for \"{}\". The user wrote something else: take it in and propose again.",
                    excerpt(&question.text, 80)
                )),
            }
        }
        match apply(self.site, &changes) {
            Ok(plan) if plan.summary.is_empty() || plan.is_empty() => report.push("Nothing was changed.".into()),
            Ok(plan) => {
                self.answer.notify("saved. `/reflect --undo` takes it back.");
                plan.warnings.iter().for_each(|warning| self.answer.warn(warning));
                report.extend(
                    plan.summary.iter().map(|line| format!("Done: {}", excerpt(line, 160))).chain(plan.warnings),
                );
            }
            Err(error) => {
                self.answer.warn(&format!("nothing was saved: {error:#}"));
                report.push(format!("Nothing was saved: {error:#}"));
                next.clear();
            }
        }
        if next.contains(&Then::AskOneByOne) {
            report.push("The user wants to decide one by one: ask again, with one proposal in each question.".into());
        }
        if next.contains(&Then::Scan) {
            report.push(cli::describe_scan(&scan(self.site, Request::default(), &ProgressBar::hidden())?));
        }
        self.answer.tell_model(wrap(habitual_core::event::text::head(
            &joined(report.iter().map(|line| as_context(line)), "\n"),
            900,
        )));

        let mut review = self.state().get().review.unwrap_or_default();
        if !next.contains(&Then::AskOneByOne)
            && (next.contains(&Then::Scan) || (next.contains(&Then::NextPage) && review.has_more))
        {
            self.answer.tell_model(review.page(self.site, 1)?.unwrap_or("No candidates are waiting.".into()));
            self.state().update(|state| state.review = Some(review.clone()))?;
        }
        Ok(())
    }

    /// One dialog is open at a time, so a dialog that was dismissed leaves nothing to pile up.
    fn pending_path(&self) -> camino::Utf8PathBuf {
        self.site.store().join(format!("sessions/{:016x}.dialog.json", hash(&self.session)))
    }
}

/// All the values, or all the errors, so that the model can mend them in one go.
fn numbered<T>(results: impl Iterator<Item = Result<T, String>>) -> Result<Vec<T>> {
    let (mut values, mut errors) = (Vec::new(), Vec::new());
    for (result, number) in results.zip(1..) {
        match result {
            Ok(value) => values.push(value),
            Err(error) => errors.push(format!("question {number}: {}", excerpt(&error, 1500))),
        }
    }
    if errors.is_empty() { Ok(values) } else { Err(anyhow!("{}\nMend that and ask again.", errors.join("\n"))) }
}
