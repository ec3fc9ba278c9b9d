//! Reads the style of one file from its text. Only counts are taken.

use super::{Habit, Style};

/// Enough to tell, and a bound on a hook's work.
const MAX_LINES: usize = 300;

/// The habits that the file clearly has.
pub fn read(text: &str, language: &str) -> Style {
    let is_comment = |line: &str| ["//", "/*", "*", "#"].iter().any(|start| line.trim_start().starts_with(start));
    let mut in_docstring = false;
    let mut is_prose = |line: &str| {
        let marks = if language == "Python" { line.matches("\"\"\"").count() } else { 0 };
        in_docstring ^= marks % 2 == 1;
        in_docstring || marks > 0
    };
    let lines: Vec<_> = text
        .lines()
        .take(MAX_LINES)
        .map(str::trim_end)
        .filter(|line| !is_prose(line) && !line.is_empty() && line.len() < 300 && !is_comment(line))
        .collect();
    let pairs = || lines.iter().zip(&lines[lines.len().min(1)..]).map(|(line, next)| (*line, *next));
    let (is_script, is_python) = (language == "JS/TS", language == "Python");
    let each = |vote: fn(&str) -> Option<&'static str>| lines.iter().filter_map(move |line| vote(line.trim_start()));
    let found = [
        (Habit::Indentation, usual(pairs().filter_map(indentation), 1)),
        (Habit::Quotes, usual(each(quotes), 2).filter(|_| is_script || is_python)),
        (Habit::Semicolons, usual(each(semicolon), 2).filter(|_| is_script)),
        (Habit::TrailingCommas, usual(pairs().filter_map(trailing_comma), 1).filter(|_| is_script || is_python)),
        (Habit::ImportOrder, import_order(&lines).filter(|_| is_script || is_python)),
        (
            Habit::ImportStyle,
            usual(each(if is_python { python_import } else { script_import }), 1).filter(|_| is_script || is_python),
        ),
        (Habit::BracketStyle, usual(pairs().filter_map(bracket), 2).filter(|_| !is_python)),
    ];
    found.into_iter().filter_map(|(habit, value)| Some((habit, value?.to_owned()))).collect()
}

/// The value that has at least `least` votes and four fifths of all.
pub fn usual<'v>(votes: impl Iterator<Item = &'v str>, least: usize) -> Option<&'v str> {
    let (mut counts, mut total) = (Vec::<(&str, usize)>::new(), 0);
    for vote in votes {
        total += 1;
        match counts.iter_mut().find(|(value, _)| *value == vote) {
            Some((_, count)) => *count += 1,
            None => counts.push((vote, 1)),
        }
    }
    counts.into_iter().find(|(_, count)| *count >= least && count * 5 >= total * 4).map(|(value, _)| value)
}

/// How far the first line of a block is indented.
fn indentation((line, next): (&str, &str)) -> Option<&'static str> {
    let depth = |line: &str| line.len() - line.trim_start().len();
    match depth(next).checked_sub(depth(line)).filter(|_| line.ends_with(['{', ':']))? {
        1 if next.starts_with('\t') => Some("tab indent"),
        2 => Some("2-space indent"),
        3 => Some("3-space indent"),
        4 => Some("4-space indent"),
        8 => Some("8-space indent"),
        _ => None,
    }
}

/// By the first quote of a line, unless that is a JSX attribute's.
fn quotes(line: &str) -> Option<&'static str> {
    let at = line
        .find(['"', '\'', '`'])
        .filter(|at| !line[..*at].ends_with(|c: char| c == '=' && line.contains('<')) && !line.starts_with('<'))?;
    match line.as_bytes()[at] {
        b'"' => Some("double quotes"),
        b'\'' => Some("single quotes"),
        _ => None,
    }
}

/// Only lines that surely end a statement.
fn semicolon(line: &str) -> Option<&'static str> {
    let is_statement =
        ["import ", "const ", "let ", "var ", "return ", "export const "].iter().any(|start| line.starts_with(start));
    match line.chars().next_back().filter(|_| is_statement)? {
        ';' => Some("semicolons"),
        last if last.is_alphanumeric() || "'\")]".contains(last) => Some("no semicolons"),
        _ => None,
    }
}

/// The last entry of a list or an object that spans lines.
fn trailing_comma((line, next): (&str, &str)) -> Option<&'static str> {
    let (line, next) = (line.trim_start(), next.trim_start());
    let is_field = next.starts_with('}')
        && line.split_once(": ").is_some_and(|(key, value)| {
            !key.contains([' ', '(', '?'])
                && (line.ends_with(',') || value.starts_with(['"', '\'']) || value.starts_with(char::is_numeric))
        });
    match line.chars().next_back().filter(|_| next.starts_with(']') || is_field)? {
        ',' => Some("trailing commas"),
        ';' | '[' | '{' => None,
        _ if line.starts_with("for ") || line.starts_with("if ") => None,
        _ => Some("no trailing commas"),
    }
}

fn bracket((line, next): (&str, &str)) -> Option<&'static str> {
    match next.trim_start() {
        "{" if line.ends_with(')') => Some("braces on their own line"),
        _ => line.ends_with(") {").then_some("same-line braces"),
    }
}

fn script_import(line: &str) -> Option<&'static str> {
    if line.starts_with("import ") {
        Some("ES imports")
    } else {
        line.contains("= require(").then_some("require() imports")
    }
}

/// Only a file's own package can be imported either way, and only relative imports show that it is meant.
fn python_import(line: &str) -> Option<&'static str> {
    line.starts_with("from .").then_some("relative imports")
}

/// Within the packages and within the file's neighbours.
fn import_order(lines: &[&str]) -> Option<&'static str> {
    let module = |line: &&'_ str| -> Option<(bool, bool, String)> {
        let rest = line.strip_prefix("import ").or(line.strip_prefix("from "))?;
        let name = rest
            .split(['"', '\''])
            .nth(1)
            .or(rest.split(' ').next().filter(|_| !rest.starts_with(['{', '*']) && !rest.starts_with("type ")))?;
        Some((
            name.starts_with('.'),
            line.starts_with("from "),
            name.trim_start_matches(['.', '/', '@']).to_lowercase(),
        ))
    };
    let modules: Vec<_> = lines.iter().filter_map(module).collect();
    let neighbours: Vec<_> =
        modules.windows(2).filter(|pair| (pair[0].0, pair[0].1) == (pair[1].0, pair[1].1)).collect();
    // One step back is the start of the next group.
    let backwards = neighbours.iter().filter(|pair| pair[0].2 > pair[1].2).count();
    (neighbours.len() >= 3).then_some(if backwards * 5 <= neighbours.len() {
        "sorted imports"
    } else {
        "unsorted imports"
    })
}
