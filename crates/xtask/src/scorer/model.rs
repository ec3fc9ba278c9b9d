//! Chooses the features and the weight of each example, fits a model, and calibrates its scores.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result};
use habitual_core::signals::scorer::{Calibration, Judged, Lexicon, Weights, judge};
use habitual_core::signals::{QUEUE, SHORTLIST};

use super::corpus::{Example, Prompt, Span, TOP_GRADE, Written};
use super::fit::{Bag, fit};

/// A feature that only real prompts have is kept if this many authors use it, so the model holds nobody's own words.
const MIN_AUTHORS: usize = 3;
/// What the weights should say of each grade. The low grades get far more than their chance of being a rule, since they
/// are many, and they mark the edge of the shortlist.
const TARGETS: [f32; TOP_GRADE + 1] = [0.0, 0.3, 0.6, 0.85, 1.0, 1.0];
/// For a real sentence's grade: its weight, and how many of one author's count in full, since people repeat themselves.
const WEIGHTS: [(f32, f32); TOP_GRADE + 1] =
    [(1.0, 1200.0), (1.5, 150.0), (2.0, 90.0), (3.0, 40.0), (5.0, 20.0), (5.0, 20.0)];
/// Smaller weights are dropped, which keeps the table small.
const MIN_WEIGHT: f32 = 0.03;
const FOLDS: usize = 5;
const QUEUED_SHARE: f32 = 0.04;
/// A little over a fifth, since the share that one threshold passes differs between groups of authors.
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
            target: TARGETS[example.grade],
            weight,
            spans: example.spans.iter().map(to_columns).collect(),
        };
        let written = written.iter().map(|Written { weight, example }| bag(example, *weight));
        let real = weighted(real).into_iter().map(|(example, weight)| bag(example, weight));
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

fn by_author<'a>(real: &[&'a Prompt]) -> impl Iterator<Item = (&'a str, &'a Example)> {
    real.iter().flat_map(|prompt| prompt.examples.iter().map(|example| (prompt.author.as_str(), example)))
}

fn weighted<'a>(real: &[&'a Prompt]) -> Vec<(&'a Example, f32)> {
    let mut counts = HashMap::<_, f32>::new();
    by_author(real).for_each(|(author, example)| *counts.entry((author, example.grade)).or_default() += 1.0);
    let weigh = |(author, example): (&str, &'a Example)| {
        let (weight, most) = WEIGHTS[example.grade];
        (example, weight * (most / counts[&(author, example.grade)]).min(1.0))
    };
    by_author(real).map(weigh).collect()
}

fn allowed_keys(written: &[Written], real: &[&Prompt]) -> BTreeSet<u64> {
    let mut authors = HashMap::<u64, BTreeSet<&str>>::new();
    for (author, example) in by_author(real) {
        for key in example.keys() {
            authors.entry(key).or_default().insert(author);
        }
    }
    let common = authors.into_iter().filter(|(_, authors)| authors.len() >= MIN_AUTHORS).map(|(key, _)| key);
    written.iter().flat_map(|written| written.example.keys()).chain(common).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example(grade: usize, key: u64) -> Example {
        Example { grade, spans: vec![vec![(key, 1.0)]] }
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
            examples: vec![example(TOP_GRADE, key)],
        });
        let weights = Model::fit(&[Written { weight: 1.0, example: example(0, written) }], &prompts.each_ref()).0;
        let signs: Vec<_> = weights.iter().map(|&(key, weight)| (key, weight > 0.0)).collect();
        assert_eq!(signs, [(written, false), (common, true)]);
    }
}
