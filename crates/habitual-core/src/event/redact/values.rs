//! Whether the text after a telling name is a secret, or an ordinary word, a placeholder or code.

use std::ops::Range;

use crate::event::text::{head_bytes, offset};

/// How strongly the context points to a secret.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// "key x": only a long random string is one.
    Faint,
    /// "password x": it has to look made up.
    Weak,
    /// "the api key is x": also a plain word that is no ordinary one, if it ends the clause.
    Modest,
    /// "the password is x": anything but an ordinary word.
    Fair,
    /// `--password=x`: anything but a placeholder.
    Strong,
}

/// Words that stand for no value, in code or in an example.
const NO_VALUES: &str = "true false null nil none undefined string str int bool boolean number text required optional \
    value redacted placeholder todo await new yes no";

/// What people say of a password, as against what they choose as one. Endings catch many more.
const ORDINARY: &str = "a an the my your our their his her its this that these those it they we you i not never always \
    also only just still now then too very so in on at of for from to by with without via as and or but if when where \
    what which how why is are was be has have does do don't can must should will may there here same different \
    wrong right correct incorrect valid invalid empty blank set unset sent kept shown hidden known unknown given \
    written taken read reset put lost gone long short weak strong safe unsafe secure insecure fine good bad ok okay \
    old present absent plain plaintext clear public private sensitive part one some any all each both either like \
    under inside above below before after already again over out up down about more less at-least null stale \
    mandatory necessary flag option argument parameter field input prompt instead because use ask see check enter \
    every please than else oauth2 random unique auth env vault bcrypt argon2 argon2id sha256 sha-256 base64 utf-8 min max minimum maximum \
    nicht falsch leer richtig korrekt abgelaufen zu im das der die ein eine erforderlich \
    le la les un une dans trop faux vide requis obligatoire expiré invalide pas \
    el los las una muy demasiado incorrecta correcta obligatoria inválida o os um uma muito errada incorreta \
    obrigatória il troppo sbagliata errata non niet fout onjuist verplicht te het een nie za";
/// More of them, which are too likely as a password to be let through after "the password is".
const LESS_ORDINARY: &str = "secret secrets default length strength format expiry lifetime prefix header cookie \
    username email readonly global common broken stolen identifier keyword opaque personal \
    internal external critical important constant static dynamic automatic enough better simple \
    complex ready current future memory backend frontend server client \
    passwords tokens characters varchar include forbidden";
const LESS_ORDINARY_ENDINGS: [&str; 9] = ["ment", "ness", "less", "ful", "ity", "ary", "side", "where", "specific"];
const ORDINARY_ENDINGS: [&str; 7] = ["ed", "ing", "ly", "ble", "tion", "ive", "ous"];

/// The secret that `text` starts with, without its quotes.
pub fn secret(text: &str, evidence: Evidence) -> Option<&str> {
    let (seen, quoted) = value(glimpse(text))?;
    let is_secret = !is_placeholder(seen)
        && match evidence {
            Evidence::Strong => quoted || !is_code(seen),
            Evidence::Fair if quoted => true,
            Evidence::Fair => !is_code(seen) && !is_ordinary(seen) && (seen.is_ascii() || looks_made_up(seen)),
            Evidence::Modest if is_chosen_word(seen) => {
                quoted || seen.len() >= 6 && ends_clause(&text[range(text, seen).end..])
            }
            Evidence::Weak | Evidence::Modest => !is_code(seen) && !is_ordinary(seen) && looks_made_up(seen),
            Evidence::Faint => !is_code(seen) && seen.len() >= 16 && is_random(seen) && !is_uuid(seen),
        };
    is_secret.then(|| value(text).map_or(seen, |(whole, _)| whole))
}

/// The plain words that `text` starts with, if they fill the clause and read like no sentence.
pub fn passphrase(text: &str) -> Option<&str> {
    let clause = glimpse(text).split(|c: char| !c.is_ascii_alphabetic() && c != ' ').next()?;
    let mut words = clause.split(' ');
    let first = words.next()?;
    let others: Vec<&str> = words.take_while(|word| !word.is_empty() && !is_among(word, ORDINARY)).collect();
    let end = range(text, others.last()?).end;
    let is_phrase = match is_ordinary(first) {
        // "correct horse battery staple", but not "never shown" or "kept somewhere".
        true => {
            is_among(first, "correct wrong right long short weak strong safe good bad old plain clear random")
                && others.len() >= 3
                && !others.iter().any(|word| is_ordinary(word))
        }
        false => others.len() >= 2 && !is_placeholder(first),
    };
    (is_phrase && ends_clause(&text[end..])).then(|| &text[..end])
}

/// Whether a noun before `rest` stands alone, with no other noun or verb after it.
pub fn ends_clause(rest: &str) -> bool {
    let rest = glimpse(rest);
    let next = rest.trim_start_matches(' ').split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    next.is_empty() || is_among(next, "and but so for on in at if when now please from because")
}

/// As much of `text` as a decision may look at, which keeps the whole scan linear.
pub fn glimpse(text: &str) -> &str {
    const BYTES: usize = 256;
    head_bytes(text, BYTES)
}

