//! Puts the sayings that say the same together, and notes which groups oppose each other.

use foldhash::HashMap;

use crate::engine::ledger::{Saying, Source};
use crate::signals::{Relation, Stance, StanceIndex};

/// Different wordings of one candidate that a new saying is compared with.
const MAX_STANCES: usize = 6;

#[derive(Default)]
pub struct Group<'a> {
    pub sayings: Vec<&'a Saying>,
    pub stances: Vec<Stance>,
    pub opposites: Vec<usize>,
}

pub fn group(sayings: Vec<&Saying>) -> Vec<Group<'_>> {
    let (mut groups, mut index) = (Vec::<Group>::new(), StanceIndex::default());
    let mut by_text = HashMap::<&str, usize>::default();
    for saying in sayings {
        if let Some(&home) = by_text.get(saying.text.as_str()) {
            groups[home].sayings.push(saying);
            continue;
        }
        // An error is grouped by its exact text: `python` missing is not `pytest` missing.
        let stance = if saying.source == Source::Error { Stance::default() } else { Stance::of(saying.focus()) };
        let related: Vec<_> =
            index.near(&stance).into_iter().map(|other| (other, relation(&groups[other].stances, &stance))).collect();
        // Each `remember:` is recalled word for word, so it joins only what says no more and no less.
        let may_join = |other: usize| {
            let remembers = |saying: &Saying| saying.source == Source::Remember;
            !(remembers(saying)
                && groups[other].sayings.iter().any(|known| remembers(known) && Stance::of(known.focus()) != stance))
        };
        let home = related
            .iter()
            .find(|(other, relation)| *relation == Relation::Same && may_join(*other))
            .map_or(groups.len(), |(other, _)| *other);
        if home == groups.len() {
            groups.push(Group::default());
        }
        for &(other, _) in related.iter().filter(|(_, relation)| *relation == Relation::Opposite) {
            if !groups[home].opposites.contains(&other) {
                groups[home].opposites.push(other);
                groups[other].opposites.push(home);
            }
        }
        by_text.insert(&saying.text, home);
        groups[home].sayings.push(saying);
        if groups[home].stances.len() < MAX_STANCES && !groups[home].stances.contains(&stance) {
            index.insert(&stance, home);
            groups[home].stances.push(stance);
        }
    }
    groups
}

/// One opposite among the wordings outweighs any likeness.
pub fn relation(stances: &[Stance], other: &Stance) -> Relation {
    let rank = |relation: &Relation| {
        [Relation::Unrelated, Relation::Same, Relation::Opposite].iter().position(|it| it == relation)
    };
    stances.iter().map(|stance| stance.relation(other)).max_by_key(rank).unwrap_or(Relation::Unrelated)
}
