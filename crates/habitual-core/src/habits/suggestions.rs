//! Habits that would instruct the model. They are only ever candidates, for the user to keep or drop.

use serde::{Deserialize, Serialize};

use super::digest::THEN;
use super::style::Finding;
use super::{Digest, Profile, Tallied};
use crate::event::text::joined;

/// A sequence is worth a script or a check from here on.
const AUTOMATE_FROM: u32 = 10;

const BY_MARK: [(&str, &str, &str); 7] = [
    ("brief", "detailed", "Keep replies brief."),
    ("detailed", "brief", "Explain in detail."),
    ("formal", "casual", "Write in a formal tone."),
    ("casual", "formal", "Write in a casual tone."),
    ("too complex", "", "Choose the simplest solution that works."),
    ("out of scope", "", "Do only what was asked; suggest anything further instead of doing it."),
    ("revert", "", "Outline a larger change before making it."),
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    /// The same for the same habit, so that one that was dropped stays dropped.
    pub text: String,
    pub evidence: String,
    /// The commands that it would have the agent run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<String>,
}

pub fn of(profile: &Profile, conversations: &[&Digest], restyled: &[(Finding, u32)]) -> Vec<Suggestion> {
    let plain = |text: String, evidence: String| Suggestion { text, evidence, commands: Vec::new() };
    let asked = |name: &str| conversations.iter().filter_map(|digest| digest.marks.get(name)).sum::<u32>();
    let mut found = Vec::new();
    for Tallied { name, count } in profile.tone.iter().chain(&profile.corrections) {
        let text = BY_MARK
            .iter()
            .find(|(mark, opposite, _)| mark == name && *count > 2 * asked(opposite))
            .map(|(.., text)| text);
        found.extend(text.map(|text| plain((*text).into(), format!("{count} prompts said \"{name}\" in some way"))));
    }
    for Tallied { name, count } in &profile.follow_ups {
        // It is a habit only if it follows a good share of such requests.
        let Some((first, next)) = name.split_once(THEN).filter(|(first, _)| count * 3 >= asked(first)) else {
            continue;
        };
        let then = match next {
            "why" => "explain the cause",
            "testing" => "add or run the tests",
            _ => "update the documentation",
        };
        found.push(plain(
            format!("After {first}, {then} without being asked."),
            format!("you asked for that next {count} times"),
        ));
    }
    for (Finding { language, value, .. }, count) in restyled {
        let text = value.strip_prefix("no ").map_or(format!("Use {value} in {language} code."), |thing| {
            format!("Write {language} code without {thing}.")
        });
        found.push(plain(text, format!("you changed the agent's code to that {count} times")));
    }
    for Tallied { name, count } in profile.before_commit.iter().take(3) {
        let evidence = format!("it ran before {count} of {} commits", profile.commits);
        found.push(Suggestion {
            text: format!("Run `{name}` before committing."),
            evidence,
            commands: vec![name.clone()],
        });
    }
    for Tallied { name, count } in profile
        .command_sequences
        .iter()
        .filter(|sequence| sequence.count >= AUTOMATE_FROM && sequence.name != "git add → git commit")
        .take(2)
    {
        let commands: Vec<_> = name.split(THEN).map(String::from).collect();
        let text = format!(
            "These run together, in order: {}.",
            joined(commands.iter().map(|command| format!("`{command}`")), ", ")
        );
        found.push(Suggestion {
            text,
            evidence: format!("repeated {count} times, so it could be a script or a check"),
            commands,
        });
    }
    found
}
