//! Which files a commit will take, given the commands before it in the line.

use camino::{Utf8Path, Utf8PathBuf};

use super::World;
use super::touch::absolute;
use crate::event::Call;
use crate::event::shell::Command;

const EVERYTHING: &str = ":/";
const EXCLUDE: &str = ":(exclude)";

/// The files of a commit, besides what is staged already.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Selection {
    /// Where the commit is made.
    pub folder: Utf8PathBuf,
    /// Every tracked file, as with `commit -a`.
    pub tracked: bool,
    /// Pathspecs that are added as they are in the working tree, each with whether ignored files are too. They mean
    /// the same from any folder.
    pub paths: Vec<(String, bool)>,
    /// Pathspecs that the line takes out of the index again.
    pub unstaged: Vec<String>,
    /// The commit names its files, so what is staged stays out.
    pub only: bool,
    /// The line sets a version first, which the disk does not show yet.
    pub sets_version: bool,
}

impl Selection {
    /// For the command at `index`, if that is a commit.
    pub fn of(call: &Call, index: usize, world: &dyn World) -> Option<Self> {
        let commands = call.commands();
        let commit = commands.get(index).filter(|command| command.is_git("commit"))?;
        let specs = |command: &Command| -> Vec<_> {
            let whole = |path: &str| absolute(&command.dir.join(path), call, world);
            command.operands().into_iter().skip(1).map(|spec| pathspec(spec, whole)).collect()
        };
        let named = |command: &Command| -> Vec<_> {
            specs(command).into_iter().map(|spec| (spec, command.has_any_flag(&["-f", "--force"]))).collect()
        };
        let mut selection = Selection {
            folder: absolute(&commit.dir, call, world),
            paths: named(commit),
            sets_version: commands[..index].iter().any(sets_version),
            ..Self::default()
        };
        selection.only = !selection.paths.is_empty() && !commit.has_any_flag(&["-i", "--include"]);
        for command in if selection.only { &[] } else { &commands[..index] } {
            if command.is_git("add") || command.is_git("stage") {
                selection.add(named(command), command.has_any_flag(&["-u", "--update"]));
            } else if unstages(command) {
                let mut specs = specs(command);
                specs.retain(|spec| !spec.ends_with("/HEAD"));
                selection.unstaged.extend(if specs.is_empty() { vec![EVERYTHING.into()] } else { specs });
            }
        }
        selection.tracked |= commit.has_any_flag(&["-a", "--all"]);
        Some(selection)
    }

    fn add(&mut self, paths: Vec<(String, bool)>, only_tracked: bool) {
        if paths.is_empty() && only_tracked {
            self.tracked = true;
        } else if paths.is_empty() || paths.iter().any(|(path, _)| path.contains(['$', '`'])) {
            // What a variable or `xargs` adds is not known, so it could be anything.
            self.paths.push((EVERYTHING.into(), false));
            self.unstaged.clear();
        } else {
            let is_added_again = |spec: &String| paths.iter().any(|(added, _)| reaches(added, spec.as_ref()));
            self.unstaged.retain(|spec| !is_added_again(spec));
            self.paths.extend(paths);
        }
    }

    /// Whether the commit takes this file as the line leaves it.
    pub(super) fn covers(&self, path: &Utf8Path, world: &dyn World) -> bool {
        let specs = || self.paths.iter().map(|(spec, _)| spec);
        let is_named = specs().any(|spec| reaches(spec, path))
            && !specs().filter_map(|spec| spec.strip_prefix(EXCLUDE)).any(|spec| reaches(spec, path));
        (is_named || (self.tracked && world.kind(path).is_some())) && !world.is_ignored(path)
    }
}

/// `whole` makes a path absolute.
fn pathspec(spec: &str, whole: impl Fn(&str) -> Utf8PathBuf) -> String {
    let excluded = spec.strip_prefix(":!").or(spec.strip_prefix(":^"));
    match (excluded, spec.split_once(')').filter(|_| spec.starts_with(":("))) {
        (Some(path), _) => format!("{EXCLUDE}{}", whole(path)),
        (_, Some((magic, path))) if !magic.contains("top") => format!("{magic}){}", whole(path)),
        _ if spec.starts_with(':') => spec.into(),
        _ => whole(spec).into(),
    }
}

/// Of git's magic it assumes the most.
fn reaches(spec: &str, path: &Utf8Path) -> bool {
    (spec.starts_with(':') && !spec.starts_with(EXCLUDE))
        || path.starts_with(spec)
        || fast_glob::glob_match(spec, path.as_str())
}

fn unstages(command: &Command) -> bool {
    command.is_git("rm")
        || (command.is_git("restore") && command.has_any_flag(&["--staged", "-S"]))
        || (command.is_git("reset") && !command.has_any_flag(&["--soft"]))
}

/// `npm version patch`, or an edit of a manifest that mentions its version.
fn sets_version(command: &Command) -> bool {
    let edits_json = command.writes.iter().any(|write| write.path.extension() == Some("json"));
    (["npm", "pnpm", "yarn"].contains(&command.program.as_str()) && command.has_subcommand("version"))
        || (edits_json && command.args.iter().chain([&command.input]).any(|text| text.contains("version")))
}
