//! What each of the host's tools does, read from its input.

use camino::Utf8Path;
use habitual_core::event::{Act, Call, Replacement, Shell};
use serde::Deserialize;
use serde_json::value::RawValue;

/// The fields of all the tools that touch files or run commands.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Input {
    command: Option<String>,
    #[serde(alias = "notebook_path")]
    file_path: Option<String>,
    path: Option<String>,
    glob: Option<String>,
    content: String,
    old_string: String,
    #[serde(alias = "new_source")]
    new_string: String,
    replace_all: serde_json::Value,
    edits: Vec<Input>,
}

pub fn call(id: &str, tool: &str, input: Option<&RawValue>, cwd: &Utf8Path, agent: &str) -> Call {
    let input = input.map_or("{}", RawValue::get);
    Call {
        id: id.into(),
        tool: tool.into(),
        input: input.into(),
        cwd: cwd.into(),
        agent: agent.into(),
        act: act(tool, input).unwrap_or(Act::Other),
    }
}

fn act(tool: &str, input: &str) -> Option<Act> {
    let parse = || serde_json::from_str::<Input>(input).ok();
    let replacement =
        |edit: Input| Replacement { old: edit.old_string, new: edit.new_string, everywhere: edit.replace_all == true };
    Some(match tool {
        "Bash" | "Monitor" | "PowerShell" => Act::Shell(Shell::new(parse()?.command?)),
        "Write" => {
            parse().and_then(|input| Some(Act::Write { path: input.file_path?.into(), content: input.content }))?
        }
        "Edit" | "MultiEdit" | "NotebookEdit" => {
            let mut input = parse()?;
            let path = input.file_path.take()?.into();
            let edits = if input.edits.is_empty() { vec![input] } else { input.edits };
            Act::Edit { path, replacements: edits.into_iter().map(replacement).collect() }
        }
        "Read" => Act::Read { path: parse()?.file_path?.into() },
        "Grep" => {
            let Input { path, glob, .. } = parse()?;
            let folder = Utf8Path::new(path.as_deref().unwrap_or("."));
            Act::Read { path: glob.filter(|glob| !glob.contains("**")).map_or(folder.into(), |glob| folder.join(glob)) }
        }
        _ => return None,
    })
}

/// The call that a typed `/name arguments` amounts to.
pub fn typed_skill(prompt: &str, cwd: &Utf8Path) -> Option<Call> {
    let name = prompt.split_whitespace().next().filter(|_| habitual_core::engine::capture::is_command(prompt))?;
    Some(skill_call(&name[1..], cwd))
}

pub fn skill_call(name: &str, cwd: &Utf8Path) -> Call {
    Call { input: serde_json::json!({"skill": name}).to_string(), ..Call::imagined("Skill", cwd, Act::Other) }
}

/// The agent and the skill, if the call only started a skill that goes on in the background.
pub fn background_skill(call: &Call, result: &str) -> Option<(String, String)> {
    let skill = super::skills::called(call)?;
    let result = result.parse::<serde_json::Value>().ok().filter(|result| result["background"] == true)?;
    Some((result["agentId"].as_str()?.into(), skill))
}

/// The prompt that this call has the host send later, as if typed.
pub fn scheduled_prompt(call: &Call) -> Option<String> {
    let input: serde_json::Value = matches!(call.tool.as_str(), "CronCreate" | "ScheduleWakeup")
        .then(|| serde_json::from_str(&call.input).ok())??;
    input["prompt"].as_str().map(String::from)
}

/// Whether a shell call's success says nothing of its exit status. `result` is the host's account of it, as JSON.
pub fn hides_status(call: &Call, result: &str) -> bool {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Marks {
        #[serde(rename = "run_in_background")]
        run_in_background: bool,
        interrupted: bool,
        background_task_id: Option<String>,
        /// The host passes off some failures, such as grep's, as successes.
        return_code_interpretation: Option<String>,
    }
    let is_marked = |json: &str| {
        let marks: Marks = serde_json::from_str(json).unwrap_or_default();
        marks.run_in_background
            || marks.interrupted
            || marks.background_task_id.or(marks.return_code_interpretation).is_some()
    };
    call.shell().is_some() && (call.tool == "Monitor" || is_marked(&call.input) || is_marked(result))
}
