//! Telling a command's options from its operands.

use super::Command;

impl Command {
    /// Whether the leading operands are these words.
    pub fn has_subcommand(&self, words: &str) -> bool {
        let words: Vec<&str> = words.split_whitespace().collect();
        self.operands().starts_with(&words)
    }

    /// Whether the option is given.
    pub fn has_flag(&self, flag: &str) -> bool {
        self.args.iter().take_while(|arg| *arg != "--").any(|arg| {
            let cluster = flag.len() == 2 && arg.starts_with('-') && !arg.starts_with("--");
            arg.split('=').next() == Some(flag) || cluster && flag.get(1..).is_some_and(|letter| arg.contains(letter))
        })
    }

    /// The arguments that are not options.
    pub fn operands(&self) -> Vec<&str> {
        self.args.iter().map(String::as_str).filter(|arg| !arg.starts_with('-')).collect()
    }

    /// The program and its arguments, for messages.
    pub fn display(&self) -> String {
        format!("{} {}", self.program, self.args.join(" ")).trim().to_owned()
    }
}
