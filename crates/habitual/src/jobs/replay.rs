//! Replays rules over the project's transcripts.

use std::time::{Duration, Instant};

use habitual_core::engine::replay::{Replay, Tally};
use habitual_core::rules::Rule;

use super::scan::Owners;
use crate::host::transcript;
use crate::host::transcripts::{self, Transcript};
use crate::jobs::parallel::in_parallel;
use crate::project::Project;
use crate::site::Site;

/// A tally for each rule. The newest conversations come first, and none is begun after `patience`.
pub fn replay(site: &Site, rules: &[Rule], all_projects: bool, patience: Duration) -> Vec<Tally> {
    let start = Instant::now();
    let mut owners = Owners::new(site);
    let found = transcripts::find(&site.config, |folder| all_projects || owners.of(folder).main == site.project.main);
    let replay_one = |found: &Transcript| {
        // Spelt as in the transcript, whose paths may go through a link or a worktree that is gone.
        let checkout = Project::repository(&found.folder).filter(|_| found.folder.exists());
        let mut replay = Replay::new(rules, checkout.as_ref().map_or(&found.folder, |checkout| &checkout.root));
        if start.elapsed() < patience {
            // The host may delete a transcript at any time.
            transcript::events(&found.path, |event| replay.feed(event)).ok();
        }
        replay.finish()
    };
    let mut totals = vec![Tally::default(); rules.len()];
    for tallies in in_parallel(&found, replay_one) {
        totals.iter_mut().zip(&tallies).for_each(|(total, tally)| total.add(tally));
    }
    totals
}
