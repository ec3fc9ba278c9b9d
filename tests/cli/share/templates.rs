//! Templates: built in, inherited, with parameters, and with rules.

use serde_json::{Value, json};

use super::{refused, template};
use crate::support::{User, assert_has, assert_lacks, each, list};

fn write(user: &User, id: &str, metadata: Value, contents: Value) {
    user.write(&format!("team/{id}.json"), &template(id, metadata, contents));
}

#[test]
fn the_built_in_ones_are_listed_compared_recommended_and_applied() {
    let user = User::default();
    user.prefs("feedback style early-returns accept");
    assert_eq!(user.prefs_json("template recommend")["id"], "balanced");
    assert_eq!(user.prefs_json("template recommend safety")["id"], "security-first");
    assert_has(
        &user.prefs("template compare balanced speed-focused"),
        &["wizard        automated", "95            90", "30            25"],
    );
    let own = list(user.prefs_json("template list"));
    for (name, auto_apply) in each(&own, "id").into_iter().zip([95, 99, 90, 98, 98]) {
        user.prefs(&format!("template apply {name} --yes"));
        assert_eq!(
            (user.setting("autoApply"), user.setting("importExport.templates.appliedTemplate")),
            (json!(auto_apply), json!(name))
        );
    }
    assert_eq!((own.len(), user.prefs_json("template recommend")["id"].take()), (5, json!("minimal")));
    assert_has(&user.prefs("learned"), &["early-returns"]);
    assert_has(&user.prefs("template apply minimal --yes"), &["Nothing to change"]);
    assert_has(&refused(&user, "template apply maximal --yes"), &["balanced, security-first"]);
}

#[test]
fn a_template_inherits_and_overrides() {
    let user = User::default();
    write(
        &user,
        "standard",
        json!({"extends": "balanced"}),
        json!({"profile": {"primaryFrameworks": ["vue"]}, "rules": [{"id": "a", "text": "A."}, {"id": "b", "text": "B."}]}),
    );
    let profile = json!({"proactivityLevel": "high", "primaryFrameworks": ["react", "nextjs"], "_example": {"experienceLevel": "expert"}});
    write(
        &user,
        "frontend",
        json!({"extends": "standard"}),
        json!({"profile": profile, "rules": [{"id": "b", "text": "Bee."}]}),
    );
    assert_has(
        &user.prefs("template show team/frontend.json"),
        &["frontend → standard → balanced", "react, nextjs  frontend", "95             balanced"],
    );
    user.prefs("template apply team/frontend.json --yes");
    assert_eq!(
        (user.setting("primaryFrameworks"), user.setting("experienceLevel")),
        (json!(["react", "nextjs"]), json!("intermediate"))
    );
    assert_eq!(each(&user.rules(), "text"), ["A.", "Bee."]);
}

#[test]
fn a_circle_a_sixth_level_and_a_missing_base_are_refused() {
    let user = User::default();
    for (id, base) in [("a", "b"), ("b", "../team/c.json"), ("c", "a"), ("orphan", "nobody")] {
        write(&user, id, json!({"extends": base}), json!({}));
    }
    (1..=6).for_each(|level| {
        write(
            &user,
            &format!("l{level}"),
            json!({"extends": (level > 1).then(|| format!("l{}", level - 1))}),
            json!({}),
        )
    });
    assert_has(&refused(&user, "template apply team/a.json --yes"), &["circular inheritance: a → b → c → a"]);
    assert_has(&refused(&user, "template apply team/l6.json --yes"), &["deeper than 5 levels"]);
    assert_has(&refused(&user, "template apply team/orphan.json --yes"), &["orphan extends nobody", "not found"]);
    user.prefs("template apply team/l5.json --yes");
}

#[test]
fn parameters_are_typed_inherited_and_required() {
    let user = User::default();
    let declared = json!({
        "company": {"type": "string", "required": true}, "team": {"type": "string", "default": "General"},
        "coverageTarget": {"type": "number", "default": 80}, "strictMode": {"type": "boolean", "default": false},
    });
    let learned = json!({"workflow": {"preferred-commit-style": "feat(${company}/${team}): "}, "quality": {"test-coverage-target": "${coverageTarget}"}});
    let skills = json!({"lint": {"strict": "${strictMode}", "width": "${width:100}", "for": ["${team}"]}});
    write(
        &user,
        "base",
        json!({"parameters": declared}),
        json!({"learnedPreferences": learned, "skillSpecificPreferences": skills}),
    );
    let own = json!({"company": {"required": false}, "team": {"required": true}});
    write(
        &user,
        "child",
        json!({"extends": "base", "parameters": own}),
        json!({"rules": ["Keep ${team} out of ${HOME}."]}),
    );
    write(&user, "typo", json!({}), json!({"profile": {"primaryLanguages": ["${unknownParam}"]}}));

    let apply = "template apply team/child.json --yes --param 'company=Acme \"${team}\"' --param team=Frontend";
    assert_has(&refused(&user, "template apply team/child.json --yes"), &["--param company=", "--param team="]);
    assert_has(&refused(&user, &format!("{apply} --param coverageTarget=high")), &["must be a number, not `high`"]);
    assert_has(&refused(&user, &format!("{apply} --param coverageTarget=900")), &["0 to 100"]);
    assert_has(&refused(&user, &format!("{apply} --param colour=red")), &["no parameter `colour`"]);
    assert_has(&refused(&user, "template apply team/typo.json --yes"), &["${unknownParam}"]);
    user.prefs(&format!("{apply} --param strictMode=true"));
    assert_eq!(
        (user.setting("preferred-commit-style"), user.setting("test-coverage-target")),
        (json!("feat(Acme \"${team}\"/Frontend): "), json!(80))
    );
    assert_eq!(
        user.setting("skillSpecificPreferences.lint"),
        json!({"strict": true, "width": 100, "for": ["Frontend"]})
    );
    assert_has(&user.run(&["brief"]), &["80% test coverage", "Keep Frontend out of ${HOME}."]);

    user.prefs("template create mine");
    let saved = user.prefs("effective");
    user.prefs("reset --all --yes");
    user.prefs("template apply mine --yes");
    assert_eq!(user.prefs("effective").replace("user   ", "default"), saved.replace("user   ", "default"));
}

#[test]
fn its_rules_are_shown_whole_and_confirmed() {
    let user = User::default();
    let rule =
        json!({"id": "use-pnpm", "text": "Use pnpm.", "checks": [{"command": {"program": "npm"}, "action": "deny"}]});
    write(
        &user,
        "web",
        json!({}),
        json!({"profile": {"proactivityLevel": "low"}, "rules": [rule], "packs": ["no-destructive-git"]}),
    );
    let (apply, chat) = ("template apply team/web.json", user.chat());
    assert_has(&refused(&user, apply), &["Use pnpm.", "Check: Deny", "hideBelow: 30 → 50"]);
    assert_has(chat.slash("preferences", apply).reply(), &["Check: Deny", "again with --yes"]);
    assert_eq!(chat.before_bash(&format!("habitual prefs {apply} --yes")).decision(), "ask");
    assert!(user.rules().is_empty());

    let asked = chat.propose(json!({"run": format!("prefs {apply}")}));
    assert_has(asked.question(), &["Check: Deny"]);
    chat.answer(&asked, "Apply");
    assert_eq!(
        (chat.before_bash("npm i").decision(), chat.before_bash("git reset --hard").is_silent()),
        ("deny", false)
    );
    assert_lacks(chat.slash("preferences", "template apply minimal").reply(), &["--yes"]);
    assert_has(chat.slash("preferences", "pack list").reply(), &["no-destructive-git"]);
}
