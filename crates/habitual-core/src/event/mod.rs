//! What happened: a prompt, a tool call, a parsed shell line.

pub mod redact;
pub mod shell;
