//! `customize`: what the user says about themselves and about replies, in their own words. It leads the brief.

use anyhow::{Result, ensure};
use clap::Args;
use dialoguer::{Input, Select};
use habitual_core::engine::change::Change;
use habitual_core::event::redact::has_secret;
use habitual_core::event::text::{host_length, one_line};
use serde_json::json;

use super::console::{Console, Output, Presence};
use crate::store::settings::Settings;

/// So that all of it always fits the brief.
const MAX_CHARACTERS: usize = 1500;
/// The menu hides the cursor before it prints its prompt, and Ctrl-C ends the process before it would show it again.
const SHOW_CURSOR: &str = "\x1b[?25h";

#[derive(Args, Default)]
pub struct Edits {
    /// Add something that Claude should know about you
    #[arg(long, value_name = "TEXT")]
    about: Vec<String>,
    /// Add something about how Claude should respond
    #[arg(long, value_name = "TEXT")]
    respond: Vec<String>,
    /// Remove the entry with this number
    #[arg(long, value_name = "N")]
    remove: Option<usize>,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.about.is_empty() && self.respond.is_empty() && self.remove.is_none()
    }
}

pub fn run(console: &Console, edits: Edits) -> Result<Output> {
    if !edits.is_empty() {
        return edit(console, edits);
    }
    if console.presence == Presence::Terminal && !console.options.json {
        while let Some(edits) = ask(console)? {
            if !edits.is_empty() {
                edit(console, edits).map(drop).unwrap_or_else(|error| eprintln!("{error:#}"));
            }
        }
    }
    let settings = Settings::load(console.site)?;
    let listed: Vec<_> =
        entries(&settings).iter().zip(1..).map(|(entry, number)| format!("{number}. {entry}")).collect();
    let text = if listed.is_empty() {
        "Nothing yet. `habitual customize --about TEXT` or `--respond TEXT` adds something.".into()
    } else {
        listed.join("\n")
    };
    Ok(Output::new(text, json!({"about": settings.about_me, "respond": settings.how_to_respond})))
}

fn entries(settings: &Settings) -> Vec<String> {
    let about = settings.about_me.iter().map(|text| format!("About you: {}", one_line(text)));
    about.chain(settings.how_to_respond.iter().map(|text| format!("How to respond: {}", one_line(text)))).collect()
}

/// One round of the menu, or `None` when the user is done.
fn ask(console: &Console) -> Result<Option<Edits>> {
    let entries = entries(&Settings::load(console.site)?);
    let fixed = ["Add what Claude should know about you", "Add how Claude should respond", "Done"].map(String::from);
    let items: Vec<_> = fixed.into_iter().chain(entries.iter().map(|entry| format!("Remove \"{entry}\""))).collect();
    let words = |prompt| {
        let text = Input::<String>::new().with_prompt(prompt).allow_empty(true).interact_text();
        text.map(|text| if text.trim().is_empty() { Vec::new() } else { vec![text] })
    };
    Ok(
        match Select::new()
            .with_prompt(format!("{SHOW_CURSOR}Your own words lead every conversation"))
            .items(&items)
            .default(0)
            .report(false)
            .interact_opt()?
        {
            Some(0) => Some(Edits { about: words("About you")?, ..Edits::default() }),
            Some(1) => Some(Edits { respond: words("How to respond")?, ..Edits::default() }),
            Some(2) | None => None,
            Some(item) => Some(Edits { remove: Some(item - 2), ..Edits::default() }),
        },
    )
}

fn edit(console: &Console, Edits { about, respond, remove }: Edits) -> Result<Output> {
    let settings = Settings::load(console.site)?;
    let mut lists = [settings.about_me.clone(), settings.how_to_respond.clone()];
    if let Some(number) = remove {
        let entries = entries(&settings);
        ensure!((1..=entries.len()).contains(&number), "there is no entry {number}");
        if !console.options.dry_run {
            console.confirm(&format!("Remove \"{}\"", entries[number - 1]))?;
        }
        let first = lists[0].len();
        if number <= first {
            lists[0].remove(number - 1)
        } else {
            lists[1].remove(number - 1 - first)
        };
    }
    for (list, added) in lists.iter_mut().zip([about, respond]) {
        for text in added.iter().map(|text| one_line(text)) {
            ensure!(!text.is_empty() && !has_secret(&text), "the text is empty or holds a secret");
            list.extend((!list.contains(&text)).then_some(text));
        }
    }
    ensure!(
        remove.is_some() || lists.iter().flatten().map(|text| host_length(text) + 3).sum::<usize>() <= MAX_CHARACTERS,
        "that would pass {MAX_CHARACTERS} characters in all; remove or shorten something"
    );
    let changed = ["aboutMe", "howToRespond"]
        .into_iter()
        .zip(lists)
        .zip([settings.about_me, settings.how_to_respond])
        .filter(|((_, after), before)| after != before);
    console.change(
        &changed.map(|((key, list), _)| Change::Setting { key: key.into(), value: json!(list) }).collect::<Vec<_>>(),
    )
}
