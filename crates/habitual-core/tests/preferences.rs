//! Thresholds over days, signals in words, and what must hold for any decisions and any file.

use chrono::TimeDelta;
use habitual_core::event::Time;
use habitual_core::preferences::record::{Action, Feedback, Suggestion};
use habitual_core::preferences::signal::Signal;
use habitual_core::preferences::thresholds::{Threshold, Thresholds};
use habitual_core::preferences::{adapt, learn, text};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn day(number: i64) -> Time {
    Time::UNIX_EPOCH + TimeDelta::days(number)
}

/// `decisions` has an `a` for each acceptance and an `r` for each rejection. Returns the thresholds after them.
fn decide(user: &mut Value, confidence: f64, decisions: &str, at: Time) -> [f64; 4] {
    for letter in decisions.chars() {
        adapt::observe(user, confidence, if letter == 'a' { Action::Accept } else { Action::Reject }, at);
    }
    Thresholds::of(user).0
}

#[test]
fn a_threshold_rises_holds_and_falls_over_ten_days() {
    let user = &mut json!({});
    assert_eq!(decide(user, 99.0, "rrarrarrar", day(1))[0], 97.0);
    assert_eq!(decide(user, 99.0, "aaraa", day(3))[0], 97.0);
    assert_eq!(decide(user, 99.0, &format!("{}r{0}a", "a".repeat(9)), day(10))[0], 95.0);
    assert_eq!(user["adaptiveThresholds"]["autoApply"]["adjustmentCount"], 2);
    assert_eq!(decide(&mut json!({}), 96.0, &format!("r{}", "a".repeat(24)), day(1))[0], 93.0);
}

#[test]
fn steps_keep_to_their_limits() {
    let (user, mostly) = (&mut json!({}), "rrrrarrrra");
    let steps: Vec<_> = (0..5).map(|_| decide(user, 94.0, mostly, day(1))[1]).collect();
    assert_eq!(steps, [80.0, 82.0, 84.0, 85.0, 85.0], "one major step, and ten points a day");
    assert!(decide(user, 94.0, "r", day(2))[1] > 85.0);
    assert_eq!(decide(&mut json!({}), 100.0, mostly, day(1))[0], 98.0);
    assert_eq!(decide(&mut json!({"confidenceThresholds": {"autoApply": 99}}), 100.0, mostly, day(1))[0], 99.0);
    let trusting = &mut json!({});
    assert_eq!(
        (1..9).map(|number| decide(trusting, 99.0, &"a".repeat(40), day(number))[0]).fold(None, |_, last| Some(last)),
        Some(85.0)
    );
    let low = &mut json!({"confidenceThresholds": {"showAsOptional": 31, "hideBelow": 10}});
    assert_eq!(decide(low, 40.0, &"a".repeat(60), day(1))[2], 30.0);
}

#[test]
fn a_previewed_step_is_made_a_day_later() {
    let user = &mut json!({"adaptiveThresholds": {"preview": true}});
    decide(user, 99.0, "rrrrr", day(1));
    assert!(adapt::end_previews(user, day(2) - TimeDelta::minutes(1)).is_empty());
    assert_eq!((adapt::end_previews(user, day(2)).len(), Thresholds::of(user)[Threshold::AutoApply]), (1, 97.0));
}

#[test]
fn a_signal_is_a_whole_word_and_the_first_one_counts() {
    for (words, signal) in [
        ("Love it", Some(Signal::StrongPositive)),
        ("that’s actually perfect", Some(Signal::StrongPositive)),
        ("Perfect, don't change it", Some(Signal::StrongPositive)),
        ("yes!", Some(Signal::Enthusiasm)),
        ("not now", Some(Signal::WeakNegative)),
        ("not exactly", Some(Signal::Correction)),
        ("Don’t", Some(Signal::StrongNegative)),
        ("yes", None),
        ("no problem, note the nonstop --no-verify", None),
    ] {
        assert_eq!(Signal::of(words), signal, "{words}");
    }
}

fn tree() -> impl Strategy<Value = Value> {
    let leaf =
        prop_oneof![Just(json!(null)), (0..3).prop_map(Value::from), "[\"\\\\\n\u{1}é]{0,3}".prop_map(Value::from)];
    let object = |inner| prop::collection::vec(("[ab\"]", inner), 0..4).prop_map(Value::from_iter);
    let any = leaf.prop_recursive(3, 20, 4, move |inner| {
        prop_oneof![prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from), object(inner)]
    });
    object(any.boxed())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_rewritten_file_holds_what_was_meant(before in tree(), after in tree(), is_compact: bool) {
        let stored = if is_compact { before.to_string() } else { format!("{before:#}") };
        prop_assert_eq!(text::parse(&text::rewrite(Some(&stored), &before, &after).unwrap()).unwrap(), after);
    }

    #[test]
    fn rates_stay_in_range_and_thresholds_in_order(
        decisions in prop::collection::vec((0..4usize, 0..3usize, 0..=100u8), 0..130),
    ) {
        let mut user = json!({});
        for (hour, (action, signal, confidence)) in decisions.into_iter().enumerate() {
            let name = || "a".parse().unwrap();
            let suggestion = Suggestion { category: name(), item: name(), skill: None, confidence: Some(confidence.into()), file: None };
            let action = [Action::Accept, Action::Reject, Action::Reject, Action::Skip][action];
            let signal = [None, Some(Signal::StrongPositive), Some(Signal::Correction)][signal];
            learn::learn(&mut user, &Feedback { signal, ..Feedback::new(suggestion, action, day(0) + TimeDelta::hours(hour as i64)) });
            prop_assert!((0.0..=1.0).contains(&user["learnedPreferences"]["a"]["a"]["acceptanceRate"].as_f64().unwrap()));
            prop_assert!(Thresholds::of(&user).check_order().is_ok());
            prop_assert!(user["learningHistory"]["events"].as_array().unwrap().len() <= 100);
        }
    }
}
