//! Secrets that the words before them give away: `--password=x`, `"token": "x"`. `prose` reads sentences.

use std::ops::Range;

use super::prose;
use super::values::{self, Evidence, in_word, range};
use crate::event::text::offset;

/// What a name says of its value.
#[derive(Clone, Copy, PartialEq)]
pub enum Name {
    /// Chosen by a person, so it can be any word.
    Password,
    /// Made by a machine.
    Token,
    /// `key`, `auth`: often something else.
    Vague,
}

/// Words for "password" that are not ASCII. A first letter that may be a capital is left off.
const OTHER_PASSWORDS: &str =
    "ontraseña ароль asło ifre ifresi ösenord 密码 密碼 口令 パスワード 비밀번호 비번 암호 पासवर्ड khẩu";
const OTHER_TOKENS: &str = "密钥 金鑰 令牌 トークン キー 토큰 키 окен люч chlüssel clé";

pub fn secrets(text: &str) -> Vec<Range<usize>> {
    let mut secrets: Vec<Range<usize>> = Vec::new();
    let mut password_option = None;
    let mut previous = "";
    for word in text.split(|c: char| !in_word(c)).filter(|word| !word.is_empty()) {
        let start = offset(text, word);
        if secrets.last().is_some_and(|secret| start < secret.end) {
            continue;
        }
        let (through, rest) = text.split_at(start + word.len());
        let secret = match (word, password_option) {
            ("mysql" | "mysqldump" | "mysqladmin" | "mariadb" | "sshpass" | "mongo" | "mongosh" | "login", _)
            | ("curl" | "redis-cli" | "sqlcmd", _) => {
                password_option = Some((word, start + values::glimpse(rest).find(['\n', ';', '|']).unwrap_or(256)));
                None
            }
            (_, Some((program, end))) if word.starts_with('-') && start <= end + program.len() => {
                program_option(program, word, &text[start..]).or_else(|| named(word, previous, through, rest))
            }
            _ => named(word, previous, through, rest),
        };
        secrets.extend(
            secret.or_else(|| prose::around(word, previous, &text[..start], rest)).map(|secret| range(text, secret)),
        );
        previous = word;
    }
    if !text.is_ascii() {
        for (words, name) in [(OTHER_PASSWORDS, Name::Password), (OTHER_TOKENS, Name::Token)] {
            for word in words.split(' ') {
                let mut done = 0;
                for (at, _) in text.match_indices(word) {
                    if let Some(secret) =
                        (at >= done).then(|| prose::after_name(name, "", &text[at + word.len()..])).flatten()
                    {
                        done = range(text, secret).end;
                        secrets.push(range(text, secret));
                    }
                }
            }
        }
    }
    secrets
}

/// The secret in `rest`, if `word` names one. `through` is the text up to `rest`.
fn named<'t>(word: &str, previous: &str, through: &str, rest: &'t str) -> Option<&'t str> {
    if word.eq_ignore_ascii_case("bearer") {
        return values::secret(rest.strip_prefix(' ')?, Evidence::Weak);
    }
    let name = match name(word, previous)? {
        _ if word.eq_ignore_ascii_case("pass")
            && prose::follows(through, "user username login")
            && previous != "to" =>
        {
            Name::Password
        }
        name => name,
    };
    // The name is itself a value: `user:password@host`, `read(PASSWORD).unwrap()`.
    if rest.starts_with(['@', ')']) {
        return None;
    }
    if let Some(element) = rest.strip_prefix('>') {
        let (content, _) = values::glimpse(element).split_once("</")?;
        let evidence = if name == Name::Vague { Evidence::Faint } else { Evidence::Strong };
        return values::secret(content.trim(), evidence)
            .filter(|secret| *secret == content.trim() && !secret.contains('<'));
    }
    let closed = rest.trim_start_matches(['"', '\'', '\\', ']', '`', '*']);
    let spaced = closed.trim_start_matches([' ', '\t']);
    let Some(value) = ["=>", ":=", "==", "=", ":"].iter().find_map(|sign| spaced.strip_prefix(sign)) else {
        return match (word.starts_with("--"), name) {
            (true, Name::Password | Name::Token) => values::secret(rest.strip_prefix(' ')?, Evidence::Fair),
            // SQL's `WITH PASSWORD 'x'`.
            _ if word == "PASSWORD" && rest.starts_with(" '") => values::secret(&rest[1..], Evidence::Fair),
            _ => prose::after_name(name, through, if rest.starts_with("'s ") { rest } else { closed }),
        };
    };
    let tight = closed.starts_with('=') && !value.starts_with(char::is_whitespace);
    if closed.starts_with('=') && value.starts_with(['\r', '\n']) {
        return None;
    }
    let value = value.trim_start_matches("** ").trim_start_matches([' ', '\t']);
    if word.to_ascii_lowercase().ends_with("authorization") {
        let (scheme, credentials) = values::glimpse(value).split_once(' ').unwrap_or_default();
        let is_scheme = values::is_among(scheme.trim_start_matches(['"', '\'']), "basic bearer token bot apikey key");
        return match is_scheme && !credentials.is_empty() {
            true => values::secret(&value[scheme.len() + 1..], Evidence::Fair),
            false => values::secret(value, Evidence::Weak),
        };
    }
    let evidence = match name {
        Name::Vague if tight && is_key_variable(word) => Evidence::Strong,
        Name::Vague if is_key_variable(&word.to_ascii_uppercase()) => Evidence::Weak,
        Name::Vague => Evidence::Faint,
        _ if tight => Evidence::Strong,
        Name::Password if value.starts_with(['"', '\'']) && !is_label(value) => Evidence::Strong,
        Name::Password if !value.starts_with(['"', '\'']) => Evidence::Fair,
        Name::Password => Evidence::Weak,
        Name::Token => Evidence::Modest,
    };
    // `password=password` passes a variable.
    prose::stated(value, evidence).filter(|secret| *secret != word && !names_variable(secret))
}

