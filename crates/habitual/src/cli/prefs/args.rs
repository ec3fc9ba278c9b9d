//! The commands and flags of `prefs`.

use clap::{Args, Subcommand};
use habitual_core::preferences::catalog::Place;
use habitual_core::preferences::record::{Action, Slug};
use habitual_core::preferences::thresholds::Threshold;

use super::catalogs::CatalogCommand;
use super::templates::TemplateCommand;
use crate::cli::share::{ExportArgs, ImportArgs};

#[derive(Subcommand)]
pub enum PrefsCommand {
    /// Summarise your settings and what was learned [default]
    Show,
    /// List the settings in force here, with the source of each
    Effective,
    /// List the settings that there are, with their values and defaults
    Keys,
    /// Print the value in force
    Get {
        /// A dotted path such as profile.proactivityLevel, or the end of one
        key: String,
    },
    /// Change a setting
    Set {
        /// A dotted path such as profile.proactivityLevel, or the end of one
        key: String,
        #[arg(allow_negative_numbers = true)]
        value: String,
        /// For this project, in a file that the team shares
        #[arg(long)]
        project: bool,
        /// Why, kept beside the value
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Bring back a setting's default, or remove a project's override
    Unset {
        key: String,
        #[arg(long)]
        project: bool,
    },
    /// Record what the user made of a suggestion
    Feedback(FeedbackArgs),
    /// Say how a suggestion should be shown: auto, prominent, optional or hidden
    Decide(DecideArgs),
    /// Explain why a suggestion was shown or hidden
    Why {
        /// [default: the latest suggestion]
        item: Option<Slug>,
    },
    /// List the learned rates, the skips, and what is never shown
    #[command(visible_alias = "skipped")]
    Learned,
    /// Show the preferences for a file, or set one for a file or a pattern
    File {
        /// A file, a glob such as '*.md', or a folder/ [default: list them all]
        path: Option<String>,
        #[arg(requires = "value")]
        item: Option<Slug>,
        value: Option<String>,
    },
    /// Show which skills and commands you use, and when
    #[command(alias = "analytics")]
    Usage,
    /// Explain, lock and revert the thresholds, which adapt to your decisions
    Thresholds {
        #[command(subcommand)]
        command: Option<ThresholdsCommand>,
    },
    /// Forget an item, a category, a file's preferences, the history, or everything
    Reset(ResetArgs),
    /// Show, create or delete this project's overrides
    Project {
        #[command(subcommand)]
        command: Option<ProjectCommand>,
    },
    /// Suggest better settings from your decisions
    Tune {
        #[command(subcommand)]
        command: Option<AdviceCommand>,
    },
    /// Compare your projects, and carry settings and rules from one to another
    Projects {
        #[command(subcommand)]
        command: Option<ProjectsCommand>,
    },
    /// List, compare, apply and make templates of settings and rules
    #[command(alias = "templates")]
    Template {
        #[command(subcommand)]
        command: Option<TemplateCommand>,
    },
    /// Add and browse catalogs of templates
    #[command(alias = "catalogs")]
    Catalog {
        #[command(subcommand)]
        command: Option<CatalogCommand>,
    },
    /// The same as `habitual export`
    Export(ExportArgs),
    /// The same as `habitual import`
    Import(ImportArgs),
    /// Compare your settings and rules with those in a file
    Diff { file: String },
    /// Back up your preferences and rules. Each import does that too
    Backup {
        /// Show the backups instead
        #[arg(long)]
        list: bool,
    },
    /// Go back to a backup
    Restore {
        /// Its number or its date. 1 is the latest
        #[arg(default_value = "1")]
        which: String,
    },
    /// List imports and exports
    History {
        #[arg(long)]
        clear: bool,
    },
}

#[derive(Args)]
pub struct Topic {
    /// Such as coding-style
    pub category: Slug,
    /// Such as early-returns
    pub item: Slug,
    /// The skill that suggests it
    #[arg(long, value_name = "NAME")]
    pub skill: Option<Slug>,
    /// The file that it is about
    #[arg(long, value_name = "PATH")]
    pub file: Option<String>,
}

#[derive(Args)]
pub struct FeedbackArgs {
    #[command(flatten)]
    pub topic: Topic,
    /// accept, reject, skip or dont-show-again
    pub action: Action,
    /// The user's words, which weigh the decision. They are not stored
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub said: Option<String>,
    /// From 0 to 100
    #[arg(long, value_name = "N", value_parser = confidence, allow_negative_numbers = true)]
    pub confidence: Option<f64>,
}

#[derive(Args)]
pub struct DecideArgs {
    #[command(flatten)]
    pub topic: Topic,
    /// From 0 to 100
    #[arg(long, value_name = "N", value_parser = confidence, allow_negative_numbers = true)]
    pub confidence: f64,
}

#[derive(Args)]
#[group(id = "what", required = true, multiple = false)]
pub struct ResetArgs {
    /// An item, a category, or a category and an item
    #[arg(num_args = 1..=2, value_name = "NAME")]
    pub names: Vec<String>,
    /// What is kept for this file or pattern
    #[arg(long, value_name = "PATTERN")]
    pub file: Option<String>,
    /// The log of decisions, and the statistics
    #[arg(long)]
    pub history: bool,
    /// All of your preferences. Rules stay
    #[arg(long)]
    pub all: bool,
}

#[derive(Subcommand)]
pub enum ThresholdsCommand {
    /// List every change, with its reason
    History,
    /// Show acceptance by band of confidence
    Bands,
    /// Keep thresholds from adapting
    Lock {
        /// [default: all]
        name: Option<Threshold>,
        /// At this value
        value: Option<String>,
    },
    /// Let them adapt again
    Unlock { name: Option<Threshold> },
    /// Go back to the values that you last chose
    Revert { name: Option<Threshold> },
}

#[derive(Subcommand)]
pub enum ProjectCommand {
    /// Create .claude/project-preferences.json
    #[command(alias = "create")]
    Init,
    /// Delete it
    Delete,
}

#[derive(Subcommand)]
pub enum AdviceCommand {
    /// Apply a suggestion
    Apply(Choice),
    /// Dismiss a suggestion
    Dismiss(Choice),
    /// Hide a suggestion for a while
    Snooze {
        #[command(flatten)]
        choice: Choice,
        #[arg(long, default_value = "14", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=3650))]
        days: u16,
    },
    /// List the suggestions that you have answered
    History,
}

#[derive(Args)]
pub struct Choice {
    /// Its number or its id, or `all`
    pub which: String,
}

#[derive(Subcommand)]
pub enum ProjectsCommand {
    /// List your projects
    List,
    /// Add this project. Starting a conversation in it does that too
    Register,
    /// Set a project's tags. `production` and `staging` make a difference count for more
    Tag {
        /// Its name or its folder; `.` is this one
        project: String,
        tags: Vec<String>,
    },
    /// Leave a project out of the analysis
    Exclude { project: String },
    /// Take it in again
    Include { project: String },
    /// Give other projects a setting or a rule
    Propagate {
        /// A setting, or the id of a rule
        key: String,
        /// [default: this project's own, or else the commonest]
        value: Option<String>,
        /// Only these projects, even where a reason for differing is documented
        #[arg(long, value_name = "PROJECT", value_delimiter = ',')]
        to: Vec<String>,
    },
    /// Give this project what most of the others have
    Adopt,
    #[command(flatten)]
    Advice(AdviceCommand),
}

fn confidence(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("it must be a number from 0 to 100")
}

impl PrefsCommand {
    /// `feedback` and `decide` are for other skills to call unasked.
    pub fn changes_something(&self) -> bool {
        use PrefsCommand::*;
        match self {
            Template { command } => return command.as_ref().is_some_and(TemplateCommand::changes_something),
            Catalog { command } => {
                return matches!(command, Some(CatalogCommand::Add { .. } | CatalogCommand::Remove { .. }));
            }
            Diff { file } => return Place::is_address(file),
            _ => {}
        }
        !matches!(
            self,
            Show | Effective
                | Keys
                | Get { .. }
                | Feedback(_)
                | Decide(_)
                | Why { .. }
                | Learned
                | File { value: None, .. }
                | Usage
                | Backup { list: true }
                | History { clear: false }
                | Thresholds { command: None | Some(ThresholdsCommand::History | ThresholdsCommand::Bands) }
                | Project { command: None }
                | Tune { command: None | Some(AdviceCommand::History) }
                | Projects {
                    command: None | Some(ProjectsCommand::List | ProjectsCommand::Advice(AdviceCommand::History))
                }
        )
    }
}
