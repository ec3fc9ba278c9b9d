//! A project's log of what its rules did.

use habitual_core::engine::activity::Activity;

use super::log::Log;
use crate::site::Site;

pub fn log(site: &Site) -> Log<'_, Activity> {
    Log::new(site, site.project_store().join("activity.jsonl"))
}
