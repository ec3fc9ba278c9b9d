//! Lays text out for people.

use habitual_core::event::Time;
use habitual_core::event::text::counted;

/// Rows with their columns aligned.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("  {cell:0$}", width.min(80)));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A heading and its body with a gap below, or nothing if there is no body.
pub fn section(heading: &str, body: String) -> String {
    if body.is_empty() { body } else { format!("{heading}\n{body}\n\n") }
}

pub fn ago(then: Time, now: Time) -> String {
    days_ago((now - then).num_days())
}

/// "today", "3 days ago"
pub fn days_ago(days: i64) -> String {
    match days {
        ..=0 => "today".into(),
        days => format!("{} ago", counted(days as usize, "day")),
    }
}
