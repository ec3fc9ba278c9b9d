//! The report as one page that loads nothing and runs nothing. maud escapes every value.

use habitual_core::engine::measure::Measure;
use habitual_core::engine::report::{Report, WEEKS, Week, weekly};
use habitual_core::event::Time;
use habitual_core::event::text::one_line;
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub const GENERATOR: &str = r#"name="generator" content="habitual""#;

pub fn render(report: &Report, now: Time) -> String {
    let rate = report.corrections_per_100_prompts.map_or("–".into(), |rate| format!("{rate:.1}"));
    let figures = [
        (report.rules.len().to_string(), "rules"),
        (rate, "corrections per 100 prompts"),
        (format!("≈ {}", report.brief_tokens), "tokens in the brief"),
        (report.waiting.to_string(), "candidates waiting"),
    ];
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="generator" content="habitual";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "habitual: " (report.project) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { (report.project) " " small { "habitual report, " (now.format("%F")) } }
                section .figures { @for (figure, name) in figures { p { strong { (figure) } (name) } } }
                section .plots {
                    (plot("Corrections per 100 prompts", &report.weeks, Week::corrections_per_100_prompts))
                    (plot("Prompts", &report.weeks, |week| Some(week.prompts as f64)))
                    (plot("Checks fired", &report.weeks, |week| Some(week.fired as f64)))
                    (plot("Rules said again", &report.weeks, |week| Some(week.said_again as f64)))
                }
                table {
                    tr { @for name in ["Rule", "Form", "Said before", "Said again", "Fired", "Overridden", "Fired by week"] { th { (name) } } }
                    @for rule in &report.rules { (row(rule, now)) }
                }
                @if !report.permission_prompts.is_empty() {
                    h2 { "Permission prompts" }
                    table { @for (what, count) in &report.permission_prompts { tr { td { (what) } td { (count) } } } }
                }
            }
        }
    };
    page.into_string()
}

fn row(rule: &Measure, now: Time) -> Markup {
    let weeks = weekly(rule.firings.iter().copied(), now).map(|count| Some(count as f64));
    html! {
        tr {
            td {
                bdi { (one_line(&rule.text)) }
                small { (one_line(&rule.id)) " · " (rule.scope) }
                @if let Some(advice) = super::advice(rule) { small .advice { (advice) } }
                @for check in &rule.idle_checks { small { "Never fired: " (one_line(check)) } }
            }
            td { (rule.form) }
            @for count in [rule.said_before, rule.said_again, rule.fired, rule.overridden] { td { (count) } }
            td { svg .spark viewBox=(format!("0 0 {} 100", WEEKS * 30)) { (bars(&weeks, false)) } }
        }
    }
}

fn plot(title: &str, weeks: &[Week], value: impl Fn(&Week) -> Option<f64>) -> Markup {
    let values: Vec<_> = weeks.iter().map(value).collect();
    html! {
        figure {
            figcaption { (title) ", by week" }
            svg role="img" aria-label=(title) viewBox=(format!("0 -16 {} 134", WEEKS * 30)) {
                (bars(&values, true))
                @for (index, week) in weeks.iter().enumerate().skip(1).step_by(2) {
                    text x=(index * 30 + 13) y="114" { (week.start.format("%b %-d")) }
                }
            }
        }
    }
}

fn bars(values: &[Option<f64>], with_figures: bool) -> Markup {
    let most = values.iter().flatten().copied().fold(f64::MIN_POSITIVE, f64::max);
    html! {
        @for (index, value) in values.iter().enumerate().filter_map(|(index, value)| Some((index, (*value)?))) {
            @let height = (value / most * 100.0).round().max(1.0);
            rect x=(index * 30 + 2) y=(100.0 - height) width="24" height=(height) {}
            @if with_figures && value > 0.0 { text x=(index * 30 + 14) y=(96.0 - height) { (value) } }
        }
    }
}
