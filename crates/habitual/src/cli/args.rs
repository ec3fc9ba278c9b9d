//! Every command and flag, defined once.

use std::num::NonZeroUsize;

use camino::Utf8PathBuf;
use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};
use habitual_core::engine::brief::MAX_BUDGET;
use habitual_core::rules::Scope;

use super::prefs::PrefsCommand;
use crate::jobs::review::Subject;

/// Tell Claude Code once: corrections become rules that are recalled and enforced
#[derive(Parser)]
#[command(name = "habitual", version)]
pub struct Cli {
    #[command(flatten)]
    pub options: Options,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Common options")]
pub struct Options {
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Show what would change, and change nothing
    #[arg(long, global = true)]
    pub dry_run: bool,
    /// Go ahead without asking
    #[arg(long, short, global = true)]
    pub yes: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// List this project's candidates for rules, best first
    Queue {
        /// Add the shortlist: weaker ones, kept for 30 days
        #[arg(long)]
        all: bool,
    },
    /// Drop candidates; they come back only if you say them again
    #[command(group = ArgGroup::new("which").required(true))]
    Drop {
        #[arg(group = "which")]
        ids: Vec<String>,
        /// The whole queue and the shortlist
        #[arg(long, group = "which")]
        all: bool,
    },
    /// Read this project's past conversations into the queue
    Scan {
        /// Only the last N days
        #[arg(long, value_name = "N")]
        days: Option<u32>,
        /// Every project's
        #[arg(long)]
        all_projects: bool,
        /// Print nothing
        #[arg(long)]
        quiet: bool,
    },
    /// Add, list, change and try rules
    #[command(subcommand)]
    Rule(RuleCommand),
    /// Switch built-in sets of checked rules on and off
    Pack {
        #[command(subcommand)]
        command: Option<super::pack::Command>,
    },
    /// Print a line for Claude Code's status bar, given its JSON on standard input
    Statusline,
    /// Show and manage what has been learned about how you work
    Habits {
        #[command(subcommand)]
        command: Option<super::habits::Command>,
    },
    /// Say, in your own words, who you are and how Claude should respond
    Customize(super::customize::Edits),
    /// Show what the model is told, what was left out, and why
    Brief {
        /// Set the most characters that the brief may take
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(500..=MAX_BUDGET as u64))]
        budget: Option<u64>,
    },
    /// Write user and project rules into a marked block of CLAUDE.md and AGENTS.md
    Sync {
        /// Only show the files
        #[arg(long)]
        targets: bool,
        /// Write the measured facts about your projects into your own block too
        #[arg(long)]
        profile: bool,
        /// Take them out again
        #[arg(long, conflicts_with = "profile")]
        no_profile: bool,
        /// Replace a block that was edited by hand
        #[arg(long)]
        overwrite: bool,
    },
    /// Show whether your rules hold
    Report {
        /// Write a page with plots instead [default: beside the project's data]
        #[arg(long, value_name = "FILE")]
        html: Option<Option<Utf8PathBuf>>,
    },
    /// Show and change preferences, and how suggestions adapt to you
    #[command(alias = "preferences")]
    Prefs {
        #[command(subcommand)]
        command: Option<PrefsCommand>,
    },
    /// Write your rules, preferences and habits to one file
    Export(super::share::ExportArgs),
    /// Merge an export or a template, or switch over from another tool
    Import(super::share::ImportArgs),
    /// Take back the latest change
    Undo {
        /// Even if a file has changed since
        #[arg(long)]
        force: bool,
    },
    /// Purge what was captured, backups included
    #[command(group = ArgGroup::new("which").required(true))]
    Forget {
        /// Whatever holds this text, in any project and any letter case
        #[arg(group = "which", value_parser = clap::builder::NonEmptyStringValueParser::new())]
        text: Option<String>,
        /// Everything, in every project. Rules stay
        #[arg(long, group = "which")]
        all: bool,
        /// Only in this project
        #[arg(long = "here", action = clap::ArgAction::SetFalse)]
        all_projects: bool,
    },
    /// Show or switch capturing in this project
    Capture {
        #[arg(ignore_case = true)]
        state: Option<Switch>,
        /// In every project
        #[arg(long)]
        all_projects: bool,
    },
    /// Show the data that the model gets in /reflect
    Review {
        #[command(flatten)]
        subject: SubjectFlags,
        #[arg(long, default_value = "1", value_name = "N")]
        page: NonZeroUsize,
    },
    /// Check the installation and the stored data, and mend what is safe to mend
    Doctor {
        /// Only link the binary into ~/.local/bin
        #[arg(long)]
        link_only: bool,
        /// Take over what is stored for a project that used to be in this folder
        #[arg(long, value_name = "OLD_FOLDER")]
        relink: Option<Utf8PathBuf>,
    },
    /// Print completions for your shell
    Completions { shell: clap_complete::Shell },
    /// Answer one Claude Code hook payload from standard input
    Hook,
}

