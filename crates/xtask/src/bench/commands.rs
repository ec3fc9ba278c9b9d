//! Every command and slash command, on an empty store, after a year of heavy use, and at ten times that.

use anyhow::{Result, ensure};
use fastrand::Rng;
use serde_json::json;

use super::home::Home;
use super::measure::{self, median};
use super::{Bench, prefs, rules, transcripts};

/// A hundred prompts a day, of which a fifth are shortlisted. This keeps them all, where the product keeps 30 days'.
const CLAUSES_A_YEAR: u64 = 365 * 20;

const COMMANDS: [&str; 24] = [
    "queue --all",
    "brief",
    "report",
    "report --html",
    "doctor",
    "habits",
    "pack list",
    "statusline",
    "rule list",
    "rule try ls",
    "rule add --dry-run Brief.",
    "sync --dry-run",
    "drop --all --dry-run",
    "forget zebra --dry-run",
    "pack enable no-secrets --dry-run",
    "/view-queue",
    "/reflect",
    "/reflect --enforce",
    "/reflect --dedupe",
    "/reflect --organize",
    "/reflect --targets",
    "/reflect-skills",
    "/habit-formation",
    "/preferences",
];

pub fn run(bench: &Bench) -> Result<()> {
    let homes = [Home::create(bench)?, Home::create(bench)?, Home::create(bench)?];
    for (home, years) in homes.iter().zip([0, 1, 10]).skip(1) {
        transcripts::write_corrections(home, &mut Rng::with_seed(3), CLAUSES_A_YEAR * years)?;
        home.keep_rules(&rules::two_hundred())?;
        prefs::write_year(home)?;
        [&["scan"][..], &["habits", "analyze"]]
            .iter()
            .try_for_each(|args| measure::run(home.habitual().args(*args)).map(drop))?;
    }
    let runs = bench.runs.unwrap_or(5);
    let mut rows = Vec::new();
    for line in COMMANDS {
        let mut seconds = [const { Vec::new() }; 4];
        for _ in 0..runs {
            seconds[0].push(measure::run(&mut homes[0].command(super::yardstick()?))?.seconds);
            for (home, seconds) in homes.iter().zip(&mut seconds[1..]) {
                seconds.push(time(home, line)?);
            }
        }
        let [unit, empty, year, decade] = seconds.map(median);
        rows.push(vec![
            line.into(),
            format!("{:.0}x", empty / unit),
            format!("{:.0}x", year / unit),
            format!("{:.0} ms", year * 1e3),
            format!("{:.1}x", decade / year),
        ]);
    }
    println!(
        "Medians of {runs} interleaved runs, as multiples of `true`. A year is {CLAUSES_A_YEAR} clauses and 200 rules.\n"
    );
    measure::print_table(&["Command", "Empty", "A year", "A year", "Ten years against one"], &rows);
    Ok(())
}

fn time(home: &Home, line: &str) -> Result<f64> {
    let run = match line.strip_prefix('/').map(|typed| typed.split_once(' ').unwrap_or((typed, ""))) {
        Some((name, arguments)) => {
            let payload = json!({"hook_event_name": "UserPromptExpansion", "session_id": "s", "cwd": home.project, "command_name": format!("habitual:{name}"), "command_args": arguments});
            measure::run_with_input(home.habitual().arg("hook"), &payload.to_string())?
        }
        None => measure::run(home.habitual().args(line.split(' ')))?,
    };
    ensure!(!run.stdout.is_empty() && !run.stdout.contains("error:"), "wrong answer to `{line}`: {}", run.stdout);
    Ok(run.seconds)
}
