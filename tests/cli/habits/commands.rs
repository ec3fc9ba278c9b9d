//! The commands that keep, forget, share and switch off what was learned.

use serde_json::{Value, json};

use super::{brief_after_analysis, month, web_project};
use crate::support::{User, assert_has, assert_lacks, each, list, scratch};

#[test]
fn save_keeps_only_what_the_user_confirms() {
    let user = User::default();
    let chat = user.chat();
    ["be brief", "that is too verbose", "I didn't ask for this", "out of scope"]
        .iter()
        .for_each(|prompt| drop(chat.say(prompt)));
    assert_has(chat.slash("habit-formation", "").reply(), &["brief ×2", "Keep replies brief."]);
    let review = chat.slash("habit-formation", "save");
    let id = review.context().lines().find(|line| line.contains("Do only what was asked")).unwrap().split(' ').next();
    chat.decide(json!({"keep": {"id": "a", "text": "Stay in scope."}, "from": id}), "Drop");
    user.try_run(&["habits", "save"]).failure();
    user.run(&["habits", "save", "--yes"]);
    assert_eq!(each(&user.rules(), "text"), ["Keep replies brief."]);
    assert_has(chat.slash("habit-formation", "load").context(), &["Keep replies brief."]);
    assert_has(chat.slash("habit-formation", "save").reply(), &["No habit is ready"]);
}

#[test]
fn reset_is_confirmed_and_can_be_undone() {
    let user = User::default();
    month(&user);
    let (brief, status, chat) = (brief_after_analysis(&user), user.json(&["habits"]), user.chat());
    assert_has(chat.slash("habit-formation", "reset").reply(), &["To confirm"]);
    user.try_run(&["habits", "reset"]).failure();
    chat.slash("habit-formation", "reset --yes");
    chat.send("SessionEnd", json!({}));
    assert!(user.chat().start().is_silent() && user.queue().is_empty());
    assert_has(&user.run(&["habits"]), &["Nothing has been learned"]);
    user.run(&["undo", "--yes"]);
    assert_eq!((user.chat().start().context(), user.json(&["habits"])), (&*brief, status));
}

#[test]
fn each_source_can_be_switched_off() {
    let user = User::default();
    month(&user);
    user.stub("kubectl", "");
    scratch::write(&user.home.join(".bash_history"), &"kubectl get pods\n".repeat(9));
    user.past(1).failed("python x.py", "error: not here").failed("py x.py", "error: not here").ran("python3 x.py");
    let signs = [
        ("manifests", "React"),
        ("configs", "single quotes"),
        ("samples", "2-space"),
        ("shell", "kubectl"),
        ("prompts", "debugging"),
        ("tools", "pnpm run"),
        ("git", "schema.json"),
        ("recoveries", "x.py"),
    ];
    for (source, sign) in signs {
        let everything = || user.run(&["habits", "analyze"]) + &user.run(&["brief"]) + &user.run(&["queue"]);
        assert_has(&everything(), &[sign]);
        user.run(&["habits", "source", source, "off"]);
        assert_lacks(&everything(), &[sign]);
    }
}

#[test]
fn the_users_own_words_lead_the_brief() {
    let user = User::with_rules(json!({"id": "a", "text": "A rule."}));
    user.run(&["customize", "--about", "I work in fintech", "--respond", "Show the diff first"]);
    assert!(user.chat().start().context().starts_with(
        "<habitual>\nFrom the user, in their own words:\n- About me: I work in fintech\n- How to respond: Show"
    ));
    user.run(&["customize", "--remove", "1", "--yes"]);
    assert_eq!(user.json(&["customize"]), json!({"about": [], "respond": ["Show the diff first"]}));
}

#[test]
fn a_scope_file_shares_local_rules_once_confirmed_and_a_project_can_be_seeded() {
    let user = User::with_rules(json!({"id": "a", "text": "A."}));
    let (twin, fresh) = (user.home.join("twin"), user.home.join("fresh"));
    [&user.project, &twin].iter().for_each(|folder| scratch::write(&folder.join(".habit-scope"), "work\r\n"));
    let ids = |folder| each(&list(user.json_in(folder, &["rule", "list"])), "id").join(" ");
    assert_has(user.chat().start().notice(), &["\"work\""]);
    user.run(&["habits", "scope", "--yes"]);
    assert_eq!(ids(&twin), "");
    user.json_in(&twin, &["habits", "scope", "--yes"]);
    user.json_in(&twin, &["rule", "add", "B."]);
    user.write(".habit-scope", "elsewhere");
    assert_eq!([ids(&twin), ids(&user.project)], ["a b", "a b"]);

    fs_err::create_dir(&fresh).unwrap();
    user.json_in(&fresh, &["habits", "seed", "../twin"]);
    user.run(&["habits", "scope", "--leave", "--yes"]);
    assert_eq!([ids(&fresh), ids(&user.project)], ["a b", "a"]);
}

#[test]
fn sync_profile_moves_the_facts_into_the_users_block() {
    let user = User::default();
    web_project(&user);
    user.run(&["sync", "--profile"]);
    user.add("user", json!({"id": "a", "text": "A rule."}));
    let block = || fs_err::read_to_string(user.config.join("CLAUDE.md")).unwrap();
    assert_has(&block(), &["- A rule.", "- In ~/app: Stack: TypeScript, React"]);
    assert_eq!(user.chat().start().0["hookSpecificOutput"], Value::Null);
    user.run(&["sync", "--no-profile"]);
    assert_lacks(&block(), &["Stack"]);
}
