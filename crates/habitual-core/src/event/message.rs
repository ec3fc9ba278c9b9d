//! Something that the user typed.

use serde::{Deserialize, Serialize};

use super::Time;

/// A prompt, or the reason given for rejecting a tool call.
#[derive(Debug, Clone)]
pub struct Message {
    pub session: String,
    pub at: Time,
    pub via: Via,
    /// Tells this message from others with the same text that came the same way.
    pub mark: String,
    pub text: String,
    /// False in a scripted run, where the same prompt may be sent a thousand times.
    pub attended: bool,
    /// The tool call that the message turned down.
    pub rejected: Option<String>,
}

/// How a message reached us. One message can arrive all three ways.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    History,
    Transcript,
    Hook,
}
