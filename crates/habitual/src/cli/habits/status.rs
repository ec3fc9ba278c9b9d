//! What has been learned, for people.

use anyhow::Result;
use habitual_core::engine::review::is_ready_habit;
use habitual_core::event::text::{counted, joined};
use habitual_core::habits::Tallied;
use serde_json::json;

use crate::cli::console::Output;
use crate::jobs::habits::Analysis;
use crate::jobs::recall;
use crate::site::Site;
use crate::store::ledger::Ledger;
use crate::store::{rules, scopes};

pub fn show(site: &Site, Analysis { profile, recoveries, .. }: &Analysis) -> Result<Output> {
    let (loaded, queue) = (rules::load(site), Ledger::of(site).queue()?);
    let counts =
        |list: &[Tallied]| list.iter().map(|Tallied { name, count }| format!("{name} ×{count}")).collect::<Vec<_>>();
    let inline = |parts: Vec<String>| if parts.is_empty() { parts } else { vec![parts.join(", ")] };
    let stack = &profile.stack;
    let style = profile.style.iter().map(|finding| {
        format!("{}: {} ({})", finding.language, finding.value, finding.file.as_deref().unwrap_or("sampled"))
    });
    // A suggestion is queued only by an analysis that is saved, which `status` is not.
    let is_settled = |text: &str| queue.all.iter().any(|candidate| candidate.text == text && !candidate.is_open());
    let suggested = profile
        .suggestions
        .iter()
        .filter(|found| !is_settled(&found.text))
        .map(|found| format!("{} ({})", found.text, found.evidence));
    let repeated = queue
        .waiting()
        .filter(|candidate| is_ready_habit(candidate) && candidate.count > 1)
        .map(|candidate| format!("{} ({})", candidate.text, candidate.evidence()));
    let ready: Vec<_> = suggested.chain(repeated).collect();
    let contradictions = recall::contradictions(site, &loaded).into_iter().filter(|found| found.needs_the_user());
    let contradictions: Vec<_> = contradictions
        .map(|found| format!("{} and {}; /reflect asks which holds", found.rules[0].1, found.rules[1].1))
        .collect();
    let sections = [
        ("Stack", inline([&stack.languages[..], &stack.frameworks, &stack.tools].concat())),
        ("Your shell", inline(profile.shell.clone())),
        ("Style", style.collect()),
        ("Tests", profile.test_frequency.iter().map(|level| format!("test files change with code: {level}")).collect()),
        ("Requests", inline(counts(&profile.categories))),
        ("Tone", inline(counts(&profile.tone))),
        ("Corrections", inline(counts(&profile.corrections))),
        ("Follow-ups", counts(&profile.follow_ups)),
        ("File types", inline(counts(&profile.file_types))),
        ("Tool order", counts(&profile.tool_sequences)),
        ("Sequences", counts(&profile.command_sequences)),
        ("Pre-commit", inline(counts(&profile.before_commit))),
        (
            "Together",
            profile
                .changing_together
                .iter()
                .take(5)
                .map(|pair| format!("{} with {} ({} of {})", pair.file, pair.partner, pair.together, pair.of))
                .collect(),
        ),
        ("Recoveries", recoveries.iter().rev().take(10).map(|recovery| recovery.describe()).collect()),
        ("Conflicts", contradictions.clone()),
        ("Ready", ready.clone()),
    ];

    let scope = scopes::joined(site).map(|name| format!(", in the scope \"{name}\"")).unwrap_or_default();
    let mut lines = vec![format!(
        "{}{scope}: {}, {} in force",
        site.project.name(),
        counted(profile.conversations, "conversation"),
        counted(loaded.set.active().count(), "rule")
    )];
    lines.extend(
        sections
            .iter()
            .filter(|(_, rows)| !rows.is_empty())
            .map(|(name, rows)| format!("{name:12} {}", joined(rows, &format!("\n{:13}", "")))),
    );
    lines.extend((lines.len() == 1).then(|| "Nothing has been learned yet. Habits gather as you work.".into()));
    lines.extend((!ready.is_empty()).then(|| "`/habit-formation save` keeps the ones you want.".into()));
    let mut json = json!(profile);
    (json["recoveries"], json["ready"], json["conflicts"]) = (json!(recoveries), json!(ready), json!(contradictions));
    Ok(Output::new(lines.join("\n"), json))
}
