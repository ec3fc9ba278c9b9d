//! The files that a unified diff changes.

/// Each file of the diff, without the `a/` or `b/` in front, and the lines added to it.
pub fn changes(diff: &str) -> Vec<(&str, String)> {
    let mut changes: Vec<(&str, String)> = Vec::new();
    let mut previous = "";
    for line in diff.lines() {
        if let (Some(old), Some(new)) = (previous.strip_prefix("--- "), line.strip_prefix("+++ ")) {
            let name = if new.starts_with("/dev/null") { old } else { new };
            let name = name.split('\t').next().unwrap_or(name);
            changes.push((name.strip_prefix("a/").or(name.strip_prefix("b/")).unwrap_or(name), String::new()));
        } else if let (Some(added), Some((_, text))) = (line.strip_prefix('+'), changes.last_mut()) {
            text.extend([added, "\n"]);
        }
        previous = line;
    }
    changes
}
