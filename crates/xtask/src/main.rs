//! Development tasks, run as `cargo xtask <task>`.

mod bench;
mod scorer;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
#[command(about)]
enum Task {
    /// Compile the word lists and fit the scorer's weights
    Train {
        /// Labelled real prompts to fit and calibrate on, besides the written examples (JSON Lines)
        #[arg(long, value_name = "FILE")]
        prompts: Option<PathBuf>,
    },
    /// Measure the scorer on authors that it was not fitted to
    Evaluate(scorer::Evaluation),
    /// Time the release binary beside its yardsticks
    Bench(bench::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Train { prompts } => scorer::train(prompts.as_deref()),
        Task::Evaluate(evaluation) => evaluation.run(),
        Task::Bench(args) => bench::run(args),
    }
}
