//! The line of a failed command's output that names the cause, by which the failure is known again.

use crate::event::text::{among, short_hash};

/// Each of them stands in a cause.
const SIGNS: &str = "error:|error[|error ts|exception:|fatal:|panic:|not found|no such|cannot |can't |could not|couldn't|unable to|\
    denied|refused|rejected|missing |no rule|no module|undefined|unsupported|not installed|not recognized|already in use|timed out";
/// Many different failures print these.
const SUMMARIES: &str = "could not compile|aborting due|failed to push some|error collecting|while importing test|during collection|\
    exit code|exit status|exited with|exited-with|command failed|build failed|test failed|tests failed|test result|linking with|\
    complete log|more information|] error |lifecycle|generation-failed|compilation failed|execution failed|test suite failed";
/// Advice, progress, and the code that a traceback quotes.
const ASIDES: &str = "warn|npm warn|[warn|hint|note|help|at |raise |throw |except |if |return |assert |const |file \"|compiling |> |collected ";
/// A line of only these is a heading or a count.
const VAGUE: &str = "e err error errors fatal failed failure failures passed skipped warning warnings found in s of and with npm code \
    test tests file files problem problems compilation assert assertionerror false true none is not total occurred an";

/// Stands for this failure, whatever its line numbers and timings.
pub fn signature(line: &str) -> String {
    let message = line.rsplit_once(": line ").map_or(line, |(_, rest)| rest);
    // Here a number is a port or a status, and another number is another failure.
    let has_numbers =
        ["REFUSED", "refused", "in use", "returned error", "status code"].iter().any(|sign| line.contains(sign));
    short_hash(message.chars().filter(|c| c.is_alphabetic() || (has_numbers && c.is_numeric())).collect::<String>())
}

/// The first line that names a cause. With none, there is nothing to know the failure by.
pub fn line(output: &str) -> Option<&str> {
    let lines = || output.lines().map(str::trim).filter(|line| line.len() > 8 && !line.starts_with("Exit code "));
    // pytest marks the cause among the code that it quotes.
    if let Some(marked) = lines().find_map(|line| line.strip_prefix("E  ")) {
        return Some(marked.trim_start()).filter(|line| is_specific(&line.to_ascii_lowercase()));
    }
    let first = |is_cause: &dyn Fn(&str) -> bool| {
        lines().find(|line| {
            let line = line.to_ascii_lowercase();
            is_cause(&line) && is_specific(&line)
        })
    };
    let is_alone = lines().nth(1).is_none();
    first(&|line| SIGNS.split('|').any(|sign| line.contains(sign)))
        .or_else(|| first(&|line| is_alone || line.split([' ', '[', ']']).any(|word| matches!(word, "error" | "err!"))))
}

fn is_specific(line: &str) -> bool {
    !ASIDES.split('|').any(|start| line.starts_with(start))
        && !SUMMARIES.split('|').any(|summary| line.contains(summary))
        && !line.starts_with(['=', '_'])
        && line.split(|c: char| !c.is_alphabetic()).any(|word| !word.is_empty() && !among(VAGUE, word))
}
