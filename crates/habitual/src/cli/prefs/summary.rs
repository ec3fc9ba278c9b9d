//! What was learned, and which skills are used.

use habitual_core::event::text::{counted, excerpt, joined};
use habitual_core::preferences::edit::was_stated;
use habitual_core::preferences::learn::{self, NEVER, SKIPS, Tally};
use habitual_core::preferences::settings::default;
use habitual_core::preferences::thresholds::Threshold;
use habitual_core::preferences::tree::{self, Path, count, items, percent, show};
use habitual_core::preferences::usage::{SkillUse, Usage};
use habitual_core::preferences::{Source, sentences, tuning};
use serde_json::{Value, json};

use super::Prefs;
use crate::cli::chart::bar;
use crate::cli::console::Output;
use crate::cli::layout::{ago, section, table};
use crate::host::skills;
use crate::store::preferences::user_path;

const TOP: usize = 5;

impl Prefs<'_> {
    pub fn summary(&self) -> Output {
        let (site, user) = (self.console.site, &self.current.user);
        let (analytics, usage, (decisions, _)) = (&user["analytics"], Usage::of(user), tuning::progress(user));
        let acceptance = Tally::overall(analytics).acceptance();
        let opening = match tree::time(&analytics["firstEventDate"]) {
            _ if tree::members(user).next().is_none() => format!(
                "No preferences recorded yet: these are the defaults.\nWhat you set, accept and reject is kept in {}, on this machine only.",
                site.shorten(&user_path(site))
            ),
            _ if decisions == 0 => "No decisions recorded yet.".into(),
            first => format!(
                "{}{}, {} accepted.",
                counted(decisions as usize, "decision"),
                first
                    .map(|first| format!(" since {} ({})", first.date_naive(), ago(first, site.now)))
                    .unwrap_or_default(),
                percent(acceptance)
            ),
        };
        let settings = self.current.settings();
        let rows = |section: &'static str, is_all: bool| {
            let is_chosen =
                |path: &Path, value: &Value| was_stated(user, path) || !tree::is_same(value, &default(path));
            let own = settings
                .iter()
                .filter(|(path, value, _)| path[0] == section && (is_all || is_chosen(path, value)))
                .take(12);
            table(own.map(|(path, value, source)| {
                let default = default(path);
                let mut notes = Vec::from_iter((*source == Source::Project).then(|| "this project".to_owned()));
                notes.extend(
                    Threshold::at(path)
                        .filter(|_| !tree::is_same(value, &default))
                        .map(|_| format!("default {default}")),
                );
                notes
                    .extend(Threshold::at(path).filter(|threshold| threshold.is_locked(user)).map(|_| "locked".into()));
                [excerpt(&path[1..].join("."), 60), show(value), notes.join(", ")]
            }))
        };
        let rates = learn::rates(user);
        let clear = |verdict| {
            let found = rates.iter().filter(|(.., rate)| sentences::welcome(rate) == Some(verdict)).take(TOP);
            table(found.map(|(_, item, rate)| [excerpt(item, 48), rate.to_string()]))
        };
        let advice = tuning::advice(user, site.now);
        let text = [
            format!("{opening}\n\n"),
            section("Profile", rows("profile", true)),
            section("Thresholds", rows("confidenceThresholds", true)),
            section("Stated", rows(learn::SECTION, false)),
            section("Usually accepted", clear(true)),
            section("Usually turned down", clear(false)),
            section("Not shown again", table(self.hidden().into_iter().rev().take(TOP * 2))),
            section("Most used skills", self.bars(&usage, TOP)),
            match advice.len() {
                0 => format!("{} lists what you can do; plain words work in /preferences.", self.hint("--help")),
                count => format!("{} has {}.", self.hint("tune"), counted(count, "suggestion")),
            },
        ];
        let json = json!({
            "decisions": decisions, "acceptanceRate": acceptance, "profile": self.current.get(&["profile"]),
            "confidenceThresholds": self.current.get(&["confidenceThresholds"]), "learned": self.learned().json,
            "skills": usage.skills, "suggestions": advice,
        });
        Output::new(text.concat(), json)
    }

    pub fn learned(&self) -> Output {
        let user = &self.current.user;
        let (rates, skips) = (learn::rates(user), items(tree::get(user, &SKIPS)));
        let rows =
            rates.iter().map(|(category, item, rate)| [excerpt(category, 48), excerpt(item, 48), rate.to_string()]);
        let passing = skips.iter().filter(|skip| !learn::is_permanent(skip));
        let text = section("Learned", table(rows))
            + &section("Skipped", table(passing.map(|skip| [excerpt(learn::name_of(skip), 48), times(skip)])))
            + &section("Not shown again", table(self.hidden()));
        let text = if text.is_empty() {
            "Nothing learned yet.".into()
        } else {
            format!("{text}{} forgets one.", self.hint("reset NAME"))
        };
        let rates = rates.iter().map(|(category, item, rate)| {
            json!({"category": category, "item": item, "acceptanceRate": rate.rate, "sampleSize": rate.samples})
        });
        let never = items(tree::get(user, &NEVER));
        Output::new(text, json!({"rates": rates.collect::<Vec<_>>(), "skipped": skips, "dontShowAgain": never}))
    }

    pub fn usage(&self) -> Output {
        let usage = Usage::of(&self.current.user);
        let unused: Vec<_> =
            skills::installed(self.console.site).into_iter().filter(|name| !usage.has_used(name)).collect();
        let mut facts = Vec::from_iter(usage.peak_hours.map(|(from, to)| {
            let weekends = percent(usage.on_weekends as f64 / usage.total.max(1) as f64);
            format!("Busiest from {from}:00 to {to}:00; {weekends} on weekends.\n")
        }));
        let each = usage.total as f64 / usage.conversations as f64;
        facts.extend((usage.conversations > 0).then(|| format!("{each:.1} uses a conversation that has any.\n")));
        facts.extend(usage.sequence.iter().map(|pair| format!("Commonest sequence: {}\n", excerpt(pair, 140))));
        facts.extend((!unused.is_empty()).then(|| format!("Never used: {}", excerpt(&joined(&unused, ", "), 800))));
        let text = match usage.total {
            0 => "No skill or slash command has been used yet.\n".into(),
            total => {
                section(&format!("{} of skills and commands", counted(total as usize, "use")), self.bars(&usage, 15))
            }
        };
        let mut json = json!(usage);
        json["unused"] = json!(unused);
        Output::new(text + &facts.concat(), json)
    }

    fn bars(&self, usage: &Usage, most: usize) -> String {
        let rest = usage.skills.iter().skip(most).map(|used| used.count).sum();
        let other = (rest > 0).then(|| SkillUse { skill: "other".into(), count: rest, last_used: None });
        let longest = usage.skills.first().map_or(0, |first| first.count).max(rest);
        table(usage.skills.iter().take(most).chain(&other).map(|SkillUse { skill, count, last_used }| {
            let share = format!("{count} ({})", percent(*count as f64 / usage.total as f64));
            let last = last_used.map(|last| ago(last, self.console.site.now)).unwrap_or_default();
            [excerpt(skill, 40), bar(*count as usize, longest as usize, 20), share, last]
        }))
    }

    fn hidden(&self) -> Vec<[String; 2]> {
        let list = |list: [&str; 2]| items(tree::get(&self.current.user, &list)).iter();
        let skipped = list(SKIPS).filter(|skip| learn::is_permanent(skip)).map(|skip| (skip, times(skip)));
        let all = skipped.chain(list(NEVER).map(|entry| (entry, "you asked".into())));
        all.map(|(entry, why)| [excerpt(learn::name_of(entry), 48), why]).collect()
    }
}

fn times(skip: &Value) -> String {
    format!("skipped {}", counted(count(&skip["skipCount"]) as usize, "time"))
}
