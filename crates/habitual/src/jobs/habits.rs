//! The analysis. It runs beside the conversation, never in its way, and any run can be repeated or cut short.

mod conversations;
pub mod restyling;
mod settings;
mod shell;
mod tree;

use anyhow::Result;
use habitual_core::engine::capture::from_habit;
use habitual_core::engine::ledger::{Entry, Saying, Source as Origin, unseen};
use habitual_core::engine::observations::{beside, is_unwanted, overruled_by};
use habitual_core::habits::commits::{COMMITS, History};
use habitual_core::habits::recovery::Recovery;
use habitual_core::habits::stack::Stack;
use habitual_core::habits::{Evidence, Profile, Source, style};
use habitual_core::signals::{Relation, Stance};
pub use tree::Files;

use crate::disk::Disk;
use crate::git;
use crate::site::Site;
use crate::store::habits::{Digests, Habits, Summary};
use crate::store::ledger::Ledger;
use crate::store::lock::Lock;
use crate::store::settings::Settings;
use crate::store::{files, rules};

pub struct Analysis {
    pub profile: Profile,
    pub recoveries: Vec<Recovery>,
    digests: Digests,
    /// Those that are not stored yet.
    new_recoveries: Vec<Recovery>,
}

/// Reads everything and writes nothing. After a reset it starts with the first new step, or when the user insists.
pub fn analyze(site: &Site, settings: &Settings, is_insisted_on: bool) -> Result<Analysis> {
    let habits = Habits::of(site, settings);
    let is_on = |source| settings.learns_from(site, source);
    let (digests, found) = conversations::digest(site, &habits, settings)?;
    let mut recoveries = habits.recoveries().read()?.records;
    let mut new_recoveries = Vec::new();
    for recovery in
        found.into_iter().filter(|recovery| habits.still_counts(recovery) && recovery.at > digests.recoveries_from)
    {
        if !recoveries.iter().any(|known| known.errors == recovery.errors && known.worked == recovery.worked) {
            recoveries.push(recovery.clone());
            new_recoveries.push(recovery);
        }
    }
    recoveries.retain(|recovery| habits.still_counts(recovery) && is_on(Source::Recoveries));

    let current: Vec<_> = digests
        .conversations
        .values()
        .map(|known| &known.digest)
        .filter(|digest| digest.steps > 0 && digest.last > habits.since)
        .collect();
    let has_begun = is_insisted_on || !current.is_empty() || habits.summary_slot().get().since == habits.since;
    let files =
        Files::of(site, has_begun && [Source::Manifests, Source::Configs, Source::Samples].into_iter().any(is_on));
    let stack = Stack::of(&files);
    let mut languages: Vec<_> = stack.languages.iter().map(|language| style::family_of_language(language)).collect();
    languages.sort_unstable();
    languages.dedup();
    let off: Vec<_> = Source::ALL.into_iter().filter(|source| !is_on(*source)).collect();
    let evidence = Evidence {
        conversations: current,
        style: style::survey(&files, &languages),
        restyled: habits
            .restyled()
            .read()?
            .records
            .into_iter()
            .filter(|found| found.at > habits.since)
            .map(|found| (found.at, found.finding))
            .collect(),
        history: if has_begun && is_on(Source::Git) { history(site) } else { History::default() },
        shell: if has_begun && is_on(Source::Shell) {
            beside(shell::programs(site.now), &stack.tools)
        } else {
            Vec::new()
        },
        stack,
        off: &off,
    };
    let mut profile = Profile::of(evidence, site.now);
    defer_to_the_user(site, &mut profile)?;
    Ok(Analysis { profile, recoveries, digests, new_recoveries })
}

