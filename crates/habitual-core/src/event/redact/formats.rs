//! Secrets that can be told by their shape: private keys, passwords in URLs, webhooks, and providers' tokens.

use std::ops::Range;

use memchr::memmem;
use redact_secret::{DetectorRegistry, run_detector_pipeline};

use super::values;

pub fn secrets(text: &str) -> Vec<Range<usize>> {
    let mut secrets = private_keys(text);
    secrets.extend(
        memmem::find_iter(text.as_bytes(), "://")
            .filter_map(|at| url_password(text, at + 3).or_else(|| webhook(text, at + 3))),
    );
    if may_hold_token(text) {
        let words = text.split(|c: char| !values::in_word(c));
        secrets.extend(words.filter(|word| is_prefixed(word)).map(|word| values::range(text, word)));
        secrets.extend(tokens(text).unwrap_or_else(|| std::iter::once(0..text.len()).collect()));
    }
    secrets
}

/// Starting the library costs more than all the rest, and every token it knows has a long run of letters and digits.
fn may_hold_token(text: &str) -> bool {
    const MIXED: usize = 10;
    const LETTERS: usize = 16;
    let is_long = |run: &str| run.len() >= LETTERS || run.len() >= MIXED && run.contains(|c: char| c.is_ascii_digit());
    // The library sees through invisible characters, so they do not end a run.
    let invisible = |c: char| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    text.split(|c: char| !c.is_ascii_alphanumeric() && !invisible(c)).any(is_long)
}

/// The library wants each provider's exact length and checksum, which a key cut short or of a new kind does not have.
fn is_prefixed(word: &str) -> bool {
    const PREFIXES: &str = "sk- sk_ rk_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxb- xoxp- xapp- hf_ npm_ pypi- \
        whsec_ gsk_ xai- AKIA ASIA AIza";
    if word.len() < 16 {
        return false;
    }
    let known = PREFIXES.split(' ').find_map(|prefix| word.strip_prefix(prefix));
    let labelled =
        || ["_live_", "_sk_", "_pat_", "_secret_", "_key_"].iter().find_map(|label| Some(word.split_once(label)?.1));
    known.is_some_and(may_hold_token) || labelled().is_some_and(values::is_random)
}

/// `None` if the library fails.
fn tokens(text: &str) -> Option<Vec<Range<usize>>> {
    let scan = || run_detector_pipeline(text, &DetectorRegistry::with_built_in([])?);
    let findings = std::panic::catch_unwind(scan).ok()?.ok()?;
    // These two also fire on code and on talk of keys, so `context` and `private_keys` do their work.
    let known = findings.iter().filter(|finding| !matches!(finding.detector(), "generic-token" | "private-key"));
    let ranges = known.map(|finding| finding.range().start()..finding.range().end());
    ranges.map(|range| text.get(range.clone()).map(|_| range)).collect()
}

/// A key that is cut short ends where its encoded lines do.
fn private_keys(text: &str) -> Vec<Range<usize>> {
    let mut keys = Vec::new();
    for block in memmem::find_iter(text.as_bytes(), "-----BEGIN ") {
        let Some((label, body)) = text[block + 5..].split_once("-----") else { break };
        if !label.contains("PRIVATE KEY") {
            continue;
        }
        let (inside, rest) = body.split_once("-----").unwrap_or((body, ""));
        let is_encoded = |word: &str| word.len() >= 20 && !word.contains(['<', '.']);
        let end = match rest.strip_prefix("END ").and_then(|rest| rest.split_once("-----")) {
            Some((_, after)) => text.len() - after.len(),
            None => {
                let lines = inside.split_inclusive('\n').take_while(|line| {
                    !line.trim().contains(' ') || line.contains(':') || line.split(' ').any(is_encoded)
                });
                text.len() - body.len() + lines.map(str::len).sum::<usize>()
            }
        };
        keys.extend(text[block..end].split_whitespace().any(is_encoded).then_some(block..end));
    }
    keys
}

/// The path of a webhook, which lets anyone post, in the URL whose host is at `start`.
fn webhook(text: &str, start: usize) -> Option<Range<usize>> {
    let (host, path) = values::glimpse(&text[start..]).split_once('/')?;
    let hook = match host.trim_start_matches("ptb.").trim_start_matches("canary.") {
        "hooks.slack.com" => path.split_once('/')?.1,
        "discord.com" | "discordapp.com" => path.strip_prefix("api/")?.split_once("webhooks/")?.1,
        _ => return None,
    };
    let hook = hook.split(|c: char| !values::in_word(c) && c != '/').next()?;
    let (_, token) = hook.trim_end_matches('/').rsplit_once('/')?;
    (token.len() >= 6 && !values::is_placeholder(token)).then(|| values::range(text, hook))
}

/// The password of `user:password@host`, or a token in the user's place, in the URL whose authority starts at `start`.
fn url_password(text: &str, start: usize) -> Option<Range<usize>> {
    let url = values::glimpse(&text[start..]).split(|c: char| c.is_whitespace() || "\"'`".contains(c)).next()?;
    // A password may hold `/` and `@` though it should not.
    let url = url.split("://").next()?;
    let user = &url[..url.rmatch_indices('@').map(|(at, _)| at).find(|at| !url[..*at].ends_with(['/', '=']))?];
    let Some((name, password)) = user.split_once(':') else {
        return (!user.contains('/') && user.len() >= 20 && values::is_random(user)).then(|| start..start + user.len());
    };
    let is_port = password.split_once(['/', '?']).is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    let is_secret = !name.contains(['/', '?', '[']) && !is_port && !values::is_placeholder(password);
    is_secret.then(|| start + name.len() + 1..start + user.len())
}
