//! Which branch a command will run on, given the commands before it in the line.

use super::World;
use super::touch::absolute;
use super::trigger::Found;
use crate::event::Call;
use crate::event::shell::Command;

/// Every branch that may be checked out by then. A switch that is not joined by `&&` may have failed.
pub fn possible_branches(call: &Call, found: &Found, world: &dyn World) -> Vec<String> {
    let commands = call.shell().map_or(&[][..], |shell| &shell.script().commands);
    let command = found.command.map(|index| &commands[index]);
    let folder = |command: &Command| absolute(&command.dir, call, world);
    let place = found.place(call, world);

    let mut branches: Vec<_> = world.branch(&place).into_iter().collect();
    for (index, earlier) in commands.iter().enumerate().take(found.command.unwrap_or(0)) {
        let same_repository = || world.names(&folder(earlier)).is_empty() == world.names(&place).is_empty();
        if let Some(target) = switch_target(earlier, call, world).filter(|_| same_repository()) {
            if command.is_some_and(|command| command.after.contains(&index)) {
                branches.clear();
            }
            branches.push(target.into());
        }
    }
    branches
}

fn switch_target<'a>(command: &'a Command, call: &Call, world: &dyn World) -> Option<&'a str> {
    let verb =
        ["switch", "checkout"].into_iter().find(|verb| command.program == "git" && command.has_subcommand(verb))?;
    let args: Vec<_> = command.args.iter().map(String::as_str).skip_while(|arg| *arg != verb).skip(1).collect();
    let creates = |arg: &&str| match arg.strip_prefix("--") {
        Some(long) => ["create", "force-create", "orphan"].contains(&long),
        None => arg.starts_with('-') && arg.ends_with(['b', 'B', 'c', 'C']),
    };
    if let Some(flag) = args.iter().position(creates) {
        return args.get(flag + 1).copied();
    }
    // `git checkout` also restores files.
    let is_file =
        |name: &str| verb == "checkout" && world.kind(&absolute(&command.dir.join(name), call, world)).is_some();
    match args.iter().filter(|arg| !arg.starts_with('-')).collect::<Vec<_>>()[..] {
        [name] if !args.contains(&"--") && *name != "." && !is_file(name) => Some(name),
        _ => None,
    }
}
