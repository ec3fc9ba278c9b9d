//! `/reflect --dedupe`, `--organize`, and rules that contradict.

use serde_json::json;

use crate::support::{User, assert_has, assert_lacks, banning, each, list, scratch};

#[test]
fn contradicting_rules_are_held_back_with_their_checks_in_force_until_the_user_picks() {
    for (label, told) in [("A", [true, false]), ("B", [false, true]), ("Both", [true, true])] {
        let texts = ["Use ruff, not black.", "Use black, not ruff."];
        let user = User::with_rules(json!([banning("a", texts[0], "black"), banning("b", texts[1], "ruff")]));
        let chat = user.chat();
        let started = chat.start();
        assert!(started.context().is_empty() && started.notice().contains("a and b contradict"));
        assert_eq!(user.chat().start().notice(), "");
        assert_eq!([chat.before_bash("black .").decision(), chat.before_bash("ruff .").decision()], ["deny", "deny"]);

        let review = chat.slash("reflect", "");
        chat.decide(
            serde_json::from_str(review.context().lines().find(|line| line.starts_with("{\"choose\"")).unwrap())
                .unwrap(),
            label,
        );
        assert_eq!(texts.map(|text| user.chat().start().context().contains(text)), told);
        assert_has(chat.slash("reflect", "").reply(), &["Nothing to review"]);
    }
}

#[test]
fn between_scopes_the_narrower_rule_is_told() {
    let user = User::with_rules(json!({"id": "a", "text": "Indent with spaces."}));
    user.add("user", json!({"id": "b", "text": "Indent with tabs."}));
    assert_has(user.chat().start().context(), &["spaces"]);
    assert_lacks(user.chat().start().context(), &["tabs"]);
    assert_has(&user.run(&["brief"]), &["b: the local rule a says the opposite"]);
}

#[test]
fn dedupe_merges_rules_and_lines_and_loses_no_check() {
    for is_line_first in [false, true] {
        let user = User::with_rules(json!([
            banning("a", "Use pnpm, not npm.", "npm"),
            banning("b", "Prefer pnpm over yarn.", "yarn")
        ]));
        user.write("CLAUDE.md", "- Always use pnpm instead of npm\n- Mock the database\n- Never mock the database\n");
        let chat = user.chat();
        assert_has(
            chat.slash("reflect", "--dedupe").context(),
            &["CLAUDE.md:2 contradicts CLAUDE.md:3", "says the same as CLAUDE.md:1", "Prefer pnpm over yarn."],
        );
        let mut places = [json!({"rule": "a"}), json!({"rule": "b"}), json!({"file": "CLAUDE.md", "line": 1})];
        places.rotate_right(is_line_first.into());
        chat.decide(json!({"merge": places, "text": "Only pnpm."}), "Merge");
        let rules = user.rules();
        assert_eq!((each(&rules, "text"), rules[0]["checks"].as_array().unwrap().len()), (vec!["Only pnpm."], 2));
        assert_eq!(
            user.read("CLAUDE.md"),
            format!(
                "{}- Mock the database\n- Never mock the database\n",
                if is_line_first { "- Only pnpm.\n" } else { "" }
            )
        );
    }
}

#[test]
fn organize_gives_a_rule_paths_and_makes_a_user_rule_of_one_kept_in_several_projects() {
    let user = User::with_rules(
        json!([{"id": "css", "text": "In *.css use rem."}, {"id": "pnpm", "text": "Use pnpm, not npm."}]),
    );
    let others = ["plain", "strict"].map(|name| user.home.join(name));
    for (folder, rule) in others
        .iter()
        .zip([json!({"id": "x", "text": "pnpm instead of npm"}), banning("y", "Use pnpm, not npm.", "npm")])
    {
        fs_err::create_dir(folder).unwrap();
        user.json_in(folder, &["rule", "add", &rule.to_string()]);
    }
    let chat = user.chat();
    assert_has(chat.slash("reflect", "--organize").context(), &["css (local, text)", "pnpm (in 3 projects)"]);
    chat.decide(json!([{"paths": "*.css", "of": {"rule": "css"}}, {"promote": "pnpm"}]), "Apply all");
    assert_eq!((&user.rules()[0]["paths"], each(&user.rules(), "scope")), (&json!("*.css"), vec!["local", "user"]));
    let ids_in = |folder| each(&list(user.json_in(folder, &["rule", "list"])), "id").join(" ");
    assert_eq!([ids_in(&others[0]), ids_in(&others[1])], ["pnpm", "y pnpm"]);
    user.run(&["undo", "--yes"]);
    assert_eq!(ids_in(&others[0]), "x");
}

#[test]
fn a_faded_rule_is_offered_for_retirement_once_and_never_goes_by_itself() {
    let user = User::with_rules(json!({"id": "old", "text": "Support IE."}));
    let (path, chat) = (user.stored_file("activity.jsonl"), user.chat());
    scratch::write(
        &path,
        "{\"v\":1,\"type\":\"kept\",\"rule\":\"old\",\"scope\":\"local\",\"at\":\"2020-01-01T00:00:00Z\"}\n",
    );
    assert_has(chat.start().context(), &["Support IE."]);
    assert_has(chat.slash("reflect", "--organize").context(), &["old (local, text; quiet for"]);
    chat.decide(json!({"remove": {"rule": "old"}}), "Leave");
    assert_has(chat.slash("reflect", "--organize").reply(), &["Nothing to move"]);
    chat.decide(json!({"remove": {"rule": "old"}}), "Remove");
    assert!(user.rules().is_empty());
}

#[test]
fn a_long_claude_md_loses_a_section_to_a_rules_file_word_for_word() {
    let user = User::default();
    let section =
        format!("## Database\r\n{}", (0..200).map(|number| format!("- Table {number}\r\n")).collect::<String>());
    let whole = format!("# Top\r\nIntro\r\n{section}## End\r\nBye");
    user.write("CLAUDE.md", &whole);
    let (chat, moving) = (
        user.chat(),
        |last| json!({"move": {"file": "CLAUDE.md", "lines": [3, last]}, "to": "database", "paths": "db/**"}),
    );
    assert_has(chat.slash("reflect", "--organize").context(), &["has 205 lines", "3-203 ## Database"]);
    assert_has(chat.propose(moving(999)).reason(), &["no lines 3 to 999"]);
    chat.decide(moving(203), "Move");
    assert_eq!(user.read("CLAUDE.md"), "# Top\r\nIntro\r\n## End\r\nBye");
    assert_eq!(
        user.read(".claude/rules/database.md"),
        format!("---\r\npaths:\r\n  - \"db/**\"\r\n---\r\n\r\n{section}")
    );
    user.run(&["undo", "--yes"]);
    assert!(user.read("CLAUDE.md") == whole && !user.project.join(".claude/rules/database.md").exists());
}
