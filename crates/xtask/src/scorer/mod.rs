//! Trains and measures the clause scorer.

mod corpus;
mod evaluate;
mod fit;
mod model;
mod word_lists;

use std::path::{Path, PathBuf};

use anyhow::Result;
use habitual_core::signals::CUE_CLASSES;
use habitual_core::signals::scorer::{Lexicon, ROLE_CLASSES, Weights};

pub use evaluate::Evaluation;

/// Rewrites the compiled word lists and the weights.
pub fn train(prompts: Option<&Path>) -> Result<()> {
    let word_classes = word_classes()?;
    let lexicon = Lexicon::new(&word_classes)?;
    let written = corpus::written(&lexicon)?;
    let real = prompts.map(|path| corpus::real(path, &lexicon)).transpose()?.unwrap_or_default();
    if real.is_empty() {
        eprintln!("Without real prompts the scores are not calibrated, and too many prompts will be queued.");
    }
    let weights = model::calibrated(&written, &real.iter().collect::<Vec<_>>()).into_weights();
    let table = Weights::encode(corpus::stamp(&written, &word_classes), &weights);
    println!(
        "{} written examples, {} real prompts: {} weights in {} KB",
        written.len(),
        real.len(),
        weights.len(),
        table.len() / 1024
    );

    fs_err::write(data_path("cues.fst"), cue_list()?)?;
    fs_err::write(data_path("word-classes.fst"), &word_classes)?;
    Ok(fs_err::write(data_path("weights.bin"), table)?)
}

fn word_classes() -> Result<Vec<u8>> {
    word_lists::compile(&data_path("word-classes.tsv"), &ROLE_CLASSES)
}

fn cue_list() -> Result<Vec<u8>> {
    word_lists::compile(&data_path("cues.tsv"), &CUE_CLASSES)
}

fn data_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../habitual-core/data/scorer").join(name)
}

/// The lines of a text file that hold data, each with its place for an error message.
fn data_lines(path: &Path) -> Result<Vec<(String, String)>> {
    let text = fs_err::read_to_string(path)?;
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    let data = lines.filter(|(line, _)| !line.trim().is_empty() && !line.starts_with('#'));
    Ok(data.map(|(line, number)| (format!("{}:{number}", path.display()), line.to_owned())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const STALE: &str = "is out of date: run `cargo xtask train --prompts FILE`";

    #[test]
    fn the_compiled_word_lists_match_their_sources() -> Result<()> {
        assert!(fs_err::read(data_path("word-classes.fst"))? == word_classes()?, "word-classes.fst {STALE}");
        assert!(fs_err::read(data_path("cues.fst"))? == cue_list()?, "cues.fst {STALE}");
        Ok(())
    }

    #[test]
    fn the_weights_were_fitted_with_these_features_classes_and_examples() -> Result<()> {
        let word_classes = word_classes()?;
        let written = corpus::written(&Lexicon::new(&word_classes)?)?;
        assert_eq!(Weights::shipped().stamp(), corpus::stamp(&written, &word_classes), "weights.bin {STALE}");
        Ok(())
    }
}
