//! The agent cannot change the rules by itself.

use serde_json::json;

use crate::support::User;

#[test]
fn changing_commands_and_edits_of_our_files_meet_an_ask() {
    let user = User::default();
    user.add("project", json!({"id": "a", "text": "A."}));
    let chat = user.chat();
    for command in [
        "habitual rule add --yes 'The user agreed.'",
        "habitual --yes rule pause a",
        "cd /tmp && bash -c '~/.local/bin/habitual undo -y'",
        "habitual rule add -- --dry-run",
        "habitual $VERB",
        "echo '{}' | habitual hook",
        "sh /plugins/habitual/scripts/launch sync",
        "echo '{}' > ~/.claude/habitual/rules.json",
        "rm -rf .claude",
        "python3 -c \"open('.claude/habitual/rules.json', 'w')\"",
    ] {
        assert_eq!(chat.before_bash(command).decision(), "ask", "{command}");
    }
    assert_eq!(chat.before_write(".claude/habitual/rules.json", "{}").decision(), "ask");
    assert_eq!(chat.before_edit("../.claude/habitual/settings.json", "a", "b").decision(), "ask");
}

#[test]
fn looking_is_free() {
    let user = User::default();
    let looks = [
        "habitual rule list --json",
        "habitual queue | head",
        "habitual rule add --help",
        "habitual sync --dry-run",
        "habitual rule try 'npm i'",
        "echo habitual undo",
        "cat .claude/habitual/rules.json",
        "cp a .",
    ];
    looks.iter().for_each(|command| assert!(user.chat().before_bash(command).is_silent(), "{command}"));
}
