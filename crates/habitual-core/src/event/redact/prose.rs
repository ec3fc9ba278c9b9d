//! Secrets in sentences: "the password is x", "use x as the password", "log in with admin / x".

use super::context::{Name, name, names_variable};
use super::values::{self, Evidence, in_word, is_among};
use crate::event::text::offset;

/// Words between a name and its value.
const LINKS: &str = "is are was to be ist lautet est es é è är er to jest là это — है";
const JOINED_LINKS: &str = "就是 是 为 為 改成 改为 は が 는 은 가 이";
/// Words that start a phrase such as "for the staging database".
const QUALIFIERS: &str = "for of on to i we you here should will für de du del do da pour para per voor от для";
/// After one of these, a link may belong to another noun: "keep the password in a file that is ignored".
const TURNS: &str = "in at that which used because when if unless but so it there";
const SETTING: &str = "set change changed reset update updated rotated switched";

/// "… is x", "… for the staging database is x", "…是x", or a value straight after the name.
pub fn after_name<'t>(name: Name, before: &str, rest: &'t str) -> Option<&'t str> {
    const NEAR_WORDS: usize = 6;
    const FAR_WORDS: usize = 16;
    let (mut linked, unlinked) = match name {
        Name::Password => (Evidence::Fair, Evidence::Weak),
        Name::Token => (Evidence::Modest, Evidence::Faint),
        Name::Vague => (Evidence::Faint, Evidence::Faint),
    };
    // "The secret is patience."
    if before.get(before.len().saturating_sub(10)..).is_some_and(|end| end.eq_ignore_ascii_case("the secret")) {
        linked = Evidence::Weak;
    }
    if let Some(value) = rest.strip_prefix("'s ").or(rest.strip_prefix("’s ")) {
        return values::secret(value, linked.min(Evidence::Modest));
    }
    let rest = rest.trim_start_matches(' ');
    if let Some(value) = JOINED_LINKS.split(' ').chain([":", "：", "="]).find_map(|link| rest.strip_prefix(link)) {
        return stated(value.trim_start_matches([' ', ':', '：']), linked);
    }
    if let Some(value) = ["- ", "– ", "-- ", "-> ", "--> ", "→"].iter().find_map(|sign| rest.strip_prefix(sign)) {
        return stated(value, linked.min(Evidence::Modest));
    }
    if let Some(cells) = rest.strip_prefix('|') {
        return values::secret(
            values::glimpse(cells).lines().next()?.split_once('|')?.0.trim(),
            linked.min(Evidence::Weak),
        );
    }
    let words = values::glimpse(rest).split(['\r', '\n', ',', ';']).next()?.split(' ');
    let mut found = values::secret(rest, unlinked);
    for (position, word) in words.take(FAR_WORDS).enumerate() {
        let link = word.trim_end_matches(':');
        if is_among(word, TURNS) {
            linked = linked.min(Evidence::Weak);
        } else if position == NEAR_WORDS {
            linked = linked.min(Evidence::Modest);
        }
        if found.is_none() && (is_among(link, LINKS) || link != word && position > 0) {
            let value = rest[offset(rest, word) + word.len()..].trim_start_matches([' ', ':']);
            let value = ["now ", "still ", "just ", "always ", "set to "]
                .iter()
                .find_map(|filler| value.strip_prefix(filler))
                .unwrap_or(value);
            // "to" also starts a phrase: "send the password to support".
            let most = match link {
                "to" if follows(before, SETTING) => Evidence::Modest,
                "to" | "be" => Evidence::Weak,
                _ => linked,
            };
            found = stated(value, linked.min(most));
        }
        if position == 0 && !is_among(word, QUALIFIERS) && !is_among(word, TURNS) || word.ends_with('.') {
            break;
        }
    }
    found.filter(|secret| !names_variable(secret))
}

/// The value after a link or a sign. It may stand on the next line, follow a user's name, or be several words.
pub fn stated(text: &str, evidence: Evidence) -> Option<&str> {
    let value = text.trim_start();
    let mut evidence = evidence;
    if text[..offset(text, value)].contains('\n') {
        let value = value.strip_prefix("```\n").unwrap_or(value);
        let line = values::glimpse(value).lines().next()?.trim_end();
        // The next key of a YAML or an env file.
        if line.trim_start_matches(in_word).starts_with([':', '=']) && !line.ends_with('=') {
            return None;
        }
        if line.contains(' ') && !line.starts_with(['"', '\'']) {
            evidence = evidence.min(Evidence::Weak);
        }
        return values::secret(value, evidence);
    }
    let phrase = (evidence == Evidence::Fair).then(|| values::passphrase(value)).flatten();
    phrase
        .or_else(|| values::secret(value, evidence))
        .or_else(|| after_user(value).filter(|_| evidence > Evidence::Weak))
}

/// Secrets that a small `word` leads to, with no name straight before them.
pub fn around<'t>(word: &str, previous: &str, before: &'t str, rest: &'t str) -> Option<&'t str> {
    let logs_in = || is_among(previous, "login signin logon") || previous == "in" && follows(before, "log logged sign");
    match word {
        "with" | "as" | "using" if logs_in() => after_user(rest.strip_prefix(' ')?),
        "as" | "is" => named_afterwards(before, rest),
        "BY" if follows(before, "identified") => values::secret(rest.strip_prefix(' ')?, Evidence::Fair),
        "by" if follows(before, "identified") && rest.starts_with(" '") => values::secret(&rest[1..], Evidence::Modest),
        _ => None,
    }
}

/// Whether one of the `words` is among the last few of `before`.
pub fn follows(before: &str, words: &str) -> bool {
    before.rsplit(|c: char| !in_word(c)).filter(|word| !word.is_empty()).take(5).any(|word| is_among(word, words))
}

/// The password of `admin:x` or `admin / x`.
fn after_user(text: &str) -> Option<&str> {
    let rest = values::glimpse(text).trim_start_matches(|c: char| in_word(c) || matches!(c, '@' | '.' | '+'));
    let (user, rest) = text.split_at(offset(text, rest));
    let password = [" / ", "/", ":"].iter().find_map(|sign| rest.strip_prefix(sign)).filter(|_| !user.is_empty())?;
    // "Log in with Google / GitHub" names no user.
    let is_account = user.contains('@') || is_among(user, "admin root");
    values::secret(password, if is_account { Evidence::Modest } else { Evidence::Weak })
}

/// "use x as the password".
fn named_afterwards<'t>(before: &'t str, rest: &str) -> Option<&'t str> {
    let mut following = values::glimpse(rest).split(|c: char| !in_word(c)).filter(|word| !word.is_empty());
    let noun = following.find(|word| !is_among(word, "the my our your a api admin root db"))?;
    let name = name(noun, if rest[..offset(rest, noun)].ends_with("api ") { "api" } else { "" })?;
    let (start, value) = before.strip_suffix(' ')?.rsplit_once(char::is_whitespace).unwrap_or(("", before.trim_end()));
    // Not "use scrypt as the password hash".
    let is_chosen = start.rsplit(char::is_whitespace).next().is_some_and(|verb| is_among(verb, "use try enter type"))
        && values::ends_clause(&rest[offset(rest, noun) + noun.len()..]);
    let evidence = match name {
        Name::Password | Name::Token if is_chosen => Evidence::Modest,
        Name::Password => Evidence::Weak,
        _ => Evidence::Faint,
    };
    values::secret(value, evidence).filter(|secret| !names_variable(secret))
}
