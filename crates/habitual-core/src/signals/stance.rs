//! What a sentence is for and against, so that a repeat can be told from its opposite.
//!
//! Text similarity cannot do that: "use pnpm, not npm" is closer to its opposite than to any paraphrase.

mod index;
mod order;
mod rivals;
mod terms;
#[cfg(test)]
mod tests;
mod values;

pub use index::StanceIndex;
use order::{Order, Shift};
use terms::{Reading, Side};

use crate::event::text::hash;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Stance {
    /// Sorted, each term once.
    terms: Vec<(u64, Side)>,
    /// A bit for each term, which tells most unrelated stances apart at once.
    sketch: u128,
    /// The words with digits, in order: "port 80" is not "port 8080", however alike the rest is.
    numbers: Option<u64>,
    /// The terms that are one of a set of rivals, with that set.
    rivals: Vec<(u64, u8)>,
    order: Order,
    /// It has a word such as "disable" or "skip".
    undoes: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Same,
    Opposite,
    Unrelated,
}

/// How many terms of each side a stance has that the other lacks, or takes the other way.
#[derive(Default, Clone, Copy)]
struct Tally {
    wanted: usize,
    avoided: usize,
    setting: usize,
}

impl Stance {
    pub fn of(text: &str) -> Self {
        let Reading { terms: read, choices, links } = terms::read(text);
        let numbers: Vec<_> = read
            .iter()
            .map(|(term, _)| term.as_str())
            .filter(|term| term.contains(|c: char| c.is_ascii_digit()))
            .collect();
        let hashes: Vec<_> = read.iter().map(|(term, _)| hash(rivals::canonical(term))).collect();
        let mut terms: Vec<_> = hashes.iter().zip(&read).map(|(term, (_, side))| (*term, *side)).collect();
        terms.sort_unstable();
        terms.dedup_by(|later, first| {
            // "commit often, never commit secrets" is neither for nor against committing.
            if later.0 == first.0 && (first.1, later.1) == (Side::Wanted, Side::Avoided) {
                first.1 = Side::Setting;
            }
            later.0 == first.0
        });
        Self {
            sketch: hashes.iter().fold(0, |sketch, term| sketch | 1 << (term % 128)),
            terms,
            numbers: (!numbers.is_empty()).then(|| hash(numbers.join(" "))),
            rivals: choices.into_iter().map(|(at, set)| (hashes[at], set)).collect(),
            order: Order::of(&hashes, &links),
            undoes: read.iter().any(|(term, _)| rivals::undoes(rivals::canonical(term))),
        }
    }

    /// The terms of `text`. Each is the start of a word of the text in lower case, so it can be searched for.
    pub fn words(text: &str) -> Vec<String> {
        terms::read(text).terms.into_iter().map(|(term, _)| term).collect()
    }

    pub fn terms(&self) -> impl ExactSizeIterator<Item = u64> {
        self.terms.iter().map(|(term, _)| *term)
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// The share of the shorter one's terms that both have, whatever they say of them.
    pub fn overlap(&self, other: &Self) -> f32 {
        self.shared(other) as f32 / self.terms.len().min(other.terms.len()).max(2) as f32
    }

    /// The share of all their terms that both have.
    pub fn likeness(&self, other: &Self) -> f32 {
        self.shared(other) as f32 / (self.terms.len() + other.terms.len() - self.shared(other)).max(1) as f32
    }

    fn shared(&self, other: &Self) -> usize {
        self.terms().filter(|term| other.side(*term).is_some()).count()
    }

    /// The stems of the things of which a project uses one, if `word` is one of them.
    pub fn rivals_of(word: &str) -> &'static [&'static str] {
        Self::words(word).first().map_or(&[], |stem| rivals::members(stem))
    }

    /// Whether this is against the one thing that `thing` names, or for a rival of it.
    pub fn rules_out(&self, thing: &Self) -> bool {
        let is_for_a_rival = thing.own_rival(self).is_some_and(|set| self.own_rival(thing) == Some(set));
        is_for_a_rival || thing.terms().any(|term| self.side(term) == Some(Side::Avoided))
    }

