//! The plugin in the real Claude Code, talking to a scripted model on loopback.
//!
//! These tests need `CLAUDE_BIN`, so each is `#[ignore]`d and `scripts/test` runs them. To run some by hand:
//! `CLAUDE_BIN=$PWD/target/tools/claude-2.1.358/node_modules/.bin/claude cargo test --test host -- --ignored NAME`
#![cfg(unix)]

mod driving;
mod enforcing;
pub mod harness;
mod installing;
mod preferring;
mod reflecting;
mod reporting;
