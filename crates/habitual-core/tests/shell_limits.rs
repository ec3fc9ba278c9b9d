//! Huge, deep and mangled lines get an answer, on a small stack.

use habitual_core::event::shell::{Script, read};

fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    // Unoptimised frames are several times larger.
    let size = if cfg!(debug_assertions) { 8 << 20 } else { 1 << 20 };
    std::thread::Builder::new().stack_size(size).spawn(test).unwrap().join().unwrap();
}

fn runs(script: &Script, program: &str) -> bool {
    script.commands.iter().any(|command| command.program == program)
}

#[test]
fn reads_past_a_large_heredoc() {
    let body = "let a = (b) => { it's \"c\" if $d; };\n".repeat(30_000);
    for line in [
        format!("cat > a <<'EOF'\n{body}EOF\nnpm i"),
        format!("cat <<EOF | tee a\n{body}EOF\nnpm i"),
        format!("git commit -m \"$(cat <<'EOF'\n{body}EOF\n)\" && npm i"),
    ] {
        let script = read(&line);
        assert!(!script.unreadable && runs(&script, "npm"), "{}", &line[..20]);
        assert_eq!(script.commands[0].input, body);
    }
}

#[test]
fn reads_long_scripts_and_loops() {
    let guarded = "if [[ ! -f a ]]; then for i in {1..3}; do b; done; fi\n".repeat(25);
    for line in ["a && ".repeat(300), guarded, "for i in {1..999}; do for j in {1..99}; do a; done; done; ".into()] {
        let script = read(&(line + "npm i"));
        assert!(!script.unreadable && runs(&script, "npm"));
    }
}

#[test]
fn lines_past_a_limit_are_unreadable() {
    on_small_stack(|| {
        let nested = |open: &str, close: &str, depth| format!("{}a{}", open.repeat(depth), close.repeat(depth));
        for line in [
            nested("$(", ")", 200),
            nested("\"${a:-", "}\"", 200),
            nested("{ ", "; }", 5_000),
            nested("{ ", "; }", 127),
            nested("( ", " )", 127),
            nested("if ", "; then b; fi", 127),
            nested("env ", "", 5_000),
            nested("eval ", "", 5_000),
            nested("a; ", "", 50_000),
            "a ".repeat(5 << 20),
            format!("a '{}'", "é".repeat(5 << 20)),
            format!("a=x; {}", "a=$a$a; ".repeat(60)),
            "a='eval $a'; eval $a".to_owned(),
            (0..40).map(|n| format!("f{}() {{ f{n}; f{n}; }}; ", n + 1)).collect::<String>() + "f40",
        ] {
            let script = read(&format!("npm i\n{line}"));
            assert!(script.unreadable && runs(&script, "npm"), "{}", &line[..15]);
        }
    });
}

const TOKENS: &str = "$(|)|(|((|))|$((|${|}|{ |{|[[ | ]]|[|!|! |`|'|\"|\\|<<E\n|\nE\n|<<|<(|>|;|;;|&|&&|\n|#|$'|é|\u{1}|,|..|\
    a=|a=(|$a|a()| -|if |elif a; then |case a in |for a in |do |coproc |time |function |eval |bash -c |xargs |@(";

#[test]
fn repeated_tokens_do_not_overflow_the_stack() {
    on_small_stack(|| {
        for token in TOKENS.split('|').chain(["a|", "a&&", "a<b "]) {
            for (prefix, count) in [("", 120), ("", 490), ("", 990), ("[[ ", 120), ("[[ ", 490), ("if a; then ", 120)] {
                let line = format!("npm i\n{prefix}{}a", token.repeat(count));
                assert!(runs(&read(&line), "npm"), "{prefix}{token}");
            }
        }
    });
}

#[test]
fn mangled_lines_give_consistent_answers() {
    let tables =
        [include_str!("shell/commands.txt"), include_str!("shell/files.txt"), include_str!("shell/success.txt")];
    let lines: Vec<&str> =
        tables.iter().flat_map(|table| table.lines()).filter_map(|row| row.split(" ==>").next()).collect();
    let tokens: Vec<&str> = TOKENS.split('|').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5_000 {
        let mut line: Vec<char> = random.choice(&lines).unwrap().replace('⏎', "\n").chars().collect();
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..=line.len());
            let end = (start + random.usize(..6)).min(line.len());
            line.splice(start..end, random.choice(&tokens).unwrap().chars().take(random.usize(..9)));
        }
        let line = String::from_iter(line);
        let script = std::panic::catch_unwind(|| read(&line)).expect(&line);
        for (index, command) in script.commands.iter().enumerate() {
            assert!(command.after.iter().all(|earlier| *earlier < index), "{line}");
            assert!(!command.display().contains('\u{1}') || line.contains("$'") || line.contains('\\'), "{line}");
            assert!(command.operands().len() <= command.args.len(), "{line}");
        }
    }
}
