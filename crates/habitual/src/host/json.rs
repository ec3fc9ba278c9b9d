//! JSON as a JavaScript program writes it.

use std::borrow::Cow;

/// The bytes as text that serde_json accepts: half of a surrogate pair, which JavaScript allows, becomes U+FFFD.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    let mut text = encoding_rs::UTF_8.decode_with_bom_removal(bytes).0;
    let unit = |text: &str, at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut escapes = memchr::memmem::find_iter(bytes, "\\u");
    if !escapes.any(|at| matches!(bytes.get(at + 2), Some(b'd' | b'D'))) {
        return text;
    }
    let mut from = 0;
    while let Some(at) =
        text.as_bytes().get(from..).and_then(|rest| memchr::memchr(b'\\', rest)).map(|offset| from + offset)
    {
        from = at + 2;
        match unit(&text, at) {
            Some(0xd800..0xdc00) if matches!(unit(&text, at + 6), Some(0xdc00..0xe000)) => from = at + 12,
            Some(0xd800..0xe000) => text.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lone_surrogates_change() {
        let mended = super::text(br#""\ud83d a \ud83d\ude00 \ude00 \\ud83d""#);
        assert_eq!(serde_json::from_str::<String>(&mended).unwrap(), "\u{fffd} a 😀 \u{fffd} \\ud83d");
    }
}