/// What the user has said counts before it is reviewed, too: a week of "use pnpm" is not answered with "Stack: npm".
fn defer_to_the_user(site: &Site, profile: &mut Profile) -> Result<()> {
    let (rules, queue, disk) = (rules::load(site).set, Ledger::of(site).queue()?, Disk::new(site));
    let said: Vec<_> = queue
        .waiting()
        .filter(|candidate| candidate.sayings.iter().any(|saying| saying.is_typed()))
        .map(|candidate| candidate.text.as_str())
        .collect();
    profile.facts = overruled_by(&profile.facts, &said);
    let stances: Vec<_> =
        rules.all.iter().map(|scoped| scoped.rule.text.as_str()).chain(said).map(Stance::of).collect();
    profile.suggestions.retain(|suggestion| {
        let stance = Stance::of(&suggestion.text);
        let is_avoided = |command: &String| {
            is_unwanted(command, &rules, &disk)
                || stances.iter().any(|said| said.rules_out(&Stance::of(command.split(' ').next().unwrap_or_default())))
        };
        stances.iter().all(|said| said.relation(&stance) == Relation::Unrelated)
            && !suggestion.commands.iter().any(is_avoided)
    });
    Ok(())
}

fn history(site: &Site) -> History {
    let args = [
        "-c",
        "core.quotePath=false",
        "-c",
        "log.showSignature=false",
        "log",
        &format!("-{COMMITS}"),
        "--no-merges",
        "--no-renames",
        "--name-only",
        "--format=%x00",
    ];
    let log = site.project.git.as_ref().and_then(|_| git::run(&site.project.root, &args, "")).unwrap_or_default();
    let mut history = History::of(
        &log.split('\0')
            .skip(1)
            .map(|commit| commit.lines().filter(|file| !file.is_empty()).collect())
            .collect::<Vec<_>>(),
    );
    history.pairs.retain(|pair| [&pair.file, &pair.partner].iter().all(|file| site.project.root.join(file).exists()));
    history
}

impl Analysis {
    /// Each part is written only if it has changed. The digests go last: until then the next run does the work again.
    pub fn save(&self, site: &Site, settings: &Settings) -> Result<()> {
        let (_lock, habits, ledger) = (Lock::to_change(site)?, Habits::of(site, settings), Ledger::of(site));
        let stored = habits.recoveries().read()?.records;
        habits.recoveries().append(
            &self.new_recoveries.iter().filter(|recovery| !stored.contains(recovery)).cloned().collect::<Vec<_>>(),
        )?;
        habits.recoveries().rewrite(|all| all.retain(|recovery| (site.now - recovery.at).num_days() < 365))?;

        let Profile { facts, changing_together, before_commit, commits, suggestions, .. } = self.profile.clone();
        let mut sayings: Vec<_> =
            suggestions.iter().map(|suggestion| from_habit(suggestion, habits.since, site.now)).collect();
        let mut entries = ledger.entries()?;
        let is_ours = |saying: &&Saying| saying.source == Origin::Habit && saying.at > habits.since;
        // New evidence keeps the habit's age, so that a decision on it stands.
        for stored in entries.iter().filter_map(Entry::saying).filter(is_ours) {
            for saying in sayings.iter_mut().filter(|saying| saying.text == stored.text) {
                *saying = Saying { context: saying.context.take(), ..stored.clone() };
            }
        }
        // Old evidence leaves the queue, as does a habit that has faded or whose source was switched off.
        let has_lapsed = |entry: &Entry| entry.saying().filter(is_ours).is_some_and(|stored| !sayings.contains(stored));
        if entries.iter().any(has_lapsed) {
            ledger.retain(|entry| !has_lapsed(entry))?;
            entries.retain(|entry| !has_lapsed(entry));
        }
        ledger.add(unseen(&entries, sayings))?;

        if self.profile != Profile::default() || habits.summary() != Summary::default() {
            let summary = Summary { since: habits.since, facts, pairs: changing_together, before_commit, commits };
            habits.summary_slot().update(|stored| stored.clone_from(&summary))?;
        }
        if self.digests != habits.digests()? {
            files::write_json(&habits.path("digests.json"), &self.digests)?;
        }
        conversations::drop_old_steps(&habits);
        Ok(())
    }
}

/// The analysis as hooks and commands run it.
pub fn update(site: &Site, is_insisted_on: bool) -> Result<Analysis> {
    let settings = Settings::load(site)?;
    restyling::notice(site, &settings, true)?;
    let analysis = analyze(site, &settings, is_insisted_on)?;
    analysis.save(site, &settings)?;
    Ok(analysis)
}