/// `STRIPE_KEY`, but not `SORT_KEY`.
fn is_key_variable(word: &str) -> bool {
    const LOOKUPS: &str = "primary foreign sort partition cache storage public hash group index row meta";
    let owner = word.strip_suffix("_KEY").and_then(|start| start.rsplit('_').next());
    owner.is_some_and(|owner| !values::is_among(owner, LOOKUPS))
}

/// `"password": "Enter your password"`.
fn is_label(quoted: &str) -> bool {
    let text = values::glimpse(&quoted[1..]).split(['"', '\'']).next().unwrap_or_default();
    text == "Password" || text.contains(' ') && text.to_ascii_lowercase().contains("password")
}

pub fn names_variable(value: &str) -> bool {
    let is_identifier = value.bytes().all(|byte| byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'.'));
    let last = value.rsplit('.').next().unwrap_or(value);
    is_identifier
        && (last != value
            || value.contains('_')
            || value.ends_with("Password")
            || value.ends_with("Token")
            || value.ends_with("Secret")
            || value.ends_with("Key"))
        && name(last, "").is_some()
}

pub fn name(word: &str, previous: &str) -> Option<Name> {
    let ends = |endings: &str| {
        let tail = |length: usize| word.get(word.len().wrapping_sub(length)..);
        endings.split(' ').any(|ending| tail(ending.len()).is_some_and(|tail| tail.eq_ignore_ascii_case(ending)))
    };
    let qualified_key = || {
        let qualifier = word[..word.len() - 3].trim_end_matches(['_', '-']);
        let qualifier =
            if qualifier.is_empty() { previous } else { qualifier.rsplit(['_', '-']).next().unwrap_or(qualifier) };
        values::is_among(
            qualifier,
            "api access secret private license licence signing encryption master account auth app",
        )
    };
    // The last letter spares most words the comparisons.
    match word.as_bytes().last()?.to_ascii_lowercase() {
        b'd' if ends("password passwd wachtwoord _pwd") || word == "pwd" || word == "Pwd" => Some(Name::Password),
        b'e' if ends("passphrase passcode") || word == "passe" && previous == "de" => Some(Name::Password),
        b't' if ends("passwort kennwort") => Some(Name::Password),
        b'a' if values::is_among(word, "senha contrasena parola") => Some(Name::Password),
        b's' if ends("_pass --pass") => Some(Name::Password),
        b'w' if ends("_pw") || word == "pw" => Some(Name::Password),
        b'n' if ends("token") => Some(Name::Token),
        b't' if ends("secret _pat") => Some(Name::Token),
        b'y' if ends("key") => Some(if qualified_key() { Name::Token } else { Name::Vague }),
        b's' | b'l' if ends("credentials credential creds") || word.eq_ignore_ascii_case("pass") => Some(Name::Token),
        b'n' if ends("authorization session") => Some(Name::Vague),
        b'h' | b'e' | b'g' | b'd' if ends("auth cookie signature sessionid") || word == "sig" => Some(Name::Vague),
        _ => None,
    }
}

/// The short options that carry a password for one program only. `text` starts at the `option`.
fn program_option<'t>(program: &str, option: &str, text: &'t str) -> Option<&'t str> {
    let value = |name: &str| text.strip_prefix(name).map(|value| value.trim_start_matches([' ', '=']));
    match program {
        "curl" => {
            let is_user = option == "--user" || !option.starts_with("--") && option.len() <= 5 && option.ends_with('u');
            let pair = values::secret(value(if is_user { option } else { "-u" })?, Evidence::Strong)?;
            // An API key may stand as the user, with no password.
            let (user, password) = pair.split_once(':').or(values::is_random(pair).then_some((pair, "")))?;
            Some(if password.is_empty() { user } else { password }).filter(|secret| !values::is_placeholder(secret))
        }
        "redis-cli" => values::secret(value("-a")?, Evidence::Strong),
        "sqlcmd" => values::secret(value("-P")?, Evidence::Strong),
        "sshpass" | "mongo" | "mongosh" | "login" => values::secret(value("-p")?, Evidence::Fair),
        // For MySQL, a word after `-p ` is the database.
        _ => values::secret(text.strip_prefix("-p")?, Evidence::Strong),
    }
}
