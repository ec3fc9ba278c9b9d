//! `habitual habits analyze` over 200 MB of transcripts, and over a long shell history.

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::home::{Home, write};
use super::measure::{self, median};
use super::transcripts::{self, MB};
use super::{Bench, prose, scan};

const HISTORY_LINES: usize = 100_000;

pub fn run(bench: &Bench) -> Result<()> {
    let (home, mut rng) = (Home::create(bench)?, Rng::with_seed(2));
    let history = transcripts::write_history(&home, &mut rng, 200 * MB)?;
    let analyze = |home: &Home, expected: &str| {
        let run = measure::run(home.habitual().args(["habits", "analyze"]))?;
        ensure!(run.stdout.contains(expected), "the analysis found no {expected:?}: {}", run.stdout);
        Ok(run)
    };
    let (mut parses, mut first, mut second) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..bench.runs.unwrap_or(5) {
        parses.push(scan::parse_in_python(&home, &history)?);
        home.empty_store()?;
        first.push(analyze(&home, "Tool order")?);
        second.push(analyze(&home, "Tool order")?);
    }
    scan::print_beside_python(&history, &parses, &[("First analysis", &first), ("Second analysis", &second)]);

    let (without, with) = (Home::create(bench)?, Home::create(bench)?);
    let now = chrono::Utc::now().timestamp();
    let line = |age| {
        format!(
            ": {}:0;{}\n",
            now - age as i64 * 60,
            if rng.u8(..9) == 0 { "python3 run.py".into() } else { prose::harmless_command(&mut rng) }
        )
    };
    write(&with.config.with_file_name(".zsh_history"), (0..HISTORY_LINES).rev().map(line).collect::<String>())?;
    let mut seconds = [Vec::new(), Vec::new()];
    for _ in 0..bench.runs.unwrap_or(15) {
        seconds[0].push(analyze(&without, "TypeScript")?.seconds);
        seconds[1].push(analyze(&with, "python3")?.seconds);
    }
    let [without, with] = seconds.map(|seconds| median(seconds) * 1e3);
    println!(
        "A shell history of {HISTORY_LINES} lines takes an analysis from {without:.1} ms to {with:.1} ms ({:.1}x).",
        with / without
    );
    Ok(())
}
