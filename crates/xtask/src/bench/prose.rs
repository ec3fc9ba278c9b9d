//! Made-up prompts, commands, code and ids, varied enough that no cache or merge makes a benchmark look fast.

use fastrand::Rng;

const THINGS: &[&str] = &[
    "cart",
    "invoice",
    "login form",
    "search index",
    "retry loop",
    "settings page",
    "export job",
    "rate limiter",
    "webhook",
    "migration",
    "date picker",
    "audit log",
    "upload queue",
    "price cache",
    "café menu",
    "router",
];

pub fn pick(rng: &mut Rng, words: &[&'static str]) -> &'static str {
    words[rng.usize(..words.len())]
}

/// A pronounceable name, one of several million.
pub fn name(rng: &mut Rng) -> String {
    let letters = (0..8).map(|at| if at % 2 == 0 { "bdfgklmnprstvz" } else { "aeiou" }.as_bytes());
    letters.map(|choices| char::from(choices[rng.usize(..choices.len())])).collect()
}

pub fn uuid(rng: &mut Rng) -> String {
    let hex = format!("{:032x}", rng.u128(..));
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}

pub fn tool_use_id(rng: &mut Rng) -> String {
    format!("toolu_{:024x}", rng.u128(..1 << 96))
}

/// An everyday prompt of one to three sentences, with nothing lasting in it.
pub fn task(rng: &mut Rng) -> String {
    let sentences = (0..rng.usize(1..=3)).map(|_| {
        let (thing, other, name) = (pick(rng, THINGS), pick(rng, THINGS), name(rng));
        match rng.u8(..6) {
            0 => format!("Add a test for the {thing} in src/{name}.ts."),
            1 => format!("Why does the {thing} fail when the {other} is empty?"),
            2 => format!("The {thing} throws on line {} of {name}.ts, can you take a look?", rng.u16(1..900)),
            3 => format!("Rename {name} and update the {thing} to match."),
            4 => format!("Next, wire the {thing} to the {other} and show me the diff."),
            _ => format!("Have a look at how {name} calls the {thing}, then explain what happens on a timeout."),
        }
    });
    sentences.collect::<Vec<_>>().join(" ")
}

/// A lasting preference that is no repeat of another.
pub fn correction(rng: &mut Rng) -> String {
    let (wanted, unwanted, place) = (name(rng), name(rng), name(rng));
    match rng.u8(..4) {
        0 => format!("no, always use {wanted}, not {unwanted}, in {place}"),
        1 => format!("Never edit {place}/{unwanted} by hand, always run {wanted}"),
        2 => format!("From now on use {wanted} instead of {unwanted} for {place}"),
        _ => format!("Always run {wanted} {place} before committing {unwanted}"),
    }
}

/// A command that none of the benchmark's rules concerns.
pub fn harmless_command(rng: &mut Rng) -> String {
    let name = name(rng);
    match rng.u8(..5) {
        0 => format!("ls -la lib/{name}"),
        1 => format!("rg -n '{name}\\(' lib | head -20"),
        2 => format!("git diff --stat -- lib/{name}.ts && git status --short"),
        3 => format!("cd web && pnpm exec tsc --noEmit 2>&1 | grep {name}"),
        _ => format!("for f in lib/*.ts; do wc -l \"$f\"; done | sort -n | tail -{}", rng.u8(1..30)),
    }
}

/// Source code, with the quotes, backslashes and line ends that JSON has to escape.
pub fn code(rng: &mut Rng, lines: usize) -> String {
    let lines = (0..lines).map(|_| {
        let (name, thing) = (name(rng), pick(rng, THINGS));
        match rng.u8(..6) {
            0 => format!("import {{ {name} }} from \"./{name}\";\n"),
            1 => format!("export async function {name}(user: User, limit = {}) {{\n", rng.u8(..)),
            2 => format!("  // The {thing} is read once, and kept until the next request.\n"),
            3 => format!("  if (!/^\\w+$/.test({name})) throw new Error(\"bad {thing}\");\n"),
            4 => format!("  const {name} = await db.query({{ type: \"user\", limit }});\n"),
            _ => "}\n\n".into(),
        }
    });
    lines.collect()
}
