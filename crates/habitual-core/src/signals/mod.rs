//! What a prompt says about lasting preferences.

mod clauses;
mod cues;
mod errors;
mod own_words;
pub mod scorer;
mod stance;

pub use clauses::{Clause, MAX_SENTENCE_CHARS, QUEUE, SHORTLIST, lasting_clauses};
pub use cues::{CUE_CLASSES, Cues, cues, names_something};
pub use errors::telling_line;
pub use own_words::{MAX_OWN_CHARS, own_words};
pub use stance::{Relation, Stance, StanceIndex};
