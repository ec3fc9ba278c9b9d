//! The files of other tools.

use serde_json::json;

use super::all_files;
use crate::support::scratch::write;
use crate::support::{User, assert_has, assert_lacks, each};

fn hookify(user: &User, name: &str, header: &str) {
    let file = format!("---\nname: {name}\n{header}\n---\n\n**Careful** with {name}.\n");
    user.write(&format!(".claude/hookify.{name}.local.md"), &file);
}

#[test]
fn what_is_found_is_offered_imported_once_and_left_as_it_is() {
    let user = User::default();
    let learning = |message: &str| json!({"type": "auto", "message": message, "timestamp": "2024-01-05T10:00:00Z", "project": "/gone", "confidence": 0.6});
    let queue = json!([learning("no, use uv not pip"), {"message": null}, learning("the db is postgres://app:hunter2@db.invalid/prod")]);
    let state = user.config.join("skills/habit-formation/state");
    let patterns = json!({"patterns": [
        {"id": "p1", "description": "User prefers tabs", "count": 3, "promoted": true},
        {"id": "p2", "description": "Sort imports by module name", "count": 2, "promoted": false},
    ]});
    let profile = json!({
        "version": 1, "stack": {"languages": {"go": 3, "python": 45, "perl": 9}}, "muted": ["lang:perl"],
        "preferences": [{"text": "Keep examples in fintech", "source": "manual"}, {"text": "Likes diagrams", "source": "llm"}],
        "corrections": [{"kind": "simplify", "count": 4}],
    });
    write(&user.config.join("learnings-queue.json"), &queue.to_string());
    write(&state.join("rules.json"), &json!({"rules": [{"id": "r001", "source_pattern": "p1", "rule": "Always use tabs", "category": "code_style"}]}).to_string());
    write(&state.join("patterns.json"), &patterns.to_string());
    write(&user.home.join(".agent-persona/profile.json"), &format!("\u{feff}{profile:#}").replace('\n', "\r\n"));
    hookify(&user, "rm", "event: bash\npattern: rm\\s+-rf");
    let originals = all_files(&user);

    assert_has(
        user.chat().start().notice(),
        &["claude-reflect and habit-formation and agent-persona and hookify", "/preferences import"],
    );
    let doctor = || String::from_utf8(user.try_run(&["doctor"]).get_output().stdout.clone()).unwrap();
    assert_eq!(doctor().matches("`habitual import`").count(), 5);
    assert_has(user.chat().slash("preferences", "import").reply(), &["Always use tabs", "--yes"]);
    user.run(&["import", "--yes"]);
    assert_eq!(each(&user.rules(), "text"), ["Always use tabs", "Keep examples in fintech", "**Careful** with rm."]);
    assert_eq!(each(&user.rules(), "scope"), ["user"; 3]);
    assert_has(
        &each(&user.queue(), "text").join("\n"),
        &["use uv", "[redacted]", "Sort imports", "Likes diagrams", "simplest"],
    );
    assert_eq!(
        (user.queue()[0]["count"].take(), user.setting("primaryLanguages")),
        (json!(2), json!(["python", "go"]))
    );
    assert_lacks(&(user.everything_stored() + &doctor()), &["hunter2", "`habitual import`"]);

    let after = all_files(&user);
    assert!(originals.iter().all(|(path, bytes)| after[path] == *bytes));
    fs_err::copy(user.config.join("learnings-queue.json"), user.root.join("any-name")).unwrap();
    assert_has(&user.run(&["import", user.root.join("any-name").to_str().unwrap(), "--yes"]), &["Nothing to change"]);
    user.run(&["undo", "--yes"]);
    assert_eq!((user.rules().len(), user.captured().len()), (0, 0));
}

#[test]
fn hookify_rules_go_on_being_enforced() {
    let user = User::default();
    let condition =
        |field, operator, pattern| format!("\n  - field: {field}\n    operator: {operator}\n    pattern: {pattern}");
    hookify(&user, "rm", "enabled: true\nevent: bash\naction: block\npattern: \"rm\\\\s+-rf|chmod 777\"");
    hookify(&user, "log", "event: file\npattern: console\\.log\\(");
    let env =
        condition("file_path", "regex_match", "\\.env$|\\.env\\.") + &condition("new_text", "contains", "API_KEY");
    hookify(&user, "env", &format!("event: file\naction: block\nconditions:{env}"));
    hookify(
        &user,
        "push",
        "event: bash\naction: block\nconditions:\n  - field: command, operator: starts_with, pattern: git push",
    );
    hookify(
        &user,
        "tests",
        &format!(
            "event: stop\naction: block\nconditions:{}",
            condition("transcript", "not_contains", "npm test|pytest")
        ),
    );
    hookify(&user, "off", "enabled: false\nevent: bash\npattern: ls");
    hookify(&user, "ahead", "event: bash\npattern: curl(?! -s)");
    hookify(&user, "prompt", "event: prompt\npattern: deploy");
    assert_has(
        &user.run(&["import", "--yes"]),
        &["off is disabled", "ahead is kept as text", "prompt is kept as text"],
    );

    let chat = user.chat();
    for (command, decision) in [("cd x && RM  -rf y", "deny"), ("git push origin", "deny"), ("rm x", ""), ("ls", "")] {
        assert_eq!(chat.before_bash(command).decision(), decision, "{command}");
    }
    for (path, content, decision) in
        [("a/.env.local", "API_KEY=1", "deny"), (".env", "PORT=1", ""), ("a.js", "API_KEY", "")]
    {
        assert_eq!(chat.before_write(path, content).decision(), decision, "{path}");
    }
    assert_has(chat.before_write("a.js", "console.log(1)").context(), &["with log"]);
    chat.say("fix it");
    chat.edited("a.js");
    assert_has(chat.stop("Done.").context(), &["with tests"]);
    chat.say("again");
    chat.edited("a.js");
    chat.ran("pytest -q");
    assert!(chat.stop("Done.").is_silent());
}
