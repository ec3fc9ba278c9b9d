//! Reads past requests for /reflect-skills. Nothing of them is stored.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use camino::Utf8PathBuf;
use clap::Args;
use habitual_core::engine::review::Row;
use habitual_core::engine::review::requests::{Request, Requests, request_rows};
use habitual_core::event::Event;
use habitual_core::event::text::joined;
use serde::{Deserialize, Serialize};

use crate::host::transcripts::{self, Transcript};
use crate::host::{history, transcript};
use crate::jobs::parallel::in_parallel;
use crate::jobs::scan::Owners;
use crate::project::Project;
use crate::site::Site;

#[derive(Debug, Clone, PartialEq, Args, Serialize, Deserialize)]
pub struct Range {
    /// How many days of conversations to read for requests
    #[arg(long, default_value = "30", value_name = "N")]
    days: u32,
    /// Read this project's instead
    #[arg(long, value_name = "FOLDER", conflicts_with = "all_projects")]
    project: Option<Utf8PathBuf>,
    /// Read every project's
    #[arg(long)]
    all_projects: bool,
}

pub fn rows(site: &Site, Range { days, project, all_projects }: &Range) -> Result<Vec<Row>> {
    let since = site.days_ago(*days);
    let folder = project.as_ref().map_or(site.project.root.clone(), |given| site.absolute(given.as_str()));
    ensure!(folder.is_dir(), "{folder} is not a folder");
    let (main, mut owners) = (Project::of(&folder).main, Owners::new(site));
    let mut is_wanted = |folder: &camino::Utf8Path| *all_projects || owners.of(folder).main == main;

    let mut found = transcripts::find(&site.config, &mut is_wanted);
    found.retain(|found| found.modified >= since && !found.is_subagent);
    let read = |found: &Transcript| {
        let mut requests = Requests::default();
        let is_old = |event: &Event| matches!(event, Event::Message(message) if message.at < since);
        transcript::events(&found.path, |event| {
            if !is_old(&event) {
                requests.feed(event)
            }
        })
        .map(|()| requests.all)
    };
    let mut requests: Vec<_> = in_parallel(&found, read).into_iter().flatten().flatten().collect();

    let (covered, path): (HashSet<_>, _) =
        (requests.iter().map(|request| request.session().to_owned()).collect(), history::path(&site.config));
    if path.exists() {
        history::read(&path, 0, |folder, _, message| {
            let is_new = message.at >= since && !covered.contains(&message.session) && is_wanted(folder);
            requests.extend(is_new.then(|| Request::of(&message)).flatten());
            Ok(())
        })?;
    }
    let mut rows = request_rows(&requests);
    let folders = [site.config.clone(), site.project.root.join(".claude")]
        .into_iter()
        .flat_map(|base| [base.join("skills"), base.join("commands")]);
    let existing = folders
        .flat_map(|folder| folder.read_dir_utf8().into_iter().flatten().flatten())
        .filter_map(|entry| entry.path().file_stem().map(String::from));
    let existing = joined(existing.take(80), ", ");
    if !rows.is_empty() && !existing.is_empty() {
        rows.insert(0, Row::new("Skills that exist:", existing));
    }
    Ok(rows)
}
