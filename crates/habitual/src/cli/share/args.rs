//! The flags of `export` and `import`.

use clap::Args;
use habitual_core::rules::Scope;

#[derive(Args, Default)]
pub struct ExportArgs {
    /// [default: claude-preferences-export.json in Claude Code's folder]
    pub file: Option<String>,
    /// Only these sections or settings: profile, thresholds, learned, skills, rules, habits…
    #[arg(long, value_name = "SECTIONS", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Only the rules of these categories
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub category: Vec<String>,
    /// Without history, habits, times, names, paths or words that you typed
    #[arg(long, conflicts_with = "template")]
    pub anonymized: bool,
    /// Settings and rules for others to apply
    #[arg(long)]
    pub template: bool,
}

#[derive(Args)]
pub struct ImportArgs {
    /// An export, a template, or a file of claude-reflect, habit-formation, agent-persona or hookify [default: those
    /// that are found]
    #[arg(value_name = "FILE")]
    pub files: Vec<String>,
    #[command(flatten)]
    pub how: How,
}

#[derive(Args, Default)]
pub struct How {
    /// Replace each section that it has, instead of merging
    #[arg(long)]
    pub overwrite: bool,
    /// Only these sections, settings or rules: thresholds, profile.proactivityLevel, rules.ID…
    #[arg(long, value_name = "PARTS", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Put its rules in this scope
    #[arg(long)]
    pub scope: Option<Scope>,
    /// Give one of a template's parameters
    #[arg(long = "param", value_name = "NAME=VALUE")]
    pub parameters: Vec<String>,
    /// Read it whatever its version and its own checksum say
    #[arg(long)]
    pub force: bool,
}
