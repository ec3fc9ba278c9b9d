//! The logic of habitual. Nothing here reads a file, starts a process or looks at a clock.
//!
//! `event` is the bottom layer. The subjects (`signals`, `rules`, `habits`, `preferences`) use only it, and `engine`
//! joins them.

pub mod engine;
pub mod event;
pub mod habits;
pub mod preferences;
pub mod rules;
pub mod signals;
