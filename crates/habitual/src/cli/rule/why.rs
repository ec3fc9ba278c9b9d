//! `rule why`: the words behind a rule, and what it has done.

use anyhow::{Context, Result};
use habitual_core::engine::proposal::describe;
use habitual_core::event::Time;
use habitual_core::event::text::{counted, excerpt};
use serde_json::json;

use crate::cli::args::Which;
use crate::cli::console::{Console, Output};
use crate::jobs::measure;
use crate::store::rules;

const MAX_QUOTES: usize = 10;

pub fn run(console: &Console, Which { id, scope }: &Which) -> Result<Output> {
    let rules = rules::load(console.site).set;
    let scoped = rules
        .with_id(id)
        .find(|scoped| scope.is_none_or(|scope| scope == scoped.scope))
        .with_context(|| super::no_such_rule(id))?;
    let measure = measure::measure(console.site, &measure::records(console.site)?, [scoped])?.remove(0);
    let (quotes, date) = (&measure.quotes, |at: &Time| at.with_timezone(&chrono::Local).format("%F"));

    let mut lines = vec![format!("{id} ({}): {}", scoped.scope, describe(&scoped.rule))];
    lines.extend(measure.kept.map(|at| format!("Kept on {}.", date(&at))));
    if !scoped.rule.checks.is_empty() {
        lines.push(format!(
            "Fired {}, overridden {}.",
            counted(measure.fired, "time"),
            counted(measure.overridden, "time")
        ));
    }
    lines.push(match quotes.len() {
        0 => "Never heard in a prompt.".into(),
        count => format!(
            "Said {}: {} before it was kept, {} since.",
            counted(count, "time"),
            measure.said_before,
            measure.said_again
        ),
    });
    lines.extend(
        quotes
            .iter()
            .skip(quotes.len().saturating_sub(MAX_QUOTES))
            .map(|(at, text)| format!("  {}  {}", date(at), excerpt(text, 120))),
    );
    let mut json = json!(measure);
    json["count"] = json!(quotes.len());
    json["said"] = quotes.iter().map(|(at, text)| json!({"at": at, "text": text})).collect();
    Ok(Output::new(lines.join("\n"), json))
}
