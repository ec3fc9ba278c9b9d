//! Work that both hooks and commands call for.

pub mod habits;
pub mod measure;
pub mod recall;
pub mod replay;
pub mod review;
pub mod scan;
pub mod suggestions;
pub mod tidy;
