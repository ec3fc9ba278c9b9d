//! Whether a rule holds: how often it was said, fired and overridden, and what that suggests.

use serde::Serialize;

use super::activity::Activity;
use super::queue::{Candidate, Queue};
use crate::event::Time;
use crate::rules::packs::Pack;
use crate::rules::{Action, Scope, Scoped};
use crate::signals::{Relation, Stance};

/// A rule is often overridden from this many times on, if that is also half of the calls that broke it.
const OFTEN: usize = 3;

/// What one project has stored.
pub struct Records {
    pub queue: Queue,
    pub activity: Vec<Activity>,
}

#[derive(Debug, Serialize)]
pub struct Measure {
    pub id: String,
    pub scope: Scope,
    pub text: String,
    /// `text`, `remind`, `ask` or `deny`.
    pub form: String,
    pub kept: Option<Time>,
    pub said_before: usize,
    pub said_again: usize,
    pub fired: usize,
    pub overridden: usize,
    /// Its checks that have never fired, in plain words.
    pub idle_checks: Vec<String>,
    pub advice: Option<Advice>,
    /// When and how it was said, oldest first.
    #[serde(skip)]
    pub quotes: Vec<(Time, String)>,
    #[serde(skip)]
    pub firings: Vec<Time>,
    /// The last time that it was saved, reviewed, said or fired.
    #[serde(skip)]
    pub last_sign_of_life: Option<Time>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Advice {
    pub form: String,
    pub because: String,
}

impl Measure {
    /// `records` holds this project's first; the others count for user rules only. `saved` stands in for when a rule
    /// was kept, if it came by hand or with the repository.
    pub fn of_each(rules: &[&Scoped], records: &[&Records], saved: impl Fn(Scope) -> Option<Time>) -> Vec<Self> {
        let reach = |scoped: &Scoped| if scoped.scope == Scope::User { records.len() } else { 1 };
        let mut behind: Vec<_> =
            rules.iter().map(|scoped| (*scoped, Stance::of(&scoped.rule.text), Vec::new())).collect();
        // Candidates outermost: the rules stay in the processor's cache, which thousands of candidates would not.
        for (project, Records { queue, .. }) in records.iter().enumerate() {
            for candidate in &queue.all {
                let kept_as = candidate.kept_as();
                for (scoped, stance, found) in behind.iter_mut().filter(|(scoped, ..)| project < reach(scoped)) {
                    if kept_as == Some(&scoped.rule.id) || candidate.relation(stance) == Relation::Same {
                        found.push(candidate);
                    }
                }
            }
        }
        behind
            .iter()
            .map(|(scoped, _, found)| Self::of(scoped, found, &records[..reach(scoped)], saved(scoped.scope)))
            .collect()
    }

    fn of(scoped: &Scoped, behind: &[&Candidate], records: &[&Records], saved: Option<Time>) -> Self {
        let Scoped { rule, scope, .. } = scoped;
        let (mut decisions, mut firings, mut overrides, mut fired_checks) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for record in records.iter().flat_map(|records| &records.activity) {
            match record {
                Activity::Kept { rule: id, at, .. } | Activity::Reviewed { rule: id, at } if *id == rule.id => {
                    decisions.push(*at)
                }
                Activity::Fired { rule: id, at, check, .. } if *id == rule.id => {
                    firings.push(*at);
                    fired_checks.push(check);
                }
                Activity::Overridden { rule: id, at } if *id == rule.id => overrides.push(*at),
                _ => {}
            }
        }
        let sayings = behind.iter().flat_map(|candidate| &candidate.sayings).filter(|saying| saying.is_typed());
        let mut quotes: Vec<_> = sayings.map(|saying| (saying.at, saying.text.clone())).collect();
        quotes.sort();

        let (kept, decided) = (decisions.iter().min().copied().or(saved), decisions.iter().max().copied().or(saved));
        let said: Vec<_> = quotes.iter().map(|(at, _)| *at).collect();
        let after = |times: &[Time], start: Option<Time>| {
            times.iter().filter(|at| start.is_some_and(|start| **at > start)).count()
        };
        // A pack covers the rare ways to break its rule too, and those checks are not the user's to mend.
        let is_proven = Pack::of(rule).is_some() && !firings.is_empty();
        let idle = rule.checks.iter().filter(|check| !is_proven && !fired_checks.contains(&&check.trigger.key()));
        Measure {
            id: rule.id.clone(),
            scope: *scope,
            text: rule.text.clone(),
            form: form(rule.strength()),
            kept,
            said_before: said.len() - after(&said, kept),
            said_again: after(&said, kept),
            fired: firings.len(),
            overridden: overrides.len(),
            idle_checks: idle.map(ToString::to_string).collect(),
            // Only what happened since the user last decided on the rule is news to them.
            advice: advise(
                rule.strength(),
                after(&said, decided),
                after(&firings, decided),
                after(&overrides, decided),
            ),
            last_sign_of_life: said.iter().chain(&firings).copied().chain(decided).max(),
            quotes,
            firings,
        }
    }
}

pub fn form(strength: Option<Action>) -> String {
    strength.map_or("text".into(), |action| action.to_string())
}

fn advise(strength: Option<Action>, said: usize, fired: usize, overridden: usize) -> Option<Advice> {
    const LADDER: [Option<Action>; 4] = [None, Some(Action::Remind), Some(Action::Ask), Some(Action::Deny)];
    let rung = LADDER.iter().position(|rung| *rung == strength)?;
    let times = |count| crate::event::text::counted(count, "time");
    if said > 0 {
        let next = LADDER.get(rung + 1).map_or("a wider check".into(), |next| form(*next));
        return Some(Advice { form: next, because: format!("you had to say it again ({})", times(said)) });
    }
    let weaker = LADDER[rung.checked_sub(1)?];
    (overridden >= OFTEN && overridden * 2 >= fired)
        .then(|| Advice { form: form(weaker), because: format!("you overrode it {}", times(overridden)) })
}
