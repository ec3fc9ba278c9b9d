//! The start of a conversation or a subagent: the brief, and the day's housekeeping.

use std::io::Write;

use anyhow::{Context, Result};
use habitual_core::event::text::counted;

use habitual_core::rules::packs::{OptOut, Pack};
use habitual_core::rules::{Scope, Scoped};

use super::Hook;
use crate::env;
use crate::jobs::{measure, recall, scan, tidy};
use crate::store::{preferences, projects, rules, scopes, state};

impl Hook<'_> {
    /// `context_is_new` is false where the conversation goes on with all that it was told.
    pub fn start(&mut self, context_is_new: bool, was_compacted: bool) -> Result<()> {
        let site = self.site;
        let (loaded, preferences) = (rules::load(site), self.start_preferences());
        self.answer.tell_model(recall::brief(site, &loaded, &preferences, &self.session, true)?.text);
        if was_compacted {
            self.restate_gates(&loaded.set);
        }
        self.attempt(self.set_up_shell());
        self.attempt(
            self.state().update(|state| state.recalled.retain(|agent, _| !(context_is_new && agent.is_empty()))),
        );
        if projects::registration(site).root.as_str().is_empty() {
            let moved = |old| format!("this project has moved from {old}. `habitual doctor` brings its rules along.");
            projects::moved_from(site).into_iter().for_each(|old| self.answer.notify(&moved(old)));
        }
        self.attempt(projects::register(site));

        let (known, fingerprint) = (state::of_project(site).get(), format!("{:x}", loaded.fingerprint));
        if known.sound_rules != fingerprint && loaded.fingerprint != 0 {
            self.attempt(measure::date_new_rules(site, &loaded.set));
            let faults = rules::load_and_verify(site).faults;
            if faults.is_empty() {
                state::of_project(site).update(|state| state.sound_rules.clone_from(&fingerprint))?;
            }
            self.faults.extend(faults.into_iter().map(|fault| fault.message));
        }
        if known.tidied != Some(site.now.date_naive()) {
            state::of_project(site).update(|state| state.tidied = Some(site.now.date_naive()))?;
            self.attempt(scan::gather_notes(site));
            self.faults.extend(tidy::tidy(site)?.iter().map(tidy::describe));
        }

        self.notice("scope", 0, || {
            let unconfirmed = scopes::proposed(site).filter(|name| scopes::joined(site).as_ref() != Some(name));
            Ok(unconfirmed.map(|name| {
                (
                    name.clone(),
                    format!("{} names the shared scope \"{name}\". `/habit-formation scope` joins it.", scopes::MARKER),
                )
            }))
        })?;
        self.notice("optout", 0, || {
            let asks = |scoped: &Scoped| {
                let OptOut { file, rule } = Pack::named(Pack::of(&scoped.rule)?).ok()?.optout?;
                let verb = if scoped.scope == Scope::Local { "remove" } else { "off" };
                let line = format!("{file} asks to be spared {rule}. `habitual rule {verb} {rule}` confirms that.");
                (rule == scoped.rule.id && site.project.root.join(&file).exists()).then_some((file, line))
            };
            Ok(loaded.set.active().find_map(asks))
        })?;
        let unsettled =
            recall::contradictions(site, &loaded).into_iter().rfind(|contradiction| contradiction.needs_the_user());
        self.notice("contradiction", 0, || {
            let line = |[(_, first), (_, second)]: [_; 2]| {
                format!("the rules {first} and {second} contradict, so neither is told. /reflect asks which holds.")
            };
            Ok(unsettled.map(|contradiction| (contradiction.key, line(contradiction.rules))))
        })?;
        self.notice_preferences(&preferences)?;
        let (count, enforced) =
            (loaded.set.active().count(), loaded.set.active().filter(|scoped| !scoped.rule.checks.is_empty()).count());
        let enforced = if enforced > 0 { format!(", {enforced} enforced") } else { String::new() };
        self.notice("loaded", loaded.fingerprint, || {
            Ok((count > 0).then(|| (fingerprint, format!("{} loaded{enforced}.", counted(count, "rule")))))
        })
    }

    pub fn start_subagent(&mut self, loads_instructions: bool) -> Result<()> {
        let rules = self.load(self.site, &|_| true);
        let preferences = preferences::load(self.site).preferences;
        self.answer.tell_model(recall::brief(self.site, &rules, &preferences, &self.session, loads_instructions)?.text);
        Ok(())
    }

    /// Lets the agent's shell find our binary, and tells the binary which project that shell belongs to.
    fn set_up_shell(&self) -> Result<()> {
        let Some(path) = env::shell_setup_file() else { return Ok(()) };
        let binary = dunce::canonicalize(std::env::current_exe()?)?;
        let folder = binary.parent().and_then(std::path::Path::to_str).context("the plugin's path is not UTF-8")?;
        // Git Bash would split `C:\…` at the colon.
        let folder = if cfg!(windows) {
            format!("\"$(cygpath {})\"", shlex::try_quote(folder)?)
        } else {
            shlex::try_quote(folder)?.into()
        };
        let lines = format!(
            "export PATH={folder}:\"$PATH\"\nexport HABITUAL_PROJECT_DIR={}\n",
            shlex::try_quote(self.site.launch.as_str())?
        );
        if !std::fs::read_to_string(&path).is_ok_and(|present| present.contains(&lines)) {
            fs_err::OpenOptions::new().append(true).create(true).open(path)?.write_all(lines.as_bytes())?;
        }
        Ok(())
    }
}
