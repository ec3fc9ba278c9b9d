//! Which terms come first in time or in a change, for "lint before tests" has the words of "tests before lint".

use crate::event::text::hash;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pivot {
    Before,
    After,
    /// "tabs to spaces", "var with let"
    Towards,
    /// "tabs for Go". It orders nothing, but ties two terms together.
    For,
}

/// A pivot, and the terms that it governs, by their places in the sentence.
pub struct Link {
    pub pivot: Pivot,
    pub governs: std::ops::Range<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Order {
    /// Whether it is an order in time, and the terms that come later, sorted.
    later: Option<(bool, Vec<u64>)>,
    /// Of several links, which terms each one joins.
    pairing: Option<u64>,
}

#[derive(PartialEq)]
pub enum Shift {
    None,
    Some,
    Reversed,
}

impl Order {
    /// `terms` are in the sentence's order.
    pub fn of(terms: &[u64], links: &[Link]) -> Self {
        let inner = || links.iter().filter(|link| (1..terms.len()).contains(&link.governs.start));
        let pair = |link: &Link| hash(format!("{} {}", terms[link.governs.start - 1], terms[link.governs.start]));
        let pairing = (inner().count() > 1).then(|| inner().map(pair).fold(0, u64::wrapping_add));
        let in_time = links.iter().find(|link| matches!(link.pivot, Pivot::Before | Pivot::After));
        let main = in_time.or_else(|| links.iter().find(|link| link.pivot == Pivot::Towards));
        let later = main.map(|link| {
            let mut governs = link.governs.clone();
            // "before you commit run the tests" has no comma to end it.
            if governs == (0..terms.len()) {
                governs.end = 1;
            }
            let is_later = |at: &usize| governs.contains(at) != (link.pivot == Pivot::After);
            let mut later: Vec<_> = (0..terms.len()).filter(is_later).map(|at| terms[at]).collect();
            later.sort_unstable();
            (in_time.is_some(), later)
        });
        Self { later, pairing }
    }

    /// How the terms that two sentences share have changed places.
    pub fn shift(&self, other: &Self, shared: impl Iterator<Item = u64>) -> Shift {
        let (mut forward, mut back) = (false, false);
        if let Some(((in_time, own), (also_in_time, others))) = self.later.as_ref().zip(other.later.as_ref())
            && in_time == also_in_time
        {
            for term in shared {
                let (was_later, is_later) = (own.binary_search(&term).is_ok(), others.binary_search(&term).is_ok());
                forward |= is_later && !was_later;
                back |= was_later && !is_later;
            }
        }
        // The same pairs in another order say the same.
        if self.pairing.is_some() && self.pairing == other.pairing && !self.later.as_ref().is_some_and(|it| it.0) {
            return Shift::None;
        }
        match (forward, back) {
            (true, true) => Shift::Reversed,
            (false, false) => Shift::None,
            _ => Shift::Some,
        }
    }

    /// "tabs for Go, spaces for Python" and "spaces for Go, tabs for Python"
    pub fn pairs_differently(&self, other: &Self) -> bool {
        self.pairing.zip(other.pairing).is_some_and(|(own, others)| own != others)
    }
}
