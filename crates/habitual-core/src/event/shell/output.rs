//! What a command prints, as far as the line shows it.

use super::arguments::Arguments;
use super::reader::Reader;
use super::{REPOSITORY_ROOT, escapes, limits, paths};
use crate::event::paths::base_name;

/// Standard input or output, or a file's content. By default nothing of it is known.
#[derive(Debug, Clone, Default)]
pub struct Stream {
    pub text: String,
    pub shown: Shown,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shown {
    Exactly,
    /// One path or glob a line, standing for the names that would be printed.
    AsPaths,
    #[default]
    Partly,
}

impl Stream {
    pub fn exact(text: String) -> Self {
        Self { text, shown: Shown::Exactly }
    }

    /// Unknown if there are none.
    pub fn paths(paths: impl IntoIterator<Item = String>) -> Self {
        let text: String = paths.into_iter().map(|path| path + "\n").collect();
        Self { shown: if text.is_empty() { Shown::Partly } else { Shown::AsPaths }, text }
    }

    /// The text that is known to be in it.
    pub fn content(&self) -> Option<&str> {
        (self.shown == Shown::Exactly || self.shown == Shown::Partly && !self.text.is_empty()).then_some(&self.text)
    }

    pub fn append(&mut self, more: Self) {
        self.shown = self.shown.max(more.shown);
        self.text.push_str(&more.text);
    }
}

impl Reader {
    pub fn printed(&mut self, arguments: &Arguments) -> Stream {
        let operands = arguments.operands.as_slice();
        let line = |text: &str| Stream::exact(format!("{text}\n"));
        let input = self.scope.input.clone();
        let printed = match (arguments.program, operands) {
            ("echo", _) => Stream::exact(echo(arguments.args)),
            ("printf", _) => printf(arguments.args).map(Stream::exact).unwrap_or_default(),
            ("cat", []) | ("tee", _) => (*input).clone(),
            ("cat", files) => files.iter().fold(Stream::exact(String::new()), |mut all, file| {
                let content = self.content_of(file);
                if self.afford(content.text.len()) {
                    all.append((*content).clone());
                }
                all
            }),
            ("sort" | "uniq" | "head" | "tail", []) if input.shown == Shown::AsPaths => (*input).clone(),
            ("pwd", _) => line(&paths::pinned(&self.scope.dir)),
            ("git", ["rev-parse"]) if arguments.has("--show-toplevel") => line(REPOSITORY_ROOT),
            ("basename", [path]) if !path.contains('$') => line(base_name(path)),
            ("dirname", [path]) if !path.contains('$') => line(path.rsplit_once('/').map_or(".", |(dir, _)| dir)),
            ("realpath" | "readlink", [path]) => Stream::paths([paths::pinned(&paths::folder(&self.scope.dir, path))]),
            ("which" | "command" | "type", [name]) => Stream::paths([format!("$PATH/{name}")]),
            ("ls", globs) if !arguments.has("-l") => {
                Stream::paths(globs.iter().filter(|glob| glob.contains('*')).map(|glob| glob.to_string()))
            }
            ("git", ["ls-files", roots @ ..]) => below(roots),
            ("grep" | "rg", [_, roots @ ..]) if arguments.has("-l --files-with-matches") => below(roots),
            _ => Stream::default(),
        };
        if self.afford(printed.text.len()) { printed } else { Stream::default() }
    }
}

/// Some files under these roots. Of the current folder that would say too little.
fn below(roots: &[&str]) -> Stream {
    Stream::paths(roots.iter().filter(|root| !matches!(**root, "." | "./" | "*")).map(|root| {
        let is_file = base_name(root).contains(['.', '*']);
        if is_file { root.to_string() } else { format!("{}/**", root.trim_end_matches('/')) }
    }))
}

fn echo(args: &[String]) -> String {
    let is_option =
        |arg: &&String| arg.len() > 1 && arg.starts_with('-') && arg[1..].chars().all(|c| "neE".contains(c));
    let (options, words) = args.split_at(args.iter().take_while(is_option).count());
    let (options, text) = (options.concat(), words.join(" "));
    (if options.contains('e') { escapes::decode(&text) } else { text }) + if options.contains('n') { "" } else { "\n" }
}

/// Widths and precisions are ignored.
fn printf(args: &[String]) -> Option<String> {
    let (format, values) = args.strip_prefix(&["--".to_owned()]).unwrap_or(args).split_first()?;
    let mut values = values.iter();
    let mut out = String::new();
    for _ in 0..=limits::LINE_BYTES / format.len().max(1) {
        let unused = values.len();
        let mut rest = format.as_str();
        while let Some((plain, directive)) = rest.split_once('%') {
            out.push_str(&escapes::decode(plain));
            let end = directive.find(|c: char| c.is_ascii_alphabetic() || c == '%')?;
            match &directive[end..=end] {
                "%" => out.push('%'),
                "b" => out.extend(values.next().map(|value| escapes::decode(value))),
                _ => out.extend(values.next().map(String::as_str)),
            }
            rest = &directive[end + 1..];
        }
        out.push_str(&escapes::decode(rest));
        if values.len() == 0 || values.len() == unused {
            return Some(out);
        }
    }
    None
}
