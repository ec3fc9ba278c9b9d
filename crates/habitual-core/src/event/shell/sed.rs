//! The text that a sed or perl script puts into a file.

use super::escapes;

/// The replacements of its `s` commands and the lines of its `a`, `i` and `c` commands, one after the other.
pub fn inserted<'a>(scripts: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let mut texts = Vec::new();
    for mut rest in scripts {
        while let Some(command) = rest.chars().next() {
            rest = &rest[command.len_utf8()..];
            match command {
                '/' => _ = delimited(&mut rest, '/'),
                's' | 'y' => {
                    let Some(delimiter) = rest.chars().next().filter(char::is_ascii_punctuation) else { continue };
                    rest = &rest[1..];
                    delimited(&mut rest, delimiter);
                    let replacement = delimited(&mut rest, delimiter);
                    rest = rest.trim_start_matches(char::is_alphanumeric);
                    texts.extend((command == 's').then(|| unescape(replacement)));
                }
                'a' | 'i' | 'c' => {
                    texts.push(unescape(std::mem::take(&mut rest).trim_start_matches(['\\', '\n', ' '])))
                }
                _ => {}
            }
        }
    }
    (!texts.is_empty()).then(|| texts.join("\n"))
}

/// Takes the text up to the next unescaped `delimiter`.
fn delimited<'a>(rest: &mut &'a str, delimiter: char) -> &'a str {
    let (text, tail) = rest.split_at(escapes::find_unescaped(rest, delimiter as u8).unwrap_or(rest.len()));
    *rest = tail.get(1..).unwrap_or_default();
    text
}

fn unescape(text: &str) -> String {
    escapes::decode(&escapes::drop_before(text, "/|#&.()[]{}$*!@\n"))
}
