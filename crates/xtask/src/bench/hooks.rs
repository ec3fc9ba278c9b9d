//! Each hook, as a whole process, against `true`: with a store that starts empty, and with a full one.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::home::Home;
use super::measure::{self, median};
use super::payloads::{self, Call};
use super::{Bench, prefs, prose, rules, transcripts};

const CANDIDATES: u64 = 10_000;
const TURNS_PER_CONVERSATION: u32 = 10;
/// Turns that are not timed, in which the files reach the page cache.
const WARM_UP: u32 = 3;

#[derive(Clone, Copy)]
enum Program<'a> {
    Yardstick(&'a Path),
    Binary,
    Launcher,
}

/// One column of the table.
struct Lane<'a> {
    home: &'a Home,
    program: Program<'a>,
    with_rules: bool,
    session: String,
    turn: Vec<Call>,
    /// For each turn, the seconds that each of its calls took.
    seconds: Vec<Vec<f64>>,
}

pub fn run(bench: &Bench) -> Result<()> {
    let mut rng = Rng::with_seed(1);
    let (empty, full) = (Home::create(bench)?, Home::create(bench)?);
    transcripts::write_corrections(&full, &mut rng, CANDIDATES)?;
    measure::run(full.habitual().arg("scan"))?;
    let candidates = full.list(&["queue", "--all"])?.len();
    ensure!(candidates > 0, "the scan stored no candidate");
    let rules = rules::two_hundred();
    full.keep_rules(&rules)?;
    let packed = Home::create(bench)?;
    for pack in packed.list(&["pack", "list"])? {
        measure::run(packed.habitual().args(["pack", "enable", pack["name"].as_str().context("a pack has a name")?]))?;
    }
    prefs::write_year(&full)?;

    let yardstick = super::yardstick()?;
    let mut lanes = [
        Lane::new(&empty, Program::Yardstick(yardstick), false),
        Lane::new(&empty, Program::Binary, false),
        Lane::new(&full, Program::Binary, true),
        Lane::new(&empty, Program::Launcher, false),
        Lane::new(&full, Program::Launcher, true),
    ];
    let runs = bench.runs.unwrap_or(200);
    let mut order: Vec<usize> = (0..lanes.len()).collect();
    for turn in 0..WARM_UP + runs {
        for lane in &mut lanes {
            lane.start_turn(turn, &mut rng);
        }
        for call in 0..lanes[0].turn.len() {
            rng.shuffle(&mut order);
            order.iter().try_for_each(|&lane| lanes[lane].time(call))?;
        }
    }
    ensure!(!empty.list(&["queue"])?.is_empty(), "the hooks captured no correction");

    let [yardstick_lane, timed @ ..] = &lanes;
    let rows = yardstick_lane.turn.iter().enumerate().map(|(call, Call { name, .. })| {
        let unit = yardstick_lane.median(call);
        let ratios = timed.iter().map(|lane| format!("{:.1}x", lane.median(call) / unit));
        [name.to_string(), format!("{:.2} ms", unit * 1e3)].into_iter().chain(ratios).collect()
    });
    println!("Medians of {runs} interleaved runs, as multiples of {}.", yardstick.display());
    println!(
        "Full: {} checked rules, a year of preferences, and {candidates} candidates listed of {CANDIDATES} scanned.\n",
        rules.len()
    );
    let headings = ["Hook", "true", "Empty", "Full", "Launcher, empty", "Launcher, full"];
    measure::print_table(&headings, &rows.collect::<Vec<_>>());

    let mut seconds = [Vec::new(), Vec::new()];
    for _ in 0..runs {
        let turn = payloads::turn(&packed, &mut rng, "packs");
        let unconcerned =
            turn.iter().find(|call| call.name.contains("no rule concerned")).context("a turn has such a call")?;
        for (mut command, seconds) in [packed.command(yardstick), packed.habitual()].into_iter().zip(&mut seconds) {
            let run = measure::run_with_input(command.arg("hook"), &unconcerned.payload.to_string())?;
            ensure!(run.stdout.is_empty(), "a pack spoke up: {}", run.stdout);
            seconds.push(run.seconds);
        }
    }
    let [unit, ours] = seconds.map(median);
    println!("\nWith every pack on, a call that none concerns: {:.1}x.", ours / unit);
    Ok(())
}

impl<'a> Lane<'a> {
    fn new(home: &'a Home, program: Program<'a>, with_rules: bool) -> Self {
        Self { home, program, with_rules, session: String::new(), turn: Vec::new(), seconds: Vec::new() }
    }

    fn start_turn(&mut self, turn: u32, rng: &mut Rng) {
        if turn.is_multiple_of(TURNS_PER_CONVERSATION) {
            self.session = prose::uuid(rng);
        }
        self.turn = payloads::turn(self.home, rng, &self.session);
        self.seconds.push(Vec::new());
    }

    fn time(&mut self, call: usize) -> Result<()> {
        let Call { name, payload, expect } = &self.turn[call];
        let mut command = match self.program {
            Program::Yardstick(path) => self.home.command(path),
            Program::Binary => self.home.habitual(),
            Program::Launcher => self.home.launcher(),
        };
        let run = measure::run_with_input(command.arg("hook"), &payload.to_string())?;
        ensure!(expect.is_met_by(&run.stdout, self.with_rules), "wrong answer to {name}: {:?}\n{payload}", run.stdout);
        self.seconds.last_mut().context("a turn has started")?.push(run.seconds);
        Ok(())
    }

    fn median(&self, call: usize) -> f64 {
        median(self.seconds[WARM_UP as usize..].iter().map(|turn| turn[call]))
    }
}
