//! Which branch a command will run on, given the commands before it in the line.

use super::World;
use super::touch::absolute;
use super::trigger::Found;
use crate::event::Call;
use crate::event::shell::Command;

/// Every branch that may be checked out by then. A switch that is not joined by `&&` may have failed.
pub fn possible_branches(call: &Call, found: &Found, world: &dyn World) -> Vec<String> {
    let commands = call.commands();
    let command = found.command.map(|index| &commands[index]);
    let folder = |command: &Command| absolute(&command.dir, call, world);
    let place = found.place(call, world);

    if let Some(branch) = new_worktree_branch(call, found, world) {
        return vec![branch];
    }
    let mut branches: Vec<_> = world.branch(&place).into_iter().collect();
    let mut previous = None;
    for (index, earlier) in commands.iter().enumerate().take(found.command.unwrap_or(0)) {
        let same_repository = || world.names(&folder(earlier)).is_empty() == world.names(&place).is_empty();
        if let Some(target) = switch_target(earlier, call, world).filter(|_| same_repository()) {
            let targets = match (target, previous.replace(branches.clone())) {
                ("-" | "@{-1}", Some(previous)) => previous,
                ("-" | "@{-1}", None) => world.previous_branch(&place).into_iter().collect(),
                _ => vec![target.into()],
            };
            if command.is_some_and(|command| command.after.contains(&index)) {
                branches.clear();
            }
            branches.extend(targets);
        }
    }
    branches
}

/// If it acts in a worktree that the line itself adds, that worktree's branch.
pub fn new_worktree_branch(call: &Call, found: &Found, world: &dyn World) -> Option<String> {
    let earlier = &call.commands()[..found.command?];
    let mut adds = earlier.iter().filter(|command| command.is_git("worktree add"));
    adds.find_map(|add| {
        let named = add.args.iter().skip_while(|arg| !matches!(arg.as_str(), "-b" | "-B")).nth(1).map(String::as_str);
        let mut operands = add.operands().into_iter().skip(2);
        let folder = absolute(&add.dir.join(operands.next()?), call, world);
        let branch = named.or(operands.next()).or(folder.file_name())?;
        (found.place(call, world).starts_with(&folder) && world.kind(&folder).is_none()).then(|| branch.into())
    })
}

fn switch_target<'a>(command: &'a Command, call: &Call, world: &dyn World) -> Option<&'a str> {
    if command.is_git("branch") && command.has_any_flag(&["-m", "-M", "--move"]) {
        return if let [_, name] = command.operands()[..] { Some(name) } else { None };
    }
    let verb = ["switch", "checkout"].into_iter().find(|verb| command.is_git(verb))?;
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
    match args.iter().filter(|arg| **arg == "-" || !arg.starts_with('-')).collect::<Vec<_>>()[..] {
        [name] if !args.contains(&"--") && *name != "." && !is_file(name) => Some(name),
        _ => None,
    }
}
