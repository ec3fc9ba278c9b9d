//! Brace expansion: `a.{js,ts}` and `{1..3}`.

use super::limits;

/// The words that `word` stands for; itself if they are too many.
pub fn expand(word: &str) -> Vec<String> {
    let mut done = Vec::new();
    let mut pending = vec![word.to_owned()];
    while let Some(next) = pending.pop() {
        match first_group(&next) {
            Some((before, choices, after)) => {
                pending.extend(choices.iter().rev().map(|choice| format!("{before}{choice}{after}")));
            }
            None => done.push(next),
        }
        if done.len() + pending.len() > limits::BRACE_WORDS {
            return vec![word.to_owned()];
        }
    }
    done
}

/// Whether [`expand`] has anything to do.
pub fn may_expand(word: &str) -> bool {
    word.len() <= limits::BRACE_BYTES && word.contains('{') && (word.contains(',') || word.contains(".."))
}

fn first_group(word: &str) -> Option<(&str, Vec<String>, &str)> {
    let mut open: Vec<Vec<usize>> = Vec::new();
    let mut first: Option<(usize, Vec<String>, usize)> = None;
    for (at, byte) in word.bytes().enumerate() {
        match (byte, open.last_mut()) {
            (b'{', _) => open.push(vec![at]),
            (b',', Some(cuts)) => cuts.push(at),
            (b'}', Some(_)) => {
                let mut cuts = open.pop()?;
                cuts.push(at);
                if first.as_ref().is_some_and(|(start, ..)| *start < cuts[0]) {
                    continue;
                }
                let items: Vec<String> = cuts.windows(2).map(|cut| word[cut[0] + 1..cut[1]].to_owned()).collect();
                if let Some(choices) = if items.len() > 1 { Some(items) } else { sequence(&items[0]) } {
                    first = Some((cuts[0], choices, at));
                }
            }
            _ => {}
        }
    }
    first.map(|(start, choices, end)| (&word[..start], choices, &word[end + 1..]))
}

fn sequence(range: &str) -> Option<Vec<String>> {
    let (from, to) = range.split_once("..")?;
    let steps = |first: i32, last: i32| {
        let step = if first <= last { 1 } else { -1 };
        let count = first.abs_diff(last).min(limits::BRACE_WORDS as u32) as i32;
        (0..=count).map(move |index| first + index * step)
    };
    if let (&[first], &[last]) = (from.as_bytes(), to.as_bytes())
        && first.is_ascii_alphabetic()
        && last.is_ascii_alphabetic()
    {
        return Some(steps(first.into(), last.into()).map(|code| char::from(code as u8).to_string()).collect());
    }
    let padded = [from, to].iter().any(|end| end.len() > 1 && end.starts_with('0'));
    let width = if padded { from.len().max(to.len()) } else { 0 };
    Some(steps(from.parse().ok()?, to.parse().ok()?).map(|number| format!("{number:0width$}")).collect())
}
