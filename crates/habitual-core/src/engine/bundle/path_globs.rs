//! The globs that cover what a simple regex finds in a path.

use std::iter::Peekable;
use std::str::Chars;

const MAX_GLOBS: usize = 32;
const MAX_LENGTH: usize = 300;
/// Stand for `^` and `$` until the end.
const START: char = '\u{1}';
const END: char = '\u{2}';

/// `None` for a regex that needs more than literals, choices, `?`, `.*` and anchors.
pub fn of(regex: &str) -> Option<Vec<String>> {
    let mut chars = regex.trim_start_matches("(?i)").chars().peekable();
    let spellings = (regex.len() <= MAX_LENGTH).then(|| choices(&mut chars))?.filter(|_| chars.peek().is_none())?;
    let mut globs = Vec::new();
    for spelling in spellings {
        let opened = match spelling.strip_prefix(START) {
            Some(rest) if rest.starts_with('/') => return None,
            Some(rest) => format!("/{rest}"),
            None if spelling.starts_with('/') => format!("**{spelling}"),
            None => format!("**/*{}", spelling.trim_start_matches('*')),
        };
        let glob = opened.strip_suffix(END).map_or_else(|| format!("{}*", opened.trim_end_matches('*')), String::from);
        if glob.contains([START, END]) {
            return None;
        }
        globs.extend((!globs.contains(&glob)).then_some(glob));
    }
    Some(globs)
}

fn choices(chars: &mut Peekable<Chars>) -> Option<Vec<String>> {
    let (mut done, mut current) = (Vec::new(), vec![String::new()]);
    while let Some(next) = chars.next_if(|next| *next != ')') {
        let mut options = match next {
            '|' => {
                done.append(&mut std::mem::replace(&mut current, vec![String::new()]));
                continue;
            }
            '(' => {
                if chars.next_if_eq(&'?').is_some() {
                    chars.next_if_eq(&':')?;
                }
                choices(chars).filter(|_| chars.next().is_some())?
            }
            // A glob's star stays within one name.
            '.' if chars.next_if(|next| "*+".contains(*next)).is_some() => match chars.peek() {
                Some(_) if current != [""] => vec!["*".into(), "*/**/*".into()],
                _ => vec!["*".into()],
            },
            '.' => vec!["?".into()],
            '[' => {
                let class: String = chars.by_ref().take_while(|next| *next != ']').collect();
                let is_name = class == "^/" && chars.next_if(|next| "*+".contains(*next)).is_some();
                vec![if is_name { "*".into() } else { (!class.contains('\\')).then(|| format!("[{class}]"))? }]
            }
            '\\' => vec![chars.next().filter(|next| !next.is_alphanumeric() && !"*?[]{}\\".contains(*next))?.into()],
            '^' => vec![START.into()],
            '$' => vec![END.into()],
            '*' | '+' | '?' | '{' => return None,
            literal => vec![literal.into()],
        };
        options.extend(chars.next_if_eq(&'?').map(|_| String::new()));
        current =
            current.iter().flat_map(|start| options.iter().map(move |option| format!("{start}{option}"))).collect();
        if done.len() + current.len() > MAX_GLOBS {
            return None;
        }
    }
    Some([done, current].concat())
}

#[cfg(test)]
mod tests {
    use crate::rules::{Globs, List};

    #[test]
    fn the_globs_cover_what_the_regex_finds() {
        let paths = [
            ".env",
            "a/.env.local",
            "src/a.ts",
            "src/x/b.tsx",
            "src/a.tsv",
            "lib/a.js",
            "node_modules/x/y.js",
            "my-credentials/a",
        ];
        for regex in [
            r"\.env$|\.env\.|credentials",
            r"\.tsx?$",
            r"\.(ts|js)$",
            r"src/.*\.tsx?$",
            "node_modules/",
            r"/[^/]+\.[jt]s$",
            r".*\.js$",
        ] {
            let (globs, oracle) = (Globs(List(super::of(regex).unwrap())), regex::Regex::new(regex).unwrap());
            for path in paths {
                assert_eq!(
                    globs.matches(path),
                    oracle.is_match(&format!("/home/{path}")),
                    "{regex} as {globs:?} on {path}"
                );
            }
        }
        assert_eq!([r"\d+\.sql", "(?!x)", "a)", "(a", "^/etc/"].map(super::of), [const { None }; 5]);
    }
}
