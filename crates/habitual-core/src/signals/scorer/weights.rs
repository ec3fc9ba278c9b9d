//! The trained weights: a hash table that is read where it lies, and holds no words.

use std::ops::Range;

use super::{Sentence, features};

/// A weight is stored as a 16-bit count of these.
const STEP: f32 = 1.0 / 1024.0;

/// Turns log odds into a score that the fixed thresholds apply to.
#[derive(Clone, Copy)]
pub struct Calibration {
    pub scale: f32,
    pub shift: f32,
}

impl Calibration {
    /// How much a span sounds like a lasting preference, from 0 to 1.
    pub fn score(self, log_odds: f32) -> f32 {
        1.0 / (1.0 + (-self.scale * log_odds - self.shift).exp())
    }
}

/// An eight-byte stamp and the calibration, then slots of a 16-bit tag (0 if empty) and a 16-bit weight, all little-endian.
pub struct Weights<'a> {
    stamp: &'a [u8; 8],
    pub calibration: Calibration,
    slots: &'a [[u8; 4]],
}

impl<'a> Weights<'a> {
    /// Reads what [`Weights::encode`] wrote.
    pub fn new(bytes: &'a [u8]) -> Option<Self> {
        let (stamp, rest) = bytes.split_first_chunk()?;
        let (calibration, slots) = rest.as_chunks().0.split_first_chunk()?;
        let [scale, shift] = calibration.map(f32::from_le_bytes);
        Some(Self { stamp, calibration: Calibration { scale, shift }, slots })
    }

    /// The weights that the scorer ships with.
    pub fn shipped() -> Self {
        Self::new(include_bytes!("../../../data/scorer/weights.bin")).expect("the trainer wrote this file")
    }

    /// Lays out a table for these keys and weights. `stamp` says what it was trained on.
    pub fn encode(stamp: u64, calibration: Calibration, weights: &[(u64, f32)]) -> Vec<u8> {
        // Half empty, so that the search for an absent key ends soon.
        let mut slots = vec![[0; 4]; weights.len() * 2 + 1];
        for &(key, weight) in weights {
            let free = probe(key, slots.len()).find(|&at| slots[at] == [0; 4]).expect("half the slots stay free");
            slots[free][..2].copy_from_slice(&tag(key));
            slots[free][2..].copy_from_slice(&((weight / STEP).round() as i16).to_le_bytes());
        }
        let calibration = [calibration.scale, calibration.shift].map(f32::to_le_bytes);
        [&stamp.to_le_bytes(), calibration.as_flattened(), slots.as_flattened()].concat()
    }

    /// The stamp given to [`Weights::encode`].
    pub fn stamp(&self) -> u64 {
        u64::from_le_bytes(*self.stamp)
    }

    /// The log odds that a span is a rule.
    pub fn log_odds(&self, sentence: &Sentence, span: Range<usize>) -> f32 {
        let mut sum = 0.0;
        features(sentence, span, |key, value| sum += self.weight(key) * value);
        sum
    }

    fn weight(&self, key: u64) -> f32 {
        probe(key, self.slots.len())
            .map(|at| self.slots[at])
            .take_while(|slot| slot[..2] != [0; 2])
            .find(|slot| slot[..2] == tag(key))
            .map_or(0.0, |slot| f32::from(i16::from_le_bytes([slot[2], slot[3]])) * STEP)
    }
}

fn tag(key: u64) -> [u8; 2] {
    (key as u16).max(1).to_le_bytes()
}

fn probe(key: u64, slots: usize) -> impl Iterator<Item = usize> {
    let home = (((key >> 32) * slots as u64) >> 32) as usize;
    (home..slots).chain(0..home)
}
