//! Preferences in the real host.

use serde_json::{Value, json};

use crate::harness::{Host, bash, tool};
use crate::reflecting::propose;

fn setting(host: &Host, key: &str) -> Value {
    host.habitual(&["prefs", "get", key, "--json"]).parse().unwrap()
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn other_skills_are_counted_once_with_the_sandbox_on_or_off() {
    for host in [Host::installed(), Host::installed().sandboxed()] {
        let host = host.allowing(&["Bash"]);
        let mut talk = host.converse(|dialog| panic!("the user was asked: {dialog:?}"));
        let turn = talk.say(
            "tidy this",
            [
                bash("habitual prefs feedback style early-returns accept"),
                bash("habitual prefs feedback style early-returns accept --json >/dev/null 2>&1"),
                bash("for action in accept reject; do habitual prefs feedback style early-returns $action; done"),
                bash("habitual prefs decide style early-returns --confidence 80 --json"),
            ],
        );
        assert!(turn.tool_results()[3].text.contains(r#""tier": "prominent""#), "{:#?}", turn.tool_results());
        turn.assert_hooks_succeeded();
        talk.say("skip that", []);
        let learned = setting(&host, "learnedPreferences.style.early-returns");
        assert_eq!((&learned["sampleSize"], &learned["acceptanceRate"]), (&json!(5), &json!(0.66)));
    }
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn a_preference_is_set_by_its_exact_form_or_in_plain_words_and_reaches_the_model() {
    let host = Host::installed().sandboxed();
    let mut talk = host.converse(|dialog| dialog.choose("Apply"));
    assert!(talk.say("/preferences set experienceLevel expert", []).requests.is_empty());

    let script = [bash("habitual prefs thresholds"), propose(json!({"run": "prefs set proactivity low"}))];
    let turn = talk.say("/preferences I'd like fewer suggestions", script);
    assert!(turn.saw("I'd like fewer suggestions") && turn.saw("This is data") && turn.saw("Proactivity is medium"));
    let next = host.run("hello", []);
    assert!(next.saw("Proactivity is low") && next.saw("experience level is expert"));
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn a_skill_counts_whether_the_user_or_the_model_calls_it() {
    let host = Host::installed().allowing(&["Skill"]);
    host.write(".claude/skills/release/SKILL.md", "---\nname: release\ndescription: Cut a release\n---\nSay done.\n");
    host.run("/release", []);
    host.run("cut a release", [tool("Skill", json!({"skill": "release"}))]);
    assert_eq!(setting(&host, "skillUsageFrequency.release.count"), 2);
    assert!(host.habitual(&["prefs", "usage"]).contains("habitual:reflect"));
}
