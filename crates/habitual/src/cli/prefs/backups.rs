//! `prefs backup`, `restore`, `diff` and `history`.

use anyhow::Result;
use habitual_core::event::text::excerpt;
use habitual_core::preferences::edit::{EXPORTS, Edit, IMPORTS, UserEdit};
use habitual_core::preferences::envelope::Kind;
use habitual_core::preferences::tree::{self, count, items, show};
use habitual_core::preferences::{Error, OVERRIDABLE};
use serde_json::{Value, json};

use super::Prefs;
use super::templates::compared;
use super::tuning::date;
use crate::cli::console::Output;
use crate::cli::layout::{section, table};
use crate::cli::share::{self, How};
use crate::jobs::export;
use crate::store::snapshots::{self, Snapshot};

impl Prefs<'_> {
    pub fn backups(&self) -> Output {
        let all = self.snapshots();
        let rows = all.iter().map(|(number, _, when, reason)| [number.to_string(), when.clone(), reason.clone()]);
        let json = all
            .iter()
            .map(|(number, path, when, reason)| json!({"number": number, "path": path, "at": when, "reason": reason}));
        let text = if all.is_empty() {
            "No backups yet.".into()
        } else {
            format!("{}\n{} goes back to one.", table(rows), self.hint("restore NUMBER"))
        };
        Output::new(text, json.collect::<Vec<_>>())
    }

    pub fn restore(&self, which: &str) -> Result<Output> {
        let is_it = |(number, _, when, _): &(usize, _, String, _)| {
            number.to_string() == which || (which.len() > 4 && when.starts_with(which))
        };
        let unknown =
            || Error::Unknown(format!("there is no backup `{}`; `prefs backup --list` shows them", excerpt(which, 40)));
        self.change([Edit::Restore(self.snapshots().into_iter().find(is_it).ok_or_else(unknown)?.1)])
    }

    /// Settings, rates and rules. Logs and counts would bury them.
    pub fn diff(&self, name: &str) -> Result<Output> {
        let library = self.library();
        let bundle = share::read(self.console, &library, name, &How::default())?;
        let mut other = bundle.preferences.clone();
        tree::put(
            &mut other,
            &["rules"],
            bundle.shares.iter().take(1).flat_map(|it| &it.rules).map(|(_, rule)| json!(rule)).collect::<Value>(),
        );
        let sections = OVERRIDABLE.iter().chain(&["rules", "fileContextPreferences", "dontShowAgain", "learning"]);
        let part = |side: &Value| sections.clone().map(|section| (*section, side[section].clone())).collect();
        let (own, _) = export::contents(self.console.site, Kind::Partial)?;
        Ok(self
            .finish(&library, compared(["yours", name.rsplit('/').next().unwrap_or(name)], &part(&own), &part(&other))))
    }

    pub fn history(&self, clear: bool) -> Result<Output> {
        if clear {
            return self.change_user([UserEdit::ClearHistory]);
        }
        let [exports, imports] = [EXPORTS, IMPORTS].map(|list| items(tree::get(&self.current.user, &list)));
        let exported =
            exports.iter().rev().map(|it| [date(&it["exportedAt"]), show(&it["exportType"]), show(&it["exportPath"])]);
        let imported = imports.iter().rev().map(|it| {
            [
                date(&it["importedAt"]),
                show(&it["mergeStrategy"]),
                format!("{} changed", count(&it["changes"])),
                show(&it["sourceFile"]),
            ]
        });
        let text = section("Exports", table(exported)) + &section("Imports", table(imported));
        Ok(Output::new(
            if text.is_empty() { "No imports or exports yet.".into() } else { text },
            json!({"exports": exports, "imports": imports}),
        ))
    }

    /// Each with its number, its path, its local time and its reason. Newest first.
    fn snapshots(&self) -> Vec<(usize, camino::Utf8PathBuf, String, String)> {
        let readable = snapshots::paths(self.console.site)
            .into_iter()
            .filter_map(|path| Some((Snapshot::read(&path).ok()?, path)));
        let row = |((Snapshot { at, reason, .. }, path), number)| {
            (number, path, at.with_timezone(&chrono::Local).format("%F %R").to_string(), excerpt(&reason, 120))
        };
        readable.zip(1..).map(row).collect()
    }
}
