//! `decide` and `feedback`, which other skills call, and `why`, which explains a decision.

use anyhow::Result;
use camino::Utf8Path;
use clap::Parser;
use habitual_core::event::paths::normalize;
use habitual_core::event::text::joined;
use habitual_core::preferences::Error;
use habitual_core::preferences::decide::{Tier, ban, decide};
use habitual_core::preferences::learn::{self, EVENTS, NEVER, SKIPS};
use habitual_core::preferences::record::{Action, Feedback, Suggestion};
use habitual_core::preferences::signal::Signal;
use habitual_core::preferences::tree::{self, count, items, percent};
use serde_json::{Value, json};

use super::args::{DecideArgs, FeedbackArgs, Topic};
use super::{Prefs, PrefsCommand};
use crate::cli::args::{Cli, Command};
use crate::cli::console::{Output, Presence};
use crate::jobs::suggestions::{self, Offer, Report};
use crate::project::real;
use crate::site::Site;
use crate::store::lock::Lock;
use crate::store::preferences::{Fold, settle};

/// What `habitual` reports when it is run with these arguments in `folder`.
pub fn reported(site: &Site, folder: &Utf8Path, args: &[String]) -> Option<Report> {
    args.iter().find(|arg| *arg == "feedback" || *arg == "decide")?;
    let Cli { options, command } =
        Cli::try_parse_from(["habitual"].into_iter().chain(args.iter().map(String::as_str))).ok()?;
    match command {
        _ if options.dry_run => None,
        Command::Prefs { command: Some(PrefsCommand::Feedback(args)) } => {
            Some(Report::Feedback(args.feedback(site, folder)))
        }
        Command::Prefs { command: Some(PrefsCommand::Decide(args)) } => Some(Report::Decided(args.offer(site, folder))),
        _ => None,
    }
}

/// A file's name in the project. One outside it has none.
pub fn file_name(site: &Site, folder: &Utf8Path, given: &str) -> Option<String> {
    let folder = if real(folder).starts_with(&site.project.root) { folder } else { &site.project.root };
    let path = real(&normalize(&folder.join(given)));
    Some(joined(path.strip_prefix(&site.project.root).ok()?, "/")).filter(|name| !name.is_empty())
}

impl Topic {
    fn suggestion(self, confidence: Option<f64>, site: &Site, folder: &Utf8Path) -> Suggestion {
        let Topic { category, item, skill, file } = self;
        let whole = Suggestion {
            category,
            item,
            skill,
            confidence,
            file: file.and_then(|file| file_name(site, folder, &file)),
        };
        if whole.is_sound() { whole } else { Suggestion { file: None, ..whole } }
    }
}

impl FeedbackArgs {
    fn feedback(self, site: &Site, folder: &Utf8Path) -> Feedback {
        let plain = Feedback::new(self.topic.suggestion(self.confidence, site, folder), self.action, site.now);
        Feedback { signal: self.said.as_deref().and_then(Signal::of), ..plain }
    }
}

impl DecideArgs {
    fn offer(self, site: &Site, folder: &Utf8Path) -> Offer {
        Offer { suggestion: self.topic.suggestion(Some(self.confidence), site, folder), at: site.now, is_open: true }
    }
}

