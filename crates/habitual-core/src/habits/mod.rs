//! How the user works, learned without being told.
//!
//! What is measured becomes a fact, which the model is told as an observation. What would instruct the model becomes a
//! suggestion, which goes through the queue. What the agent merely did is never taken for what the user wants.

mod commands;
pub mod commits;
mod digest;
mod profile;
pub mod recovery;
pub mod shell_history;
pub mod stack;
mod step;
pub mod style;
mod suggestions;
pub mod talk;

pub use commands::name as command_name;
pub use digest::Digest;
pub use profile::{Evidence, Fact, Profile, Source, Tallied};
pub use step::{Deed, Step};
pub use suggestions::Suggestion;