    pub fn relation(&self, other: &Self) -> Relation {
        if self.sketch & other.sketch == 0 && (self.rivals.is_empty() || other.rivals.is_empty()) {
            return Relation::Unrelated;
        }
        let (own, flipped) = self.compare(other);
        let (others, _) = other.compare(self);
        let shared = self.terms.len() - own.total();
        let shift = self.order.shift(&other.order, self.terms().filter(|term| other.side(*term).is_some()));
        if shift != Shift::None {
            // Two bans can both hold, whichever way round they are.
            let is_mirror = own.total() + others.total() + flipped.total() == 0 && !self.bans() && !other.bans();
            return if shift == Shift::Reversed && is_mirror { Relation::Opposite } else { Relation::Unrelated };
        }
        if own.total() == 1
            && others.total() == 1
            && flipped.total() == 0
            && self.own_rival(other).is_some_and(|set| other.own_rival(self) == Some(set))
        {
            return Relation::Opposite;
        }
        if shared == 0 {
            return Relation::Unrelated;
        }
        if flipped.total() > 0 {
            // What only one side names must be its alternative. Anything else narrows it, and makes it an exception.
            let mirrored = Tally { wanted: flipped.avoided, avoided: flipped.wanted, setting: 0 };
            let opposed = own.is_alternative_to(flipped) && others.is_alternative_to(mirrored);
            return if opposed { Relation::Opposite } else { Relation::Unrelated };
        }
        if self.numbers.zip(other.numbers).is_some_and(|(own, others)| own != others)
            || self.undoes != other.undoes
            || own.total() + others.total() == 0 && self.order.pairs_differently(&other.order)
        {
            return Relation::Unrelated;
        }
        let (fewer, more) = if own.total() <= others.total() { (own, others) } else { (others, own) };
        let common = self.tally(|term| other.side(term).is_some());
        let adds_little = fewer.total() == 0
            && (more.is_alternative_to(common) && more.total() <= 2 * shared
                || shared >= 2 && more.total() * 2 <= shared);
        // One word put for another is the very point of a sentence: "tabs" for "spaces".
        let is_substitution = fewer.total() == more.total() && (1..=2).contains(&more.total());
        let nearly_equal = shared >= 2 * (own.total() + others.total()) && !is_substitution;
        // One names what the choice replaces, and the other adds a word: "query through the read replica".
        let completes = |first: Tally, second: Tally| {
            common.avoided == 0
                && common.wanted >= 2
                && first.avoided == first.total()
                && (1..=2).contains(&first.avoided)
                && (second.wanted, second.total()) == (1, 1)
        };
        if adds_little || nearly_equal || completes(own, others) || completes(others, own) {
            Relation::Same
        } else {
            Relation::Unrelated
        }
    }

    fn bans(&self) -> bool {
        self.terms.iter().any(|(_, side)| *side == Side::Avoided)
    }

    /// The set of a rival that this one chooses and the other does not name.
    fn own_rival(&self, other: &Self) -> Option<u8> {
        self.rivals.iter().find(|(term, _)| other.side(*term).is_none()).map(|(_, set)| *set)
    }

    fn side(&self, term: u64) -> Option<Side> {
        self.terms.binary_search_by_key(&term, |(term, _)| *term).ok().map(|index| self.terms[index].1)
    }

    /// The terms that `other` lacks, and those that it takes the other way.
    fn compare(&self, other: &Self) -> (Tally, Tally) {
        let (mut lacking, mut flipped) = (Tally::default(), Tally::default());
        for &(term, side) in &self.terms {
            match (side, other.side(term)) {
                (_, None) => lacking.add(side),
                (Side::Wanted, Some(Side::Avoided)) | (Side::Avoided, Some(Side::Wanted)) => flipped.add(side),
                _ => {}
            }
        }
        (lacking, flipped)
    }

    fn tally(&self, counts: impl Fn(u64) -> bool) -> Tally {
        let mut tally = Tally::default();
        self.terms.iter().filter(|(term, _)| counts(*term)).for_each(|(_, side)| tally.add(*side));
        tally
    }
}

impl Tally {
    fn add(&mut self, side: Side) {
        match side {
            Side::Wanted => self.wanted += 1,
            Side::Avoided => self.avoided += 1,
            Side::Setting => self.setting += 1,
        }
    }

    fn total(self) -> usize {
        self.wanted + self.avoided + self.setting
    }

    /// Whether these terms only say what to use in place of the others, or what the others replace.
    fn is_alternative_to(self, others: Tally) -> bool {
        self.setting == 0
            && (self.wanted == 0 || others.wanted == 0 && others.avoided > 0)
            && (self.avoided == 0 || others.avoided == 0 && others.wanted > 0)
    }
}