impl Prefs<'_> {
    pub fn decide(&self, args: DecideArgs) -> Result<Output> {
        let mut offer = args.offer(self.console.site, &self.console.site.cwd);
        let decision = decide(self.current, &offer.suggestion);
        offer.is_open = decision.tier != Tier::Hidden;
        let receipt = self.report(Report::Decided(offer)).unwrap_or_default();
        let text = format!("{}\n  {}", decision.tier, decision.why.join("\n  "));
        Ok(Output { warnings: receipt.into_iter().collect(), ..Output::new(text, decision) })
    }

    pub fn feedback(&self, args: FeedbackArgs) -> Result<Output> {
        let (site, is_dry) = (self.console.site, self.console.options.dry_run);
        let feedback = args.feedback(site, &self.console.site.cwd);
        let Suggestion { category, item, .. } = &feedback.suggestion;
        let receipt = self.report(Report::Feedback(feedback.clone()))?;
        let (mut warnings, mut news) = (Vec::from_iter(receipt), Vec::new());
        let user = if is_dry || !warnings.is_empty() {
            let mut user = self.current.user.clone();
            learn::learn(&mut user, &feedback);
            user
        } else {
            // It is safe in the inbox either way.
            match settle(site, Fold::Ripe) {
                Ok(adjustments) => news = adjustments,
                Err(error) => warnings.push(format!("{error:#}; the feedback is kept until that is mended")),
            }
            crate::store::preferences::load(site).preferences.user
        };
        let (before, after) = (learn::rate(&self.current.user, category, item), learn::rate(&user, category, item));
        let skip = learn::listed(&user, SKIPS, category, item);
        let (skips, again) = (skip.map_or(0, |skip| count(&skip["skipCount"])), self.hint(&format!("reset {item}")));
        let is_hidden = learn::listed(&user, NEVER, category, item).is_some() || skip.is_some_and(learn::is_permanent);

        let mut lines = vec![format!("{item}: {} → {after}.", percent(before.rate))];
        lines.extend(
            (feedback.action == Action::Skip)
                .then(|| format!("Skip {skips}; the third is for good."))
                .filter(|_| !is_hidden),
        );
        lines.extend(is_hidden.then(|| format!("It is not suggested again; {again} brings it back.")));
        lines.extend(news.iter().map(|line| format!("{line}. {} takes it back.", self.hint("thresholds revert"))));
        lines.extend(is_dry.then(|| "Dry run: nothing was changed.".into()));
        let json = json!({
            "category": category, "item": item, "acceptanceRate": after.rate, "sampleSize": after.samples,
            "signal": feedback.signal, "skipCount": skips, "hidden": is_hidden, "adjustments": news,
        });
        Ok(Output { warnings, ..Output::new(lines.join("\n"), json) })
    }

    /// Stores a report, or else returns the receipt with which the hook does.
    fn report(&self, report: Report) -> Result<Option<String>> {
        let (site, session) = (self.console.site, self.console.session.as_deref());
        let _lock = match Lock::to_append(site) {
            _ if self.console.options.dry_run => return Ok(None),
            Err(_) if session.is_some() => {
                return Ok(Some(format!("left for habitual's hook to store: {}", report.receipt())));
            }
            other => other?,
        };
        // A suggestion is open in a conversation, so without one the hook still has that to do.
        let is_done = session.is_some() || matches!(report, Report::Feedback(_));
        let report = report.store(site, session)?;
        if is_done && self.console.presence == Presence::Nobody {
            report.mark_stored(site)?;
        }
        Ok(None)
    }

    pub fn why(&self, item: Option<&str>) -> Result<Output> {
        let mut latest = suggestions::latest(self.console.site).get().suggestions.into_iter();
        let asked = latest.rfind(|suggestion| item.is_none_or(|item| *suggestion.item == *item));
        let Some(suggestion) = asked.or_else(|| self.known_suggestion(item?)) else {
            let nothing = || Error::Unknown(format!("nothing is known of `{}`", item.unwrap_or_default()));
            return item
                .map_or(Ok(Output::new("No skill has asked about a suggestion here yet.", Value::Null)), |_| {
                    Err(nothing().into())
                });
        };
        let Suggestion { category, item, confidence, .. } = &suggestion;
        let (decision, rate) = (decide(self.current, &suggestion), learn::rate(&self.current.user, category, item));
        let verdict = match confidence {
            Some(confidence) => format!("At confidence {confidence} it is {}.", decision.tier),
            None if ban(self.current, &suggestion).is_some() => "It is hidden.".into(),
            None => format!("With full confidence it would be {}.", decision.tier),
        };
        let text = format!("{item} ({category}): {rate}. {verdict}\n  {}", decision.why.join("\n  "));
        Ok(Output::new(
            text,
            json!({"suggestion": suggestion, "history": rate, "tier": decision.tier, "why": decision.why}),
        ))
    }

    /// The suggestion as the history or the lists know it.
    fn known_suggestion(&self, item: &str) -> Option<Suggestion> {
        let user = &self.current.user;
        let mut entries = [SKIPS, NEVER, EVENTS].into_iter().flat_map(|list| items(tree::get(user, &list)));
        let entry = entries.rfind(|entry| learn::name_of(entry) == item);
        let rated = learn::rates(user).into_iter().find(|(_, name, _)| *name == item).map(|(category, ..)| category);
        let category = rated.or(entry.map(|entry| entry["category"].as_str().unwrap_or("general")))?;
        let confidence = entry.and_then(|entry| entry["confidence"].as_f64());
        Some(Suggestion {
            category: category.parse().ok()?,
            item: item.parse().ok()?,
            skill: None,
            confidence,
            file: None,
        })
    }
}
