//! Reads the written examples and the labelled real prompts, and describes them with the scorer's own features.

use std::path::Path;

use anyhow::{Context, Result, bail};
use habitual_core::signals::own_words;
use habitual_core::signals::scorer::{Lexicon, features, sentences};
use serde::Deserialize;
use xxhash_rust::xxh3::Xxh3;

/// The keys and values of one span's features.
pub type Span = Vec<(u64, f32)>;

/// A text whose label says whether any of its spans is a rule.
pub struct Example {
    pub is_rule: bool,
    /// It has blanks for names, and so stands for many texts.
    pub is_form: bool,
    pub spans: Vec<Span>,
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

impl Example {
    fn new(is_rule: bool, text: &str, lexicon: &Lexicon) -> Self {
        let mut spans = Vec::new();
        for sentence in sentences(text, lexicon) {
            for range in sentence.spans() {
                let mut span = Span::new();
                features(&sentence, range, |key, value| span.push((key, value)));
                spans.push(span);
            }
        }
        Self { is_rule, is_form: false, spans }
    }

    /// Keeps the features that do not depend on what fills the blanks.
    fn from_form(is_rule: bool, form: &str, lexicon: &Lexicon) -> Self {
        let [mut example, other] = ["qa", "qb"].map(|name| Self::new(is_rule, &form.replace('_', name), lexicon));
        example.spans.iter_mut().for_each(|span| span.retain(|&(key, _)| other.keys().any(|shared| shared == key)));
        Self { is_form: true, ..example }
    }

    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.spans.iter().flatten().map(|&(key, _)| key)
    }
}

/// Every line of the files in `examples/`: `rule` or `none`, a tab, and the text.
pub fn written(lexicon: &Lexicon) -> Result<Vec<Example>> {
    let entries = fs_err::read_dir(super::data_path("examples"))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "tsv"));
    paths.sort();
    let mut examples = Vec::new();
    for path in paths {
        let describe = if path.ends_with("forms.tsv") { Example::from_form } else { Example::new };
        for (place, line) in super::data_lines(&path)? {
            match line.split_once('\t') {
                Some((label @ ("rule" | "none"), text)) => examples.push(describe(label == "rule", text, lexicon)),
                _ => bail!("{place}: expected `rule` or `none`, a tab and the text"),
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
        let example = Example::new(label == "rule", &own_words, lexicon);
        Ok(Prompt { author, label, is_random: sample == "random", own_words, example })
    };
    super::data_lines(path)?.into_iter().map(read).collect()
}

/// Changes whenever the word classes, the written examples or the features that they get do.
pub fn stamp(written: &[Example], word_classes: &[u8]) -> u64 {
    let mut hash = Xxh3::new();
    hash.update(word_classes);
    for example in written {
        hash.update(&[example.is_rule.into()]);
        for (key, value) in example.spans.iter().flatten() {
            hash.update(&key.to_le_bytes());
            // Coarse, because the last bits of a power differ between platforms.
            hash.update(&[(value * 50.0) as u8]);
        }
    }
    hash.digest()
}
