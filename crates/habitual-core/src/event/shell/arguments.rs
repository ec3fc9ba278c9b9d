//! Telling a command's options from their values and from its operands.

use super::options::{self, Style, Takes};
use super::{Command, abbreviations};

impl Command {
    /// Whether the leading operands are these words, such as "push" or "pr create". For `make` and its like, any
    /// target counts.
    pub fn has_subcommand(&self, words: &str) -> bool {
        let arguments = Arguments::new(&self.program, &self.args);
        let wanted: Vec<&str> = words.split_whitespace().collect();
        let operands = arguments.operands.as_slice();
        if options::has_targets(&self.program) {
            // Gradle's `:app:test` is the task `test` of one module.
            let is = |target: &str, word: &str| {
                target == word || target.starts_with(':') && target.rsplit(':').next() == Some(word)
            };
            return wanted.iter().all(|word| operands.iter().any(|target| is(target, word)));
        }
        let scoped = match (self.program.as_str(), operands) {
            ("gh", ["co", ..]) => &["pr", "checkout"],
            ("yarn", ["workspace", _, rest @ ..] | ["global", rest @ ..]) | ("pnpm", ["recursive", rest @ ..]) => rest,
            _ => operands,
        };
        let usual = |position, word| abbreviations::subcommand(&self.program, position, word);
        let mut rest = wanted.as_slice();
        for (operand, may_be_value) in operands.iter().zip(&arguments.doubtful) {
            let position = wanted.len() - rest.len();
            match rest {
                [word, tail @ ..] if usual(position, *word) == usual(position, *operand) => rest = tail,
                _ if *may_be_value => {}
                _ => break,
            }
        }
        rest.is_empty() || scoped.starts_with(&wanted)
    }

    /// Whether the option is given: `-fd` holds `-f`, and `--x=1` holds `--x`. `-fd` is also held by `-d -f`.
    pub fn has_flag(&self, flag: &str) -> bool {
        let arguments = Arguments::new(&self.program, &self.args);
        if let Some((name, value)) = flag.split_once('=') {
            return arguments.values(name).any(|given| given == value);
        }
        let letters = flag.strip_prefix('-').filter(|letters| letters.len() > 1 && !letters.starts_with('-'));
        arguments.has(flag)
            || arguments.style == Style::Clusters
                && letters.is_some_and(|letters| letters.chars().all(|letter| arguments.has(&format!("-{letter}"))))
    }

    pub fn has_any_flag(&self, flags: &[&str]) -> bool {
        flags.iter().any(|flag| self.has_flag(flag))
    }

    /// Whether it is git, with this subcommand.
    pub fn is_git(&self, words: &str) -> bool {
        self.program == "git" && self.has_subcommand(words)
    }

    /// The arguments that are neither options nor their values, subcommand words included.
    pub fn operands(&self) -> Vec<&str> {
        Arguments::new(&self.program, &self.args).operands
    }

    /// The program and its arguments, quoted where needed, for messages.
    pub fn display(&self) -> String {
        let quote = |arg: &String| match arg.is_empty() || arg.contains(char::is_whitespace) {
            true => format!("'{}'", arg.replace('\'', r"'\''")),
            false => arg.clone(),
        };
        let program = Some(self.program.clone()).filter(|program| !program.is_empty());
        program.into_iter().chain(self.args.iter().map(quote)).collect::<Vec<_>>().join(" ")
    }
}

/// A command's arguments, sorted.
pub struct Arguments<'a> {
    pub program: &'a str,
    pub args: &'a [String],
    pub operands: Vec<&'a str>,
    /// The index in `args` of each operand.
    pub positions: Vec<usize>,
    /// For each operand, whether it may instead be the value of an option that the tables lack.
    doubtful: Vec<bool>,
    flags: Vec<Flag<'a>>,
    style: Style,
}

struct Flag<'a> {
    /// Without its dashes.
    name: &'a str,
    long: bool,
    value: Option<&'a str>,
    /// How many operands stand before it.
    after_operands: usize,
}

