//! What happened: a prompt, a tool call, a parsed shell line.

mod bounded;
mod call;
mod message;
pub mod paths;
pub mod redact;
pub mod shell;
pub mod text;

pub use bounded::{keep_latest, push_bounded};
pub use call::{Act, Call, Outcome, Replacement, Shell, quotable};
pub use message::{Message, Via};

pub type Time = chrono::DateTime<chrono::Utc>;

/// One step of a past conversation.
#[derive(Debug)]
pub enum Event {
    Message(Message),
    Ran(Box<Ran>),
    /// Text from the agent. The last one before a prompt ended its turn.
    Reply {
        text: String,
        at: Time,
        branch: Option<String>,
    },
}

/// A tool call together with how it ended.
#[derive(Debug)]
pub struct Ran {
    pub call: Call,
    /// `None` if the user or a hook refused it.
    pub outcome: Option<Outcome>,
    pub at: Time,
    pub branch: Option<String>,
    /// For a `Write` over a file: what the file held.
    pub replaced: Option<String>,
    /// What a failed call printed.
    pub error: String,
}

/// What is left of evidence from `then`: a tenth fades every 30 days.
pub fn decay(then: Time, now: Time) -> f32 {
    0.9f32.powf((now - then).num_hours().max(0) as f32 / (30.0 * 24.0))
}
