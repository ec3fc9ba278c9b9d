//! `habitual rule try`: one rule replayed over 200 MB of transcripts.

use anyhow::{Result, ensure};
use fastrand::Rng;
use serde_json::Value;

use super::home::Home;
use super::transcripts::{self, MB};
use super::{Bench, measure, rules, scan};

pub fn run(bench: &Bench) -> Result<()> {
    let home = Home::create(bench)?;
    let history = transcripts::write_history(&home, &mut Rng::with_seed(2), 200 * MB)?;
    home.keep_rules(&rules::two_hundred())?;

    let (mut parses, mut replays) = (Vec::new(), Vec::new());
    for _ in 0..bench.runs.unwrap_or(5) {
        parses.push(scan::parse_in_python(&home, &history)?);
        let replay = measure::run(home.habitual().args(["rule", "try", rules::USE_PNPM, "--json"]))?;
        let report: Value = serde_json::from_str(&replay.stdout)?;
        ensure!(report["count"] == history.npm_installs, "expected {} broken calls: {report:#}", history.npm_installs);
        replays.push(replay);
    }
    scan::print_beside_python(&history, &parses, &[("Replay of one rule", &replays)]);
    Ok(())
}
