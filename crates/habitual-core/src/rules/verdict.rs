//! The answer to a call that breaks rules, in a few lines: the rule, what broke it and what to do instead.

use super::{Action, Hit, Trigger};
use crate::event::text::{counted, excerpt, joined};

/// The host cuts the reason for a question to eight lines on a small screen.
const MAX_RULES_NAMED: usize = 3;

#[derive(Debug, PartialEq)]
pub struct Verdict {
    pub action: Action,
    pub reason: String,
}

impl Verdict {
    /// The strictest action wins, and its rules are named first.
    pub fn of(hits: &[Hit]) -> Option<Self> {
        let mut hits: Vec<_> = hits.iter().collect();
        hits.sort_by_key(|hit| std::cmp::Reverse(hit.action));
        let first = hits.first()?;
        let mut lines: Vec<_> = hits.iter().take(MAX_RULES_NAMED).map(|hit| explain(hit)).collect();
        if hits.len() > MAX_RULES_NAMED {
            lines.push(format!("It breaks {} too.", counted(hits.len() - MAX_RULES_NAMED, "other rule")));
        }
        match (&first.check.trigger, first.action) {
            (Trigger::Finish(_), _) => {
                lines.push("Put that right before you finish, or tell the user why you cannot.".into())
            }
            (_, Action::Deny) => lines.push(
                "Do as the rule says instead; do not work around it. If the user wants an exception, ask them to \
                 confirm a pause (see the habitual skill)."
                    .into(),
            ),
            (_, Action::Ask | Action::Remind) => {}
        }
        Some(Verdict { action: first.action, reason: lines.join("\n") })
    }
}

fn explain(hit: &Hit) -> String {
    let rule = format!("habitual rule {}: {}", excerpt(&hit.rule.id, 64), excerpt(&hit.rule.text, 1000));
    if hit.unsure {
        return format!("{rule}\nThis line could not be read and may break it: {}", hit.what);
    }
    let mut cause = format!("Broken by: {}", hit.what);
    let mut add = |note: String| cause.push_str(&format!(" ({})", excerpt(&note, 400)));
    if !hit.check.branch.is_empty() {
        add(format!("on {}; switch branch first, joined with &&", joined(hit.check.branch.iter(), " or ")));
    }
    if let Some(phrase) = hit.check.asked().first() {
        add(format!("no prompt in this turn said \"{phrase}\""));
    }
    if !hit.circumstance.is_empty() {
        add(hit.circumstance.clone());
    }
    if let Some(done) = hit.check.done() {
        let (when, how) = (
            done.when(),
            match done.triggers {
                [Trigger::Command(_), ..] => {
                    "; run it in the foreground, alone or joined with &&, since a pipe or `;` hides its exit status"
                }
                _ => "",
            },
        );
        // A regex on a tool's input would only confuse; the rule's text names the tool.
        let done = match done.triggers {
            [Trigger::Tool(tool), ..] => {
                format!("the {} call that the rule asks for", joined(tool.name.iter(), " or "))
            }
            _ => excerpt(&done.to_string(), 200),
        };
        add(format!("{done} has not succeeded {when}{how}"));
    }
    format!("{rule}\n{cause}")
}
