//! The benchmarks. Each suite times the release binary beside a yardstick, in interleaved runs, and checks its answers.
//!
//! To add a suite, give it a file with a `run` function and a line in [`SUITES`].

mod commands;
mod habits;
mod home;
mod hooks;
mod measure;
mod payloads;
mod prefs;
mod prose;
mod replay;
mod rules;
mod scan;
mod transcripts;
mod year;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use serde_json::Value;

type Suite = fn(&Bench) -> Result<()>;

const SUITES: &[(&str, Suite)] = &[
    ("hooks", hooks::run),
    ("prefs", prefs::run),
    ("scan", scan::run),
    ("replay", replay::run),
    ("habits", habits::run),
    ("commands", commands::run),
    ("year", year::run),
];

#[derive(clap::Args)]
pub struct Args {
    /// The suites to run [default: all but year, which takes minutes]
    #[arg(value_parser = PossibleValuesParser::new(SUITES.iter().map(|(name, _)| name)))]
    suites: Vec<String>,
    /// Also scan 2 GB of transcripts, which needs that much room in the temporary folder
    #[arg(long)]
    large: bool,
    /// How often to time each thing [default: each suite's own]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    runs: Option<u32>,
    /// Time this binary instead of building one
    #[arg(long)]
    binary: Option<PathBuf>,
}

/// What a suite is given.
struct Bench {
    binary: PathBuf,
    large: bool,
    runs: Option<u32>,
}

pub fn run(args: Args) -> Result<()> {
    let binary = match args.binary {
        Some(path) => std::path::absolute(path)?,
        None => build()?,
    };
    let bench = Bench { binary, large: args.large, runs: args.runs };
    for (name, suite) in SUITES {
        if (args.suites.is_empty() && *name != "year") || args.suites.iter().any(|wanted| wanted == name) {
            println!("\n## {name}\n");
            suite(&bench).with_context(|| format!("in the {name} benchmark"))?;
        }
    }
    Ok(())
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask is two folders down")
}

/// By its full path, since a search of PATH would flatter us.
fn yardstick() -> Result<&'static Path> {
    ["/bin/true", "/usr/bin/true"]
        .map(Path::new)
        .into_iter()
        .find(|path| path.exists())
        .context("this machine has no `true` program")
}

fn build() -> Result<PathBuf> {
    let output = Command::new(env!("CARGO"))
        .args(["build", "--release", "--package", "habitual", "--message-format", "json-render-diagnostics"])
        .current_dir(repository())
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "the release build failed");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().map_while(Result::ok);
    let built = messages.filter_map(|message| message["executable"].as_str().map(PathBuf::from));
    built.last().context("cargo named no binary")
}
