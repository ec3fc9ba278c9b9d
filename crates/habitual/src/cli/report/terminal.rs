//! The report as text, with bars and sparklines.

use habitual_core::engine::report::{Report, WEEKS, Week, weekly};
use habitual_core::event::Time;
use habitual_core::event::text::{counted, excerpt};

use crate::cli::chart::{bar, sparkline};

pub fn render(report: &Report, now: Time) -> String {
    let series = |pick: &dyn Fn(&Week) -> Option<f64>| sparkline(&report.weeks.iter().map(pick).collect::<Vec<_>>());
    let total = |pick: fn(&Week) -> usize| {
        (series(&|week| Some(pick(week) as f64)), report.weeks.iter().map(pick).sum::<usize>())
    };
    let rate = |rate: Option<f64>| rate.map_or("none".into(), |rate| format!("{rate:.1}"));
    let latest = report.weeks.last().and_then(Week::corrections_per_100_prompts);
    let mut lines = vec![
        format!(
            "{}: {}, {} waiting",
            excerpt(&report.project, 40),
            counted(report.rules.len(), "rule"),
            counted(report.waiting, "candidate")
        ),
        format!("The brief costs about {} a conversation.", counted(report.brief_tokens, "token")),
        String::new(),
        format!("{:29}last {WEEKS} weeks", ""),
        format!(
            "Corrections per 100 prompts  {}  {} this week, {} overall",
            series(&Week::corrections_per_100_prompts),
            rate(latest),
            rate(report.corrections_per_100_prompts)
        ),
    ];
    let totals = [
        ("Prompts", total(|week| week.prompts)),
        ("Checks fired", total(|week| week.fired)),
        ("Rules said again", total(|week| week.said_again)),
    ];
    lines.extend(totals.map(|(name, (line, sum))| format!("{name:29}{line}  {sum}")));
    if let Some((_, most)) = report.permission_prompts.first() {
        lines.push("\nPermission prompts (/permissions can allow the harmless ones):".into());
        lines.extend(
            report
                .permission_prompts
                .iter()
                .map(|(what, count)| format!("  {:26} {:12}  {count}", excerpt(what, 26), bar(*count, *most, 12))),
        );
    }
    if report.rules.is_empty() {
        return lines.join("\n") + "\n\nNo rules yet: /reflect keeps the first.";
    }

    lines.push(format!(
        "\n{:24} {:6} {:>11} {:>5} {:>10} {:>5}",
        "Rule", "form", "said before", "again", "overridden", "fired"
    ));
    let most = report.rules.iter().map(|rule| rule.fired).max().unwrap_or(0);
    for rule in &report.rules {
        let weeks = weekly(rule.firings.iter().copied(), now).map(|count| Some(count as f64));
        let plots = if rule.fired > 0 {
            format!(" {:8} {}", bar(rule.fired, most, 8), sparkline(&weeks))
        } else {
            String::new()
        };
        lines.push(format!(
            "{:24} {:6} {:>11} {:>5} {:>10} {:>5}{plots}",
            excerpt(&rule.id, 24),
            rule.form,
            rule.said_before,
            rule.said_again,
            rule.overridden,
            rule.fired
        ));
        lines.extend(super::advice(rule).map(|advice| format!("  ↳ {advice}")));
    }
    let idle: Vec<_> = report
        .rules
        .iter()
        .flat_map(|rule| {
            rule.idle_checks.iter().map(|check| format!("  {}: {}", excerpt(&rule.id, 64), excerpt(check, 100)))
        })
        .collect();
    if !idle.is_empty() {
        lines.push("\nChecks that have never fired (`habitual rule try ID` replays one):".into());
        lines.extend(idle);
    }
    lines.join("\n")
}
