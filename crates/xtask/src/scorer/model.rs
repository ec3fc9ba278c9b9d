//! Chooses the features and the weight of each example, fits a model, and calibrates its scores.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use habitual_core::signals::scorer::bias_key;
use habitual_core::signals::{QUEUE, SHORTLIST};

use super::corpus::{Example, Prompt, Span};
use super::fit::{Bag, fit};

/// A feature that only real prompts have is kept if this many authors use it, so the model holds nobody's own words.
const MIN_AUTHORS: usize = 3;
const WRITTEN_WEIGHT: f32 = 2.0;
const FORM_WEIGHT: f32 = 12.0;
const REAL_RULE_WEIGHT: f32 = 6.0;
/// People repeat themselves, so an author's rules together count as at most this many.
const MAX_RULES_PER_AUTHOR: f32 = 4.0;
/// Smaller weights are dropped, which keeps the table near 300 KB.
const MIN_WEIGHT: f32 = 0.1;
const FOLDS: usize = 5;
const QUEUED_SHARE: f32 = 0.04;
const SHORTLISTED_SHARE: f32 = 0.20;

/// Weights by feature key.
pub struct Model(HashMap<u64, f32>);

impl Model {
    pub fn fit(written: &[Example], real: &[&Prompt]) -> Self {
        let keys = allowed_keys(written, real);
        let columns: HashMap<u64, u32> = keys.iter().copied().zip(0..).collect();
        let to_columns =
            |span: &Span| span.iter().filter_map(|(key, value)| Some((*columns.get(key)?, *value))).collect();
        let bag = |example: &Example, weight| Bag {
            is_rule: example.is_rule,
            weight,
            spans: example.spans.iter().map(to_columns).collect(),
        };
        let weight_of = |prompt: &Prompt| {
            let rules = || real.iter().filter(|other| other.example.is_rule && other.author == prompt.author).count();
            if prompt.example.is_rule {
                REAL_RULE_WEIGHT * (MAX_RULES_PER_AUTHOR / rules() as f32).min(1.0)
            } else {
                1.0
            }
        };
        let written =
            written.iter().map(|example| bag(example, if example.is_form { FORM_WEIGHT } else { WRITTEN_WEIGHT }));
        let bags: Vec<Bag> = written.chain(real.iter().map(|prompt| bag(&prompt.example, weight_of(prompt)))).collect();
        let weights = fit(&bags, keys.len());
        Self(keys.into_iter().zip(weights).filter(|(_, weight)| weight.abs() >= MIN_WEIGHT).collect())
    }

    /// The log odds of the best span.
    pub fn logit(&self, example: &Example) -> f32 {
        let of_span = |span: &Span| span.iter().filter_map(|(key, value)| Some(self.0.get(key)? * value)).sum();
        example.spans.iter().map(of_span).fold(f32::MIN, f32::max)
    }

    pub fn into_weights(self) -> Vec<(u64, f32)> {
        BTreeMap::from_iter(self.0).into_iter().collect()
    }
}

pub fn logit_of(score: f32) -> f32 {
    (score / (1.0 - score)).ln()
}

/// A model of all the data, rescaled so that the thresholds pass their share of prompts by authors it has not seen.
pub fn calibrated(written: &[Example], real: &[&Prompt]) -> Model {
    let mut model = Model::fit(written, real);
    if let Some((queue, shortlist)) = thresholds(&out_of_fold(written, real)) {
        let scale = (logit_of(QUEUE) - logit_of(SHORTLIST)) / (queue - shortlist);
        model.0.values_mut().for_each(|weight| *weight *= scale);
        *model.0.entry(bias_key()).or_default() += logit_of(QUEUE) - scale * queue;
    }
    model
}

/// The log odds that the queue's and the shortlist's share of these prompts reach, if there are enough to tell.
pub fn thresholds(scored: &[(&Prompt, f32)]) -> Option<(f32, f32)> {
    let mut logits: Vec<f32> = scored.iter().map(|&(_, logit)| logit).collect();
    logits.sort_by(|a, b| b.total_cmp(a));
    let passing = |share: f32| logits.get((share * logits.len() as f32) as usize).copied();
    passing(QUEUED_SHARE).zip(passing(SHORTLISTED_SHARE)).filter(|(queue, shortlist)| queue > shortlist)
}

/// Scores each randomly drawn prompt with a model that saw nothing by its author.
pub fn out_of_fold<'a>(written: &[Example], real: &[&'a Prompt]) -> Vec<(&'a Prompt, f32)> {
    let authors: BTreeSet<&str> = real.iter().map(|prompt| prompt.author.as_str()).collect();
    let fold_of: HashMap<&str, usize> = authors.iter().copied().zip((0..FOLDS).cycle()).collect();
    let score_fold = |fold| {
        let (test, train): (Vec<&Prompt>, _) = real.iter().partition(|prompt| fold_of[prompt.author.as_str()] == fold);
        let model = Model::fit(written, &train);
        test.into_iter().filter(|prompt| prompt.is_random).map(move |prompt| (prompt, model.logit(&prompt.example)))
    };
    (0..FOLDS.min(authors.len())).flat_map(score_fold).collect()
}

fn allowed_keys(written: &[Example], real: &[&Prompt]) -> BTreeSet<u64> {
    let mut authors = HashMap::<u64, BTreeSet<&str>>::new();
    for prompt in real {
        for key in prompt.example.keys() {
            authors.entry(key).or_default().insert(&prompt.author);
        }
    }
    let common = authors.into_iter().filter(|(_, authors)| authors.len() >= MIN_AUTHORS).map(|(key, _)| key);
    written.iter().flat_map(Example::keys).chain(common).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example(is_rule: bool, key: u64) -> Example {
        Example { is_rule, is_form: false, spans: vec![vec![(key, 1.0)]] }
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
            example: example(true, key),
        });
        let weights = Model::fit(&[example(false, written)], &prompts.each_ref()).into_weights();
        let signs: Vec<_> = weights.iter().map(|&(key, weight)| (key, weight > 0.0)).collect();
        assert_eq!(signs, [(written, false), (common, true)]);
    }
}
