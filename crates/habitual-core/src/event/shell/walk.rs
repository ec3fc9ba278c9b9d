//! Lists the simple commands of lists and pipelines.

use rable::{Node, NodeKind};

use super::{Command, Script};

pub fn read(line: &str) -> Script {
    let mut script = Script::default();
    match (line.len() < 512).then(|| rable::parse(line, true)) {
        Some(Ok(nodes)) => nodes.iter().for_each(|node| walk(node, &mut script)),
        _ => script.unreadable = true,
    }
    script
}

fn walk(node: &Node, script: &mut Script) {
    match &node.kind {
        NodeKind::List { items } => items.iter().for_each(|item| walk(&item.command, script)),
        NodeKind::Pipeline { commands, .. } => commands.iter().for_each(|command| walk(command, script)),
        NodeKind::Command { words, .. } => {
            let mut words = words.iter().filter_map(|word| match &word.kind {
                NodeKind::Word { value, .. } => Some(value.replace(['"', '\''], "")),
                _ => None,
            });
            let program = words.next().unwrap_or_default();
            script.commands.push(Command { program, args: words.collect(), ..Command::default() });
        }
        _ => script.unreadable = true,
    }
}
