//! What a command is for, and the short name under which its runs are counted.

use crate::event::shell::Command;
use crate::event::text::among;

/// They look around or glue others together, and are no step of a workflow.
const INCIDENTAL: &str = "cd ls ll pwd cat head tail less more echo printf grep rg find fd wc sort uniq cut tr awk sed jq tree which type \
    file stat du df ps date sleep true false test [ diff basename dirname xargs tee export set source . env sudo time timeout \
    nohup bash sh zsh mkdir clear exit history man read";
const GIT_LOOKS: &str = "status diff log show branch remote rev-parse ls-files blame grep";
/// Their first word says what they do.
const WITH_SUBCOMMANDS: &str = "git gh npm pnpm yarn bun npx cargo go make just docker kubectl terraform pip pip3 uv poetry gradle \
    gradlew mvn dotnet bundle rails rake composer mix swift flutter ruff deno python python3 node";

pub fn is_incidental_program(program: &str) -> bool {
    program.is_empty() || among(INCIDENTAL, program)
}

/// "cargo test", "npm run build", "sync.sh". It holds no value that the user might not want stored.
pub fn name(command: &Command) -> Option<String> {
    let operands = command.operands();
    if matches!(command.program.as_str(), "bash" | "sh") {
        return operands
            .first()
            .filter(|script| script.ends_with(".sh") && !script.contains(' '))
            .and_then(|script| script.rsplit('/').next())
            .map(String::from);
    }
    if is_incidental_program(&command.program)
        || (command.program == "git" && operands.first().is_none_or(|verb| among(GIT_LOOKS, verb)))
    {
        return None;
    }
    let count = match operands.first() {
        _ if !among(WITH_SUBCOMMANDS, &command.program) => 0,
        Some(verb) if among("run exec compose pr issue", verb) => 2,
        _ => 1,
    };
    let is_plain = |word: &&str| {
        word.len() <= 30 && word.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_:./".contains(&byte))
    };
    let words = [command.program.as_str()].into_iter().chain(operands.into_iter().take(count).take_while(is_plain));
    Some(words.collect::<Vec<_>>().join(" ")).filter(|name| name.len() <= 80 && !name.contains(['`', '\n', '$']))
}

pub fn is_test(name: &str) -> bool {
    ["test", "jest", "rspec", "mocha", "phpunit"].iter().any(|word| name.contains(word))
}
