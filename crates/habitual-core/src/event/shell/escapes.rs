//! Backslash escapes.

/// Decodes the escapes of `$'…'`, `echo -e` and `printf`.
pub fn decode(mut text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    while let Some((plain, escape)) = text.split_once('\\') {
        out.push_str(plain);
        let (decoded, length) = match escape.as_bytes().first() {
            Some(b'n') => ('\n', 1),
            Some(b't') => ('\t', 1),
            Some(b'r') => ('\r', 1),
            Some(b'a') => ('\u{7}', 1),
            Some(b'e' | b'E') => ('\u{1b}', 1),
            Some(&quote @ (b'\\' | b'\'' | b'"')) => (char::from(quote), 1),
            Some(b'x') => number(escape, 1, 16, 2),
            Some(b'u') => number(escape, 1, 16, 4),
            Some(b'U') => number(escape, 1, 16, 8),
            _ => number(escape, 0, 8, 3),
        };
        out.push(decoded);
        text = &escape[length..];
    }
    out + text
}

/// The character and the length of a numeric escape. Without digits, the backslash stands for itself.
fn number(escape: &str, prefix: usize, radix: u32, most: usize) -> (char, usize) {
    let end = prefix + escape[prefix..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
    u32::from_str_radix(&escape[prefix..end], radix).ok().and_then(char::from_u32).map_or(('\\', 0), |c| (c, end))
}

/// Removes the backslash before each of `escaped`.
pub fn drop_before(text: &str, escaped: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        out.push(chars.next_if(|next| c == '\\' && escaped.contains(*next)).unwrap_or(c));
    }
    out
}

/// The position of the first `quote` that no backslash escapes.
pub fn find_unescaped(text: &str, quote: u8) -> Option<usize> {
    let mut escaped = false;
    text.bytes().position(|byte| {
        let found = byte == quote && !escaped;
        escaped = byte == b'\\' && !escaped;
        found
    })
}
