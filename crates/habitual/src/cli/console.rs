//! What every command shares: who is there, how they are asked, and how a change is shown and made.

use std::cell::RefCell;

use anyhow::{Result, bail, ensure};
use habitual_core::engine::change::Change;
use habitual_core::event::text::{joined, printable};
use serde::Serialize;
use serde_json::{Value, json};

use super::args::Options;
use crate::site::Site;
use crate::store::apply::{FileEdit, Plan, apply};

pub struct Console<'a> {
    pub site: &'a Site,
    /// The conversation that the command comes from, if any.
    pub session: Option<String>,
    pub options: Options,
    pub presence: Presence,
    /// In a dry run, the changes that were not made.
    pub rehearsed: RefCell<Vec<Change>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    Terminal,
    /// The user typed a slash command, which is their confirmation.
    Typed,
    Nobody,
}

#[derive(Default)]
pub struct Output {
    pub text: String,
    pub json: Value,
    pub warnings: Vec<String>,
    pub is_failure: bool,
}

impl Output {
    pub fn new(text: impl Into<String>, json: impl Serialize) -> Self {
        Self { text: text.into(), json: json!(json), ..Self::default() }
    }
}

impl<'a> Console<'a> {
    pub fn new(site: &'a Site, session: Option<String>, options: Options, presence: Presence) -> Self {
        Self { site, session, options, presence, rehearsed: RefCell::default() }
    }

    pub fn change(&self, changes: &[Change]) -> Result<Output> {
        let mut plan = Plan::new(self.site, changes)?;
        let is_applied = !plan.is_empty() && !self.options.dry_run;
        if is_applied {
            if plan.is_destructive {
                let warnings: String = plan.warnings.iter().map(|warning| format!("! {warning}\n")).collect();
                self.confirm(&format!("{}\n{warnings}{}", plan.summary.join("\n"), self.details(&plan)))?;
            }
            plan = apply(self.site, changes)?;
        } else {
            self.rehearsed.borrow_mut().extend_from_slice(changes);
        }
        let text = match () {
            _ if plan.is_empty() => "Nothing to change.".into(),
            _ if self.options.dry_run => {
                format!("{}\n{}Dry run: nothing was changed.", plan.summary.join("\n"), self.details(&plan))
            }
            _ => format!("{}\n{}", joined(plan.summary.iter().map(|line| format!("✓ {line}")), "\n"), self.undo_hint()),
        };
        let files: Vec<_> = plan.files.iter().map(|edit| &edit.path).collect();
        let json = json!({"applied": is_applied, "changes": if plan.is_empty() { &[][..] } else { &plan.summary }, "files": files});
        Ok(Output { warnings: plan.warnings, ..Output::new(text, json) })
    }

    /// `change`, for what is too weighty for typing the command to confirm: that only shows it, unless it has `--yes`.
    pub fn change_once_seen(&self, changes: &[Change]) -> Result<Output> {
        if self.presence != Presence::Typed || self.options.yes || self.options.dry_run {
            return self.change(changes);
        }
        let mut output =
            Console::new(self.site, None, Options { dry_run: true, ..self.options }, self.presence).change(changes)?;
        if output.json["changes"] != json!([]) {
            output.text += " To go ahead, type it again with --yes.";
        }
        Ok(output)
    }

    /// Fails unless the user agrees to what `preview` shows.
    pub fn confirm(&self, preview: &str) -> Result<()> {
        match self.presence {
            _ if self.options.yes => {}
            Presence::Typed => {}
            Presence::Terminal => {
                eprintln!("{}", printable(preview.trim_end()));
                ensure!(
                    dialoguer::Confirm::new().with_prompt("Go ahead?").default(false).interact()?,
                    "nothing was changed"
                );
            }
            Presence::Nobody => {
                bail!("this needs your confirmation; run it in a terminal or add --yes\n{}", preview.trim_end())
            }
        }
        Ok(())
    }

    fn details(&self, plan: &Plan) -> String {
        if plan.is_itemised { String::new() } else { self.diff(&plan.files) }
    }

    pub fn diff(&self, edits: &[FileEdit]) -> String {
        let diff = |FileEdit { path, before, after, .. }: &FileEdit| {
            let (name, mut options) = (self.site.shorten(path), diffy::DiffOptions::new());
            options.set_context_len(1).set_original_filename(name.clone()).set_modified_filename(name);
            options
                .create_patch(before.as_deref().unwrap_or_default(), after.as_deref().unwrap_or_default())
                .to_string()
        };
        edits.iter().map(diff).collect()
    }

    fn undo_hint(&self) -> &str {
        if self.presence == Presence::Typed {
            "`/reflect --undo` takes it back."
        } else {
            "`habitual undo` takes it back."
        }
    }
}
