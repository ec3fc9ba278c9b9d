//! Claude Code's formats. Nothing outside this module knows them.

pub mod answer;
pub mod dialog;
pub mod history;
pub mod instructions;
mod json;
mod lines;
pub mod memory;
pub mod payload;
mod prompts;
pub mod skills;
pub mod status;
mod tools;
pub mod transcript;
pub mod transcripts;

pub use prompts::is_scripted;
pub use tools::{skill_call, typed_skill};
