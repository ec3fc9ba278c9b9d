//! Case tables for reading shell lines.

use habitual_core::event::shell::{Command, names, read};

/// Each row is `line ==> expected`, with `⏎` for a newline. All wrong rows are reported at once.
fn check(table: &str, describe: impl Fn(&str) -> String) {
    let rows = table.lines().map(str::trim).filter(|row| !row.is_empty());
    let wrong: Vec<String> = rows
        .filter_map(|row| {
            let (line, expected) = row.rsplit_once(" ==>").expect(row);
            let found = describe(&line.replace('⏎', "\n")).replace('\n', "⏎");
            (found.trim() != expected.trim()).then(|| format!("{row}\n    found {found}"))
        })
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

fn commands(line: &str) -> Vec<Command> {
    let script = read(line);
    assert!(!script.unreadable, "{line}");
    script.commands
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

#[test]
fn finds_commands_wherever_they_stand() {
    check(include_str!("shell/commands.txt"), |line| listed(commands(line).iter().map(Command::display)));
}

#[test]
fn finds_files() {
    check(include_str!("shell/files.txt"), |line| {
        listed(commands(line).into_iter().flat_map(|command| {
            let reads = command.reads.into_iter().map(|path| format!("read {path}"));
            reads.chain(command.writes.into_iter().map(|write| {
                let from = write.from.map(|from| format!(" from {from}")).unwrap_or_default();
                let text = write.text.map(|text| format!(" [{text}]")).unwrap_or_default();
                format!("{:?} {}{from}{text}", write.kind, write.path)
            }))
        }))
    });
}

/// `b<a` says that `b` runs only after `a` succeeded, and `b!` that `b` decides the status.
#[test]
fn follows_success() {
    check(include_str!("shell/success.txt"), |line| {
        let all = commands(line);
        let is_stub = |command: &&Command| command.program.len() == 1;
        listed(all.iter().filter(is_stub).map(|command| {
            let after = command.after.iter().map(|index| &all[*index]).filter(is_stub);
            let after: String = after.map(|earlier| format!("<{}", earlier.program)).collect();
            format!("{}{after}{}", command.program, if command.decides_status { "!" } else { "" })
        }))
    });
}

/// After `??` stand the flags and subcommands to ask for.
#[test]
fn tells_options_from_operands() {
    check(include_str!("shell/options.txt"), |row| {
        let (line, questions) = row.split_once(" ?? ").unwrap();
        let command = &commands(line)[0];
        let holds =
            |asked: &&str| if asked.starts_with('-') { command.has_flag(asked) } else { command.has_subcommand(asked) };
        listed(questions.split(", ").filter(holds).map(str::to_owned))
    });
}

/// A row lists several lines, split by ` ;; `.
#[test]
fn knows_what_rewrites_unnamed_files() {
    check(include_str!("shell/rewrites.txt"), |row| {
        let (changing, others): (Vec<_>, Vec<_>) =
            row.split(" ;; ").partition(|line| commands(line).iter().any(Command::may_change_files));
        match (changing.as_slice(), others.as_slice()) {
            (_, []) => "yes".to_owned(),
            ([], _) => "no".to_owned(),
            _ => format!("yes for {changing:?}"),
        }
    });
}

#[test]
fn keeps_input_assignments_and_folder() {
    let table = r#"
        git commit -F - <<'EOF'⏎a $b⏎EOF ==> a $b⏎||
        V=x; cat <<EOF | git commit -F -⏎$V \$V "q" $U⏎EOF ==> x $V "q" $U⏎||
        echo hi | sudo git commit -F - ==> hi⏎||
        cat > /tmp/m <<EOF⏎hi⏎EOF⏎git commit -F /tmp/m ==> hi⏎||
        git commit -F - <<< "a b" ==> a b⏎||
        A=1 env B="x y" git commit ==> |A=1,B=x y|
        cd a && git -C ../b -C c status ==> ||b/c
        git --git-dir=x/.git --work-tree=y status ==> ||y
        git --work-tree y -C a status ==> ||a/y
        GIT_DIR=x GIT_WORK_TREE=/y git status ==> |GIT_DIR=x,GIT_WORK_TREE=/y|/y
        git -C a -c alias.s=status s ==> ||a
        cd a; git -C .. status ==> ||
        cd /x/y; (cd z); cd ..; git status ==> ||/x
        cd; git status ==> ||~
        pushd a; pushd b; popd; git status ==> ||a
        cd a; cd b; cd -; env -C c git status ==> ||a/c
        cd a | cat; cd b & git status ==> ||
        cd a || cd b; git commit -C HEAD ==> ||a
        cd "$(git rev-parse --show-toplevel)/x" && git status ==> ||$(git rev-parse --show-toplevel)/x"#;
    check(table, |line| {
        let last = commands(line).pop().unwrap();
        format!("{}|{}|{}", last.input, last.assignments.join(","), last.dir)
    });
}

#[test]
fn keeps_what_it_can_of_an_unreadable_line() {
    let table = r#"
        a; cat <<EOF⏎b ==> a, cat
        cat <<EOF ==> cat
        a 1 && b "2 ==> a 1, b 2
        if a; then b ==> a, b
        a⏎fi⏎b ==> a, b
        a $(b ==> b, a $(…)
        a && bash -c 'b; )' ==> a, bash -c 'b; )', b"#;
    check(table, |line| {
        let script = read(line);
        assert!(script.unreadable, "{line}");
        assert!(script.commands.iter().all(|command| command.after.is_empty() && !command.decides_status));
        listed(script.commands.iter().map(Command::display))
    });
}

#[test]
fn names_whole_words_only() {
    for line in ["npm", "$(n\\pm i", "'n'\"pm\" i", "/bin/npm.cmd", "np\\\nm", "${P:-npm}"] {
        assert!(names(line, "npm"), "{line}");
    }
    for line in ["pnpm i", "npm-debug.log", ".npm", "npmé", ""] {
        assert!(!names(line, "npm"), "{line}");
    }
}

/// The rule that a command breaks, of the six that `lines.jsonl` names.
fn broken_rule(command: &Command) -> Option<&'static str> {
    let is = |program: &str, subcommand: &str| command.program == program && command.has_subcommand(subcommand);
    let has = |flags: [&str; 2]| flags.iter().any(|flag| command.has_flag(flag));
    let text = command.args.join(" ").to_lowercase();
    let rules = [
        ("no-npm", ["install", "i", "ci", "add"].iter().any(|subcommand| is("npm", subcommand))),
        ("no-force", is("git", "push") && has(["--force", "-f"])),
        ("keep-hooks", is("git", "commit") && has(["--no-verify", "-n"])),
        ("no-trailer", is("git", "commit") && text.contains("co-authored-by:")),
        ("board", is("make", "firmware") && !text.contains("board=rev2")),
        ("generated", command.writes.iter().any(|write| write.path.starts_with("gen"))),
    ];
    rules.iter().find(|(_, broken)| *broken).map(|(id, _)| *id)
}

#[test]
fn everyday_rules_have_no_miss_and_no_false_block() {
    for row in include_str!("shell/lines.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(row).unwrap();
        let broken = commands(case["command"].as_str().unwrap()).iter().find_map(broken_rule);
        assert_eq!(broken, case["breaks"].as_str(), "{row}");
    }
}
