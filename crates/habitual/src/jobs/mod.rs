//! Work that both hooks and commands call for.

pub mod export;
pub mod habits;
pub mod library;
pub mod measure;
mod parallel;
pub mod recall;
pub mod replay;
pub mod review;
pub mod scan;
pub mod suggestions;
pub mod switching;
pub mod tidy;
