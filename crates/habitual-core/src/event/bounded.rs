//! Lists that must not grow with use.

/// Drops the oldest beyond `most`.
pub fn keep_latest<T>(list: &mut Vec<T>, most: usize) {
    list.drain(..list.len().saturating_sub(most));
}

/// Adds `item`, and drops the oldest beyond `most`.
pub fn push_bounded<T>(list: &mut Vec<T>, item: T, most: usize) {
    list.push(item);
    keep_latest(list, most);
}
