//! Reads the written examples and the labelled real prompts, and describes them with the scorer's own features.

use std::path::Path;

use anyhow::{Context, Result, bail};
use habitual_core::signals::own_words;
use habitual_core::signals::scorer::{Lexicon, NETWORK_FILE, features, sentences};
use serde::Deserialize;
use xxhash_rust::xxh3::Xxh3;

/// The keys and values of one span's features.
pub type Span = Vec<(u64, f32)>;

/// Where written examples are, how much each counts, and how likely one of its rules is to be a rule in real use.
///
/// An indirect rule reads much like an ordinary remark. Taken as certain, such examples teach the scorer to queue those.
const SETS: [(&str, f32, f32); 5] =
    [("clear", 3.0, 1.0), ("forms", 12.0, 1.0), ("routine", 20.0, 1.0), ("varied", 1.0, 0.7), ("indirect", 0.15, 0.7)];

/// A text, and how likely it is that one of its spans is a rule.
pub struct Example {
    pub target: f32,
    pub spans: Vec<Span>,
}

/// An example that was written for training, and how much it counts.
pub struct Written {
    pub weight: f32,
    pub example: Example,
}

/// A real prompt.
pub struct Prompt {
    pub author: String,
    pub label: String,
    /// It was drawn at random, not picked by its words, so it may be measured on.
    pub is_random: bool,
    pub own_words: String,
    pub example: Example,
}

impl Prompt {
    pub fn is_rule(&self) -> bool {
        self.label == "rule"
    }
}

impl Example {
    fn new(target: f32, text: &str, lexicon: &Lexicon) -> Self {
        let mut spans = Vec::new();
        for sentence in sentences(text, lexicon) {
            for range in sentence.spans() {
                let mut span = Span::new();
                features(&sentence, range, |key, value| span.push((key, value)));
                spans.push(span);
            }
        }
        Self { target, spans }
    }

    /// Keeps the features that do not depend on what fills the blanks.
    fn from_form(target: f32, form: &str, lexicon: &Lexicon) -> Self {
        let [mut example, other] = ["qa", "qb"].map(|name| Self::new(target, &form.replace('_', name), lexicon));
        example.spans.iter_mut().for_each(|span| span.retain(|&(key, _)| other.keys().any(|shared| shared == key)));
        example
    }

    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.spans.iter().flatten().map(|&(key, _)| key)
    }
}

/// Every line of the files below `examples/`: `rule` or `none`, a tab, and the text.
pub fn written(lexicon: &Lexicon) -> Result<Vec<Written>> {
    let mut examples = Vec::new();
    for (set, weight, rule_target) in SETS {
        let describe = if set == "forms" { Example::from_form } else { Example::new };
        for entry in walkdir::WalkDir::new(super::data_path("examples").join(set)).min_depth(1).sort_by_file_name() {
            for (place, line) in super::data_lines(entry?.path())? {
                let example = match line.split_once('\t') {
                    Some(("rule", text)) => describe(rule_target, text, lexicon),
                    Some(("none", text)) => describe(0.0, text, lexicon),
                    _ => bail!("{place}: expected `rule` or `none`, a tab and the text"),
                };
                examples.push(Written { weight, example });
            }
        }
    }
    Ok(examples)
}

/// Reads JSON Lines with the fields `author`, `sample`, `label` and `text`.
pub fn real(path: &Path, lexicon: &Lexicon) -> Result<Vec<Prompt>> {
    #[derive(Deserialize)]
    struct Row {
        author: String,
        sample: String,
        label: String,
        text: String,
    }
    let read = |(place, line): (String, String)| {
        let Row { author, sample, label, text } = serde_json::from_str(&line).context(place)?;
        let own_words = own_words(&text);
        let target = match label.as_str() {
            "rule" => 1.0,
            "maybe" => 0.5,
            _ => 0.0,
        };
        let example = Example::new(target, &own_words, lexicon);
        Ok(Prompt { author, label, is_random: sample == "random", own_words, example })
    };
    super::data_lines(path)?.into_iter().map(read).collect()
}

/// Changes whenever the network, the word classes, the written examples or the features that they get do.
pub fn stamp(written: &[Written], word_classes: &[u8]) -> u64 {
    let mut hash = Xxh3::new();
    hash.update(NETWORK_FILE);
    hash.update(word_classes);
    for Written { weight, example } in written {
        hash.update([weight, &example.target].map(|number| number.to_le_bytes()).as_flattened());
        for (key, value) in example.spans.iter().flatten() {
            hash.update(&key.to_le_bytes());
            // Coarse, because the last bits of a power differ between platforms.
            hash.update(&[(value * 50.0) as u8]);
        }
    }
    hash.digest()
}
