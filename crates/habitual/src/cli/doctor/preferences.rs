//! What `doctor` finds in the preference files, and of other tools' files.

use anyhow::Result;

use super::{Finding, Status};
use crate::jobs::switching;
use crate::site::Site;
use crate::store::preferences::{self, registry};

pub fn files(site: &Site) -> Result<Vec<Finding>> {
    let loaded = preferences::load(site);
    let ignored = loaded.warnings(site).into_iter().skip(loaded.faults.len()).map(|warning| Status::Note.of(warning));
    let waiting =
        switching::waiting(site, &loaded.preferences.user, switching::find(site)).into_iter().map(|(tool, path)| {
            Status::Note.of(format!(
                "{} is {tool}'s; `habitual import` previews taking it over, and leaves it as it is",
                site.shorten(&path)
            ))
        });
    let broken = loaded.faults.into_iter().chain(registry::entries(site).1).map(|fault| Status::Broken.of(fault));
    Ok(broken.chain(ignored).chain(waiting).collect())
}
