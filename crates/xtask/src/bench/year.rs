//! A year of heavy use through the real hooks: how large the store gets, and whether the hooks slow down.
//!
//! The binary has no clock to set, so after each week's work every date in the store is moved back by a week.

use std::time::Duration;

use anyhow::Result;
use chrono::{Days, NaiveDate};
use fastrand::Rng;
use regex::{Captures, Regex};
use serde_json::json;

use super::home::Home;
use super::measure::{self, median};
use super::{Bench, payloads, prose, rules};

const WEEKS: u32 = 52;
const CONVERSATIONS_A_WEEK: u32 = 35;
/// Each has two prompts, one of them a new correction.
const TURNS: u32 = 10;

pub fn run(bench: &Bench) -> Result<()> {
    let (home, mut rng, mut rows) = (with_rules(bench)?, Rng::with_seed(4), Vec::new());
    for week in 1..=bench.runs.unwrap_or(WEEKS) {
        let is_reported = week == 1 || week % 13 == 0;
        // A machine's speed drifts in the minutes that a year takes, so a new store works the same week beside it.
        let new_home = is_reported.then(|| with_rules(bench)).transpose()?;
        let (mut ours, mut new, mut yardstick) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..CONVERSATIONS_A_WEEK {
            let session = prose::uuid(&mut rng);
            for _ in 0..TURNS {
                if let Some(new_home) = &new_home {
                    new.extend(time_turn(new_home, &mut rng.clone(), &session)?);
                }
                ours.extend(time_turn(&home, &mut rng, &session)?);
                yardstick.push(measure::run(&mut home.command(super::yardstick()?))?.seconds);
            }
        }
        let end = json!({"hook_event_name": "SessionEnd", "session_id": "last", "cwd": home.project});
        measure::run_with_input(home.habitual().arg("hook"), &end.to_string())?;
        measure::run(home.habitual().args(["rule", "add", "--scope", "user", &format!("Rule of week {week}.")]))?;
        let bytes = age_by_a_week(&home)?;
        if is_reported {
            let yardstick = median(yardstick);
            rows.push(vec![
                week.to_string(),
                format!("{:.1} MB", bytes as f64 / 1e6),
                format!("{:.1}x", median(ours) / yardstick),
                format!("{:.1}x", median(new) / yardstick),
            ]);
        }
    }
    println!(
        "{} prompts a week, half of them corrections that nobody reviews, and 200 rules.\n",
        CONVERSATIONS_A_WEEK * TURNS * 2
    );
    measure::print_table(&["Week", "Store", "Median hook against true", "In a new store"], &rows);
    Ok(())
}

fn with_rules(bench: &Bench) -> Result<Home> {
    let home = Home::create(bench)?;
    home.keep_rules(&rules::two_hundred())?;
    Ok(home)
}

/// The seconds that each hook of one turn takes.
fn time_turn(home: &Home, rng: &mut Rng, session: &str) -> Result<Vec<f64>> {
    let time = |call: payloads::Call| measure::run_with_input(home.habitual().arg("hook"), &call.payload.to_string());
    payloads::turn(home, rng, session).into_iter().map(|call| Ok(time(call)?.seconds)).collect()
}

/// Returns the size of the store.
fn age_by_a_week(home: &Home) -> Result<u64> {
    let (date, mut bytes) = (Regex::new(r#""(20[0-9]{2}-[0-9]{2}-[0-9]{2})"#)?, 0);
    let earlier = |found: &Captures| {
        found[1].parse::<NaiveDate>().map_or(found[0].into(), |day| format!("\"{}", day - Days::new(7)))
    };
    for entry in walkdir::WalkDir::new(home.store()).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let metadata = entry.metadata()?;
        fs_err::write(entry.path(), &*date.replace_all(&fs_err::read_to_string(entry.path())?, earlier))?;
        std::fs::File::options()
            .write(true)
            .open(entry.path())?
            .set_modified(metadata.modified()? - Duration::from_secs(7 * 24 * 3600))?;
        bytes += metadata.len();
    }
    Ok(bytes)
}
