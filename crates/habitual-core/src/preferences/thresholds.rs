//! The four confidence thresholds, and the proactivity levels that stand for sets of them.

use serde_json::Value;

use super::{Result, invalid, settings, tree};
use crate::event::text::{excerpt, joined};

pub const SECTION: &str = "confidenceThresholds";
pub const PROACTIVITY: &str = "profile.proactivityLevel";
pub const LEVELS: [(&str, Thresholds); 3] = [
    ("low", Thresholds([98.0, 85.0, 70.0, 50.0])),
    ("medium", Thresholds([95.0, 75.0, 50.0, 30.0])),
    ("high", Thresholds([90.0, 60.0, 40.0, 20.0])),
];

/// Highest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Threshold {
    AutoApply,
    SuggestProminently,
    ShowAsOptional,
    HideBelow,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Thresholds(pub [f64; 4]);

impl Threshold {
    pub const ALL: [Self; 4] = [Self::AutoApply, Self::SuggestProminently, Self::ShowAsOptional, Self::HideBelow];

    pub fn name(self) -> &'static str {
        ["autoApply", "suggestProminently", "showAsOptional", "hideBelow"][self as usize]
    }

    pub fn path(self) -> [&'static str; 2] {
        [SECTION, self.name()]
    }

    pub fn at(path: &[String]) -> Option<Self> {
        Self::ALL.into_iter().find(|threshold| path == threshold.path())
    }

    pub fn is_locked(self, user: &Value) -> bool {
        user["adaptiveThresholds"][self.name()]["locked"] == true
    }
}

impl std::str::FromStr for Threshold {
    type Err = String;

    fn from_str(name: &str) -> std::result::Result<Self, String> {
        Self::at(&settings::resolve(name, &Value::Null))
            .ok_or_else(|| format!("`{}` is not one of {}", excerpt(name, 40), joined(Self::ALL.map(Self::name), ", ")))
    }
}

impl std::ops::Index<Threshold> for Thresholds {
    type Output = f64;

    fn index(&self, threshold: Threshold) -> &f64 {
        &self.0[threshold as usize]
    }
}

impl Thresholds {
    /// Those that a file does not give are its proactivity level's.
    pub fn of(tree: &Value) -> Self {
        let usual = Self::of_level(tree).unwrap_or(LEVELS[1].1);
        Self(Threshold::ALL.map(|threshold| {
            let given = tree::get(tree, &threshold.path()).as_f64().filter(|value| (0.0..=100.0).contains(value));
            given.unwrap_or(usual[threshold])
        }))
    }

    /// What the proactivity level in this file stands for.
    pub fn of_level(tree: &Value) -> Option<Self> {
        LEVELS.into_iter().find(|(name, _)| tree["profile"]["proactivityLevel"] == *name).map(|(_, set)| set)
    }

    /// The thresholds of a proactivity level, with those that the user has locked left as they are.
    pub fn at_level(self, level: &Value, user: &Value) -> Self {
        let Some((_, mut set)) = LEVELS.into_iter().find(|(name, _)| level == name) else { return self };
        for locked in Threshold::ALL.into_iter().filter(|threshold| threshold.is_locked(user)) {
            let (at, value) = (locked as usize, self[locked]);
            set.0[..at].iter_mut().for_each(|above| *above = above.max(value));
            set.0[at..].iter_mut().for_each(|below| *below = below.min(value));
            set.0[at] = value;
        }
        set
    }

    /// The highest threshold that `confidence` reaches, of the three at which something is shown.
    pub fn reached_by(&self, confidence: f64) -> Option<Threshold> {
        Threshold::ALL[..3].iter().copied().find(|&threshold| confidence >= self[threshold])
    }

    /// `value`, moved as little as keeps the thresholds in order.
    pub fn fit(&self, threshold: Threshold, value: f64) -> f64 {
        let at = threshold as usize;
        value.min(if at == 0 { 100.0 } else { self.0[at - 1] }).max(self.0.get(at + 1).copied().unwrap_or(0.0))
    }

    pub fn check_order(&self) -> Result<()> {
        let Some(&[above, below]) = Threshold::ALL.windows(2).find(|pair| self[pair[0]] < self[pair[1]]) else {
            return Ok(());
        };
        invalid(format!(
            "{} ({}) cannot be below {} ({}); the order is {}",
            above.name(),
            self[above],
            below.name(),
            self[below],
            joined(Threshold::ALL.map(Threshold::name), " ≥ ")
        ))
    }
}
