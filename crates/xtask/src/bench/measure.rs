//! Timing one process, and printing the figures.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

pub struct Run {
    /// From just before the process starts until it has ended.
    pub seconds: f64,
    /// An upper bound: Linux counts the memory of the benchmark itself as the child's first peak.
    pub peak_bytes: u64,
    pub stdout: String,
}

/// Runs a command that must succeed.
pub fn run(command: &mut Command) -> Result<Run> {
    // A file, so that no thread has to read a second pipe.
    let mut stderr = tempfile::tempfile()?;
    command.stdout(Stdio::piped()).stderr(stderr.try_clone()?);
    let start = Instant::now();
    let mut child = command.spawn().with_context(|| format!("could not start {:?}", command.get_program()))?;
    let stdout = io::read_to_string(child.stdout.take().context("stdout is piped")?)?;
    let ended = child.wait4()?;
    let seconds = start.elapsed().as_secs_f64();

    io::Seek::rewind(&mut stderr)?;
    let args: Vec<_> = command.get_args().collect();
    let complaint = io::read_to_string(stderr)?;
    ensure!(ended.status.success(), "{:?} {args:?} failed ({}): {complaint}", command.get_program(), ended.status);
    Ok(Run { seconds, peak_bytes: ended.rusage.maxrss, stdout })
}

/// The same, with `input` waiting on stdin. It must fit in a pipe.
pub fn run_with_input(command: &mut Command, input: &str) -> Result<Run> {
    let (reader, mut writer) = io::pipe()?;
    writer.write_all(input.as_bytes())?;
    drop(writer);
    run(command.stdin(reader))
}

pub fn median(seconds: impl IntoIterator<Item = f64>) -> f64 {
    let mut sorted: Vec<f64> = seconds.into_iter().collect();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

/// Prints a Markdown table: names on the left, figures aligned right.
pub fn print_table(headings: &[&str], rows: &[Vec<String>]) {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).fold(headings[column].len(), usize::max);
    let print_row = |cell: &dyn Fn(usize) -> String| {
        let pad = |column| match column {
            0 => format!("{:<1$}", cell(column), width(column)),
            _ => format!("{:>1$}", cell(column), width(column)),
        };
        println!("| {} |", (0..headings.len()).map(pad).collect::<Vec<_>>().join(" | "));
    };
    print_row(&|column| headings[column].into());
    print_row(&|column| "-".repeat(width(column) - 1) + if column == 0 { "-" } else { ":" });
    for row in rows {
        print_row(&|column| row[column].clone());
    }
}
