//! Two hundred checked rules, in the mix of triggers and conditions that a heavy user might keep.

use serde_json::{Value, json};

/// The rule that the benchmarks' `npm install` breaks.
pub const USE_PNPM: &str = "use-pnpm";

const PROGRAMS: [&str; 25] = [
    "yarn",
    "pip",
    "poetry",
    "conda",
    "docker",
    "kubectl",
    "helm",
    "terraform",
    "aws",
    "gcloud",
    "az",
    "psql",
    "mysql",
    "redis-cli",
    "make",
    "gradle",
    "mvn",
    "go",
    "bundle",
    "rails",
    "prisma",
    "vercel",
    "fly",
    "gh",
    "brew",
];
const FOLDERS: [&str; 10] =
    ["gen", "vendor", "dist", "migrations", "proto", "locales", "snapshots", "infra", "legacy", "third_party"];
/// A file ending, a regex for what may not be added there, and a line that it matches.
const BANNED_CODE: [(&str, &str, &str); 12] = [
    ("ts", r"console\.log\(", "console.log(x)"),
    ("ts", r":\s*any\b", "let x: any"),
    ("ts", r"^export default\b", "export default x"),
    ("ts", r"@ts-(ignore|nocheck)", "// @ts-ignore"),
    ("ts", r"\b(it|describe)\.only\(", "it.only(x)"),
    ("tsx", r"style=\{\{", "<a style={{}} />"),
    ("rs", r"\bdbg!\(", "dbg!(x)"),
    ("rs", r"\.unwrap\(\)", "x.unwrap()"),
    ("py", r"^\s*print\(", "print(x)"),
    ("py", r"except\s*:", "except:"),
    ("go", r"\bpanic\(", "panic(err)"),
    ("sql", r"(?i)select\s+\*", "SELECT * FROM t"),
];

pub fn two_hundred() -> Vec<Value> {
    let rules = [classics(), program_rules(), folder_rules(), code_rules(), tool_rules()].concat();
    assert_eq!(rules.len(), 200);
    rules
}

fn rule(id: &str, text: &str, check: Value) -> Value {
    json!({"id": id, "text": text, "checks": [check]})
}

fn classics() -> Vec<Value> {
    let tests = json!({"command": {"program": "pnpm", "subcommand": "test"}});
    let git = |subcommand: &str| json!({"program": "git", "subcommand": subcommand});
    let mut rules = vec![
        rule(
            USE_PNPM,
            "Use pnpm, not npm.",
            json!({
            "command": {"program": "npm", "subcommand": ["install", "i", "ci", "add"]}, "action": "deny",
            "breaks": ["cd web && npm i"], "keeps": ["pnpm i", "npm --version"]}),
        ),
        rule(
            "commit-when-asked",
            "Commit only when asked.",
            json!({"command": git("commit"), "unless": {"asked": ["commit"]}}),
        ),
        rule(
            "push-when-asked",
            "Push only when asked.",
            json!({"command": git("push"), "unless": {"asked": ["push"]}}),
        ),
        rule(
            "not-on-main",
            "Never commit on main.",
            json!({"command": git("commit"), "branch": ["main"], "action": "deny"}),
        ),
        rule(
            "test-before-commit",
            "Run the tests before committing.",
            json!({"command": git("commit"), "unless": {"done": tests, "since": "edit"}}),
        ),
        rule(
            "fetch-before-rebase",
            "Fetch before rebasing.",
            json!({"command": git("rebase"), "unless": {"done": {"command": git("fetch")}, "since": "prompt"}}),
        ),
        rule(
            "no-trailer",
            "No co-author trailer in commits.",
            json!({
            "command": {"program": "git", "subcommand": "commit", "matching": "(?i)co-authored-by:"}, "action": "deny"}),
        ),
        rule(
            "no-pipe-to-shell",
            "Never pipe a download into a shell.",
            json!({"command": {"program": "curl", "line": r"\|\s*(ba)?sh\b"}, "action": "deny"}),
        ),
        rule("no-stray-notes", "Do not add Markdown files unasked.", json!({"write": {"paths": "*.md", "new": true}})),
        rule(
            "keep-assertions",
            "Do not remove assertions.",
            json!({"write": {"paths": "*.test.ts", "removing": r"\bexpect\("}}),
        ),
        rule(
            "test-before-finishing",
            "Run the tests before finishing.",
            json!({"finish": {}, "unless": {"done": tests, "since": "edit"}}),
        ),
        rule(
            "no-flattery",
            "Do not tell me that I am right.",
            json!({"finish": {"matching": "(?i)you.re absolutely right"}}),
        ),
        rule(
            "no-guessing",
            "Check it rather than say that it should work.",
            json!({"finish": {"matching": r"(?i)\bshould (now )?work\b"}}),
        ),
    ];
    let flags = [
        ("push", "--force"),
        ("commit", "--no-verify"),
        ("commit", "--amend"),
        ("reset", "--hard"),
        ("clean", "-f"),
        ("add", "-A"),
        ("branch", "-D"),
    ];
    rules.extend(flags.map(|(subcommand, flag)| {
        let check = json!({
            "command": {"program": "git", "subcommand": subcommand, "flags": flag}, "action": "deny",
            "breaks": format!("git {subcommand} {flag}"), "keeps": format!("git {subcommand}")});
        let id = format!("no-{subcommand}-{}", flag.trim_start_matches('-').to_lowercase());
        rule(&id, &format!("Never run git {subcommand} {flag}."), check)
    }));
    rules
}

