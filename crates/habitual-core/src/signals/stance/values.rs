//! Tells a number that is the value of a setting from one that names a thing, as in "job 17".

/// Sets of rivals from here on are settings' values.
const FIRST_SET: u8 = 128;

/// The set of values that `tokens[at]` is in, if it is clearly a setting's. `previous` is the term before it.
pub fn set_of(tokens: &[&str], at: usize, previous: &str) -> Option<u8> {
    let token = tokens[at];
    let (name, number) = token.split_at(token.find(|c: char| c.is_ascii_digit())?);
    let next = tokens.get(at + 1).copied().unwrap_or_default();
    let clause = tokens[..at].rsplit(|token| *token == ",").next().unwrap_or_default();
    let named = match name {
        "" | "v" => previous,
        "python" => name,
        _ => return None,
    };
    let is_version = is_versioned(named) && (named != "nod" || number.len() > 1)
        || clause.last() == Some(&"go") && number.contains('.');
    let is_value = is_version || name.is_empty() && (is_setting(previous) || is_unit(next));
    // "port 80 is taken" and "in Python 2" speak of one among several, and so does "open port 80".
    let is_subject = matches!(next, "is" | "are" | "has" | "uses" | "needs" | "for" if clause.len() == 1);
    let scope = clause.iter().rposition(|word| matches!(*word, "for" | "in" | "when" | "if" | "under" | "with"));
    let is_scope = is_version && (scope.is_some_and(|from| from + 2 >= clause.len()) || clause.first() == Some(&"on"))
        || clause.iter().any(|word| matches!(*word, "when" | "if" | "unless"));
    // 3.11 is no rival of 3.11.4.
    let precision = number.matches('.').count().min(3) as u8;
    (is_value && !is_subject && !is_scope && !clause.iter().any(|word| allows_several(word)))
        .then_some(FIRST_SET + precision)
}

fn is_setting(stem: &str) -> bool {
    matches!(
        stem,
        "port"
            | "version"
            | "timeout"
            | "length"
            | "width"
            | "indent"
            | "indentation"
            | "limit"
            | "siz"
            | "depth"
            | "max"
            | "maximum"
            | "minimum"
            | "threshold"
            | "coverag"
            | "retr"
            | "ttl"
            | "edition"
            | "concurrenc"
    )
}

fn is_unit(word: &str) -> bool {
    matches!(
        word,
        "space"
            | "spaces"
            | "chars"
            | "characters"
            | "columns"
            | "cols"
            | "ms"
            | "seconds"
            | "minutes"
            | "workers"
            | "threads"
            | "retries"
    )
}

fn is_versioned(stem: &str) -> bool {
    matches!(
        stem,
        "python"
            | "nod"
            | "nodej"
            | "java"
            | "jdk"
            | "rub"
            | "php"
            | "rust"
            | "react"
            | "vue"
            | "angular"
            | "django"
            | "postgr"
            | "postgresql"
            | "mysql"
            | "ubuntu"
            | "typescript"
            | "version"
    )
}

fn allows_several(word: &str) -> bool {
    matches!(
        word,
        "also"
            | "support"
            | "supports"
            | "test"
            | "open"
            | "close"
            | "expose"
            | "allow"
            | "block"
            | "forward"
            | "kill"
            | "free"
            | "check"
            | "install"
            | "drop"
            | "reserve"
            | "leave"
    )
}
