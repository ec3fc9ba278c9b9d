//! Seeded mutation of valid inputs. No reader may panic, and none may touch what is not its own.
//!
//! `FUZZ_ROUNDS=200000 cargo test --release -p habitual-core --test fuzz` runs for longer.

use habitual_core::engine::instructions::{InstructionFile, rewrite};
use habitual_core::engine::proposal::Proposal;
use habitual_core::engine::{block, capture};
use habitual_core::event::{Act, Call, Message, Outcome, Shell, Time, Via};
use habitual_core::habits::recovery::Struggle;
use habitual_core::habits::{Deed, shell_history, style};
use habitual_core::preferences::catalog::Place;
use habitual_core::preferences::merge::{Strategy, take_in};
use habitual_core::preferences::template::{self, Chain, Layer};
use habitual_core::preferences::text as preference_text;
use habitual_core::rules::packs::Pack;
use habitual_core::rules::{Conversation, Footprint, Imagined, Judge, RuleDocument, RuleFile, faults};
use habitual_core::signals::{Stance, telling_line};

const SPLICES: [&str; 28] = [
    "\n", "\r\n", "\r", " ", "\t", "\u{feff}", "é", "İ", "가", "用", "😀", "\0", "\\", "\"", "'", "`", "```", "$(",
    ")", "{", "[", ",", ".", "-", "@", "*", "<!--", "#",
];

/// Calls `check` with mutations of the seeds: cuts, repeats, and characters that readers trip over.
fn fuzz(seeds: &[&str], check: impl Fn(&str)) {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..rounds {
        let mut text: Vec<char> = seeds[random.usize(..seeds.len())].chars().collect();
        for _ in 0..random.usize(1..5) {
            let start = random.usize(..=text.len());
            let end = (start + random.usize(..30)).min(text.len());
            let piece: Vec<char> = match random.u8(..4) {
                0 => {
                    text.drain(start..end);
                    continue;
                }
                1 => text[start..end].to_vec(),
                _ => SPLICES[random.usize(..SPLICES.len())].chars().collect(),
            };
            let at = random.usize(..=text.len());
            text.splice(at..at, piece);
        }
        let text: String = text.into_iter().collect();
        let passed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(&text))).is_ok();
        assert!(passed, "the input was {text:?}");
    }
}

#[test]
fn instruction_files_keep_every_byte_outside_the_block() {
    let plain =
        "---\npaths: a\n---\n# Title\n\n- One **rule**\n  wrapped @a.md\n1. Two\n\n> Quote\n\n```sh\ncode\n```\n\nEnd";
    let synced = block::update(plain, &["A rule.".into()], &[], false).unwrap() + "After\n";
    fuzz(&[plain, &synced, &synced.replace('\n', "\r\n")], |text| {
        let rules = ["Another.".to_owned()];
        if let Ok(updated) = block::update(text, &rules, &[], true) {
            let managed = block::find(text).unwrap().unwrap_or(text.len()..text.len());
            assert!(updated.starts_with(&text[..managed.start]) && updated.ends_with(&text[managed.end..]));
            assert_eq!(block::update(&updated, &rules, &[], false).unwrap(), updated);
        }
        let file =
            InstructionFile { path: "a".into(), name: "a".into(), text: text.into(), loaded: true, shared: true };
        file.own_statements().iter().for_each(|statement| assert!(rewrite(text, statement, None).len() < text.len()));
        file.sections()
            .into_iter()
            .for_each(|(lines, _)| assert!(file.passage(lines).is_none_or(|passage| text.contains(passage))));
        assert!(file.imports().iter().all(|import| !import.contains(' ')));
    });
}

#[test]
fn a_rules_file_that_can_be_read_can_be_saved_without_loss() {
    let file = r#"{"version": 1, "off": "x", "rules": [{"id": "a", "text": "A", "paths": ["*.{a,b}"], "checks": [
        {"command": {"program": "git", "matching": "(?i)a|b[c-d]+"}, "unless": {"asked": "go", "done": {"tool": {"name": "S*"}}}, "breaks": "git a"},
        {"write": {"paths": "gen/**", "adding": "\\bx{2}"}, "when": {"changed": "a/*"}, "keeps": "y"}]}]}"#;
    fuzz(&[file, r#"[{"keep": {"id": "a", "text": "A"}, "from": "b"}, {"drop": "rest"}]"#], |text| {
        Proposal::parse(text).ok();
        let (Ok(file), Ok(document)) = (RuleFile::parse(text, &|_| true), RuleDocument::parse(Some(text))) else {
            return;
        };
        file.rules.iter().for_each(|rule| drop(faults(rule)));
        assert!(RuleFile::parse(&document.to_text(), &|_| true).unwrap().rules.len() >= file.rules.len());
    });
}

