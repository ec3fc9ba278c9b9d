//! Things of which a project uses one, so that asking for one is asking against the others.

/// As stems.
const RIVALS: [&[&str]; 10] = [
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
];

/// The number of the set that `stem` is in.
pub fn set_of(stem: &str) -> Option<u8> {
    RIVALS.iter().position(|set| set.contains(&stem)).map(|index| index as u8)
}

pub fn members(stem: &str) -> &'static [&'static str] {
    set_of(stem).map_or(&[], |set| RIVALS[usize::from(set)])
}
