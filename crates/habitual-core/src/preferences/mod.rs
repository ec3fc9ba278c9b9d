//! Preferences: settings, feedback on suggestions, and thresholds that follow it.
//!
//! Other tools read and write the same files, so they are handled as JSON trees and nothing unknown is lost.

pub mod across;
pub mod adapt;
pub mod catalog;
pub mod decide;
pub mod edit;
mod effective;
pub mod envelope;
pub mod files;
pub mod learn;
pub mod merge;
pub mod parameters;
pub mod record;
pub mod registry;
pub mod reset;
pub mod sentences;
pub mod settings;
pub mod signal;
pub mod template;
pub mod text;
pub mod thresholds;
pub mod tree;
pub mod tuning;
pub mod usage;

pub use effective::{OVERRIDABLE, Preferences, Source};

/// Why something was refused.
#[derive(Debug, Clone, PartialEq)]
pub enum Error {
    /// A name that stands for nothing. In a slash command it was most likely prose.
    Unknown(String),
    Invalid(String),
}

pub type Result<T> = std::result::Result<T, Error>;

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (Error::Unknown(message) | Error::Invalid(message)) = self;
        formatter.write_str(message)
    }
}

impl std::error::Error for Error {}

fn invalid<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::Invalid(message.into()))
}
