//! Logistic regression where a label belongs to a bag of spans, and nobody says which span earned it.

/// An example's spans as columns and values, with its label and how much it counts.
pub struct Bag {
    /// How likely it is to be a rule.
    pub target: f32,
    pub weight: f32,
    pub spans: Vec<Vec<(u32, f32)>>,
}

const ROUNDS: i32 = 100;
const RATE: f32 = 0.15;
const L2: f32 = 1.0;
const SHARPNESS: f32 = 2.0;

/// Minimises the weighted log loss with an L2 penalty, by full-batch Adam. The same bags give the same weights.
pub fn fit(bags: &[Bag], columns: usize) -> Vec<f32> {
    let mut weights = vec![0.0_f32; columns];
    let mut moments = vec![(0.0_f32, 0.0_f32); columns];
    for round in 1..=ROUNDS {
        let mut gradient: Vec<f32> = weights.iter().map(|weight| L2 * weight).collect();
        bags.iter().for_each(|bag| add_gradient(bag, &weights, &mut gradient));
        let rate = RATE * (1.0 - (round - 1) as f32 / ROUNDS as f32);
        let corrections = (1.0 - 0.9_f32.powi(round), 1.0 - 0.99_f32.powi(round));
        for ((weight, (mean, square)), slope) in weights.iter_mut().zip(&mut moments).zip(gradient) {
            *mean += 0.1 * (slope - *mean);
            *square += 0.01 * (slope * slope - *square);
            *weight -= rate * (*mean / corrections.0) / ((*square / corrections.1).sqrt() + 1e-6);
        }
    }
    weights
}

/// A bag's log odds are a soft maximum of its spans': the best span decides, and those close to it also learn.
fn add_gradient(bag: &Bag, weights: &[f32], gradient: &mut [f32]) {
    let logit = |span: &Vec<(u32, f32)>| span.iter().map(|&(column, value)| weights[column as usize] * value).sum();
    let logits: Vec<f32> = bag.spans.iter().map(logit).collect();
    let best = logits.iter().copied().fold(f32::MIN, f32::max);
    let share = |logit: f32| ((logit - best) * SHARPNESS).exp();
    let total: f32 = logits.iter().copied().map(share).sum();
    let probability = 1.0 / (1.0 + (-best - total.ln() / SHARPNESS).exp());
    let error = bag.weight * (probability - bag.target);
    for (span, logit) in bag.spans.iter().zip(logits) {
        let slope = error * share(logit) / total;
        span.iter().for_each(|&(column, value)| gradient[column as usize] += slope * value);
    }
}
