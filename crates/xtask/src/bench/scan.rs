//! `habitual scan` against a Python loop that only parses every line of the same transcripts.

use std::process::Command;

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::home::Home;
use super::measure::{self, Run, median};
use super::transcripts::{self, History, MB, REPEATED};
use super::{Bench, repository};

pub fn run(bench: &Bench) -> Result<()> {
    let sizes: &[u64] = if bench.large { &[200 * MB, 2000 * MB] } else { &[200 * MB] };
    for &bytes in sizes {
        let home = Home::create(bench)?;
        let history = transcripts::write_history(&home, &mut Rng::with_seed(2), bytes)?;
        let (mut parses, mut first_scans, mut second_scans) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..bench.runs.unwrap_or(5) {
            parses.push(parse_in_python(&home, &history)?);
            home.empty_store()?;
            first_scans.push(measure::run(home.habitual().arg("scan"))?);
            let count = times_counted(&home)?;
            second_scans.push(measure::run(home.habitual().arg("scan"))?);
            ensure!(count > 1 && times_counted(&home)? == count, "{REPEATED:?} was missed, or counted again");
        }
        print_beside_python(&history, &parses, &[("First scan", &first_scans), ("Second scan", &second_scans)]);
    }
    Ok(())
}

/// The count that the queue gives to what every conversation says.
fn times_counted(home: &Home) -> Result<u64> {
    let queue = home.list(&["queue"])?;
    let repeated = queue.iter().find(|candidate| candidate["text"].as_str().is_some_and(|text| text.contains("ruff")));
    Ok(repeated.and_then(|candidate| candidate["count"].as_u64()).unwrap_or(0))
}

pub fn parse_in_python(home: &Home, history: &History) -> Result<Run> {
    // The interpreter itself: a version manager's shim would add its own start-up to the yardstick.
    let python = measure::run(Command::new("python3").args(["-c", "import sys; print(sys.executable)"]))?.stdout;
    let baseline = repository().join("crates/xtask/src/bench/baseline.py");
    let run = measure::run(Command::new(python.trim()).arg(baseline).arg(home.transcripts()))?;
    ensure!(run.stdout.trim() == history.records.to_string(), "Python parsed {} records", run.stdout.trim());
    Ok(run)
}

pub fn print_beside_python(history: &History, parses: &[Run], ours: &[(&str, &[Run])]) {
    let seconds = |runs: &[Run]| median(runs.iter().map(|run| run.seconds));
    let megabytes = history.bytes / MB;
    let row = |&(name, runs): &(&str, &[Run])| {
        vec![
            name.to_string(),
            format!("{:.3} s", seconds(runs)),
            format!("{:.0}", megabytes as f64 / seconds(runs)),
            format!("{:.1}x", seconds(parses) / seconds(runs)),
            format!("{} MB", runs.iter().map(|run| run.peak_bytes.div_ceil(MB)).max().unwrap_or(0)),
        ]
    };
    println!(
        "{megabytes} MB in the page cache: {} records, {} typed prompts. Medians of {} interleaved runs.\n",
        history.records,
        history.prompts,
        parses.len()
    );
    let rows: Vec<_> = [("Python, json.loads", parses)].iter().chain(ours).map(row).collect();
    measure::print_table(&["Program", "Time", "MB/s", "Speed against Python", "Peak memory"], &rows);
    println!();
}
