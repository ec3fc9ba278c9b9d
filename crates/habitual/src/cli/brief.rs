//! `brief`.

use anyhow::Result;
use habitual_core::engine::change::Change;
use habitual_core::event::text::{excerpt, host_length};

use super::console::{Console, Output};
use crate::jobs::recall;
use crate::store::{preferences, rules};

pub fn run(console: &Console, budget: Option<u64>) -> Result<Output> {
    if let Some(budget) = budget {
        return console.change(&[Change::Setting { key: "briefCharacters".into(), value: budget.into() }]);
    }
    let (loaded, chosen) = (rules::load(console.site), preferences::load(console.site));
    let brief = recall::brief(
        console.site,
        &loaded,
        &chosen.preferences,
        console.session.as_deref().unwrap_or_default(),
        true,
    )?;
    let mut lines = match host_length(&brief.text) {
        0 => vec!["The model is told nothing at the start of a conversation.".into()],
        length => vec![brief.text.clone(), format!("{length} characters.")],
    };
    lines.extend((!brief.left_out.is_empty()).then(|| "Left out:".into()));
    lines.extend(brief.left_out.iter().map(|item| format!("  {}: {}", excerpt(&item.id, 64), item.why)));
    let faults = loaded.faults.into_iter().map(|fault| fault.message);
    Ok(Output { warnings: faults.chain(chosen.faults).collect(), ..Output::new(lines.join("\n"), brief) })
}
