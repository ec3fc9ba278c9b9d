//! Every environment variable that we read.

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use habitual_core::event::paths::from_home;

fn var(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn home() -> Option<Utf8PathBuf> {
    std::env::home_dir().and_then(|home| home.try_into().ok())
}

pub fn abbreviate_home(path: &camino::Utf8Path) -> String {
    home().and_then(|home| Some(format!("~/{}", path.strip_prefix(home).ok()?))).unwrap_or_else(|| path.to_string())
}

/// For a path that no shell has expanded.
pub fn expand_home(path: &camino::Utf8Path) -> Utf8PathBuf {
    home().map_or_else(|| path.into(), |home| from_home(path, &home))
}

/// Claude Code's folder, which holds ours.
pub fn config() -> Result<Utf8PathBuf> {
    let folder = var("CLAUDE_CONFIG_DIR").map(Utf8PathBuf::from).or_else(|| Some(home()?.join(".claude")));
    Ok(camino::absolute_utf8(folder.context("neither CLAUDE_CONFIG_DIR nor HOME is set")?)?)
}

pub fn current_folder() -> Result<Utf8PathBuf> {
    Ok(std::env::current_dir().context("the current folder cannot be read")?.try_into()?)
}

/// Where Claude Code was started. Hooks get the first; the agent's shell gets the second from our SessionStart hook.
pub fn launch_folder() -> Option<Utf8PathBuf> {
    var("CLAUDE_PROJECT_DIR").or_else(|| var("HABITUAL_PROJECT_DIR")).map(Into::into)
}

pub fn session() -> Option<String> {
    var("CLAUDE_CODE_SESSION_ID")
}

/// False under `claude -p`.
pub fn is_attended() -> bool {
    match var("CLAUDE_CODE_SESSION_ATTENDED") {
        Some(attended) => attended != "0",
        None => !var("CLAUDE_CODE_ENTRYPOINT").is_some_and(|entrypoint| crate::host::is_scripted(&entrypoint)),
    }
}

/// Lines added to this file reach the agent's shell.
pub fn shell_setup_file() -> Option<Utf8PathBuf> {
    var("CLAUDE_ENV_FILE").map(Into::into)
}

/// Set only where the user's shell exports it.
pub fn shell_history() -> Option<Utf8PathBuf> {
    var("HISTFILE").map(Into::into)
}

pub fn is_on_path(folder: &std::path::Path) -> bool {
    std::env::var_os("PATH").is_some_and(|path| std::env::split_paths(&path).any(|entry| entry == folder))
}
