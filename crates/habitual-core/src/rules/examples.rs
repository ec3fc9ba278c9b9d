//! Runs a check's `breaks` and `keeps`.

use camino::Utf8Path;

use super::{Check, Conversation, Footprint, Imagined, Judge, Rule, Trigger};
use crate::event::{Act, Call, Shell};

const ROOT: &str = "/project";

/// What is wrong with the examples. They are tried on a listed branch, in a turn where nothing was asked or done,
/// and as if `when` held.
pub fn failures(check: &Check) -> Vec<String> {
    let missed = check.breaks.iter().filter(|example| !fires(check, example));
    let blocked = check.keeps.iter().filter(|example| fires(check, example));
    let missed = missed.map(|example| format!("`{example}` is listed under `breaks`, but the check lets it pass"));
    missed
        .chain(blocked.map(|example| format!("`{example}` is listed under `keeps`, but the check fires on it")))
        .collect()
}

fn fires(check: &Check, example: &str) -> bool {
    let mut check = Check { when: None, ..check.clone() };
    let branch = check.branch.first().map(|glob| glob.replace('*', "x"));
    let mut world = Imagined { root: ROOT.into(), branch, file: None };
    let path = Utf8Path::new(ROOT).join(example);
    let mut calls = vec![Call::imagined("Bash", ROOT, Act::Shell(Shell::new(example)))];
    match &mut check.trigger {
        Trigger::Finish(finish) => return finish.is_met(example),
        Trigger::Command(_) | Trigger::Publish(_) => {}
        // With a regex the example is a line of a file, whichever file that is.
        Trigger::Write(write) if write.adding.is_some() || write.removing.is_some() => {
            return [&write.adding, &write.removing]
                .into_iter()
                .flatten()
                .all(|pattern| pattern.first_line(example).is_some());
        }
        // Otherwise it is a path or, if it has a space, possibly a command.
        Trigger::Write(write) => {
            if write.new == Some(false) {
                world.file = Some((path.clone(), None));
            }
            calls.extend(
                is_path(example).then(|| Call::imagined("Write", ROOT, Act::Write { path, content: String::new() })),
            );
        }
        Trigger::Read(_) => calls.extend(is_path(example).then(|| Call::imagined("Read", ROOT, Act::Read { path }))),
        // "Name", "Name input" or just the input.
        Trigger::Tool(tool) => {
            let (name, input) = example.split_once(' ').unwrap_or((example, ""));
            let is_named = tool.name.iter().any(|glob| fast_glob::glob_match(glob, name));
            let input = if is_named { input } else { example };
            if !is_named && tool.matching.is_some() && !name.starts_with("mcp__") {
                tool.name = Default::default();
            }
            let json = serde_json::from_str(input).unwrap_or_else(|_| serde_json::json!({ "input": input }));
            calls = vec![Call { input: json.to_string(), ..Call::imagined(name, ROOT, Act::Other) }];
        }
    }
    let rule = Rule { checks: vec![check], ..Rule::default() };
    let judge = Judge { conversation: &Conversation::default(), world: &world };
    calls.iter().any(|call| judge.call(&rule, call, &Footprint::of(call, &world)).is_some_and(|hit| !hit.unsure))
}

/// `my docs/a.md` is a path; `cat docs/a.md` is a command, because the shell reader knows what it touches.
fn is_path(example: &str) -> bool {
    Shell::new(example).script().commands.iter().all(|command| command.reads.is_empty() && command.writes.is_empty())
}
