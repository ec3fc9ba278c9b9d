//! What a shell line would run, read and write, worked out from its text alone.
//!
//! `outline` lifts quotes, expansions and heredocs out of the line, `syntax` parses what is left, and `reader` follows
//! the tree as bash would, running nothing. Where the text cannot tell which way a branch goes, both ways are read.

mod abbreviations;
mod arguments;
mod braces;
mod builtins;
mod compound;
mod escapes;
mod expand;
mod files;
mod find;
mod limits;
mod options;
mod outline;
mod output;
mod patch;
mod paths;
mod proof;
mod reader;
mod redirections;
mod rewrites;
mod sed;
mod simple;
mod syntax;
mod wrappers;

use camino::Utf8PathBuf;

/// Stands for the repository's top folder at the start of a path or a `dir`, however the line asked git for it.
pub const REPOSITORY_ROOT: &str = "$(git rev-parse --show-toplevel)";

/// How the names of programs that run a script start.
pub const INTERPRETERS: [&str; 7] = ["python", "node", "perl", "ruby", "bun", "deno", "php"];

/// Reads a bash line. Past 4 MiB, 1,000 commands, 32 nested expansions or 128 compound commands it is `unreadable`.
pub fn read(line: &str) -> Script {
    reader::read(line)
}

/// Whether the line holds `program` as a word once quotes and backslashes are removed. For lines that cannot be read.
pub fn names(line: &str, program: &str) -> bool {
    let joined = line.replace("\\\n", "");
    let bare: Vec<u8> = joined.bytes().filter(|byte| !matches!(byte, b'\'' | b'"' | b'\\')).collect();
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | 0x80..);
    !program.is_empty()
        && memchr::memmem::find_iter(&bare, program).any(|start| {
            let (before, after) = (&bare[..start], &bare[start + program.len()..]);
            let after = after.strip_prefix(b".exe").or(after.strip_prefix(b".cmd")).unwrap_or(after);
            (!before.last().is_some_and(in_word) || before.ends_with(b":-")) && !after.first().is_some_and(in_word)
        })
}

/// A shell line, read.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Script {
    /// Every command the shell would run, in the order they would start. A wrapper such as `sudo` is one too.
    pub commands: Vec<Command>,
    /// All or part of the line has a syntax error or is past a limit. `commands` holds what could be read.
    pub unreadable: bool,
}

/// One run of a program or a builtin.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Command {
    /// The base name. Empty for a bare redirection, or a name that is only known at run time.
    pub program: String,
    /// Unquoted. An expansion whose value the line does not show stays as written.
    pub args: Vec<String>,
    /// What the line shows of its standard input: a heredoc, a here-string or the text piped into it.
    pub input: String,
    /// `NAME=value` prefixes, also those given through `env`.
    pub assignments: Vec<String>,
    /// Empty where the line starts. Otherwise relative to there, absolute, or starting with `~` or with an
    /// expansion whose value the line does not show.
    pub dir: Utf8PathBuf,
    pub writes: Vec<Write>,
    /// Joined with `dir`. Globs stay patterns, in which `**` stands for any depth.
    pub reads: Vec<Utf8PathBuf>,
    /// Indices of the commands that must have succeeded for this one to run, ascending.
    pub after: Vec<usize>,
    /// The whole line exiting 0 proves that this command ran and succeeded.
    pub decides_status: bool,
}

/// A change to a file or a folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Write {
    /// As in [`Command::reads`].
    pub path: Utf8PathBuf,
    pub kind: WriteKind,
    /// The new content, as far as the line shows it.
    pub text: Option<String>,
    /// The source of a copy, move or link. If `path` is a folder, the file of this name in it is written.
    pub from: Option<Utf8PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WriteKind {
    Replace,
    Append,
    /// Changed in place: `sed -i`, `touch`, `chmod`. For `git restore` and formatters, may be a folder.
    Modify,
    /// Deleted or moved away. May be a folder.
    Remove,
}
