//! Describes a span of a sentence as hashed features.

use std::ops::Range;

use super::sentence::{ROLES, Sentence};

#[derive(Clone, Copy)]
enum Kind {
    Bias = 1,
    Word,
    WordPair,
    Class,
    Opener,
    ClassPair,
    Shape,
    Around,
}

const EDGE: u64 = u64::MAX;
/// In a shape, a run of words without a class: the X and Y of "use X, not Y".
const OTHER: u64 = u64::MAX - 1;
const PAUSE: u64 = u64::MAX - 2;
const GERUND: u64 = u64::MAX - 3;

/// Calls `emit` with the key and the value of each feature of `span`. Values shrink as the span grows, so that length
/// alone earns nothing.
pub fn features(sentence: &Sentence, span: Range<usize>, mut emit: impl FnMut(u64, f32)) {
    let tokens = &sentence.tokens[span.clone()];
    let length = tokens.len() as f32 + 3.0;
    let word_value = length.sqrt().recip();
    let class_value = 0.7 * length.powf(-0.35);
    emit(key(Kind::Bias, &[]), 1.0);

    let mut previous = EDGE;
    for token in tokens {
        emit(key(Kind::Word, &[token.word]), word_value);
        emit(key(Kind::WordPair, &[previous, token.word]), word_value);
        previous = token.word;
    }
    emit(key(Kind::WordPair, &[previous, EDGE]), word_value);

    let classes = tokens.iter().fold(0, |all, token| all | token.classes) & !ROLES;
    for class in bits(classes) {
        emit(key(Kind::Class, &[class]), class_value);
        bits(classes & ((1 << class) - 1)).for_each(|other| emit(key(Kind::ClassPair, &[class, other]), class_value));
    }
    bits(tokens[0].classes & !ROLES).for_each(|class| emit(key(Kind::Opener, &[class]), class_value));

    let shapes = tokens.iter().filter(|token| !token.continues).map(|token| match token.classes & !ROLES {
        0 if token.is_pause => PAUSE,
        0 if token.ends_in_ing => GERUND,
        0 => OTHER,
        classes => classes.trailing_zeros().into(),
    });
    let mut last = [EDGE; 2];
    for shape in shapes.chain([EDGE]) {
        if shape != last[1] {
            emit(key(Kind::Shape, &[last[1], shape]), word_value);
            emit(key(Kind::Shape, &[last[0], last[1], shape]), word_value);
            last = [last[1], shape];
        }
    }

    let outside = sentence.tokens[..span.start].iter().chain(&sentence.tokens[span.end..]);
    let around = outside.fold(0, |all, token| all | token.classes) & !ROLES;
    bits(around).for_each(|class| emit(key(Kind::Around, &[class]), 0.15));
}

fn bits(mut set: u64) -> impl Iterator<Item = u64> {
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

/// The feature that every span has.
pub fn bias_key() -> u64 {
    key(Kind::Bias, &[])
}
