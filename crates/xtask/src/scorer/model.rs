//! Chooses the features and the weight of each example, fits a model, and calibrates its scores.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result};
use habitual_core::signals::scorer::{Calibration, Judged, Lexicon, Weights, judge};
use habitual_core::signals::{QUEUE, SHORTLIST};

use super::corpus::{Example, Prompt, Span, Written};
use super::fit::{Bag, fit};

/// A feature that only real prompts have is kept if this many authors use it, so the model holds nobody's own words.
const MIN_AUTHORS: usize = 3;
/// For a real prompt's label: its weight, and how many of one author's count in full, since people repeat themselves.
const RULES: (f32, f32) = (12.0, 8.0);
const MAYBES: (f32, f32) = (2.0, 40.0);
const OTHERS: (f32, f32) = (1.0, 600.0);
/// Smaller weights are dropped, which keeps the table small.
const MIN_WEIGHT: f32 = 0.03;
const FOLDS: usize = 5;
const QUEUED_SHARE: f32 = 0.04;
/// A little over a fifth, since on other authors the same threshold has passed fewer.
const SHORTLISTED_SHARE: f32 = 0.23;

const UNCALIBRATED: Calibration = Calibration { scale: 1.0, shift: 0.0 };

/// A prompt with the log odds that it got.
pub type Scored<'a> = (&'a Prompt, f32);

/// Feature keys in order, each with its weight.
pub struct Model(Vec<(u64, f32)>);

impl Model {
    pub fn fit(written: &[Written], real: &[&Prompt]) -> Self {
        let keys = allowed_keys(written, real);
        let columns: HashMap<u64, u32> = keys.iter().copied().zip(0..).collect();
        let to_columns =
            |span: &Span| span.iter().filter_map(|(key, value)| Some((*columns.get(key)?, *value))).collect();
        let bag = |example: &Example, weight| Bag {
            target: example.target,
            weight,
            spans: example.spans.iter().map(to_columns).collect(),
        };
        let written = written.iter().map(|Written { weight, example }| bag(example, *weight));
        let real = real.iter().zip(weights_of(real)).map(|(prompt, weight)| bag(&prompt.example, weight));
        let bags: Vec<Bag> = written.chain(real).collect();
        let weights = fit(&bags, keys.len());
        Self(keys.into_iter().zip(weights).filter(|(_, weight)| weight.abs() >= MIN_WEIGHT).collect())
    }

    pub fn encode(&self, stamp: u64, calibration: Calibration) -> Vec<u8> {
        Weights::encode(stamp, calibration, &self.0)
    }

    /// The log odds of each prompt's best span, with the network's word on it, as the hook works them out.
    pub fn judge<'a>(&self, prompts: impl Iterator<Item = &'a Prompt>, lexicon: &Lexicon) -> Vec<Scored<'a>> {
        let table = self.encode(0, UNCALIBRATED);
        let weights = Weights::new(&table).expect("just encoded");
        let best = |text| judge(text, lexicon, &weights).iter().map(Judged::best).fold(f32::MIN, f32::max);
        prompts.filter(|prompt| prompt.is_random).map(|prompt| (prompt, best(&prompt.own_words))).collect()
    }
}

/// Maps the log odds of the two thresholds to their fixed scores.
pub fn calibration((queue, shortlist): (f32, f32)) -> Calibration {
    let log_odds = |score: f32| (score / (1.0 - score)).ln();
    let scale = (log_odds(QUEUE) - log_odds(SHORTLIST)) / (queue - shortlist);
    Calibration { scale, shift: log_odds(QUEUE) - scale * queue }
}

/// The log odds that the queue's and the shortlist's share of these prompts reach.
pub fn thresholds(scored: &[Scored]) -> Result<(f32, f32)> {
    let mut logits: Vec<f32> = scored.iter().map(|&(_, logit)| logit).collect();
    logits.sort_by(|a, b| b.total_cmp(a));
    let passing = |share: f32| logits.get((share * logits.len() as f32) as usize).copied();
    let both = passing(QUEUED_SHARE).zip(passing(SHORTLISTED_SHARE)).filter(|(queue, shortlist)| queue > shortlist);
    both.context("too few prompts have `\"sample\": \"random\"` to set the thresholds by")
}

/// Scores each randomly drawn prompt with weights that saw nothing by its author.
pub fn out_of_fold<'a>(written: &[Written], real: &[&'a Prompt], lexicon: &Lexicon) -> Vec<Scored<'a>> {
    let authors: BTreeSet<&str> = real.iter().map(|prompt| prompt.author.as_str()).collect();
    let fold_of: HashMap<&str, usize> = authors.iter().copied().zip((0..FOLDS).cycle()).collect();
    let score_fold = |fold| {
        let (test, train): (Vec<&Prompt>, _) = real.iter().partition(|prompt| fold_of[prompt.author.as_str()] == fold);
        Model::fit(written, &train).judge(test.into_iter(), lexicon)
    };
    (0..FOLDS.min(authors.len())).flat_map(score_fold).collect()
}

fn weights_of(real: &[&Prompt]) -> Vec<f32> {
    let kind = |prompt: &Prompt| ["rule", "maybe"].iter().position(|label| *label == prompt.label).unwrap_or(2);
    let mut counts = HashMap::<_, f32>::new();
    real.iter().for_each(|prompt| *counts.entry((&prompt.author, kind(prompt))).or_default() += 1.0);
    let weight_of = |prompt: &&Prompt| {
        let (weight, most) = [RULES, MAYBES, OTHERS][kind(prompt)];
        weight * (most / counts[&(&prompt.author, kind(prompt))]).min(1.0)
    };
    real.iter().map(weight_of).collect()
}

fn allowed_keys(written: &[Written], real: &[&Prompt]) -> BTreeSet<u64> {
    let mut authors = HashMap::<u64, BTreeSet<&str>>::new();
    for prompt in real {
        for key in prompt.example.keys() {
            authors.entry(key).or_default().insert(&prompt.author);
        }
    }
    let common = authors.into_iter().filter(|(_, authors)| authors.len() >= MIN_AUTHORS).map(|(key, _)| key);
    written.iter().flat_map(|written| written.example.keys()).chain(common).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example(target: f32, key: u64) -> Example {
        Example { target, spans: vec![vec![(key, 1.0)]] }
    }

    #[test]
    fn a_feature_is_learnt_only_from_written_examples_or_three_authors() {
        let (written, common, private) = (1, 2, 3);
        let said = [("a", common), ("b", common), ("c", common), ("a", private), ("a", private), ("b", private)];
        let prompts = said.map(|(author, key)| Prompt {
            author: author.to_owned(),
            label: "rule".to_owned(),
            is_random: true,
            own_words: String::new(),
            example: example(1.0, key),
        });
        let weights = Model::fit(&[Written { weight: 1.0, example: example(0.0, written) }], &prompts.each_ref()).0;
        let signs: Vec<_> = weights.iter().map(|&(key, weight)| (key, weight > 0.0)).collect();
        assert_eq!(signs, [(written, false), (common, true)]);
    }
}
