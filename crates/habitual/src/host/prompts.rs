//! Tells the user's words from the text that the host sends in their place.

const HOST_OPENINGS: [&str; 12] = [
    "<task-notification",
    "<agent-message",
    "<cross-session-message",
    "<teammate-message",
    "<command-",
    "<local-command-",
    "<bash-",
    "<user-prompt-submit-hook",
    "[Request interrupted",
    "This session is being continued from",
    "Caveat: The messages below",
    "Stop hook feedback:",
];

pub const REJECTION: &str = "The user doesn't want to proceed with this tool use";

pub fn is_host_made(prompt: &str) -> bool {
    HOST_OPENINGS.iter().any(|opening| prompt.trim_start().starts_with(opening))
}

pub fn is_scripted(entrypoint: &str) -> bool {
    entrypoint.starts_with("sdk")
}

/// What the user typed when they turned a call down, given its result. A file that quotes the sentence is no rejection.
pub fn rejection_reason(result: &str) -> Option<&str> {
    let openings = [REJECTION, "Permission for this tool use was denied"];
    let (_, reason) = Some(result)
        .filter(|result| openings.iter().any(|opening| result.starts_with(opening)))?
        .split_once("he user said:\n")?;
    Some(reason.split("\n\nNote: The user's next message").next()?.trim()).filter(|reason| !reason.is_empty())
}

/// "/name arguments", from the way a transcript records a slash command.
pub fn typed_command(record: &str) -> Option<String> {
    let field = |tag: &str| Some(record.split_once(&format!("<{tag}>"))?.1.split_once(&format!("</{tag}>"))?.0);
    let name = field("command-name").filter(|_| record.starts_with("<command-"))?;
    Some(format!("/{} {}", name.trim_start_matches('/'), field("command-args").unwrap_or_default()))
}
