//! Whether the host has the plugin, and the user's terminal the binary.

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Finding, Status};
use crate::env;
use crate::site::Site;
use crate::store::files;

/// Makes or mends `~/.local/bin/habitual`. Only an installation takes over a link that works.
pub fn link(may_mend: bool, is_installing: bool) -> Result<Vec<Finding>> {
    let binary = dunce::canonicalize(std::env::current_exe()?)?;
    let folder = env::home().context("HOME is not set")?.join(".local/bin");
    let link = folder.join(format!("habitual{}", std::env::consts::EXE_SUFFIX));
    let is_current = dunce::canonicalize(&link).is_ok_and(|target| target == binary);
    // Without links we copy, and an installation replaces the copy.
    let is_replaceable = link.is_symlink() || cfg!(not(unix));
    let mut findings = vec![match () {
        _ if link.exists() && !is_current && !is_replaceable => {
            Status::Note.of(format!("{link} is not our link, and is left alone"))
        }
        _ if is_current || (link.exists() && !is_installing) => Status::Ok.of(format!("{link} is linked")),
        _ if !may_mend => Status::Note.of(format!("{link} is not linked; `habitual doctor` links it")),
        _ => match make_link(&binary, &link) {
            Ok(()) => Status::Mended.of(format!("linked {link}")),
            Err(error) => Status::Note.of(format!("could not link {link}: {error}")),
        },
    }];
    if !env::is_on_path(folder.as_std_path()) {
        findings.push(Status::Note.of(format!("add {folder} to your PATH to run `habitual` in a terminal")));
    }
    Ok(findings)
}

fn make_link(binary: &std::path::Path, link: &camino::Utf8Path) -> std::io::Result<()> {
    link.parent().into_iter().try_for_each(std::fs::create_dir_all)?;
    if link.symlink_metadata().is_ok() {
        std::fs::remove_file(link)?;
    }
    #[cfg(unix)]
    return std::os::unix::fs::symlink(binary, link);
    #[cfg(not(unix))]
    return std::fs::copy(binary, link).map(drop);
}

pub fn plugin(site: &Site) -> Result<Vec<Finding>> {
    let text = files::read_text(&site.config.join("settings.json"))?.unwrap_or_default();
    let settings: Value = serde_json::from_str(&text).unwrap_or_default();
    let is_enabled = settings["enabledPlugins"]
        .as_object()
        .and_then(|plugins| plugins.iter().find(|(name, _)| name.starts_with("habitual@")))
        .map(|(_, on)| *on == true);
    Ok(vec![match is_enabled {
        _ if settings["disableAllHooks"] == true => Status::Broken.of(
            "`disableAllHooks` is set in Claude Code's settings.json, so nothing is captured or enforced; remove it",
        ),
        Some(true) => Status::Ok.of(format!("the plugin is enabled (habitual {})", env!("CARGO_PKG_VERSION"))),
        Some(false) => Status::Broken.of("the plugin is disabled; `claude plugin enable habitual` enables it"),
        None => Status::Note
            .of("the plugin is not enabled in your user settings; unless a project enables it, run scripts/install"),
    }])
}