/// The quoted text or the word that `text` starts with, and whether it is quoted.
fn value(text: &str) -> Option<(&str, bool)> {
    const QUOTES: [(&str, &str); 7] =
        [("\"", "\""), ("'", "'"), ("`", "`"), ("\\\"", "\\\""), ("“", "”"), ("‘", "’"), ("「", "」")];
    let quoted = QUOTES.iter().find_map(|(open, close)| Some((text.strip_prefix(open)?, *close)));
    if let Some((inside, close)) = quoted
        && let Some((end, _)) = glimpse(inside).match_indices(close).find(|(at, _)| !inside[..*at].ends_with('\\'))
        && !inside[..end].contains('\n')
    {
        return (end > 0 && !inside.starts_with(' ')).then(|| (&inside[..end], true));
    }
    let text = quoted.map_or(text, |(inside, _)| inside);
    // Chinese, Japanese and Korean go on without a space.
    let ends = |c: char| c.is_whitespace() || matches!(c, '"' | '`') || c >= '\u{2000}';
    let word = text.split(ends).next()?;
    // In `a=1&b=2` and `a=1;b=2`, the next pair is not part of the value.
    let starts_pair =
        |rest: &str| glimpse(rest).trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_').starts_with('=');
    let word = &word[..word
        .match_indices(['&', ';', ','])
        .map(|(at, _)| at)
        .find(|at| starts_pair(&word[at + 1..]))
        .unwrap_or(word.len())];
    let word = word.trim_end_matches(['.', ',', ';', ':', ')', '}', '\'', '?', '\\']);
    (!word.is_empty()).then_some((word, false))
}

/// `$TOKEN`, `<password>`, `your-key-here`, `***`, or the path of a file that holds the secret.
pub fn is_placeholder(value: &str) -> bool {
    const STARTS: [&str; 17] = [
        "${", "$(", "<", "{", "[", "%s", "%(", "~/", "./", "../", ".env", "--", "your_", "your-", "YOUR_", "op://",
        "http",
    ];
    let is_variable = value.strip_prefix(['$', '%']).is_some_and(|name| {
        let plain = name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_%:".contains(&byte));
        plain || !name.contains(|c: char| c.is_lowercase() || c == '$')
    });
    is_variable
        || STARTS.iter().any(|start| value.starts_with(start))
        || value.starts_with('/') && !is_random(value)
        || value.ends_with("...")
        || value.ends_with(super::MARK)
        || !value.contains(char::is_alphanumeric)
        || value.len() > 2 && value.bytes().all(|byte| byte.eq_ignore_ascii_case(&b'x'))
        || is_among(value, NO_VALUES)
}

/// A call, an index, a type or a member: `getenv("A")`, `Option<String>`, `process.env.A`.
fn is_code(value: &str) -> bool {
    let rest = value.trim_start_matches(|c: char| c.is_ascii_alphabetic() || matches!(c, '_' | '.' | ':' | '&'));
    let is_member = ["process.", "os.", "env.", "self.", "this.", "config.", "settings.", "req.", "secrets.", "var."];
    rest.len() < value.len() && rest.starts_with(['(', '[', '<']) && !is_random(rest)
        || is_member.iter().any(|start| value.starts_with(start))
        || value.starts_with('&') && rest.is_empty()
}

fn is_ordinary(word: &str) -> bool {
    let word = word.trim_matches(['!', '(', '*']);
    let is_plain = word.chars().all(|c| c.is_lowercase() || c == '-');
    is_among(word, ORDINARY)
        || is_plain && word.len() > 3 && word != "testing" && ORDINARY_ENDINGS.iter().any(|ending| word.ends_with(ending))
        // A length: "the password is 12 characters".
        || word.len() <= 3 && word.starts_with(|c: char| c.is_ascii_digit()) && word != "123"
}

fn is_chosen_word(word: &str) -> bool {
    let small = word.to_ascii_lowercase();
    word.bytes().all(|byte| byte.is_ascii_alphabetic())
        && !is_ordinary(&small)
        && !is_among(word, LESS_ORDINARY)
        && !LESS_ORDINARY_ENDINGS.iter().any(|ending| small.ends_with(ending))
}

/// Letters with digits, or a run of digits, or random letters.
pub fn looks_made_up(value: &str) -> bool {
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    let is_measure = value.starts_with(|c: char| c.is_ascii_digit()) && digits < 5 && value.contains('-');
    let is_version =
        value.strip_prefix('v').is_some_and(|rest| rest.trim_start_matches(char::is_numeric).starts_with(['-', '.']));
    let is_location =
        value.rsplit_once('.').is_some_and(|(_, end)| end.len() < 8 && end.starts_with(char::is_lowercase));
    !value.contains(' ') && !is_measure && !is_version && !is_location && digits > 0 && value.len() >= 6
        || is_random(value)
}

/// Whether digits, capitals and small letters alternate more often than they do in names.
pub fn is_random(value: &str) -> bool {
    let turns = value.as_bytes().windows(2).filter(|pair| match (pair[0], pair[1]) {
        (b'0'..=b'9', next) => next.is_ascii_alphabetic(),
        (first, b'0'..=b'9') => first.is_ascii_alphabetic(),
        (first, next) => first.is_ascii_lowercase() && next.is_ascii_uppercase(),
    });
    let turns = turns.count();
    value.len() >= 12 && !value.contains(' ') && turns >= 4 && turns * 6 >= value.len()
}

fn is_uuid(value: &str) -> bool {
    value.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

pub fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

pub fn in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

pub fn range(text: &str, part: &str) -> Range<usize> {
    offset(text, part)..offset(text, part) + part.len()
}
