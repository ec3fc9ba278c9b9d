//! Made-up secrets are taken out, and harmless text stays as it is.

use std::borrow::Cow;

use fastrand::Rng;
use habitual_core::event::redact::{first_credential, has_secret, redact};

/// Each secret stands in `«…»`. So that scanners leave this repository alone, `|` splits a known prefix and `<R20>` is
/// twenty random characters: `R` for letters and digits, `H` hexadecimal, `U` capitals, `D` digits. `¦` and `‹`
/// stand for a real `|` and `<`.
const SECRETS: &str = include_str!("redact/secrets.txt");
const HARMLESS: &str = include_str!("redact/harmless.txt");
/// Written like `SECRETS`. A row without `«` holds no real credential.
const CREDENTIALS: &str = include_str!("redact/credentials.txt");

/// A row's text, and what it should become.
fn assemble(row: &str, random: &mut Rng) -> (String, String) {
    let row = row.replace('|', "").replace('¦', "|").replace('‹', "\0").replace('⏎', "\n");
    let mut text = String::new();
    let mut rest = row.as_str();
    while let Some((plain, tail)) = rest.split_once('<') {
        let (slot, tail) = tail.split_once('>').unwrap();
        text.push_str(plain);
        text.extend((0..slot[1..].parse().unwrap()).map(|_: u8| match &slot[..1] {
            "H" => random.digit(16),
            "U" => random.uppercase(),
            "D" => random.digit(10),
            _ => random.alphanumeric(),
        }));
        rest = tail;
    }
    let text = (text + rest).replace('\0', "<");
    let pieces: Vec<&str> = text.split(['«', '»']).collect();
    (pieces.concat(), pieces.iter().step_by(2).copied().collect::<Vec<_>>().join("[redacted]"))
}

#[test]
fn secrets_are_replaced_and_nothing_else() {
    let mut wrong = Vec::new();
    for row in SECRETS.lines() {
        let samples = (0..20).map(|seed| assemble(row, &mut Rng::with_seed(seed)));
        let missed = samples.filter(|(text, clean)| redact(text) != *clean || !has_secret(text) || has_secret(clean));
        wrong.extend(missed.take(1).map(|(text, _)| format!("{text}\n    became {}", redact(&text))));
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn harmless_text_is_untouched() {
    // The hash wakes the detectors that plain prose never reaches.
    let texts = HARMLESS
        .lines()
        .map(|row| row.replace('⏎', "\n"))
        .flat_map(|row| [row.clone(), format!("{row}\nat 9fceb02d0ae598e95dc9")]);
    let changed = texts.filter(|text| has_secret(text) || matches!(redact(text), Cow::Owned(_)));
    let wrong: Vec<String> = changed.map(|text| redact(&text).into_owned()).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn mangled_text_is_clean_after_one_call() {
    let mut random = Rng::with_seed(1);
    let rows = SECRETS.lines().map(|row| assemble(row, &mut random).0).chain(HARMLESS.lines().map(str::to_owned));
    let rows: Vec<Vec<char>> = rows.map(|row| row.chars().collect()).collect();
    for _ in 0..3_000 {
        let mut text = String::new();
        for _ in 0..3 {
            let row = random.choice(&rows).unwrap();
            let start = random.usize(..row.len());
            text.extend(&row[start / 2..random.usize(start..=row.len())]);
        }
        let clean = redact(&text);
        assert!(!has_secret(&clean), "{text}");
        assert_eq!(has_secret(&text), clean != text, "{text}");
    }
}

#[test]
fn a_secret_is_found_at_the_end_of_a_large_text() {
    let filler = "the password is wrong at 9fceb02d0ae598e95dc9 ".repeat(10_000);
    let (text, clean) = assemble("«gh|p_<R36>» --token «<R250><R250>»", &mut Rng::with_seed(1));
    assert!(redact(&(filler.clone() + &text)) == filler + &clean);
}

#[test]
fn only_real_credentials_are_pointed_at() {
    let mut wrong = Vec::new();
    for row in CREDENTIALS.lines() {
        let samples = (0..20).map(|seed| assemble(row, &mut Rng::with_seed(seed)));
        let missed = samples.filter(|(text, clean)| first_credential(text) != clean.find("[redacted]"));
        wrong.extend(missed.take(1).map(|(text, _)| text));
    }
    wrong.extend(HARMLESS.lines().filter(|row| first_credential(row).is_some()).map(str::to_owned));
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
