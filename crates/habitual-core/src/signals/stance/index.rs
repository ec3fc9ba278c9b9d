//! Finds the stances worth comparing with a given one, so that grouping thousands stays linear.

use foldhash::HashMap;

use super::Stance;

/// A term that more stances share than this says little, and only its latest are compared.
const MAX_PER_TERM: usize = 24;

#[derive(Default)]
pub struct StanceIndex {
    by_term: HashMap<u64, Vec<usize>>,
}

impl StanceIndex {
    pub fn insert(&mut self, stance: &Stance, owner: usize) {
        for term in keys(stance) {
            let owners = self.by_term.entry(term).or_default();
            if owners.last() != Some(&owner) {
                owners.push(owner);
            }
        }
    }

    /// The owners of stances that share a term with this one, in ascending order.
    pub fn near(&self, stance: &Stance) -> Vec<usize> {
        let lists = keys(stance).filter_map(|term| self.by_term.get(&term));
        let mut owners: Vec<_> = lists.flat_map(|owners| owners.iter().rev().take(MAX_PER_TERM)).copied().collect();
        owners.sort_unstable();
        owners.dedup();
        owners
    }
}

/// Its terms, its sets of rivals, and all its terms together, which finds an exact repeat however common each is.
fn keys(stance: &Stance) -> impl Iterator<Item = u64> {
    let whole = stance.terms().fold(1u64, |sum, term| sum.wrapping_mul(31).wrapping_add(term));
    stance.terms().chain(stance.rivals.iter().map(|(_, set)| u64::from(*set))).chain([whole])
}
