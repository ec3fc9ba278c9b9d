//! Whether rules hold: the counts, the advice, and the report.

use serde_json::{Value, json};

use crate::support::{User, assert_has, assert_lacks};

fn pnpm(action: &str) -> Value {
    json!({"id": "pnpm", "text": "Use pnpm, not npm.", "checks": [{"command": {"program": "npm"}, "action": action}, {"command": {"program": "yarn"}, "action": action}]})
}

#[test]
fn a_rule_is_counted_from_before_it_was_kept_and_in_every_project() {
    let user = User::default();
    (0..2).for_each(|_| drop(user.chat().say("use pnpm not npm")));
    user.add("user", pnpm("ask"));
    let mut chat = user.chat();
    chat.cwd = user.home.join("other");
    chat.before_bash("npm i");
    chat.ran("npm i");
    chat.before_bash("npm ci");
    chat.reject("npm ci", "I told you, pnpm instead of npm");
    let rule = user.json(&["report"])["rules"][0].take();
    assert_eq!(["said_before", "said_again", "fired", "overridden"].map(|count| &rule[count]), [2, 1, 2, 1]);
    assert_eq!(rule["idle_checks"], json!(["Ask before `yarn`"]));
    assert_has(&user.run(&["report"]), &["█", "▁", "/reflect offers deny", "never fired", "tokens"]);
}

#[test]
fn a_packs_checks_are_idle_only_until_its_rule_has_fired() {
    let user = User::default();
    user.run(&["pack", "enable", "no-destructive-git", "--yes"]);
    assert_has(&user.run(&["report"]), &["never fired"]);
    user.chat().before_bash("git reset --hard");
    assert_lacks(&user.run(&["report"]), &["never fired"]);
}

#[test]
fn a_rule_that_had_to_be_said_again_is_offered_the_next_form_once() {
    let user = User::with_rules(json!({"id": "pnpm", "text": "Use pnpm, not npm."}));
    let chat = user.chat();
    chat.say("use pnpm not npm");
    assert_has(chat.slash("reflect", "").context(), &["pnpm is text", "Next: remind"]);
    user.run(&["rule", "add", "--yes", &pnpm("remind").to_string()]);
    assert_has(chat.slash("reflect", "").reply(), &["Nothing to review"]);

    assert_has(chat.say("again, use pnpm not npm").notice(), &["had to repeat the rule pnpm"]);
    assert_has(chat.slash("reflect", "").context(), &[r#"{"form":"ask","of":{"rule":"pnpm","scope":"local"}}"#]);
    let asked = chat.propose(json!({"form": "ask", "of": {"rule": "pnpm"}}));
    assert_has(asked.question(), &["you had to say it again"]);
    chat.answer(&asked, "Change");
    assert_eq!(
        (chat.before_bash("npm i").decision(), &user.json(&["report"])["rules"][0]["advice"]),
        ("ask", &Value::Null)
    );
}

#[test]
fn a_rule_that_is_often_overridden_is_offered_a_weaker_form_once() {
    let user = User::with_rules(pnpm("ask"));
    let chat = user.chat();
    for overrides in 1..=3 {
        chat.before_bash("npm i");
        chat.ran("npm i");
        assert_eq!(chat.slash("reflect", "").context().contains(r#"{"form":"remind""#), overrides == 3);
    }
    chat.decide(json!({"form": "remind", "of": {"rule": "pnpm"}}), "Leave");
    assert_has(chat.slash("reflect", "").reply(), &["Nothing to review"]);
}

#[test]
fn corrections_are_counted_once_by_week() {
    let user = User::default();
    let chat = user.chat();
    let mut today = user.past_in(&user.project, &chat.session, 0);
    for prompt in ["add a footer", "no, that's wrong", "add a header", "add a menu"] {
        chat.say(prompt);
        today.typed(prompt).in_history(prompt);
    }
    chat.say("/review");
    today.in_history("/review").in_history("/exit");
    user.past(10).typed("no, that's wrong");
    user.run(&["scan"]);
    user.chat().start();
    let report = user.json(&["report"]);
    assert_eq!(
        [&report["prompts"], &report["corrections_per_100_prompts"], &report["weeks"][10]["corrections"]],
        [&json!(5), &json!(40.0), &json!(1)]
    );
}

#[test]
fn the_page_escapes_rules_and_spares_other_files() {
    let user = User::with_rules(json!({"id": "a", "text": "<script>alert(1)</script>"}));
    user.write("notes.txt", "mine");
    user.try_run(&["report", "--html", "notes.txt"]).failure();
    (0..2).for_each(|_| drop(user.run(&["report", "--html", "report.html"])));
    assert_lacks(&user.read("report.html"), &["<script", "http:", "https:"]);
    assert_eq!(user.read("notes.txt"), "mine");
}
