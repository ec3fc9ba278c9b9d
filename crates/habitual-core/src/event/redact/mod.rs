//! Takes secrets out of text before it is stored or shown.
//!
//! `formats` finds the secrets that can be told by their shape, and `context` those that only the words around them
//! give away. `credible` picks from both the ones that are likely real.

mod context;
mod credible;
mod formats;
mod prose;
mod values;

use std::borrow::Cow;
use std::ops::Range;

const MARK: &str = "[redacted]";

/// Replaces each secret with `[redacted]`. Text that cannot be checked is replaced whole.
pub fn redact(text: &str) -> Cow<'_, str> {
    // Taking one secret out can bring another into view.
    const PASSES: usize = 4;
    let mut text = Cow::Borrowed(text);
    for _ in 0..PASSES {
        let secrets = secrets(&text);
        if secrets.is_empty() {
            return text;
        }
        text = Cow::Owned(replace(&text, secrets));
    }
    Cow::Borrowed(MARK)
}

/// Whether [`redact`] would change the text.
pub fn has_secret(text: &str) -> bool {
    !secrets(text).is_empty()
}

/// The byte offset of the first thing that is very likely a real credential. Unlike [`has_secret`], this passes
/// examples, well-known defaults and code, so it may stop a user's work.
pub fn first_credential(text: &str) -> Option<usize> {
    let named = context::secrets(text).into_iter().filter(|secret| credible::by_name(text, secret));
    let shaped = formats::secrets(text).into_iter().filter(|secret| credible::by_shape(text, secret));
    named.chain(shaped).map(|secret| secret.start).min()
}

fn secrets(text: &str) -> Vec<Range<usize>> {
    let mut secrets = context::secrets(text);
    secrets.extend(formats::secrets(text));
    secrets.retain(|secret| !secret.is_empty() && !is_marked(text, secret));
    secrets
}

fn is_marked(text: &str, secret: &Range<usize>) -> bool {
    let mut starts = secret.end.saturating_sub(MARK.len())..=secret.start;
    starts.any(|start| text.as_bytes()[start..].starts_with(MARK.as_bytes()))
}

fn replace(text: &str, mut secrets: Vec<Range<usize>>) -> String {
    secrets.sort_by_key(|secret| secret.start);
    let mut clean = String::with_capacity(text.len());
    let mut done = 0;
    for secret in secrets {
        if secret.start > done || done == 0 {
            clean.push_str(&text[done..secret.start]);
            clean.push_str(MARK);
        }
        done = done.max(secret.end);
    }
    clean + &text[done..]
}
