//! The launcher and the install scripts, with stand-ins for cargo, Claude Code and the binary.
//! tests/host tries them with the real ones.
#![cfg(unix)]

mod building;
mod launching;
mod plugin;
#[path = "../host/harness/scratch.rs"]
pub mod scratch;
mod scripts;
