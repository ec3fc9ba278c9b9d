//! What worked after failures, and when the model is told of it.

use serde_json::json;

use crate::support::{User, assert_has, assert_lacks};

const ERROR: &str = "error: the first cause";

/// What is told when `ERROR` comes again. A step is a command, "edit", or a failure: "!command" or "!command => output".
fn told_after(steps: &str) -> String {
    let user = User::default();
    let chat = user.chat();
    for step in steps.split("; ") {
        match step.strip_prefix('!').map(|failure| failure.split_once(" => ").unwrap_or((failure, ERROR))) {
            Some((command, output)) => drop(chat.failed(command, output)),
            None if step == "edit" => chat.edited("a.py"),
            None => drop(chat.ran(step)),
        }
    }
    user.chat().failed("make", ERROR).context().into()
}

#[test]
fn when_a_failure_comes_again_the_model_is_told_what_worked() {
    let user = User::default();
    let (chat, error) = (user.chat(), "Error: connect ECONNREFUSED 127.0.0.1:5432");
    chat.failed("npm test", error);
    chat.failed("npm run test -- --bail", error);
    ["cat package.json", "docker compose up -d db", "npm test"].iter().for_each(|command| drop(chat.ran(command)));
    let later = user.chat();
    assert_has(
        later.failed("npm test", error).context(),
        &["An observation", "`docker compose up -d db`, then `npm test`"],
    );
    assert!(
        later.failed("npm test", error).is_silent()
            && user.chat().failed("npm test", "Error: something else").is_silent()
    );
    user.add("local", json!({"id": "a", "text": "Use pnpm, not npm."}));
    assert!(user.chat().failed("npm test", error).is_silent());

    let missing = "bash: line 1: python: command not found";
    user.past(2).failed("python run.py", missing).failed("py run.py", "py: command not found").ran("python3 run.py");
    user.past(1)
        .failed("make a", "error: one try")
        .ran("make a b")
        .failed("cargo test", "error: a bug")
        .edited("a.rs")
        .failed("cargo test", "error: a bug")
        .edited("a.rs")
        .ran("cargo test");
    assert_eq!(user.json(&["habits", "analyze"])["recoveries"].as_array().unwrap().len(), 2);
    assert_has(
        user.chat().failed("python x.py", "bash: line 3: python: command not found").context(),
        &["`python3 run.py`"],
    );
    user.run(&["forget", "run.py", "--yes"]);
    user.run(&["habits", "analyze"]);
    assert_lacks(&user.everything_stored(), &["run.py"]);
}

#[test]
fn what_worked_ends_with_the_task_that_failed_and_holds_no_probe() {
    for (steps, worked) in [
        (
            "!cargo build; !cargo build; cargo --version; gcc -v; apt install gcc; cargo build",
            "`apt install gcc`, then `cargo build`",
        ),
        (
            "!npm run build; !npm run build; npm ls x; npm install x; npm run build",
            "`npm install x`, then `npm run build`",
        ),
        (
            "!git push; !git push; git fetch; git rebase origin/main; git push origin main",
            "`git rebase origin/main`, then `git push origin main`",
        ),
        ("!npm install; !yarn => yarn: command not found; pnpm install", "`pnpm install`"),
        ("!npm ci; !npm install; npm install --legacy-peer-deps", "`npm install --legacy-peer-deps`"),
        ("!pip install psycopg2; !pip3 install psycopg2; pip install psycopg2-binary", "`pip install psycopg2-binary`"),
        ("!./go.sh; !./go.sh; bash go.sh", "`bash go.sh`"),
        ("!./go.sh; !./go.sh; chmod +x go.sh; ./go.sh", "`chmod +x go.sh`, then `./go.sh`"),
        ("!pytest; !python -m pytest; uv run pytest", "`uv run pytest`"),
        ("!npx jest; !npm test; pnpm vitest run", "`pnpm vitest run`"),
        ("!docker-compose up; !docker-compose up; docker compose up -d", "`docker compose up -d`"),
        (
            "!pytest; pip install a; !pytest; pip show b; python -c 'import b'; pip install b; pytest",
            "`pip install b`, then `pytest`",
        ),
        (
            "!pytest; pip install a; !pytest => error: another cause; pip install b; pytest",
            "`pip install a`, then `pip install b`, then `pytest`",
        ),
    ] {
        assert_has(&told_after(steps), &[&format!(" was {worked}.")]);
    }
}

#[test]
fn a_success_at_something_else_is_no_recovery() {
    for steps in [
        "!cargo build; !cargo build; cargo build --help; cargo fmt; docker build .; cargo build | tail",
        "!npm install a; !npm install a; npm install b",
        "!python a.py; !python a.py; black a.py; python b.py",
        "!pytest; !pytest; pytest tests/test_other.py; npm test",
        "!pytest; !pytest; edit; ruff format; pytest -q",
        "!pytest; edit; !pytest => error: another cause; pip install b; pytest",
    ] {
        assert_eq!(told_after(steps), "", "{steps}");
    }
}

#[test]
fn a_failure_is_known_by_its_cause_and_not_by_its_summary() {
    for (output, cause, other) in [
        (
            "collected 0 items / 1 error\n==== ERRORS ====\n___ ERROR collecting test_a.py ___\n\
             ImportError while importing test module 'test_a.py'.\nE   {}\n==== 1 error in 0.1s ====",
            "ModuleNotFoundError: No module named 'yaml'",
            "ModuleNotFoundError: No module named 'toml'",
        ),
        (
            "   Compiling thiserror v2\n{}\nerror: could not compile `a`",
            "error: linker `cc` not found",
            "error[E0308]: mismatched types",
        ),
        (
            "npm error code 1\n{}\nnpm error A complete log of this run is in a.log",
            "npm error Missing script: a",
            "npm error Missing script: b",
        ),
        (
            "Traceback (most recent call last):\n  raise KeyError('not found')\n{}",
            "KeyError: 'HOME'",
            "KeyError: 'PATH'",
        ),
        (
            "{}\nmake: *** [Makefile:2: all] Error 1",
            "Error: connect ECONNREFUSED ::1:5432",
            "Error: connect ECONNREFUSED ::1:6379",
        ),
        ("{}\nFound 2 errors in 1 file.", "a.ts(1,1): error TS2307: Cannot find module 'a'", ""),
    ] {
        let user = User::default();
        let (chat, failure) = (user.chat(), output.replace("{}", cause));
        (0..2).for_each(|_| drop(chat.failed("make", &failure)));
        chat.ran("make setup && make");
        assert_eq!(user.json(&["habits"])["recoveries"][0]["error"], json!(cause));
        assert!(user.chat().failed("make", &output.replace("{}", other)).is_silent(), "{other}");
        assert_has(user.chat().failed("make", &failure).context(), &[cause]);
    }
}
