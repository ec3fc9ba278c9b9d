//! Describes a span of a sentence as hashed features.

use std::ops::Range;

use super::Token;
use super::sentence::{ROLES, Sentence};

#[derive(Clone, Copy)]
enum Kind {
    Bias = 1,
    /// One, two or three words in a row.
    Words,
    /// The start of a long word.
    Stem,
    /// A class and the word after it.
    Governed,
    /// A class, at a value that ignores the span's length.
    Present,
    /// A class, or two anywhere in the span.
    Classes,
    /// A class of the first word.
    Opener,
    /// Two classes in a row.
    Shape,
    /// A class in the rest of the sentence.
    Around,
}

const EDGE: u64 = u64::MAX;
/// In a shape, a run of words without a class: the X and Y of "use X, not Y".
const OTHER: u64 = u64::MAX - 1;
const PAUSE: u64 = u64::MAX - 2;
const GERUND: u64 = u64::MAX - 3;

/// Calls `emit` with the key and the value of each feature of `span`. Most values shrink as the span grows, so that
/// length alone earns nothing.
pub fn features(sentence: &Sentence, span: Range<usize>, mut emit: impl FnMut(u64, f32)) {
    let tokens = &sentence.tokens[span.clone()];
    let length = tokens.len() as f32 + 3.0;
    let (word_value, class_value) = (length.sqrt().recip(), 0.7 * length.powf(-0.35));
    emit(key(Kind::Bias, &[]), 1.0);

    // A lone word mostly tells a project's subject, so it counts for less than a run of words.
    let mut last = [EDGE; 2];
    for word in tokens.iter().map(|token| token.word).chain([EDGE]) {
        emit(key(Kind::Words, &[last[1], word]), 2.0 * word_value);
        if last[1] != EDGE {
            emit(key(Kind::Words, &[last[0], last[1], word]), 2.0 * word_value);
        }
        last = [last[1], word];
    }
    for token in tokens {
        emit(key(Kind::Words, &[token.word]), 0.5 * word_value);
        token.stem.into_iter().for_each(|stem| emit(key(Kind::Stem, &[stem]), 0.5 * word_value));
    }
    for (token, next) in tokens.iter().zip(&tokens[1..]) {
        if let Some(class) = bits(token.classes & !ROLES).next() {
            emit(key(Kind::Governed, &[class, next.word]), 1.5 * word_value);
        }
    }

    let classes = classes_of(tokens) & !ROLES;
    for class in bits(classes) {
        emit(key(Kind::Present, &[class]), 0.6);
        emit(key(Kind::Classes, &[class]), class_value);
        bits(classes & ((1 << class) - 1)).for_each(|other| emit(key(Kind::Classes, &[class, other]), class_value));
    }
    bits(tokens[0].classes & !ROLES).for_each(|class| emit(key(Kind::Opener, &[class]), class_value));

    let mut last = EDGE;
    for shape in tokens.iter().filter(|token| !token.continues).map(shape_of).chain([EDGE]) {
        if shape != last {
            emit(key(Kind::Shape, &[last, shape]), word_value);
            last = shape;
        }
    }

    let around = classes_of(&sentence.tokens[..span.start]) | classes_of(&sentence.tokens[span.end..]);
    bits(around & !ROLES).for_each(|class| emit(key(Kind::Around, &[class]), 0.1));
}

fn classes_of(tokens: &[Token]) -> u64 {
    tokens.iter().fold(0, |all, token| all | token.classes)
}

fn shape_of(token: &Token) -> u64 {
    match token.classes & !ROLES {
        0 if token.is_pause => PAUSE,
        0 if token.ends_in_ing => GERUND,
        0 => OTHER,
        classes => classes.trailing_zeros().into(),
    }
}

pub(super) fn bits(mut set: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros().into());
        set &= set.wrapping_sub(1);
        lowest
    })
}

fn key(kind: Kind, parts: &[u64]) -> u64 {
    let mix = |hash: u64| {
        let product = u128::from(hash) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    mix(parts.iter().fold(mix(kind as u64), |hash, part| mix(hash ^ part)))
}