impl<'a> Arguments<'a> {
    pub fn new(program: &'a str, args: &'a [String]) -> Self {
        let (style, table) = options::of(program);
        let mut all =
            Self { program, args, operands: vec![], positions: vec![], doubtful: vec![], flags: vec![], style };
        let (mut position, mut ended, mut after_option) = (0, false, None);
        while let Some(arg) = args.get(position) {
            position += 1;
            let previous = after_option.take();
            let is_option = arg.strip_prefix('-').is_some_and(|name| name.starts_with(|c: char| !c.is_whitespace()));
            if !ended && arg == "--" {
                ended = true;
            } else if !ended && is_option {
                let taken = all.option(arg, table, &args[position..]);
                position += taken;
                after_option = Some(arg).filter(|arg| taken == 0 && !arg.contains('='));
            } else if !(arg.starts_with('+') && options::has_plus_options(program) && all.operands.is_empty()) {
                let doubtful = previous.is_some_and(|option| options::may_be_value(style, option, arg));
                all.operands.push(arg);
                all.positions.push(position - 1);
                all.doubtful.push(doubtful);
            }
        }
        all
    }

    /// Whether any of the space-separated options is given.
    pub fn has(&self, options: &str) -> bool {
        self.matching(options, usize::MAX).next().is_some()
    }

    /// The values of the space-separated options, in order.
    pub fn values(&self, options: &str) -> impl Iterator<Item = &'a str> {
        self.matching(options, usize::MAX).filter_map(|flag| flag.value)
    }

    /// The options that stand before operand number `operand`, with their values.
    pub fn before(&self, operand: usize, options: &str) -> impl Iterator<Item = Option<&'a str>> {
        self.matching(options, operand).map(|flag| flag.value)
    }

    /// The folders that the program changes into before it starts.
    pub fn directories(&self) -> impl Iterator<Item = &'a str> {
        let (options, operand) = options::directory(self.program);
        let work_tree = self.before(0, "--work-tree").last().filter(|_| self.program == "git");
        self.before(operand, options).chain(work_tree).flatten()
    }

    fn matching(&self, options: &str, before: usize) -> impl Iterator<Item = &Flag<'a>> {
        self.flags.iter().take_while(move |flag| flag.after_operands <= before).filter(move |flag| {
            options.split(' ').any(|option| {
                let dashes_agree = self.style == Style::Words || option.starts_with("--") == flag.long;
                option.starts_with('-') && option.trim_start_matches('-') == flag.name && dashes_agree
            })
        })
    }

    /// Adds the flags of one argument, and says how many of the `following` arguments are their values.
    fn option(&mut self, arg: &'a str, table: &str, following: &'a [String]) -> usize {
        /// No real cluster of letters is longer.
        const CLUSTER: usize = 16;
        const GUESSED_CLUSTER: usize = 5;
        let (long, after_operands) = (arg.starts_with("--"), self.operands.len());
        let body = &arg[1 + usize::from(long)..];
        let mut add = |name: &'a str, attached: Option<&'a str>, takes: Takes| {
            let count = if attached.is_some() { 0 } else { takes.arguments().min(following.len()) };
            let value = attached.or(following[..count].last().map(String::as_str));
            self.flags.push(Flag { name, long, value, after_operands });
            count
        };
        let takes = |name: &str| options::takes(table, &self.operands, name, long, self.style);
        if long || self.style != Style::Clusters {
            let (name, value) = body.split_once('=').map_or((body, None), |(name, value)| (name, Some(value)));
            let subcommand = self.operands.first().copied();
            let name = if long { abbreviations::long_option(self.program, subcommand, name) } else { name };
            let taken = add(name, value, takes(name));
            if long || self.style == Style::Words || body.len() == 1 {
                return taken;
            }
        }
        let is_cluster = body.len() <= GUESSED_CLUSTER && body.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let letters = if self.style == Style::Clusters || is_cluster { CLUSTER } else { 1 };
        for at in 0..body.bytes().take(letters).take_while(u8::is_ascii_alphanumeric).count() {
            let (letter, rest) = (&body[at..=at], &body[at + 1..]);
            match takes(letter) {
                Takes::Nothing => add(letter, None, Takes::Nothing),
                takes => return add(letter, Some(rest.trim_start_matches('=')).filter(|_| !rest.is_empty()), takes),
            };
        }
        0
    }
}
