//! Each `prefs` command against `true`, with a year of decisions and 100 projects.

use anyhow::{Result, ensure};
use chrono::{TimeDelta, Utc};
use fastrand::Rng;
use habitual_core::preferences::learn;
use habitual_core::preferences::record::{Action, Feedback, Record, Suggestion};
use serde_json::json;

use super::Bench;
use super::home::{Home, write};
use super::measure::{self, median};

const DAYS: i64 = 365;
const DECISIONS_A_DAY: i64 = 20;
const PROJECTS: usize = 100;
const CATEGORIES: [&str; 4] = ["coding-style", "workflow", "quality", "documentation"];
/// Each command, and what it must print. Those that change something take turns to change it back.
const COMMANDS: &[(&str, &str)] = &[
    ("show", "decisions since"),
    ("get proactivity", "medium"),
    ("effective", "Source"),
    ("decide workflow item-3 --confidence 80 --file src/file-3.ts", "Confidence 80"),
    ("feedback workflow item-3 accept --confidence 80 --file src/file-3.ts", "accepted over"),
    ("set experienceLevel expert", "→ expert"),
    ("unset experienceLevel", "expert →"),
    ("why item-3", "item-3"),
    ("learned", "item-3"),
    ("usage", "Busiest"),
    ("thresholds history", "→"),
    ("tune", "decisions"),
    ("template apply minimal --dry-run", "→ low"),
    ("projects", "100 projects"),
    ("projects propagate preferred-commit-style --dry-run", "→ conventional"),
];

pub fn run(bench: &Bench) -> Result<()> {
    let home = Home::create(bench)?;
    let size = write_year(&home)?;
    write_projects(&home)?;
    let runs = bench.runs.unwrap_or(30);
    let (mut yardstick, mut seconds) = (Vec::new(), vec![Vec::new(); COMMANDS.len()]);
    for _ in 0..runs {
        for ((line, expected), seconds) in COMMANDS.iter().zip(&mut seconds) {
            yardstick.push(measure::run(&mut home.command(super::yardstick()?))?.seconds);
            let run = measure::run(home.habitual().arg("prefs").args(line.split(' ')))?;
            ensure!(run.stdout.contains(expected), "wrong answer to `prefs {line}`: {}", run.stdout);
            seconds.push(run.seconds);
        }
    }
    let unit = median(yardstick);
    let row = |((line, _), seconds): (&(&str, &str), Vec<f64>)| {
        let (name, taken) = (line.split(" --").next().unwrap_or(line), median(seconds));
        vec![name.into(), format!("{:.1} ms", taken * 1e3), format!("{:.0}x", taken / unit)]
    };
    println!(
        "Medians of {runs} interleaved runs, with {} decisions ({} KB) and {PROJECTS} projects.\n",
        DAYS * DECISIONS_A_DAY,
        size >> 10
    );
    measure::print_table(&["prefs", "Time", "true"], &COMMANDS.iter().zip(seconds).map(row).collect::<Vec<_>>());
    Ok(())
}

/// Gives the home a year of decisions and skill uses, as the binary would have stored them. Returns the file's size.
pub fn write_year(home: &Home) -> Result<usize> {
    let (mut rng, now, mut records) = (Rng::with_seed(6), Utc::now(), Vec::new());
    let name = |kind: &str, number: usize| format!("{kind}-{number}").parse().map_err(anyhow::Error::msg);
    for step in 0..DAYS * DECISIONS_A_DAY {
        let at = now - TimeDelta::days(DAYS + 8) + TimeDelta::days(1) * step as i32 / DECISIONS_A_DAY as i32;
        let (item, skill) = (rng.usize(..120), rng.usize(..20));
        let suggestion = Suggestion {
            category: CATEGORIES[(item + 2) % 4].parse().map_err(anyhow::Error::msg)?,
            item: name("item", item)?,
            skill: Some(name("skill", skill)?),
            confidence: Some(rng.u8(40..=100).into()),
            file: rng.bool().then(|| format!("src/file-{}.ts", item + 120 * rng.usize(..3))),
        };
        let action = if rng.usize(..120) < 40 + item { Action::Accept } else { Action::Reject };
        records.push(Record::Feedback(Feedback::new(suggestion, action, at)));
        records.push(Record::Use { skill: format!("skill-{skill}"), session: (step / 5).to_string(), at });
    }
    let mut user = json!({});
    learn::fold(&mut user, &records, records.len(), *now.fixed_offset().offset(), now);
    let text = format!("{user:#}\n");
    write(&home.config.join("user-preferences.json"), &text)?;
    Ok(text.len())
}

fn write_projects(home: &Home) -> Result<()> {
    let mut projects = Vec::new();
    for number in 0..PROJECTS {
        let (name, style) = (format!("project-{number}"), if number % 10 == 0 { "simple" } else { "conventional" });
        let folder = home.project.with_file_name(&name);
        let learned = json!({"workflow": {"preferred-commit-style": style}, "quality": {"test-coverage-target": 70 + number % 3 * 10}});
        write(
            &folder.join(".claude/project-preferences.json"),
            json!({"overrides": {"learnedPreferences": learned}}).to_string(),
        )?;
        let rules: Vec<_> =
            (0..5).map(|rule| json!({"id": format!("rule-{}", rule + number % 2), "text": "Keep it short."})).collect();
        write(&folder.join(".claude/habitual/rules.json"), json!({"version": 1, "rules": rules}).to_string())?;
        projects.push(json!({"name": name, "path": folder, "tags": ["production"]}));
    }
    write(&home.config.join("projects-registry.json"), format!("{:#}", json!({"projects": projects})))
}