fn program_rules() -> Vec<Value> {
    let rules = PROGRAMS.into_iter().flat_map(|program| {
        [
            rule(
                &format!("{program}-delete"),
                &format!("Ask before deleting anything with {program}."),
                json!({
                "command": {"program": program, "subcommand": ["delete", "destroy", "remove"]},
                "breaks": format!("{program} delete x"), "keeps": format!("{program} list")}),
            ),
            rule(
                &format!("{program}-prod"),
                &format!("Never point {program} at production."),
                json!({
                "command": {"program": program, "matching": r"(?i)\bprod(uction)?\b"}, "action": "deny",
                "breaks": format!("{program} up --env prod"), "keeps": format!("{program} up --env dev")}),
            ),
            rule(
                &format!("{program}-dry-run"),
                &format!("Try {program} apply as a dry run first."),
                json!({
                "command": {"program": program, "subcommand": "apply", "lacking": "--dry-run"}, "action": "remind"}),
            ),
            rule(
                &format!("{program}-force"),
                &format!("Force {program} only when I ask."),
                json!({
                "command": {"program": program, "flags": ["--force", "--yes"]}, "unless": {"asked": ["force"]}}),
            ),
        ]
    });
    rules.collect()
}

fn folder_rules() -> Vec<Value> {
    let rules = FOLDERS.into_iter().flat_map(|folder| {
        let id = folder.replace('_', "-");
        [
            rule(
                &format!("keep-{id}"),
                &format!("Never edit {folder}/ by hand."),
                json!({
                "write": {"paths": format!("{folder}/**")}, "action": "deny",
                "breaks": format!("{folder}/a.ts"), "keeps": "src/a.ts"}),
            ),
            rule(
                &format!("no-new-{id}"),
                &format!("Ask before adding a file to a package's {folder}/."),
                json!({"write": {"paths": format!("packages/*/{folder}/**"), "new": true}}),
            ),
            rule(
                &format!("secrets-of-{id}"),
                &format!("Do not read the keys under {folder}/."),
                json!({"read": {"paths": [format!("{folder}/**/*.pem"), format!("{folder}/.env*")]}, "action": "deny"}),
            ),
        ]
    });
    rules.collect()
}

fn code_rules() -> Vec<Value> {
    let rules = ["src", "web", "services"].into_iter().flat_map(|folder| {
        BANNED_CODE.into_iter().enumerate().map(move |(number, (ending, regex, example))| {
            let paths = format!("{folder}/**/*.{ending}");
            let check = json!({"write": {"paths": paths, "adding": regex}, "action": "deny", "breaks": example});
            let mut rule =
                rule(&format!("{folder}-style-{number}"), &format!("Nothing like `{example}` in {folder}/."), check);
            rule["paths"] = paths.into();
            rule
        })
    });
    rules.collect()
}

fn tool_rules() -> Vec<Value> {
    let rules = ["tracker", "chat", "mail", "wiki", "billing", "database", "calendar"].into_iter().flat_map(|server| {
        [
            rule(&format!("{server}-writes"), &format!("Ask before creating anything in the {server}."),
                json!({"tool": {"name": format!("mcp__{server}__create*")}})),
            rule(&format!("{server}-customers"), &format!("Keep customer data out of the {server}."),
                json!({"tool": {"name": format!("mcp__{server}__*"), "matching": r"(?i)customer_\d+"}, "action": "deny"})),
        ]
    });
    rules.collect()
}
