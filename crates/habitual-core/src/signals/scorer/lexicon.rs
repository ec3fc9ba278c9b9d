//! Looks phrases up in a compiled list that gives each one its classes.

use fst::raw::{Fst, Output};

/// Maps phrases in their normal form to classes, one bit each.
///
/// A key without its final space matches the start of a word. One that begins with `^` matches only where a sentence
/// starts or after a pause.
pub struct Lexicon<'a>(Fst<&'a [u8]>);

impl<'a> Lexicon<'a> {
    /// Reads the bytes of an `fst::Map` in place.
    pub fn new(bytes: &'a [u8]) -> Result<Self, fst::Error> {
        Fst::new(bytes).map(Self)
    }

    /// The word classes that the scorer ships with.
    pub fn word_classes() -> Self {
        Self::new(include_bytes!("../../../data/scorer/word-classes.fst")).expect("the trainer wrote this file")
    }

    /// The length and classes of the longest phrase that `text` starts with, so that "never mind" hides "never".
    pub(super) fn longest(&self, text: &[u8], follows_pause: bool) -> (usize, u64) {
        let anywhere = self.walk(text.iter());
        if !follows_pause {
            return anywhere;
        }
        match self.walk(b"^".iter().chain(text)) {
            (length, classes) if length > anywhere.0 => (length - 1, classes),
            _ => anywhere,
        }
    }

    fn walk<'t>(&self, text: impl Iterator<Item = &'t u8>) -> (usize, u64) {
        let (mut node, mut output, mut longest) = (self.0.root(), Output::zero(), (0, 0));
        for (at, &byte) in text.enumerate() {
            let Some(index) = node.find_input(byte) else { break };
            let step = node.transition(index);
            output = output.cat(step.out);
            node = self.0.node(step.addr);
            if node.is_final() {
                longest = (at + 1, output.cat(node.final_output()).value());
            }
        }
        longest
    }
}
