//! The logic of habitual. Nothing here reads a file, starts a process or looks at a clock.

pub mod event;
pub mod signals;
