//! Errors that say something about the project or the machine, as against the agent's own slips.

use crate::event::quotable;

/// In lower case. A failing test, a compile error or a mistyped path is none of these.
const TELLING: [&str; 27] = [
    "command not found",
    "is not recognized as",
    "no module named",
    "cannot find module",
    "missing script",
    "no rule to make target",
    "no such command",
    "externally-managed-environment",
    "connection refused",
    "econnrefused",
    "could not connect to",
    "cannot connect to",
    "address already in use",
    "eaddrinuse",
    "environment variable",
    "is not set",
    "unbound variable",
    "permission denied",
    "a password is required",
    "authentication failed",
    "not logged in",
    "unsupported engine",
    "requires python",
    "requires rustc",
    "unsupported url type",
    "is configured to use",
    "read-only file system",
];

/// The first such line of a failed command's output, without what differs from run to run.
pub fn telling_line(output: &str) -> Option<String> {
    let is_telling = |line: &&str| {
        let line = line.to_ascii_lowercase();
        // A test that expects such an error prints it too.
        TELLING.iter().any(|sign| line.contains(sign))
            && !["assert", "expect", "./", "../"].iter().any(|sign| line.contains(sign))
    };
    let line = output.lines().filter(|line| line.len() < 400).find(is_telling)?;
    let is_noise = |part: &&str| {
        let is_place = part.trim_start_matches("line ").bytes().all(|byte| byte.is_ascii_digit());
        is_place
            || ["bash", "sh", "zsh", "eval", "(eval)"]
                .contains(&part.rsplit('/').next().unwrap_or_default().split(':').next().unwrap_or_default())
    };
    let parts: Vec<_> = line.trim().split(": ").skip_while(is_noise).collect();
    let is_time = |word: &&str| {
        word.matches(':').count() >= 2
            && !word.contains('.')
            && word.contains(|c: char| c.is_ascii_digit())
            && !word.starts_with(':')
            || word.contains("T") && word.ends_with('Z')
    };
    Some(quotable(&parts.join(": ").split(' ').filter(|word| !is_time(word)).collect::<Vec<_>>().join(" ")))
}

#[cfg(test)]
mod tests {
    use super::telling_line;

    #[test]
    fn only_facts_about_the_surroundings_are_kept() {
        let missing = Some("python: command not found".to_owned());
        assert_eq!(telling_line("Exit code 127\n/usr/bin/bash: line 1: python: command not found"), missing);
        assert_eq!(telling_line("/bin/sh: 3: python: command not found"), missing);
        assert_eq!(
            telling_line("12:00:01 connect ECONNREFUSED 127.0.0.1:5432").unwrap(),
            "connect ECONNREFUSED 127.0.0.1:5432"
        );
        for slip in [
            "ls: cannot access 'x': No such file or directory",
            "Cannot find module './utils'",
            "expected 'permission denied'",
        ] {
            assert_eq!(telling_line(slip), None);
        }
    }
}