#[test]
fn any_shell_line_can_be_judged_by_every_pack() {
    let values = [("command".into(), "make test".into()), ("personal-data".into(), "on".into())].into();
    let rules: Vec<_> = Pack::all().flat_map(|pack| pack.rules(&values).unwrap()).collect();
    let world = Imagined { root: "/project".into(), branch: Some("main".into()), file: None };
    let lines = [
        "cd a && git switch -c x; git add -A . && git -C .. commit -aF m --file=n -m \"$(cat <<'E'\nx\nE\n)\"",
        "for f in **/*.ts; do sed -i s/a/b/ $f > ~/x; done | gh api x -F b=@c; cp -r a b/; rm -rf ..",
    ];
    fuzz(&lines, |line| {
        let call = Call::imagined("Bash", "/project", Act::Shell(Shell::new(line)));
        let (judge, footprint) =
            (Judge { conversation: &Conversation::default(), world: &world }, Footprint::of(&call, &world));
        assert!(
            rules.iter().filter_map(|rule| judge.call(rule, &call, &footprint)).all(|hit| !hit.what.contains('\n'))
        );
        Deed::of_call(&call, Outcome::Succeeded);
        Struggle::default().feed(&call, Outcome::Failed, line, Time::default());
    });
}

#[test]
fn any_text_can_be_heard() {
    let rules = Pack::named("commit-when-asked").unwrap().rules(&Default::default()).unwrap();
    let checks: Vec<_> = rules[0].checks.iter().collect();
    let texts = [
        "remember: don't commit, push or use npm. Shall I commit?",
        "以后不要用npm，提交前先跑测试。커밋 하지 마",
        ": 17:0;if (a) {\n\timport a from 'a';\n}\n#12\nbash: line 1: x: command not found",
    ];
    fuzz(&texts, |text| {
        let message = Message {
            session: "s".into(),
            at: Time::default(),
            via: Via::Hook,
            mark: "m".into(),
            text: text.into(),
            attended: true,
            rejected: None,
        };
        assert!(
            capture::hear(&message, message.at).sayings.iter().all(|saying| !saying.text.contains(char::is_control))
        );
        let mut conversation = Conversation::default();
        conversation.replied(text, &checks);
        conversation.prompted("turn", Some(text), &checks);
        let (stance, other) = (Stance::of(text), Stance::of(texts[0]));
        assert_eq!(stance.relation(&other), other.relation(&stance));
        Deed::of_prompt(text);
        telling_line(text);
        style::of_text(text, "JS/TS");
        shell_history::count(text, shell_history::Format::Posix, message.at, message.at, &mut Default::default());
    });
}

#[test]
fn a_template_that_applies_leaves_a_file_that_can_be_read() {
    let with_parameters = r#"{"$schema": "claude-preferences-export-v1", "exportType": "template",
        "templateMetadata": {"id": "t", "parameters": {"team": {"default": "a"}, "n": {"type": "number", "default": 80}}},
        "contents": {"learnedPreferences": {"workflow": {"branch": "${team}/$${x}/${y:z}"}, "quality": {"cover": "${n}"}}}}"#;
    let applied = std::cell::Cell::new(0);
    fuzz(&[with_parameters, template::built_in("security-first").unwrap().1], |text| {
        let Ok(layer) = preference_text::parse(text).and_then(|file| Layer::new(&file, Place::BuiltIn("t"))) else {
            return;
        };
        let (chain, mut user) = (Chain(vec![layer]), preference_text::empty());
        let mut contents = chain.contents();
        let filled = chain.parameters().fill(&mut contents);
        if filled.and_then(|()| take_in(&mut user, &contents, Strategy::Template, Time::default())).is_ok() {
            let saved = preference_text::rewrite(None, &preference_text::empty(), &user).unwrap();
            assert_eq!(preference_text::parse(&saved).unwrap(), user);
            applied.set(applied.get() + 1);
        }
    });
    assert!(applied.get() > 50);
}
