//! The parts of the clause scorer, public so that its trainer reads text exactly as it does.

mod features;
mod lexicon;
mod sentence;
mod tokens;
mod weights;

pub use features::{bias_key, features};
pub use lexicon::Lexicon;
pub use sentence::{ROLE_CLASSES, Sentence, sentences};
pub use tokens::{Token, normalise};
pub use weights::Weights;

pub(super) use sentence::split_sentences;
pub(super) use tokens::tokenise;
