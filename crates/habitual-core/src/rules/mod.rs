//! Rules, their checks, and what a check makes of a tool call.

mod asked;
mod awaited;
mod branch;
mod concern;
mod conversation;
mod examples;
mod file;
mod globs;
mod judge;
mod list;
mod outgoing;
pub mod packs;
mod pattern;
mod publish;
mod rule;
#[cfg(test)]
mod schema;
mod selection;
mod set;
mod touch;
mod trigger;
mod validate;
mod verdict;
mod when;
mod wildcard;
mod world;

pub use asked::may_offer;
pub use awaited::Awaited;
pub use concern::Concern;
pub use conversation::Conversation;
pub use file::{FORMAT_VERSION, FileError, Problem, RuleDocument, RuleFile};
pub use globs::Globs;
pub use judge::{Hit, Judge};
pub use list::List;
pub use outgoing::Passage;
pub use pattern::Pattern;
pub use rule::{Action, Check, Rule, Since, Unless};
pub use selection::Selection;
pub use set::{RuleSet, Scope, Scoped};
pub use touch::{Footprint, Touch};
pub use trigger::Trigger;
pub use validate::{faults, faults_before_saving, refuse};
pub use verdict::Verdict;
pub use world::{Checkout, Imagined, Kind, Passed, World};
