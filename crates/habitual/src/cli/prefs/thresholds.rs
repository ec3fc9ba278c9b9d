//! `prefs thresholds`.

use anyhow::Result;
use habitual_core::event::text::excerpt;
use habitual_core::preferences::adapt::{self, BANDS, SECTION};
use habitual_core::preferences::edit::UserEdit;
use habitual_core::preferences::thresholds::Threshold;
use habitual_core::preferences::tree::{self, count, members, percent, show, text};
use habitual_core::preferences::{Source, settings};
use serde_json::{Value, json};

use super::Prefs;
use super::args::ThresholdsCommand;
use crate::cli::chart::bar;
use crate::cli::console::Output;
use crate::cli::layout::table;

const MEANINGS: [&str; 4] = [
    "from here a skill may act unasked",
    "from here it is prominent, and a candidate earns a notice",
    "from here it is optional, and below it is hidden",
    "below this a candidate is on the shortlist only",
];

impl Prefs<'_> {
    pub fn thresholds(&self, command: Option<ThresholdsCommand>) -> Result<Output> {
        let chosen = |name: Option<Threshold>| name.map_or(Threshold::ALL.into(), |name| vec![name]);
        let lock = |threshold: Threshold, is_locked: bool| {
            UserEdit::set(&[SECTION, threshold.name(), "locked"], is_locked.into())
        };
        match command {
            None => Ok(self.status()),
            Some(ThresholdsCommand::History) => Ok(self.adjustments()),
            Some(ThresholdsCommand::Bands) => Ok(self.bands()),
            Some(ThresholdsCommand::Lock { name, value }) => {
                let path = name.map(|name| name.path().map(String::from));
                let set = |(path, typed): ([String; 2], String)| {
                    settings::parse(&path, &typed, &Value::Null).map(|value| UserEdit::set(&path, value))
                };
                let at_value = path.zip(value).map(set).transpose()?;
                self.change_user(at_value.into_iter().chain(chosen(name).into_iter().map(|it| lock(it, true))))
            }
            Some(ThresholdsCommand::Unlock { name }) => {
                let locked = chosen(name).into_iter().filter(|threshold| threshold.is_locked(&self.current.user));
                self.change_user(locked.map(|threshold| lock(threshold, false)))
            }
            Some(ThresholdsCommand::Revert { name }) => self.change_user([UserEdit::Revert(chosen(name))]),
        }
    }

    fn status(&self) -> Output {
        let (user, values) = (&self.current.user, self.current.thresholds());
        let (is_on, is_preview) =
            (settings::is_on(user, "adaptiveThresholds.enabled"), settings::is_on(user, "adaptiveThresholds.preview"));
        let (mut rows, mut notes, mut json) =
            (Vec::new(), Vec::new(), json!({"adaptive": is_on, "preview": is_preview}));
        for (threshold, meaning) in Threshold::ALL.into_iter().zip(MEANINGS) {
            let (name, source, is_locked) =
                (threshold.name(), self.current.source(&threshold.path()), threshold.is_locked(user));
            let (last, pending) = (adapt::history(user, threshold).last(), &user[SECTION][name]["pending"]);
            let mark = if is_locked {
                " locked"
            } else if source == Source::Project {
                " project"
            } else {
                ""
            };
            rows.push([name.into(), format!("{}{mark}", values[threshold]), meaning.into()]);
            notes
                .extend(last.filter(|entry| adapt::is_automatic(entry)).map(|entry| adapt::describe(threshold, entry)));
            notes.extend(tree::time(&pending["timestamp"]).map(|since| {
                format!(
                    "Previewed since {}, for 24 hours: {}",
                    since.format("%F %R UTC"),
                    adapt::describe(threshold, pending)
                )
            }));
            json[name] = json!({"value": tree::number(values[threshold]), "source": source, "locked": is_locked, "pending": pending});
        }
        notes.push(match (is_on, is_preview) {
            (false, _) => format!("They do not adapt; {} lets them.", self.hint("set adaptiveThresholds.enabled true")),
            (true, true) => "They adapt to your decisions, each step after a day's preview.".into(),
            (true, false) => format!("They adapt to your decisions; {} stops that.", self.hint("thresholds lock")),
        });
        Output::new(
            format!("Proactivity is {}.\n{}\n{}", show(&self.current.proactivity()), table(rows), notes.join("\n")),
            json,
        )
    }

    fn adjustments(&self) -> Output {
        let history =
            |threshold| adapt::history(&self.current.user, threshold).iter().map(move |entry| (threshold, entry));
        let mut all: Vec<_> =
            Threshold::ALL.into_iter().flat_map(history).filter(|(_, entry)| entry.is_object()).collect();
        all.sort_by_key(|(_, entry)| text(&entry["timestamp"]));
        let rows = all
            .iter()
            .map(|(threshold, entry)| [super::tuning::date(&entry["timestamp"]), adapt::describe(*threshold, entry)]);
        let json = all.iter().map(|(threshold, entry)| {
            let mut entry = (*entry).clone();
            entry["threshold"] = json!(threshold);
            entry
        });
        Output::new(
            if all.is_empty() { "No threshold has changed.".into() } else { table(rows) },
            json.collect::<Vec<_>>(),
        )
    }

    fn bands(&self) -> Output {
        let mut bands: Vec<_> = members(&self.current.user[BANDS]).collect();
        bands.sort_by_key(|(band, _)| std::cmp::Reverse((band.len(), *band)));
        let rows = bands.iter().map(|(band, counts)| {
            let (accepted, all) = (count(&counts["accepted"]), count(&counts["suggestions"]).max(1));
            let rate = (accepted as f64 / all as f64).min(1.0);
            [
                excerpt(band, 10),
                format!("{accepted} of {all} accepted"),
                percent(rate),
                bar((rate * 100.0) as usize, 100, 20),
            ]
        });
        let text = if bands.is_empty() { "No decision has come with a confidence yet.".into() } else { table(rows) };
        Output::new(text, bands.into_iter().map(|(band, counts)| (band.clone(), counts.clone())).collect::<Value>())
    }
}
