//! Pairs of sentences, by how they relate.

use super::Relation::*;
use super::*;

#[test]
fn repeats_opposites_and_strangers() {
    for (first, second, expected) in [
        ("no, go through the tracker CLI", "use the tracker CLI, not curl", Same),
        ("again: tracker CLI please", "use the tracker CLI, not curl", Same),
        ("use pnpm not npm", "Don’t use npm!", Same),
        ("use pnpm not npm", "I told you, pnpm instead of npm in this repo", Same),
        ("prefer pnpm over npm", "no use pnpm", Same),
        ("don't use npm, use pnpm instead", "use pnpm rather than npm", Same),
        ("Always run the tests before committing", "run tests before you commit", Same),
        ("stop adding comments", "no comments please", Same),
        ("以后提交前先跑测试", "提交前先跑测试", Same),
        ("always use ruff, not black", "always use black, not ruff", Opposite),
        ("use pnpm, not npm", "use npm", Opposite),
        ("use pnpm, not npm", "use bun, not pnpm", Opposite),
        ("always mock the database in tests", "never mock the database in tests", Opposite),
        ("ask before committing", "commit without asking", Opposite),
        ("yarnではなくbunを使って", "bunではなくyarnを使って", Opposite),
        ("npm 말고 pnpm 써", "pnpm 말고 npm 써", Opposite),
        ("用ruff，不要用black", "用black，不要用ruff", Opposite),
        ("use tabs in Makefiles", "never use tabs in Python", Unrelated),
        ("never use npm", "use npm for publishing", Unrelated),
        ("don't add comments", "add doc comments", Unrelated),
        ("always use port 80 for the api server", "always use port 8080 for the api server", Opposite),
        ("worker 3 takes job 17", "worker 17 takes job 3", Unrelated),
        ("always use alpha for the api build", "always use beta for the api build", Unrelated),
        ("no, that's wrong", "no, that's wrong", Unrelated),
        (
            "indent all Python source and test files of the billing service with tabs",
            "indent all Python source and test files of the billing service with spaces",
            Opposite,
        ),
        ("Use npm.", "Use pnpm.", Opposite),
        ("Reply in English", "Always reply in Korean", Opposite),
        ("use tabs in Go", "use spaces in Python", Unrelated),
        ("never use npm", "never use yarn", Unrelated),
        (
            "store all the nightly billing export files in alpha",
            "store all the nightly billing export files in beta",
            Unrelated,
        ),
        (
            "fix it, write as little code as possible, check the logic",
            "think hard, write as little code as possible, check the logic",
            Same,
        ),
    ] {
        let (a, b) = (Stance::of(first), Stance::of(second));
        assert_eq!((a.relation(&b), b.relation(&a)), (expected, expected), "{first} / {second}");
    }
}

#[track_caller]
fn assert_all(expected: Relation, pairs: &[(&str, &str)]) {
    let relation = |first: &str, second: &str| Stance::of(first).relation(&Stance::of(second));
    let found = pairs.iter().map(|(first, second)| (first, second, relation(first, second), relation(second, first)));
    let misses: Vec<_> = found.filter(|(_, _, there, back)| (*there, *back) != (expected, expected)).collect();
    assert!(misses.is_empty(), "{misses:?}");
}

#[test]
fn a_reversed_order_or_another_value_is_opposite() {
    assert_all(
        Opposite,
        &[
            ("always run the tests before committing", "always run the tests after committing"),
            ("before you commit run the tests", "after you commit run the tests"),
            ("convert tabs to spaces", "convert spaces to tabs"),
            ("replace var with let", "replace let with var"),
            ("run lint before tests", "run tests before lint"),
            ("merge main into the feature branch", "merge the feature branch into main"),
            ("migrate from jest to vitest", "migrate from vitest to jest"),
            ("use == for comparisons", "use === for comparisons"),
            ("always indent with 2 spaces", "always indent with 4 spaces"),
            ("use 2 spaces, not tabs", "use 4 spaces, not tabs"),
            ("always use python 3.11", "always use python 3.12"),
            ("use node 18", "use node 20"),
            ("use postgres 15", "use postgres 16"),
            ("use python3.11", "use python3.12"),
            ("set the timeout to 30s", "set the timeout to 60s"),
            ("max line length is 88", "max line length is 120"),
            ("staging db is on port 5432", "staging db is on port 6543"),
            ("always enable strict mode", "always disable strict mode"),
            ("turn on strict mode", "turn off strict mode"),
            ("always use --no-cache", "never use --no-cache"),
        ],
    );
}

#[test]
fn siblings_and_rules_that_can_both_hold_are_unrelated() {
    assert_all(
        Unrelated,
        &[
            ("Never use --no-verify.", "Always verify."),
            ("never git push --force", "never git push --force-with-lease"),
            ("always use tool3 for job 17, never make", "always use tool3 for job 18, never make"),
            ("Rule 1: keep functions short", "Rule 2: keep functions short"),
            ("use port 80 for web", "use port 90 for api"),
            ("never listen on port 80", "never listen on port 90"),
            ("open port 80", "open port 443"),
            ("port 3000 is taken", "port 4000 is taken"),
            ("support python 3.11", "support python 3.12"),
            ("use python 3.11", "use python 3.11.4"),
            ("restart node 1", "restart node 2"),
            ("use python3.11", "use ruby3.2"),
            ("never reply in English", "never reply in Korean"),
            ("always run tests before committing", "never run tests after committing"),
            ("use strict mode", "disable strict mode"),
            ("replace any with unknown", "replace unknown with any"),
            ("use tabs for Makefiles and spaces for Python", "use spaces for Makefiles and tabs for Python"),
        ],
    );
}

#[test]
fn rewordings_are_the_same() {
    assert_all(
        Same,
        &[
            ("no, query through the read replica", "use the read replica, not the primary"),
            ("no, query through the read replica", "again: read replica please"),
            ("use the read replica, not the primary", "again: read replica please"),
            ("don't mock the database in tests", "never mock the DB in tests"),
            ("don't mock the database in tests", "stop mocking the database"),
            ("never mock the DB in tests", "stop mocking the database"),
            ("不要用 npm，用 pnpm", "用 pnpm，别用 npm"),
            ("不要用 npm，用 pnpm", "以后都用pnpm"),
            ("用 pnpm，别用 npm", "以后都用pnpm"),
            ("run lint before tests", "run tests after lint"),
            ("run the tests before committing", "before committing, run the tests"),
            ("use ruff to lint and black to format", "use black to format and ruff to lint"),
        ],
    );
}
