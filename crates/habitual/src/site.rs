//! Where and when a hook or a command runs, and so which files are its own.

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::event::Time;
use habitual_core::event::paths::normalize;

use crate::env;
use crate::project::Project;

#[derive(Debug, Clone)]
pub struct Site {
    pub config: Utf8PathBuf,
    pub project: Project,
    /// Where the conversation was started, which decides the instruction files that the host loads.
    pub launch: Utf8PathBuf,
    /// The folder that the command was run or typed in. A hook's own is of no use.
    pub cwd: Utf8PathBuf,
    /// The repository that the agent has moved into, if it is not the project's. Its rules hold there too.
    pub visiting: Option<Project>,
    pub now: Time,
}

impl Site {
    /// The agent's shell may `cd` anywhere, but the conversation stays with the project that it was started in.
    pub fn at(cwd: &Utf8Path) -> Result<Self> {
        let here = Project::of(cwd);
        let mut site = Self {
            config: env::config()?,
            project: here.clone(),
            launch: cwd.into(),
            cwd: cwd.into(),
            visiting: None,
            now: chrono::Utc::now(),
        };
        let Some(launch) = env::launch_folder().filter(|launch| launch != cwd) else { return Ok(site) };
        let launched = Project::of(&launch);
        if launched.main == here.main {
            site.launch = launch;
        } else if launched.git.is_some() || here.git.is_none() || here.root.starts_with(&launched.root) {
            (site.project, site.launch, site.visiting) = (launched, launch, here.git.is_some().then_some(here));
        }
        Ok(site)
    }

    pub fn in_project(&self, project: Project) -> Self {
        Self {
            config: self.config.clone(),
            launch: project.root.clone(),
            cwd: project.root.clone(),
            project,
            visiting: None,
            now: self.now,
        }
    }

    pub fn days_ago(&self, days: u32) -> Time {
        self.now.checked_sub_days(chrono::Days::new(days.into())).unwrap_or_default()
    }

    /// All that we store for the user.
    pub fn store(&self) -> Utf8PathBuf {
        self.config.join("habitual")
    }

    pub fn project_store(&self) -> Utf8PathBuf {
        self.store().join("projects").join(self.project.key())
    }

    /// A path as the user typed it. In a slash command no shell has expanded its `~`.
    pub fn absolute(&self, given: &str) -> Utf8PathBuf {
        normalize(&self.cwd.join(env::expand_home(given.into())))
    }

    /// A path as people would write it from here.
    pub fn shorten(&self, path: &Utf8Path) -> String {
        let in_project = path
            .strip_prefix(&self.project.root)
            .ok()
            .filter(|rest| !rest.as_str().is_empty() && !path.starts_with(&self.config));
        in_project.map_or_else(|| env::abbreviate_home(path), ToString::to_string)
    }
}
