//! Compiles a list of phrases by class into the form that `Lexicon` reads.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use habitual_core::signals::scorer::normalise;

/// `fixed` names the classes that code refers to. They take the lowest bits, and the others follow as they appear.
pub fn compile(path: &Path, fixed: &[&str]) -> Result<Vec<u8>> {
    let lines = super::data_lines(path)?;
    let mut classes = fixed.to_vec();
    let mut phrases = BTreeMap::<String, u64>::new();
    for (place, line) in &lines {
        let (names, list) = line.split_once('\t').with_context(|| format!("{place}: no tab after the class"))?;
        let mut bits = 0;
        for name in names.split(' ') {
            let bit = classes.iter().position(|&class| class == name).unwrap_or_else(|| {
                classes.push(name);
                classes.len() - 1
            });
            ensure!(bit < 64, "{place}: more than 64 classes");
            bits |= 1 << bit;
        }
        for phrase in list.split('|') {
            *phrases.entry(key(phrase).with_context(|| format!("{place}: no word in {phrase:?}"))?).or_default() |=
                bits;
        }
    }
    Ok(fst::Map::from_iter(phrases)?.into_fst().into_inner())
}

fn key(phrase: &str) -> Option<String> {
    let mut key = Some(normalise(phrase)).filter(|key| !key.is_empty())?;
    if phrase.ends_with('*') {
        key.pop();
    }
    if phrase.starts_with('^') {
        key.insert(0, '^');
    }
    Some(key)
}
