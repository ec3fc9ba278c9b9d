//! Export and import.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{all_files, refused};
use crate::support::{User, assert_has, assert_lacks, each, list};

/// Exports from one user, and gives the other the file as `in.json`.
fn hand_over(from: &User, flags: &str, to: &User) -> Value {
    from.prefs(&format!("export out.json {flags}"));
    to.write("in.json", &from.read("out.json"));
    from.read("out.json").parse().unwrap()
}

fn settled() -> User {
    let user = User::default();
    user.prefs("set proactivity high");
    user.prefs("feedback style early-returns accept --confidence 80 --file src/cart.ts");
    user.add(
        "user",
        json!([{"id": "pnpm", "text": "Use pnpm.", "category": "tools"}, {"id": "brief", "text": "Be brief."}]),
    );
    user
}

fn step() -> impl Strategy<Value = Vec<String>> {
    let words = |line: String| line.split(' ').map(String::from).collect::<Vec<_>>();
    let text = "[a-z\"\\\\é한${}<]{1,12}";
    prop_oneof![
        "low|medium|high".prop_map(move |level| words(format!("prefs set proactivity {level}"))),
        "lock|unlock".prop_map(move |verb| words(format!("prefs thresholds {verb} autoApply"))),
        ("[ab]", text)
            .prop_map(move |(key, value)| words(format!("prefs set skillSpecificPreferences.s.{key} x{value}"))),
        (0..=100).prop_map(move |value| words(format!("prefs set test-coverage-target {value}"))),
        text.prop_map(move |value| words(format!("prefs file *.md headers x{value}"))),
        ("[ab]", "accept|reject|skip|dont-show-again", 0..=100).prop_map(move |(item, action, confidence)| {
            words(format!("prefs feedback style {item} {action} --confidence {confidence} --file _{item}.rs"))
        }),
        ("user|local|project", "[abc]", text, any::<bool>()).prop_map(|(scope, id, text, is_checked)| {
            let checks =
                Vec::from_iter(is_checked.then(|| json!({"command": {"program": "npm"}, "breaks": ["npm i"]})));
            let rule = json!({"id": id, "text": text, "checks": checks}).to_string();
            ["rule", "add", "--yes", "--scope", &scope, &rule].map(String::from).into()
        }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_empty_machine_ends_up_the_same_and_a_second_import_changes_nothing(steps in prop::collection::vec(step(), 0..16)) {
        let (old, new) = (User::default(), User::default());
        steps.iter().for_each(|step| drop(old.run(&step.iter().map(String::as_str).collect::<Vec<_>>())));
        hand_over(&old, "", &new);
        new.run(&["import", "in.json", "--yes"]);
        prop_assert_eq!(new.rules(), old.rules());
        for view in ["effective", "learned", "file", "thresholds", "thresholds history", "show"] {
            prop_assert_eq!(new.prefs_json(view), old.prefs_json(view), "{}", view);
        }
        prop_assert_eq!(new.run(&["brief"]), old.run(&["brief"]));
        let before = all_files(&new);
        new.run(&["import", "in.json", "--yes"]);
        prop_assert!(before == all_files(&new));
    }
}

#[test]
fn every_pack_survives_the_move() {
    let (old, new) = (User::default(), User::default());
    for name in each(&list(old.json(&["pack", "list"])), "name") {
        old.run(&["pack", "enable", name]);
    }
    hand_over(&old, "", &new);
    new.prefs("import in.json --yes");
    assert_eq!(new.rules(), old.rules());
}

#[test]
fn habits_own_words_and_other_projects_come_along() {
    let (old, new) = (settled(), User::default());
    old.run(&["rule", "off", "brief", "--yes"]);
    crate::support::scratch::write(&old.store().join("settings.json"), r#"{"aboutMe": ["I work in fintech."]}"#);
    for chat in (0..5).map(|_| old.chat()) {
        chat.say("fix the bug in the cart, it crashes");
    }
    old.run(&["habits", "analyze"]);
    [&old, &new].iter().for_each(|user| fs_err::create_dir(user.home.join("other")).unwrap());
    old.json_in(&old.home.join("other"), &["rule", "add", "Use tabs."]);
    hand_over(&old, "", &new);
    assert_has(&new.prefs("import in.json --yes"), &["habits of 5 conversations", "Switch brief off"]);
    new.run(&["habits", "analyze"]);
    assert_has(&new.run(&["brief"]), &["fintech", "debugging"]);
    assert_eq!(new.rules(), old.rules());
    assert_has(&new.json_in(&new.home.join("other"), &["rule", "list"]).to_string(), &["Use tabs."]);
    assert_has(&new.prefs("import in.json --yes"), &["Nothing to change"]);
}

#[test]
fn a_merge_loses_nothing_and_an_overwrite_replaces_sections() {
    let (theirs, mine) = (settled(), User::default());
    theirs.prefs("set primaryLanguages go");
    theirs.prefs("feedback docs jsdoc dont-show-again");
    for line in [
        "set primaryLanguages rust",
        "set experienceLevel expert",
        "thresholds lock autoApply",
        "feedback setup hooks dont-show-again",
    ] {
        mine.prefs(line);
    }
    (0..3).for_each(|_| drop(mine.prefs("feedback style early-returns reject")));
    mine.add("user", json!([{"id": "pnpm", "text": "Use pnpm 9."}, {"id": "mine", "text": "Mine."}]));
    hand_over(&theirs, "", &mine);

    assert_has(
        &refused(&mine, "import in.json"),
        &["--yes", "proactivityLevel: medium → high", "Keep pnpm-2", "autoApply is locked"],
    );
    mine.prefs("import in.json --yes");
    assert_eq!(each(&mine.rules(), "id"), ["pnpm", "mine", "pnpm-2", "brief"]);
    assert_eq!(
        (mine.setting("primaryLanguages"), mine.setting("experienceLevel")),
        (json!(["rust", "go"]), json!("expert"))
    );
    assert_has(&mine.prefs("learned"), &["0% accepted over 3", "jsdoc", "hooks"]);
    assert_eq!(mine.setting("autoApply"), 95);
    assert_has(&mine.prefs("import in.json --yes"), &["Nothing to change"]);

    assert_has(
        &mine.prefs("import in.json --overwrite --yes"),
        &["Remove the user rule mine", "expert → intermediate"],
    );
    assert_eq!(
        (each(&mine.rules(), "text"), mine.setting("primaryLanguages")),
        (vec!["Use pnpm.", "Be brief."], json!(["go"]))
    );
    assert_has(&mine.prefs("import in.json --overwrite --yes"), &["Nothing to change"]);
}

#[test]
fn parts_are_exported_compared_and_taken() {
    let (old, new) = (settled(), User::default());
    let file = hand_over(&old, "--only thresholds --category tools", &new);
    assert_eq!(file["exportType"], "partial");
    assert_eq!(file["contents"].as_object().unwrap().keys().collect::<Vec<_>>(), ["confidenceThresholds", "rules"]);
    assert_eq!(each(file["contents"]["rules"].as_array().unwrap(), "id"), ["pnpm"]);

    hand_over(&old, "", &new);
    assert_has(&new.prefs("diff in.json"), &["profile.proactivityLevel", "rules.brief", "(not set)  high"]);
    new.prefs("import in.json --only thresholds,rules.brief --yes");
    assert_eq!((new.setting("autoApply"), new.setting("proactivity")), (json!(90), json!("medium")));
    assert_eq!(each(&new.rules(), "id"), ["brief"]);
    assert_has(&refused(&new, "import in.json --only nothing --yes"), &["there are: ", "profile"]);
    assert_has(&old.prefs("history"), &["partial", "full", "out.json"]);
}

#[test]
fn an_export_holds_no_secret_and_an_anonymized_one_nothing_personal() {
    let secrets = json!({"db": {"url": "postgres://app:hunter2@db.invalid/prod", "password": "swordfish99", "owner": "Zoë", "strict": true}});
    let user = User::with_preferences(json!({"skillSpecificPreferences": secrets}));
    user.chat().say("always run the zebra suite before committing");
    user.prefs("feedback style early-returns skip --file src/cart.ts");
    user.add("user", json!([
        {"id": "a", "text": "Always run the zebra suite before committing."}, {"id": "b", "text": "Never edit /srv/shop."},
        {"id": "c", "text": "Use pnpm."},
    ]));
    let full = hand_over(&user, "", &User::default());
    assert_lacks(&full.to_string(), &["hunter2", "swordfish99"]);
    let sum = assert_cmd::Command::from_std(user.command("shasum"))
        .args(["-a", "256"])
        .write_stdin(full["contents"].to_string())
        .output();
    assert_eq!(
        full["metadata"]["checksum"],
        format!("sha256:{}", &String::from_utf8(sum.unwrap().stdout).unwrap()[..64])
    );

    let anonymized = hand_over(&user, "--anonymized", &User::default());
    assert_lacks(
        &anonymized.to_string(),
        &["zebra", "/srv", "Zoë", "cart.ts", "\"app", "analytics", "lastUpdated", "firstSkipped"],
    );
    assert_has(&anonymized.to_string(), &["Use pnpm.", "early-returns", "strict"]);
    user.write("notes.json", "mine");
    assert_has(&refused(&user, "export notes.json"), &["Overwrite notes.json", "--yes"]);
}

#[test]
fn a_refused_import_leaves_every_file_as_it_was() {
    let user = settled();
    let good = hand_over(&settled(), "", &user);
    let unsealed = |pointer: &str, value: Value| {
        let mut file = good.clone();
        file["metadata"]["checksum"] = "edited".into();
        file["contents"]["profile"]["experienceLevel"] = "expert".into();
        *file.pointer_mut(pointer).unwrap() = value;
        file.to_string()
    };
    for (text, says) in [
        (good.to_string().replace("Be brief", "Be rude"), "checksum does not match"),
        (unsealed("/sourceVersion", json!("2.5.0")), "below the oldest supported, 3.8.0"),
        (unsealed("/compatibility/minVersion", json!("9.0.0")), "needs version 9.0.0"),
        (unsealed("/$schema", json!("claude-preferences-export-v2")), "$schema"),
        (unsealed("/contents", json!([])), "no `contents`"),
        (unsealed("/contents/profile", json!("loud")), "must be an object"),
        (unsealed("/contents/profile/proactivityLevel", json!("loud")), "low, medium, high"),
        (unsealed("/contents/confidenceThresholds/autoApply", json!(10)), "cannot be below"),
        (
            unsealed(
                "/contents/rules/1",
                json!({"id": "x", "text": "X.", "checks": [{"command": {"line": "(unclosed"}}]}),
            ),
            "rule `x`",
        ),
        ("{\n\"contents\": {\n".into(), "line "),
        ("{\"what\": 1}".into(), "no export"),
        ("[".repeat(100_000), "depth"),
    ] {
        user.write("in.json", &text);
        assert_has(&refused(&user, "import in.json --yes"), &[says]);
    }
    user.write("in.json", &unsealed("/sourceVersion", json!("2.5.0")));
    assert_has(&user.prefs("import in.json --yes --force"), &["expert"]);
}

#[test]
fn an_import_is_undone_or_restored_from_its_backup() {
    let user = User::default();
    user.prefs("set autoApply 96");
    hand_over(&settled(), "", &user);
    user.prefs("import in.json --yes");
    user.run(&["undo", "--yes"]);
    assert_eq!((user.setting("autoApply"), user.rules().len()), (json!(96), 0));

    user.prefs("import in.json --yes");
    user.prefs("backup");
    assert_has(&user.prefs("backup --list"), &["you asked", "before: Import in.json"]);
    assert_has(&user.prefs("restore 2 --yes"), &["autoApply: 90 → 96", "Remove the rule pnpm"]);
    assert_eq!((user.setting("autoApply"), user.rules().len()), (json!(96), 0));
    user.prefs("restore --yes");
    assert_eq!(user.rules().len(), 2, "a restore has a backup of its own");
}
