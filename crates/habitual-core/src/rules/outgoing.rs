//! What a git or gh command is about to put into the history, or send to others.

use camino::Utf8PathBuf;

use super::World;
use super::touch::absolute;
use crate::event::Call;
use crate::event::shell::Command;

/// The files of a commit, besides what is staged already.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Selection {
    /// Where the commit is made.
    pub folder: Utf8PathBuf,
    /// Every tracked file, as with `commit -a`.
    pub tracked: bool,
    /// Absolute pathspecs that are added as they are in the working tree, each with whether ignored files are too.
    pub paths: Vec<(Utf8PathBuf, bool)>,
    /// The commit names its files, so what is staged stays out.
    pub only: bool,
}

/// A text, and where it stands.
pub struct Passage {
    pub place: String,
    pub text: String,
}

impl Selection {
    /// For the command at `index`, if that is a commit. It follows the `git add`s before it in the line.
    pub fn of(call: &Call, index: usize, world: &dyn World) -> Option<Self> {
        let commands = &call.shell()?.script().commands;
        let commit = commands.get(index).filter(|command| is_git(command, "commit"))?;
        let named = |command: &Command| {
            let paths =
                command.operands().into_iter().skip(1).map(|path| absolute(&command.dir.join(path), call, world));
            paths.map(|path| (path, has(command, &["-f", "--force"]))).collect::<Vec<_>>()
        };
        let mut selection = Selection {
            folder: absolute(&commit.dir, call, world),
            tracked: has(commit, &["-a", "--all"]),
            paths: named(commit),
            only: false,
        };
        selection.only = !selection.paths.is_empty() && !has(commit, &["-i", "--include"]);
        for add in commands[..index]
            .iter()
            .filter(|command| !selection.only && (is_git(command, "add") || is_git(command, "stage")))
        {
            match named(add) {
                none if none.is_empty() && has(add, &["-u", "--update"]) => selection.tracked = true,
                // What a variable or `xargs` adds is not known, so it could be anything.
                paths if paths.is_empty() || paths.iter().any(|(path, _)| path.as_str().contains(['$', '`'])) => {
                    selection.paths.push((":/".into(), false))
                }
                paths => selection.paths.extend(paths),
            }
        }
        Some(selection)
    }

    fn covers(&self, path: &Utf8PathBuf, world: &dyn World) -> bool {
        let is_named = self.paths.iter().any(|(spec, _)| {
            spec == ":/" || path.starts_with(spec) || fast_glob::glob_match(spec.as_str(), path.as_str())
        });
        (is_named || (self.tracked && world.kind(path).is_some())) && !world.is_ignored(path)
    }
}

/// The message or body that the command at `index` sends, and the files that it reads one from.
pub fn messages(call: &Call, index: usize, world: &dyn World) -> Vec<Passage> {
    let Some((commands, command)) =
        call.shell().map(|shell| &shell.script().commands).map(|commands| (commands, &commands[index]))
    else {
        return Vec::new();
    };
    let posts = ["pr", "issue", "release"].iter().any(|noun| {
        ["create", "edit", "comment", "review", "merge", "close"]
            .iter()
            .any(|verb| command.has_subcommand(&format!("{noun} {verb}")))
    });
    let is_api = command.has_subcommand("api")
        && has(command, &["-X", "--method", "-f", "-F", "--field", "--raw-field", "--input"]);
    let place = match command.program.as_str() {
        "git" if ["commit", "tag", "merge"].iter().any(|verb| command.has_subcommand(verb)) => "the message",
        "gh" if posts || is_api => "what is posted",
        _ => return Vec::new(),
    };
    // Only git's own words count, not the folder that it is run in.
    let args: Vec<_> =
        command.args.iter().map(String::as_str).skip_while(|arg| command.operands().first() != Some(arg)).collect();
    let mut passages = vec![Passage { place: place.into(), text: format!("{}\n{}", args.join("\n"), command.input) }];
    let options = ["-F", "--file", "--body-file", "--notes-file", "--input"];
    let named = args.iter().enumerate().filter_map(|(at, arg)| match arg.split_once('=') {
        Some((option, file)) if options.contains(&option) => Some(file),
        Some((_, value)) => value.strip_prefix('@'),
        None if options.contains(arg) || (arg.starts_with('-') && !arg.starts_with("--") && arg.ends_with('F')) => {
            args.get(at + 1).copied()
        }
        None => arg.strip_prefix("-F"),
    });
    // `-F - < file`, `cat file | git commit -F -` and `-m "$(cat file)"`.
    let is_fed = args.iter().any(|arg| *arg == "-" || arg.ends_with("=-") || arg.contains("$(") || arg.contains('`'));
    let fed = commands[index.saturating_sub(2)..index]
        .iter()
        .filter(|earlier| is_fed && matches!(earlier.program.as_str(), "cat" | ""))
        .chain([command])
        .flat_map(|command| command.reads.clone());
    for path in named.map(|file| command.dir.join(file)).chain(fed.filter(|_| is_fed)) {
        let path = absolute(&path, call, world);
        let written = commands[..index]
            .iter()
            .flat_map(|earlier| &earlier.writes)
            .rfind(|write| absolute(&write.path, call, world) == path);
        passages.extend(
            written
                .and_then(|write| write.text.clone())
                .or_else(|| world.read(&path))
                .map(|text| Passage { place: place.into(), text }),
        );
    }
    passages
}

/// The lines that the commit at `index` adds, those that the line itself writes first included.
pub fn additions(call: &Call, index: usize, world: &dyn World) -> Vec<Passage> {
    let (Some(selection), Some(shell)) = (Selection::of(call, index, world), call.shell()) else { return Vec::new() };
    let mut passages = world.additions(&selection);
    for write in shell.script().commands[..index].iter().flat_map(|command| &command.writes) {
        let path = absolute(&write.path, call, world);
        let text = write.text.clone().filter(|_| selection.covers(&path, world) && !world.names(&path).is_empty());
        passages.extend(text.map(|text| Passage { place: write.path.to_string(), text }));
    }
    passages
}

fn is_git(command: &Command, verb: &str) -> bool {
    command.program == "git" && command.has_subcommand(verb)
}

fn has(command: &Command, flags: &[&str]) -> bool {
    flags.iter().any(|flag| command.has_flag(flag))
}
