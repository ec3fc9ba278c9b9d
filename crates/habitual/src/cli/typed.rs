//! Slash commands. An exact one is done here, with no model call; a review is handed to the model.

use clap::Parser;

use super::args::{Cli, Command, Options, SubjectFlags};
use super::console::{Console, Output, Presence};
use super::habits;
use crate::jobs::review::{Range, Review, Subject};
use crate::jobs::scan::Request;
use crate::site::Site;

pub enum Typed {
    Answered(String),
    Review {
        review: Review,
        scan: Option<Request>,
    },
    /// The model is to be given the brief.
    Brief,
    /// Plain words, with what the model needs to answer them.
    ForModel(String),
    NotOurs,
}

/// Review what you have said, and keep what should last
#[derive(Parser)]
#[command(name = "/reflect", no_binary_name = true)]
struct Reflect {
    #[command(flatten)]
    subject: SubjectFlags,
    /// First read this project's past conversations
    #[arg(long)]
    scan_history: bool,
    /// The same: a scan also finds errors that recur
    #[arg(long)]
    include_tool_errors: bool,
    /// Only the last N days of them
    #[arg(long, value_name = "N")]
    days: Option<u32>,
    /// Show what would be proposed, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Show the instruction files that `habitual sync` writes
    #[arg(long, exclusive = true)]
    targets: bool,
    /// Show the queue and the shortlist, with confidence and decay
    #[arg(long, exclusive = true)]
    review: bool,
    /// Take back the latest change
    #[arg(long, exclusive = true)]
    undo: bool,
    /// Anything else is passed to the model
    #[arg(value_name = "WORDS")]
    _words: Vec<String>,
}

/// Find requests that you keep making, and draft a skill for each
#[derive(Parser)]
#[command(name = "/reflect-skills", no_binary_name = true)]
struct ReflectSkills {
    #[command(flatten)]
    range: Range,
    /// Show what would be proposed, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(site: &Site, session: &str, name: &str, arguments: &str) -> Typed {
    // A lone apostrophe is prose, not a quote.
    let words = shlex::split(arguments).unwrap_or_else(|| arguments.split_whitespace().map(String::from).collect());
    let parse = |command: &[&str]| {
        let words = words.iter().map(|word| if word == "all" { "--all" } else { word });
        Cli::try_parse_from(["habitual"].iter().chain(command).copied().chain(words))
    };
    let parsed = match name {
        "view-queue" => parse(&["queue"]),
        "skip-reflect" => parse(&["drop"]).or_else(|_| parse(&["drop", "--all"])),
        "reflect" => match Reflect::try_parse_from(&words) {
            Ok(reflect) => match reflect.exact_command() {
                Some(command) => Ok(Cli { options: Options::default(), command }),
                None => return reflect.review(),
            },
            Err(error) => Err(error),
        },
        "reflect-skills" => match ReflectSkills::try_parse_from(&words) {
            Ok(ReflectSkills { range, dry_run }) => {
                return Typed::Review {
                    review: Review { subject: Subject::Skills(range), dry_run, ..Review::default() },
                    scan: None,
                };
            }
            Err(error) => Err(error),
        },
        "habit-formation" => match parse(&["habits"]) {
            Ok(Cli { command: Command::Habits { command: Some(habits::Command::Load) }, .. }) => return Typed::Brief,
            Ok(Cli { command: Command::Habits { command: Some(habits::Command::Save) }, options }) => {
                return Typed::Review {
                    review: Review { subject: Subject::Habits, dry_run: options.dry_run, ..Review::default() },
                    scan: None,
                };
            }
            Ok(Cli { command: Command::Habits { command: Some(habits::Command::Reset) }, options })
                if !options.yes && !options.dry_run =>
            {
                return Typed::Answered("This forgets the habits learned in this project; rules stay. To confirm, type `/habit-formation reset --yes`.".into());
            }
            other => other,
        },
        "preferences" => return super::prefs::typed(site, session, &words),
        _ => return Typed::NotOurs,
    };
    let run = |Cli { options, command }| {
        answer(super::execute(&Console::new(site, Some(session.into()), options, Presence::Typed), command), options)
    };
    Typed::Answered(parsed.map_or_else(|error| error.to_string(), run))
}

pub fn answer(output: anyhow::Result<Output>, options: Options) -> String {
    output.map_or_else(
        |error| format!("habitual: {error:#}"),
        |output| if options.json { format!("{:#}", output.json) } else { output.text },
    )
}

impl Reflect {
    fn exact_command(&self) -> Option<Command> {
        Some(match self {
            Self { targets: true, .. } => {
                Command::Sync { targets: true, profile: false, no_profile: false, overwrite: false }
            }
            Self { review: true, .. } => Command::Queue { all: true },
            Self { undo: true, .. } => Command::Undo { force: false },
            _ => return None,
        })
    }

    fn review(self) -> Typed {
        let scans = self.scan_history || self.include_tool_errors || self.days.is_some();
        Typed::Review {
            review: Review { subject: self.subject.subject(), dry_run: self.dry_run, ..Review::default() },
            scan: scans.then_some(Request { days: self.days, ..Request::default() }),
        }
    }
}
