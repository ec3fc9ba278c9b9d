//! What a git or gh command is about to put into the history, or send to others.

use camino::Utf8Path;

use super::selection::Selection;
use super::touch::absolute;
use super::{Kind, World};
use crate::event::Call;
use crate::event::shell::{Command, WriteKind};

const FILE_OPTIONS: [&str; 5] = ["-F", "--file", "--body-file", "--notes-file", "--input"];

/// A text, and where it stands.
pub struct Passage {
    pub place: String,
    pub text: String,
}

/// The message or body that the command at `index` sends, and the files that it reads one from.
pub fn messages(call: &Call, index: usize, world: &dyn World) -> Vec<Passage> {
    let Some(command) = call.commands().get(index) else { return Vec::new() };
    let Some(place) = destination(command) else { return Vec::new() };
    // Where a message is kept, and which repository it goes to, are not part of it.
    let args = own_args(command);
    let is_address = |at: usize| {
        let option = at.checked_sub(1).map_or("", |before| args[before]);
        (FILE_OPTIONS.contains(&option) || ["-R", "--repo"].contains(&option)) && !args[at].contains('=')
    };
    let words: Vec<_> = (0..args.len()).filter(|at| !is_address(*at)).map(|at| args[at]).collect();
    let texts =
        [format!("{}\n{}", words.join("\n"), command.input)].into_iter().chain(message_files(call, index, world));
    texts.map(|text| Passage { place: place.into(), text }).collect()
}

/// The text of each file that the command at `index` takes its message from.
pub fn message_files(call: &Call, index: usize, world: &dyn World) -> Vec<String> {
    let commands = call.commands();
    let Some(command) = commands.get(index).filter(|command| destination(command).is_some()) else { return Vec::new() };
    let args = own_args(command);
    let named = args.iter().enumerate().filter_map(|(at, arg)| match arg.split_once('=') {
        Some((option, file)) if FILE_OPTIONS.contains(&option) => Some(file),
        Some((_, value)) => value.strip_prefix('@'),
        None if FILE_OPTIONS.contains(arg)
            || (arg.starts_with('-') && !arg.starts_with("--") && arg.ends_with('F')) =>
        {
            args.get(at + 1).copied()
        }
        None => arg.strip_prefix("-F"),
    });
    let uploaded = command.operands().into_iter().skip(2).filter(|_| command.has_subcommand("gist"));
    // `-F - < file`, `cat file | git commit -F -` and `-m "$(cat file)"`.
    let is_fed = args.iter().any(|arg| *arg == "-" || arg.ends_with("=-") || arg.contains("$(") || arg.contains('`'));
    let fed = commands[index.saturating_sub(2)..index]
        .iter()
        .filter(|earlier| matches!(earlier.program.as_str(), "cat" | ""))
        .chain([command])
        .flat_map(|command| command.reads.clone());
    let paths = named.chain(uploaded).map(|file| command.dir.join(file)).chain(fed.filter(|_| is_fed));
    let text = |path: &Utf8Path| {
        let mut writes = commands[..index].iter().flat_map(|earlier| &earlier.writes);
        let written = writes.rfind(|write| absolute(&write.path, call, world) == path);
        written.and_then(|write| write.text.clone()).or_else(|| world.read(path))
    };
    paths.filter_map(|path| text(&absolute(&path, call, world))).collect()
}

/// The lines that the commit at `index` adds, after what the line itself does to the files.
pub fn additions(call: &Call, index: usize, world: &dyn World) -> Vec<Passage> {
    let Some(selection) = Selection::of(call, index, world) else { return Vec::new() };
    let mut passages = world.additions(&selection);
    for write in call.commands()[..index].iter().flat_map(|command| &command.writes) {
        let mut path = absolute(&write.path, call, world);
        let source = write.from.as_ref().map(|from| absolute(from, call, world));
        if world.kind(&path) == Some(Kind::Folder) {
            path.extend(source.as_ref().and_then(|source| source.file_name()));
        }
        let Some(place) = world.names(&path).pop().filter(|_| selection.covers(&path, world)) else { continue };
        let text = write.text.clone().or_else(|| world.read(source.as_ref()?));
        if write.kind == WriteKind::Remove || (write.kind == WriteKind::Replace && text.is_some()) {
            passages.retain(|passage| !Utf8Path::new(&passage.place).starts_with(&place));
        }
        passages.extend(text.map(|text| Passage { place, text }));
    }
    passages
}

fn destination(command: &Command) -> Option<&'static str> {
    let posts = || match command.operands()[..] {
        ["pr" | "issue" | "release" | "gist", verb, ..] => {
            ["create", "new", "edit", "comment", "review", "merge", "close", "reopen"].contains(&verb)
        }
        ["api", ..] => command.has_any_flag(&["-X", "--method", "-f", "-F", "--field", "--raw-field", "--input"]),
        _ => false,
    };
    match command.program.as_str() {
        "git" => {
            ["commit", "tag", "merge", "notes"].iter().any(|verb| command.has_subcommand(verb)).then_some("the message")
        }
        "gh" => posts().then_some("what is posted"),
        _ => None,
    }
}

/// From the subcommand on, so without the folder that git is run in.
fn own_args(command: &Command) -> Vec<&str> {
    let subcommand = command.operands().first().copied();
    command.args.iter().map(String::as_str).skip_while(|arg| subcommand != Some(arg)).collect()
}
