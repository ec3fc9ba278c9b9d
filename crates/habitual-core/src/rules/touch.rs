//! The files that a call reads and writes, and the lines that it changes, whichever tool it uses.

use std::cell::OnceCell;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashMap;

use super::wildcard::{expand, files_below};
use super::{Globs, Kind, World};
use crate::event::paths::{from_home, normalize};
use crate::event::shell::{Command, REPOSITORY_ROOT, Write, WriteKind};
use crate::event::{Act, Call, Replacement};

pub struct Footprint<'a> {
    pub world: &'a dyn World,
    pub writes: Vec<Touch<'a>>,
    pub reads: Vec<Touch<'a>>,
}

pub struct Touch<'a> {
    pub path: Utf8PathBuf,
    /// Which command of a shell line does it.
    pub command: Option<usize>,
    effect: Effect<'a>,
    world: &'a dyn World,
    names: OnceCell<Vec<String>>,
    inside: OnceCell<Vec<String>>,
    lines: OnceCell<ChangedLines>,
}

#[derive(Clone)]
enum Effect<'a> {
    Read,
    /// The new content, where the call shows it.
    Replace(Option<&'a str>),
    Add(&'a str),
    Copy(Utf8PathBuf),
    Edit(&'a [Replacement]),
    Remove,
}

#[derive(Default)]
pub struct ChangedLines {
    pub added: String,
    pub removed: String,
}

impl<'a> Footprint<'a> {
    pub fn of(call: &'a Call, world: &'a dyn World) -> Self {
        let mut footprint = Self { world, writes: Vec::new(), reads: Vec::new() };
        let mut add = |path: Utf8PathBuf, command, effect| {
            let list = if matches!(effect, Effect::Read) { &mut footprint.reads } else { &mut footprint.writes };
            let (names, inside, lines) = Default::default();
            list.push(Touch { path, command, effect, world, names, inside, lines });
        };
        let whole = |path: &Utf8Path| absolute(path, call, world);
        match &call.act {
            Act::Write { path, content } => add(whole(path), None, Effect::Replace(Some(content))),
            Act::Edit { path, replacements } => add(whole(path), None, Effect::Edit(replacements)),
            Act::Read { path } => add(whole(path), None, Effect::Read),
            Act::Shell(shell) => {
                for (index, command) in shell.script().commands.iter().enumerate() {
                    for path in command.reads.iter().filter(|path| is_known(path)) {
                        expand(&whole(path), world).into_iter().for_each(|path| add(path, Some(index), Effect::Read));
                    }
                    for write in command.writes.iter().filter(|write| is_known(&write.path)) {
                        written(write, call, world).into_iter().for_each(|(path, how)| add(path, Some(index), how));
                    }
                }
            }
            Act::Other => {}
        }
        footprint
    }

    /// The last command before `end` that may rewrite files of the project without naming them, as a formatter does.
    pub fn last_rewrite(&self, call: &Call, end: Option<usize>) -> Option<usize> {
        let commands = call.commands();
        let is_here = |command: &Command| !self.world.names(&absolute(&command.dir, call, self.world)).is_empty();
        commands[..end.unwrap_or(commands.len())]
            .iter()
            .rposition(|command| command.may_change_files() && is_here(command))
    }

    pub fn all(&self) -> impl Iterator<Item = &Touch<'a>> {
        self.writes.iter().chain(&self.reads)
    }
}

impl Touch<'_> {
    /// Its names relative to the project root; none if it lies outside.
    pub fn names(&self) -> &[String] {
        self.names.get_or_init(|| match self.world.names(&self.path) {
            // Removing a folder above the project removes the project.
            names if names.is_empty() && self.removes() && self.world.root().starts_with(&self.path) => {
                vec![String::new()]
            }
            names => names,
        })
    }

    /// The name under which `globs` cover it. No globs cover the whole project.
    pub fn name_within(&self, globs: &Globs) -> Option<&str> {
        let direct = self.names().iter().find(|name| globs.is_empty() || globs.matches(name));
        let as_folder = || {
            self.names().iter().find(|name| match self.effect {
                Effect::Remove => globs.names_inside(name),
                // A search of `src` passes through much that it is not about, so all of the folder must be covered.
                Effect::Read | Effect::Add("") => !name.is_empty() && globs.matches(&format!("{name}/_")),
                _ => false,
            })
        };
        let inside = || self.files_inside().iter().find(|name| globs.matches(name));
        direct.or_else(as_folder).or_else(inside).map(|name| if name.is_empty() { "." } else { name })
    }

    /// Whether a command clears or fills something that git ignores, such as a build folder or a log.
    pub fn is_scratch(&self) -> bool {
        self.command.is_some() && self.world.is_ignored(&self.path)
    }

    pub fn removes(&self) -> bool {
        matches!(self.effect, Effect::Remove)
    }

    /// Whether it reaches all that lies below its path.
    pub fn is_whole_folder(&self) -> bool {
        matches!(self.effect, Effect::Remove | Effect::Copy(_))
    }

    pub fn is_new(&self) -> bool {
        !self.removes()
            && !matches!(self.effect, Effect::Edit([Replacement { old, .. }, ..]) if !old.is_empty())
            && self.world.kind(&self.path).is_none()
    }

    pub fn lines(&self) -> &ChangedLines {
        self.lines.get_or_init(|| {
            let before = || self.world.read(&self.path).unwrap_or_default();
            match &self.effect {
                Effect::Read | Effect::Replace(None) => ChangedLines::default(),
                Effect::Replace(Some(content)) => compare(&before(), content),
                Effect::Add(text) => compare("", text),
                Effect::Copy(source) => self.world.read(source).map(|new| compare(&before(), &new)).unwrap_or_default(),
                Effect::Edit(replacements) => edited(&before(), replacements),
                Effect::Remove => compare(&before(), ""),
            }
        })
    }

    /// What a folder that is removed, or copied here, holds.
    fn files_inside(&self) -> &[String] {
        self.inside.get_or_init(|| {
            let (source, Some(name)) =
                (if let Effect::Copy(source) = &self.effect { source } else { &self.path }, self.names().first())
            else {
                return Vec::new();
            };
            let files = if self.is_whole_folder() { files_below(source, self.world) } else { Vec::new() };
            files.into_iter().map(|file| if name.is_empty() { file } else { format!("{name}/{file}") }).collect()
        })
    }
}

