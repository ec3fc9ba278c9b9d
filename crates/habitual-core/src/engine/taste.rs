//! What the user's own keeps and drops say about candidates with the same words.

use foldhash::HashMap;

use crate::signals::Stance;

/// How far a full match with many decisions moves a score, in log-odds.
const PULL: f32 = 3.0;

/// For each term, the keeps less the drops, and how many decisions there were.
#[derive(Default)]
pub struct Taste(HashMap<u64, (f32, f32)>);

impl Taste {
    pub fn learn(&mut self, stance: &Stance, was_kept: bool) {
        for term in stance.terms() {
            let (balance, decisions) = self.0.entry(term).or_default();
            *balance += if was_kept { 1.0 } else { -1.0 };
            *decisions += 1.0;
        }
    }

    /// Scores run from 0 to 100. One decision counts half, and a word that went both ways not at all.
    pub fn adjust(&self, score: f32, stance: &Stance) -> f32 {
        let leaning: f32 = stance
            .terms()
            .filter_map(|term| self.0.get(&term))
            .map(|(balance, decisions)| balance / (decisions + 1.0))
            .sum();
        if leaning == 0.0 {
            return score;
        }
        let score = score.clamp(1.0, 99.0);
        let odds = score / (100.0 - score) * (PULL * leaning / stance.terms().len().max(2) as f32).exp();
        100.0 * odds / (1.0 + odds)
    }
}
