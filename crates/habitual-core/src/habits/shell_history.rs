//! Which programs the user runs, from their shell's history. Arguments are never looked at, let alone kept.

use foldhash::HashMap;

use super::commands::is_incidental_program;
use crate::event::text::among;
use crate::event::{Time, decay};

/// Everybody runs these.
const EVERYDAY: &str = "git rm cp mv touch chmod chown ln rmdir kill top htop open vi vim nvim nano code claude habitual ssh curl wget \
    tar unzip apt apt-get brew ping reset alias";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    /// bash and zsh: a command a line, with times as `#123` lines or as a `: 123:0;` prefix.
    Posix,
    Fish,
    PowerShell,
}

/// Adds each first word to `runs`, weighted by its age. `modified` dates the lines that have no time.
pub fn count<'t>(text: &'t str, format: Format, modified: Time, now: Time, runs: &mut HashMap<&'t str, f32>) {
    let weight_of = |seconds: &str| {
        seconds.trim().parse().ok().and_then(|seconds| Time::from_timestamp(seconds, 0)).map(|at| decay(at, now))
    };
    let (mut weight, mut is_continued, mut lines) = (decay(modified, now), false, text.lines().peekable());
    while let Some(line) = lines.next() {
        let (command, time) = match format {
            Format::Fish => {
                (line.strip_prefix("- cmd: "), lines.peek().and_then(|next| next.trim().strip_prefix("when:")))
            }
            Format::Posix if line.starts_with('#') => (None, Some(&line[1..])),
            Format::Posix => match line.strip_prefix(": ").and_then(|rest| rest.split_once(';')) {
                Some((stamp, command)) => (Some(command), stamp.split(':').next()),
                None => (Some(line), None),
            },
            Format::PowerShell => (Some(line), None),
        };
        weight = time.and_then(weight_of).unwrap_or(weight);
        if !std::mem::replace(&mut is_continued, format != Format::Fish && line.ends_with(['\\', '`'])) {
            command.into_iter().flat_map(programs).for_each(|program| *runs.entry(program).or_default() += weight);
        }
    }
}

/// The first word of each part of the line, up to the first quote: past that, anything could be an argument.
fn programs(line: &str) -> impl Iterator<Item = &str> {
    let unquoted = &line[..line.find(['"', '\'', '#', '\\']).unwrap_or(line.len())];
    let parts = unquoted.split(['|', ';']).flat_map(|part| part.split("&&"));
    parts.filter_map(|part| {
        part.split_ascii_whitespace().find(|word| !word.contains('=') && !matches!(*word, "sudo" | "time" | "env"))
    })
}

/// Whether a name that was counted says anything about the user's tools. It must also exist, which the caller checks.
pub fn is_telling(program: &str) -> bool {
    let is_name =
        program.len() <= 30 && program.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.+".contains(&byte));
    is_name && !is_incidental_program(program) && !among(EVERYDAY, program)
}