/// `path` as the call's process would understand it.
pub(super) fn absolute(path: &Utf8Path, call: &Call, world: &dyn World) -> Utf8PathBuf {
    if let Ok(rest) = path.strip_prefix(REPOSITORY_ROOT) {
        return normalize(&world.root().join(rest));
    }
    // Git Bash writes `C:\x` as `/c/x`.
    if let [b'/', drive @ (b'a'..=b'z' | b'A'..=b'Z'), b'/' | b'\\', ..] = path.as_str().as_bytes()
        && cfg!(windows)
    {
        return normalize(
            format!("{}:{}", char::from(drive.to_ascii_uppercase()), &path.as_str()[2..]).as_str().into(),
        );
    }
    normalize(&call.cwd.join(from_home(path, world.home().unwrap_or("/~".into()))))
}

/// A path that starts with a variable could be anywhere, and is most often a temporary file.
fn is_known(path: &Utf8Path) -> bool {
    !path.as_str().starts_with(['$', '`']) || path.starts_with(REPOSITORY_ROOT)
}

fn written<'a>(write: &'a Write, call: &Call, world: &dyn World) -> Vec<(Utf8PathBuf, Effect<'a>)> {
    let target = absolute(&write.path, call, world);
    if let Some(from) = &write.from {
        let into_folder = write.path.as_str().ends_with('/') || world.kind(&target) == Some(Kind::Folder);
        let copy = |source: Utf8PathBuf| match source.file_name().filter(|_| into_folder) {
            Some(name) => (target.join(name), Effect::Copy(source)),
            None => (target.clone(), Effect::Copy(source)),
        };
        return expand(&absolute(from, call, world), world).into_iter().map(copy).collect();
    }
    let effect = match write.kind {
        WriteKind::Replace => Effect::Replace(write.text.as_deref()),
        WriteKind::Append | WriteKind::Modify => Effect::Add(write.text.as_deref().unwrap_or_default()),
        WriteKind::Remove => Effect::Remove,
    };
    expand(&target, world).into_iter().map(|path| (path, effect.clone())).collect()
}

/// An edit may name part of a line, so it is applied to the file where that is possible.
fn edited(before: &str, replacements: &[Replacement]) -> ChangedLines {
    let applied = replacements.iter().try_fold(before.to_owned(), |text, Replacement { old, new, everywhere }| {
        (!old.is_empty() && text.contains(old))
            .then(|| text.replacen(old, new, if *everywhere { usize::MAX } else { 1 }))
    });
    let pieces = |pick: fn(&Replacement) -> &str| replacements.iter().map(pick).collect::<Vec<_>>().join("\n");
    match applied {
        Some(after) => compare(before, &after),
        None => compare(&pieces(|replacement| &replacement.old), &pieces(|replacement| &replacement.new)),
    }
}

/// A line that only moves is not changed, which also keeps this linear.
fn compare(before: &str, after: &str) -> ChangedLines {
    let (mut before, mut after) = (before.lines().peekable(), after.lines().peekable());
    while before.peek().is_some() && before.peek() == after.peek() {
        before.next();
        after.next();
    }
    let (mut before, mut after): (Vec<_>, Vec<_>) = (before.collect(), after.collect());
    while !before.is_empty() && before.last() == after.last() {
        before.pop();
        after.pop();
    }
    ChangedLines { added: surplus(&after, &before), removed: surplus(&before, &after) }
}

fn surplus(lines: &[&str], others: &[&str]) -> String {
    let mut unmatched = HashMap::default();
    others.iter().for_each(|line| *unmatched.entry(*line).or_insert(0) += 1);
    let is_extra = |line: &&&str| unmatched.get_mut(**line).filter(|left| **left > 0).map(|left| *left -= 1).is_none();
    lines.iter().filter(is_extra).copied().collect::<Vec<_>>().join("\n")
}
