//! `undo`.

use anyhow::Result;
use habitual_core::event::text::joined;
use serde_json::json;

use super::console::{Console, Output};
use crate::cli::layout::ago;
use crate::store::undo;

pub fn run(console: &Console, force: bool) -> Result<Output> {
    let Some((_, backup, edits)) = undo::latest(console.site, force)? else {
        return Ok(Output::new("Nothing to undo.", json!({"applied": false, "undone": []})));
    };
    let what = format!(
        "({}):\n{}",
        ago(backup.at, console.site.now),
        joined(backup.summary.iter().map(|line| format!("  {line}")), "\n")
    );
    let (preview, json) = (
        format!("Take back {what}\n{}", console.diff(&edits)),
        json!({"applied": !console.options.dry_run, "undone": backup.summary}),
    );
    if console.options.dry_run {
        return Ok(Output::new(format!("{preview}Dry run: nothing was changed."), json));
    }
    console.confirm(&preview)?;
    Ok(Output { warnings: undo::undo(console.site, force)?, ..Output::new(format!("Took back {what}"), json) })
}
