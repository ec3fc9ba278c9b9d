//! Takes secrets out of text before it is stored or shown.

use std::borrow::Cow;
use std::ops::Range;

use redact_secret::{DetectorRegistry, run_detector_pipeline};

const MARK: &str = "[redacted]";

/// Replaces each secret with `[redacted]`.
pub fn redact(text: &str) -> Cow<'_, str> {
    let secrets = secrets(text);
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut clean = text.to_owned();
    secrets.into_iter().rev().for_each(|secret| clean.replace_range(secret, MARK));
    Cow::Owned(clean)
}

/// Whether [`redact`] would change the text.
pub fn has_secret(text: &str) -> bool {
    !secrets(text).is_empty()
}

fn secrets(text: &str) -> Vec<Range<usize>> {
    match DetectorRegistry::with_built_in([]).and_then(|registry| run_detector_pipeline(text, &registry)) {
        Ok(found) => found.iter().map(|finding| finding.range().start()..finding.range().end()).collect(),
        Err(_) => std::iter::once(0..text.len()).collect(),
    }
}
