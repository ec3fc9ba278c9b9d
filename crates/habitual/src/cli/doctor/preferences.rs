//! What `doctor` finds in the preference files.

use anyhow::Result;

use super::{Finding, Status};
use crate::site::Site;
use crate::store::preferences::{self, registry};

pub fn files(site: &Site) -> Result<Vec<Finding>> {
    let loaded = preferences::load(site);
    let ignored = loaded.warnings(site).into_iter().skip(loaded.faults.len()).map(|warning| Status::Note.of(warning));
    let broken = loaded.faults.into_iter().chain(registry::entries(site).1).map(|fault| Status::Broken.of(fault));
    Ok(broken.chain(ignored).collect())
}
