//! Things of which a project uses one, so that asking for one is asking against the others, and words that are one.

/// As stems.
const RIVALS: [&[&str]; 18] = [
    &["tab", "spac"],
    &["singl", "doubl"],
    &["npm", "pnpm", "yarn", "bun"],
    &["pip", "uv", "poetr", "conda"],
    &["jest", "vitest", "mocha"],
    &["pytest", "unittest"],
    &["rebas", "merg"],
    &["camelcas", "snake_case"],
    &["lf", "crlf"],
    &["english", "chines", "korean", "japanes", "spanish", "german", "french", "portugues", "russian"],
    &["==", "==="],
    &["!=", "!=="],
    &["enabl", "disabl"],
    &["includ", "exclud"],
    &["allow", "disallow"],
    &["uppercas", "lowercas"],
    &["ascend", "descend"],
    &["absolut", "relativ"],
];

/// The number of the set that `stem` is in.
pub fn set_of(stem: &str) -> Option<u8> {
    RIVALS.iter().position(|set| set.contains(&stem)).map(|index| index as u8)
}

pub fn members(stem: &str) -> &'static [&'static str] {
    set_of(stem).map_or(&[], |set| RIVALS[usize::from(set)])
}

/// One stem for the words that say the same.
pub fn canonical(stem: &str) -> &str {
    match stem {
        "db" | "dbs" => "databas",
        "configuration" | "cfg" => "config",
        "documentation" => "doc",
        "dependenc" => "dep",
        "environment" => "env",
        "director" | "folder" => "dir",
        "production" => "prod",
        "msg" => "messag",
        "func" | "fn" => "function",
        "pkg" => "packag",
        "lib" => "librar",
        "js" => "javascript",
        "ts" => "typescript",
        "k8s" => "kubernet",
        "postgresql" => "postgr",
        "on" | "activat" => "enabl",
        "off" | "deactivat" => "disabl",
        _ => stem,
    }
}

/// Whether this one word turns a sentence round: "disable strict mode" is no repeat of "use strict mode".
pub fn undoes(stem: &str) -> bool {
    matches!(stem, "disabl" | "exclud" | "disallow" | "skip" | "omit" | "ignor" | "remov" | "delet" | "drop" | "bypas")
}
