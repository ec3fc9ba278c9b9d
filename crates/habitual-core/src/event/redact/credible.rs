//! Whether something taken for a secret is likely a real one, and not an example, a default or a name in code.

use std::ops::Range;

use super::values::{self, is_among};

/// Marks that an example carries anywhere, even inside a key of a real format.
const EXAMPLE_MARKS: &str = "example sample dummy fake placeholder changeme redacted xxxxx 00000000 your_ your-";
/// Words of names in code and of values that nobody guards.
const STOCK_WORDS: &str = "password passwd pass pwd pw secret token key auth credential credentials hash salt user \
    admin root guest test testing dev demo local mock default change invalid wrong foo bar abc abcd value name id \
    postgres mysql redis base sha md utf aes hmac rsa ed oauth argon pbkdf bcrypt int uint str string bytes arg param";

/// For a secret that its shape gave away.
pub fn by_shape(text: &str, secret: &Range<usize>) -> bool {
    const SHORTEST_KEY: usize = 20;
    let value = &text[secret.clone()];
    if value.starts_with("-----BEGIN ") {
        return value.split_whitespace().any(|line| line.len() >= 2 * SHORTEST_KEY && values::is_random(line));
    }
    let is_key = value.len() >= SHORTEST_KEY && value.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase());
    is_key && !value.contains(char::is_whitespace) && !is_example(value) || looks_real(value)
}

/// For a secret that the name before it gave away.
pub fn by_name(text: &str, secret: &Range<usize>) -> bool {
    let is_called = text[secret.end..].starts_with('(');
    !is_called && !names_other_data(&text[..secret.start]) && looks_real(&text[secret.clone()])
}

/// Cache keys, public keys and signatures look as random as credentials do.
fn names_other_data(before: &str) -> bool {
    let name = before.rsplit(|c: char| !values::in_word(c)).find(|word| !word.is_empty()).unwrap_or_default();
    let is_bare_key =
        is_among(name, "key sig") && !before.trim_end_matches(['"', '\'', ':', '=', ' ']).ends_with("pi key");
    let is_badge = before.ends_with(".svg?token=");
    is_bare_key
        || is_badge
        || words(name).any(|word| is_among(word, "public pub publishable cache idempotency signature page"))
}

fn is_example(value: &str) -> bool {
    let value = value.to_ascii_lowercase();
    EXAMPLE_MARKS.split(' ').any(|mark| value.contains(mark))
}

fn looks_real(value: &str) -> bool {
    if value.len() < 7 || value.contains(char::is_whitespace) || is_example(value) {
        return false;
    }
    let is_name = value.chars().all(|c| values::in_word(c) || matches!(c, '.' | ':' | '/'));
    let stock = words(value).filter(|word| is_among(word, STOCK_WORDS)).map(str::len).sum::<usize>();
    let is_mixed = value.contains(|c: char| c.is_ascii_digit()) && value.contains(char::is_alphabetic);
    // Random letters spell a short word now and then, but not a quarter of their length.
    let is_worded = is_name && stock * 4 >= value.len();
    let is_scrambled = value.len() >= 16 && words(value).count() * 3 >= value.len() && values::is_random(value);
    // `app-state-v2`, `REGION_1`.
    let has_one_case = !value.contains(char::is_uppercase) || !value.contains(char::is_lowercase);
    let is_slug = is_name && has_one_case && value.contains(['-', '_', '.']) && !values::is_random(value);
    !is_code(value) && !is_slug && !is_worded && (is_scrambled || is_mixed && values::looks_made_up(value))
}

/// An expression, a template, a type, a colour or a number.
fn is_code(value: &str) -> bool {
    let rest = value.trim_start_matches(|c: char| values::in_word(c) || matches!(c, '.' | ':' | '&' | '*'));
    let member = value.rsplit_once('.').map(|(_, member)| member);
    let is_member = member.is_some_and(|name| name.len() > 3 && name.chars().all(|c| c.is_alphabetic() || c == '_'));
    let is_sized = ["8", "16", "32", "64", "128"]
        .iter()
        .filter_map(|bits| value.strip_suffix(bits))
        .any(|start| start.chars().all(char::is_uppercase) || start.trim_start_matches(char::is_numeric).len() == 1);
    let digits = value.strip_prefix("0x").or(value.strip_prefix('#'));
    rest.starts_with(['(', '[', '<', '{'])
        || ["${", "{{", "::", "\\u{"].iter().any(|mark| value.contains(mark))
        || is_member && rest.is_empty()
        || is_sized
        || digits.is_some_and(|digits| digits.len() <= 16 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// The runs of letters in `value`, also split where a capital follows a small letter.
fn words(value: &str) -> impl Iterator<Item = &str> {
    let continues = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic() && b.is_ascii_alphabetic() && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    let runs = value.as_bytes().chunk_by(continues).filter(|run| run[0].is_ascii_alphabetic());
    runs.filter_map(|run| str::from_utf8(run).ok())
}
