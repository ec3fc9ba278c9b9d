//! Plots made of characters.

/// At most `width` cells, and never empty for a value above zero.
pub fn bar(value: usize, most: usize, width: usize) -> String {
    "█".repeat((value * width).div_ceil(most.max(1)))
}

/// One cell for each value, from zero up. A gap is a time with no data.
pub fn sparkline(values: &[Option<f64>]) -> String {
    let most = values.iter().flatten().copied().fold(f64::MIN_POSITIVE, f64::max);
    let cell = |value: f64| ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(value / most * 7.0).ceil() as usize];
    values.iter().map(|value| value.map_or('·', cell)).collect()
}
