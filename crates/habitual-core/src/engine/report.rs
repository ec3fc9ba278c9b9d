//! The figures of `habitual report`.

use std::collections::BTreeMap;

use chrono::{Days, NaiveDate};
use serde::Serialize;

use super::activity::{Activity, Prompts};
use super::measure::Measure;
use crate::event::Time;

pub const WEEKS: usize = 12;

#[derive(Debug, Serialize)]
pub struct Report {
    pub project: String,
    pub prompts: usize,
    pub corrections: usize,
    pub corrections_per_100_prompts: Option<f64>,
    pub brief_characters: usize,
    /// An estimate: the host's tokenizer is not public.
    pub brief_tokens: usize,
    pub waiting: usize,
    /// Oldest first. The last ends today.
    pub weeks: Vec<Week>,
    pub rules: Vec<Measure>,
    /// The commands and tools that the host asked about most, with how often.
    pub permission_prompts: Vec<(String, usize)>,
}

#[derive(Debug, Default, Serialize)]
pub struct Week {
    pub start: NaiveDate,
    pub prompts: usize,
    pub corrections: usize,
    pub fired: usize,
    pub said_again: usize,
}

impl Report {
    /// `scanned` holds one list of days for each file that a scan has read.
    pub fn new(
        project: &str,
        activity: &[Activity],
        scanned: &[&[Prompts]],
        mut rules: Vec<Measure>,
        brief: &str,
        waiting: usize,
        now: Time,
    ) -> Self {
        let days = days(activity, scanned);
        let first = now.date_naive() - Days::new(WEEKS as u64 * 7 - 1);
        let mut weeks: Vec<_> =
            (0..WEEKS as u64).map(|week| Week { start: first + Days::new(week * 7), ..Week::default() }).collect();
        for (&(_, day), &(prompts, corrections)) in &days {
            if let Some(week) = week_of(day, now) {
                weeks[week].prompts += prompts;
                weeks[week].corrections += corrections;
            }
        }
        for rule in &rules {
            let repeats = rule.quotes.iter().skip(rule.said_before).map(|(at, _)| *at);
            for ((week, fired), said) in
                weeks.iter_mut().zip(weekly(rule.firings.iter().copied(), now)).zip(weekly(repeats, now))
            {
                week.fired += fired;
                week.said_again += said;
            }
        }
        rules.sort_by_key(|rule| std::cmp::Reverse((rule.said_again, rule.fired, rule.said_before)));
        let (prompts, corrections) =
            days.values().fold((0, 0), |(a, b), (prompts, corrections)| (a + prompts, b + corrections));
        Report {
            project: project.into(),
            prompts,
            corrections,
            corrections_per_100_prompts: per_100(corrections, prompts),
            brief_characters: brief.chars().count(),
            brief_tokens: tokens(brief),
            waiting,
            weeks,
            rules,
            permission_prompts: permission_prompts(activity),
        }
    }
}

impl Week {
    pub fn corrections_per_100_prompts(&self) -> Option<f64> {
        per_100(self.corrections, self.prompts)
    }
}

/// How many of `times` fall in each of the last weeks.
pub fn weekly(times: impl Iterator<Item = Time>, now: Time) -> [usize; WEEKS] {
    let mut counts = [0; WEEKS];
    times.filter_map(|at| week_of(at.date_naive(), now)).for_each(|week| counts[week] += 1);
    counts
}

/// About four characters a token in ASCII, and one in other scripts.
pub fn tokens(text: &str) -> usize {
    text.chars().map(|c| if c.is_ascii() { 1 } else { 4 }).sum::<usize>().div_ceil(4)
}

fn permission_prompts(activity: &[Activity]) -> Vec<(String, usize)> {
    let mut counts = BTreeMap::new();
    for record in activity {
        if let Activity::Prompted { what, .. } = record {
            *counts.entry(what.clone()).or_default() += 1;
        }
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts.truncate(8);
    counts
}

fn week_of(day: NaiveDate, now: Time) -> Option<usize> {
    (WEEKS - 1).checked_sub((now.date_naive() - day).num_days().max(0) as usize / 7)
}

fn per_100(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| (part as f64 * 1000.0 / whole as f64).round() / 10.0)
}

/// Prompts and corrections by conversation and day. The hook and each file saw the same ones, so the fullest count holds.
fn days<'a>(activity: &'a [Activity], scanned: &[&'a [Prompts]]) -> BTreeMap<(&'a str, NaiveDate), (usize, usize)> {
    let live =
        activity.iter().filter_map(|record| if let Activity::Prompts(prompts) = record { Some(prompts) } else { None });
    let mut fullest = BTreeMap::new();
    for rows in scanned.iter().map(|rows| rows.iter().collect::<Vec<_>>()).chain([live.collect()]) {
        let mut sums = BTreeMap::<_, (usize, usize)>::new();
        for row in rows {
            let sum = sums.entry((row.session.as_str(), row.day)).or_default();
            *sum = (sum.0 + row.count, sum.1 + row.corrections);
        }
        for (key, sum) in sums {
            fullest.entry(key).and_modify(|known| *known = sum.max(*known)).or_insert(sum);
        }
    }
    fullest
}
