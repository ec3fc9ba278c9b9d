//! A scratch home with a git project and the plugin in it, so that a benchmark touches nothing of the user's.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Bench, measure, repository};

pub struct Home {
    pub config: PathBuf,
    pub project: PathBuf,
    plugin: PathBuf,
    root: PathBuf,
    _folder: TempDir,
}

impl Home {
    pub fn create(bench: &Bench) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("habitual-bench-").tempdir()?;
        let root = fs_err::canonicalize(folder.path())?;
        let (config, project, plugin) = (root.join(".claude"), root.join("app"), root.join("plugin"));
        let home = Self { config, project, plugin, root, _folder: folder };

        for file in ["scripts/launch", "scripts/prepare", "scripts/lib.sh", ".claude-plugin/plugin.json"] {
            write(&home.plugin.join(file), fs_err::read(repository().join(file))?)?;
        }
        fs_err::create_dir(home.plugin.join("libexec"))?;
        fs_err::copy(&bench.binary, home.plugin.join("libexec/habitual"))?;
        fs_err::create_dir_all(home.transcripts())?;
        write(&home.project.join("src/cart.ts"), "export const total = 0;\n")?;
        write(&home.root.join(".gitconfig"), "[user]\nname = Dev\nemail = dev@example.com\n")?;
        for args in [&["init", "-qb", "work"][..], &["add", "-A"], &["commit", "-qm", "Start"]] {
            measure::run(home.command("git").args(args))?;
        }
        // The launcher checks a binary the first time that it meets it.
        measure::run(home.launcher().arg("--version"))?;
        Ok(home)
    }

    /// A command in the project, with the environment that the host gives a hook in an attended conversation.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.project).stdin(Stdio::null()).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.envs([("HOME", &self.root), ("CLAUDE_CONFIG_DIR", &self.config)]);
        command.envs([("CLAUDE_PROJECT_DIR", &self.project), ("CLAUDE_PLUGIN_ROOT", &self.plugin)]);
        command.env("CLAUDE_CODE_ENTRYPOINT", "cli");
        command
    }

    pub fn habitual(&self) -> Command {
        self.command(self.plugin.join("libexec/habitual"))
    }

    pub fn launcher(&self) -> Command {
        let mut command = self.command("/bin/sh");
        command.arg(self.plugin.join("scripts/launch"));
        command
    }

    /// The array that `habitual ARGS --json` prints.
    pub fn list(&self, args: &[&str]) -> Result<Vec<Value>> {
        let printed = measure::run(self.habitual().args(args).arg("--json"))?.stdout;
        serde_json::from_str(&printed).with_context(|| format!("`habitual {}` printed no array", args.join(" ")))
    }

    /// The folder of the project's transcripts.
    pub fn transcripts(&self) -> PathBuf {
        let slug = self.project.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        self.config.join("projects").join(slug)
    }

    pub fn store(&self) -> PathBuf {
        self.config.join("habitual")
    }

    pub fn empty_store(&self) -> Result<()> {
        if self.store().exists() {
            fs_err::remove_dir_all(self.store())?;
        }
        Ok(())
    }

    pub fn keep_rules(&self, rules: &[Value]) -> Result<()> {
        write(&self.store().join("rules.json"), format!("{:#}", json!({"version": 1, "rules": rules})))?;
        let loaded = self.list(&["rule", "list"])?.len();
        ensure!(loaded == rules.len(), "only {loaded} of {} rules were loaded", rules.len());
        Ok(())
    }
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs_err::create_dir_all(path.parent().context("a file has a folder")?)?;
    Ok(fs_err::write(path, contents)?)
}
