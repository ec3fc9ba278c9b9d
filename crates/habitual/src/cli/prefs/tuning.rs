//! `prefs tune`, and answering suggestions of any kind.

use anyhow::Result;
use habitual_core::engine::change::Change;
use habitual_core::event::text::{counted, excerpt, head, joined};
use habitual_core::preferences::Error;
use habitual_core::preferences::edit::{Edit, UserEdit};
use habitual_core::preferences::tree::{self, items, show, text};
use habitual_core::preferences::tuning::{self, Advice, Answer, HISTORY, PROJECTS_HISTORY, Verdict};
use serde_json::{Value, json};

use super::Prefs;
use super::args::{AdviceCommand, Choice};
use crate::cli::chart::bar;
use crate::cli::console::Output;
use crate::cli::layout::table;

/// A suggestion as it can be answered.
pub struct Pending<'a> {
    pub id: &'a str,
    pub about: String,
    pub changes: Box<dyn Fn() -> Result<Vec<Change>> + 'a>,
}

pub fn date(timestamp: &Value) -> String {
    head(&show(timestamp), 10).into()
}

impl Prefs<'_> {
    pub fn tune(&self, command: Option<AdviceCommand>) -> Result<Output> {
        let (user, now) = (&self.current.user, self.console.site.now);
        let (advice, (decisions, needed)) = (tuning::advice(user, now), tuning::progress(user));
        let about = |it: &Advice| {
            format!("{}: {} → {}", excerpt(&it.path.join("."), 100), show(&it.current_value), show(&it.suggested_value))
        };
        if let Some(command) = command {
            let pending = advice.iter().map(|it| {
                let set = Change::Preferences(Edit::User(UserEdit::set(&it.path, it.suggested_value.clone())));
                Pending { id: &it.id, about: about(it), changes: Box::new(move || Ok(vec![set.clone()])) }
            });
            return self.answer(command, pending.collect(), false);
        }
        let entry = |(it, number): (&Advice, usize)| {
            format!("{number}. {} ({} confidence)\n   {}", about(it), it.confidence, it.rationale)
        };
        let text = match advice.len() {
            _ if decisions < needed => {
                let done = bar(decisions as usize, needed as usize, 20);
                format!("Not enough data: {decisions} of {needed} decisions  {done:░<20}")
            }
            0 => format!("Nothing to suggest from {}.", counted(decisions as usize, "decision")),
            _ => format!(
                "From {}:\n{}\n{}, or dismiss or snooze it.",
                counted(decisions as usize, "decision"),
                joined(advice.iter().zip(1..).map(entry), "\n"),
                self.hint("tune apply NUMBER")
            ),
        };
        Ok(Output::new(text, json!({"decisions": decisions, "needed": needed, "suggestions": advice})))
    }

    pub fn answer(&self, command: AdviceCommand, pending: Vec<Pending>, is_across_projects: bool) -> Result<Output> {
        let (Choice { which }, verdict) = match command {
            AdviceCommand::Apply(choice) => (choice, Verdict::Applied),
            AdviceCommand::Dismiss(choice) => (choice, Verdict::Dismissed),
            AdviceCommand::Snooze { choice, days } => (choice, Verdict::Snoozed { days }),
            AdviceCommand::History => {
                return Ok(self.answered(if is_across_projects { &PROJECTS_HISTORY[..] } else { &HISTORY }));
            }
        };
        let is_chosen = |(it, number): &(&Pending, usize)| {
            ["all", it.id, it.id.split(':').next().unwrap_or_default(), &number.to_string()].contains(&which.as_str())
        };
        let (chosen, rest): (Vec<_>, Vec<_>) = pending.iter().zip(1..).partition(is_chosen);
        if chosen.is_empty() && which != "all" {
            let message = format!("there is no suggestion `{}`, of {}", excerpt(&which, 60), pending.len());
            return Err(Error::Unknown(message).into());
        }
        let mut changes = Vec::new();
        for (Pending { id, about, changes: own }, _) in chosen {
            let answer = Answer { id: id.to_string(), about: about.clone(), verdict, is_across_projects };
            changes.push(Change::Preferences(Edit::User(UserEdit::Answer(answer))));
            changes.extend(if verdict == Verdict::Applied { own()? } else { Vec::new() });
        }
        let mut output = self.console.change(&changes)?;
        if !rest.is_empty() {
            let list = self.hint(if is_across_projects { "projects" } else { "tune" });
            output.text += &format!("\n{} left, with new numbers: {list}", counted(rest.len(), "suggestion"));
        }
        Ok(output)
    }

    fn answered(&self, history: &[&str]) -> Output {
        let entries = items(tree::get(&self.current.user, history));
        let rows = entries.iter().map(|entry| {
            let until = tree::time(&entry["snoozeUntil"])
                .map(|until| format!(" until {}", until.date_naive()))
                .unwrap_or_default();
            let about = entry["about"].as_str().unwrap_or(text(&entry["id"]));
            [date(&entry["actionAt"]), show(&entry["action"]) + &until, excerpt(about, 160)]
        });
        Output::new(
            if entries.is_empty() { "You have answered no suggestion yet.".into() } else { table(rows) },
            entries,
        )
    }
}