#[derive(Subcommand)]
pub enum RuleCommand {
    /// Add a rule
    #[command(
        after_help = r#"Example: habitual rule add '{"id": "use-pnpm", "text": "Use pnpm, not npm.", "checks": [{"command": {"program": "npm"}, "action": "deny"}]}'"#
    )]
    Add {
        /// A rule or a list of rules as JSON, `-` to read that from standard input, or just the rule's text
        rule: String,
        /// local (you, here), project (the team, committed) or user (you, everywhere)
        #[arg(long, default_value = "local")]
        scope: Scope,
    },
    /// List the rules that apply here
    List {
        #[arg(long)]
        scope: Option<Scope>,
    },
    /// Change a rule; with no change given, in your editor
    Edit {
        #[command(flatten)]
        which: Which,
        /// The fields to replace, as JSON; null removes one
        fields: Option<String>,
        #[arg(long)]
        text: Option<String>,
        /// Move it to this scope
        #[arg(long, value_name = "SCOPE")]
        to: Option<Scope>,
    },
    /// Remove a rule
    Remove(Which),
    /// Stop enforcing a rule for a while
    Pause {
        id: String,
        /// Only for the next call that breaks it
        #[arg(long)]
        once: bool,
        /// For this long [default: the conversation that runs this command, or else 60]
        #[arg(long, value_name = "N")]
        minutes: Option<u32>,
    },
    /// End a pause
    Resume { id: String },
    /// Switch a user or project rule off, for you in this project
    Off { id: String },
    /// Switch it on again
    On { id: String },
    /// Show when and how often you said it, and what it has done
    Why(Which),
    /// Try a shell command against the rules, or replay a rule over past conversations
    Try {
        /// A command, the id of a rule, or a rule as JSON
        #[arg(required = true, value_name = "COMMAND|ID|JSON")]
        subject: Vec<String>,
        /// Replay over every project's conversations
        #[arg(long)]
        all_projects: bool,
    },
}

#[derive(Args)]
pub struct Which {
    pub id: String,
    /// Needed when several scopes have this id
    #[arg(long)]
    pub scope: Option<Scope>,
}

#[derive(Args)]
#[group(id = "subject", multiple = false)]
pub struct SubjectFlags {
    /// Propose checks for what CLAUDE.md, AGENTS.md and .claude/rules already say
    #[arg(long)]
    enforce: bool,
    /// Merge rules and instruction lines that say the same, and show those that contradict
    #[arg(long)]
    dedupe: bool,
    /// Propose moves: to paths, to the user scope, out of a long CLAUDE.md, into retirement
    #[arg(long)]
    organize: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

impl SubjectFlags {
    pub fn subject(&self) -> Subject {
        match self {
            Self { enforce: true, .. } => Subject::Enforce,
            Self { dedupe: true, .. } => Subject::Dedupe,
            Self { organize: true, .. } => Subject::Organize,
            _ => Subject::Candidates,
        }
    }
}

impl Command {
    /// Written as a list of the harmless, so that a new command is guarded until someone thinks about it.
    pub fn changes_something(&self) -> bool {
        match self {
            Command::Habits { command } => {
                return command.as_ref().is_some_and(super::habits::Command::changes_something);
            }
            Command::Customize(edits) => return !edits.is_empty(),
            Command::Prefs { command } => return command.as_ref().is_some_and(PrefsCommand::changes_something),
            _ => {}
        }
        !matches!(
            self,
            Command::Queue { .. }
                | Command::Review { .. }
                | Command::Statusline
                | Command::Completions { .. }
                | Command::Pack { command: None | Some(super::pack::Command::List) }
                | Command::Report { html: None | Some(None) }
                | Command::Brief { budget: None }
                | Command::Sync { targets: true, .. }
                | Command::Capture { state: None, .. }
                | Command::Doctor { relink: None, .. }
                | Command::Rule(RuleCommand::List { .. } | RuleCommand::Why(_) | RuleCommand::Try { .. })
        )
    }
}
